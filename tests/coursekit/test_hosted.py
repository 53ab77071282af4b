"""The cell that installs the course in a hosted notebook."""

import subprocess
from importlib import metadata

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from coursekit import CourseError
from coursekit.build.lesson import build
from coursekit.exercises.build import build_exercises
from coursekit.exercises.source import read_sheet
from coursekit.grading.handins import parse_handin
from coursekit.grading.work import Reader
from coursekit.install import hosted
from coursekit.source.course import course_in
from coursekit.source.lessons import read_source

SHEET = """<!-- block top -->
# Quiz

<!-- block ask -->
## Add

One and one?

```toml
name = "add"
points = 1
number = "1 + 1"
```
"""
REPOSITORY = 'repository = "https://github.com/ann/nlp/tree/main/notebooks"\n'


@pytest.fixture
def lesson(tmp_path):
    (folder := tmp_path / "source/01_quiz").mkdir(parents=True)
    text = "<!-- block top -->\n# 1. Quiz\n\n```python\n1 + 1\n```\n"
    (folder / "lesson.md").write_text(text, encoding="utf-8")
    (folder / "exercises.md").write_text(SHEET, encoding="utf-8")
    return folder / "lesson.md"


def settle(lesson, text):
    (lesson.parents[1] / "course.toml").write_text(text, encoding="utf-8")


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.slow
def test_naming_the_repository_adds_the_cell_and_keeps_the_outputs(lesson, monkeypatch):
    assert len(code(nbformat.read(build(lesson), as_version=4))) == 1
    settle(lesson, REPOSITORY)
    monkeypatch.delattr("coursekit.build.lesson.execute")
    install, own = code(nbformat.read(build(lesson, if_changed=True), as_version=4))
    assert '--no-deps "git+https://github.com/ann/nlp"\n' in install.source
    assert own.outputs[0].data["text/plain"] == "2"


def test_where_the_library_is_installed_the_cell_does_nothing(lesson):
    settle(lesson, REPOSITORY + 'package = "https://example.org/wordspace.whl"')
    install = code(read_source(lesson))[0].source
    assert '"https://example.org/wordspace.whl"' in install
    exec(TransformerManager().transform_cell(install), names := {})
    assert "find_spec" in names and "hosted" not in names


def test_a_package_cannot_carry_a_command(lesson):
    settle(lesson, """package = 'https://example.org/a.whl"; echo "'""")
    with pytest.raises(CourseError, match="package is not the web address"):
        course_in(lesson.parents[1])


def test_the_cell_is_not_taken_for_a_students_answer(lesson):
    settle(lesson, REPOSITORY)
    source = lesson.with_name("exercises.md")
    copy = nbformat.read(next(build_exercises(source, ["en"])), as_version=4)
    assert "hosted.prepare()" in code(copy)[0].source
    code(copy)[0].id = "renamed-by-colab"
    handin = parse_handin("ann.ipynb", nbformat.writes(copy).encode())
    assert Reader({"en": read_sheet(source)}).work([handin])[0].cells == {}


def test_only_what_the_host_lacks_is_installed(monkeypatch):
    absent, real, ran = {"rjieba", "jupyterlab", "mypy"}, metadata.distributions, []
    monkeypatch.setattr(
        metadata, "distributions", lambda name: [] if name in absent else real(name=name)
    )
    monkeypatch.setattr(
        subprocess,
        "run",
        lambda command, **_: ran.append(command) or subprocess.CompletedProcess(command, 0),
    )
    hosted.prepare()
    assert [part.split(">")[0] for part in ran[0][4:] if part[0] != "-"] == ["rjieba"]
