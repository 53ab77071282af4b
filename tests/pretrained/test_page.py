import doctest
from pathlib import Path

import pytest

from wordspace.datasets.pretrained import GPT2


@pytest.mark.slow
def test_the_examples_in_the_docs(english, need_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    need_model(GPT2, "config.json", "merges.txt", "vocab.json")
    page = str(Path(__file__).parents[2] / "docs" / "pretrained.md")
    options = {"module_relative": False, "encoding": "utf-8", "optionflags": doctest.ELLIPSIS}
    failed, attempted = doctest.testfile(page, **options)
    assert failed == 0 < attempted
