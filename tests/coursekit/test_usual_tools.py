"""Packages that a learner may lack are shown in `pycon` listings, which must hold."""

import doctest
import re

import pytest

from coursekit.source.lessons import read_source
from coursekit.source.paths import all_sources, name_of, with_appendices


def listings(source, lang):
    prose = [c.source for c in read_source(source, lang).cells if c.cell_type == "markdown"]
    return "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", "\n".join(prose)))


CASES = [
    pytest.param(text, id=f"{name_of(source)}-{source.stem}-{lang}")
    for source in with_appendices(all_sources())
    for lang in ("en", "zh")
    if (text := listings(source, lang))
]


@pytest.mark.slow
@pytest.mark.parametrize("text", CASES)
def test_a_lessons_listings_run(text, tmp_path, monkeypatch):
    if "gensim" in text:
        pytest.importorskip("gensim", reason="gensim has no build for this Python")
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {}, "listing", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(
        examples
    )
    assert failed == 0 < attempted
