"""The examples in the docs run, and print what they are shown to print."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from coursekit.cli.app import app
from wordspace.cli.errors import run

DOCS = Path(__file__).parents[1] / "docs"


def run_python(page):
    failed, attempted = doctest.testfile(
        str(DOCS / page), module_relative=False, verbose=False, encoding="utf-8"
    )
    assert failed == 0 < attempted


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["library.md", "formats.md", "zh/own-text.md"])
def test_the_python_examples(page):
    run_python(page)


@pytest.mark.slow
def test_the_commands(capsys, gensim):
    run_python("own-text.md")  # it writes the files that the commands read
    page = (DOCS / "own-text.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ wordspace (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(examples) == page.count("$ wordspace") > 0
    for command, shown in examples:
        assert run(app, shlex.split(command)) == 0
        printed = capsys.readouterr().out
        if shown:
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
