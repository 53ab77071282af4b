import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from coursekit import CourseError
from coursekit.build.lesson import build
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import read_sheet
from coursekit.source.lessons import read_source
from coursekit.source.paths import find_source

LESSON = '# 绿茶\n\n```python tags=["nbval-ignore-output"]\nprint("茶", 6 * 7)\n```\n\nText.\n'


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "我的 lesson.md"
    path.write_text(LESSON, encoding="utf-8")
    return path


def test_building_twice_gives_the_same_bytes(source):
    built = build(find_source(str(source)))
    first = built.read_bytes()
    code = nbformat.read(built, as_version=4).cells[1]
    assert (code.outputs[0].text, code.execution_count) == ("茶 42\n", 1)
    assert code.metadata == {"tags": ["nbval-ignore-output"]}
    assert build(source).read_bytes() == first


@pytest.mark.slow
def test_a_lesson_that_is_built_after_a_sheet_has_its_figures(source):
    Reference(read_sheet(Path(__file__).parent / "grading" / "quiz.md", "en"))
    drawing = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
    source.write_text(f"```python\n{drawing}\n```\n", encoding="utf-8")
    [cell] = nbformat.read(build(source), as_version=4).cells
    assert ["image/png" in output.get("data", {}) for output in cell.outputs] == [True]


def test_a_failing_lesson_leaves_its_notebook_alone(source):
    source.with_suffix(".ipynb").write_text("old", encoding="utf-8")
    source.write_text("```python\nassert 1 == 2\n```\n", encoding="utf-8")
    with pytest.raises(CourseError, match=r"(?s)notebook is unchanged.*assert 1 == 2"):
        build(source, force=True)
    assert source.with_suffix(".ipynb").read_text(encoding="utf-8") == "old"


def test_ids_survive_an_inserted_cell_and_a_windows_editor(source):
    before = read_source(source).cells
    source.write_text("```python\n1\n```\n\n" + LESSON, encoding="utf-8-sig", newline="\r\n")
    assert read_source(source).cells[1:] == before


@pytest.mark.parametrize("name", ["2", "02", "02_tfidf"])
def test_ways_to_name_a_lesson(name):
    assert find_source(name).parts[-2:] == ("02_tfidf", "lesson.md")


def test_an_unknown_lesson_gets_one_line():
    command = [sys.executable, "-m", "wordspace", "build", "99"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith("wordspace: There is no lesson '99'. Give one of 00, 01")


def test_pages_begin_at_headings_and_when_a_screen_is_full(source):
    def pages(text):
        source.write_text(text, encoding="utf-8")
        return ["slideshow" in cell.metadata for cell in read_source(source).cells]

    short, long = "```python\n1\n```\n\n", "```python\n" + "1\n" * 20 + "```\n\n"
    text = f"# One\n\n{short}## Two\n\n{long}{long}So.\n"
    assert pages(text) == [True, False, True, False, True, False]
    own = '```python slideshow={"slide_type": "slide"}\n1\n```\n'
    assert pages(f"{text}\n{own}") == [False] * 6 + [True]
