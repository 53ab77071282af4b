"""Each student's own numbers, and answers that match the solutions."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
import pytest

from coursekit.cli.app import app
from coursekit.exercises.notebooks import notebook
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import read_sheet, varied
from coursekit.grading.copies import Copy, Register, drawn
from coursekit.grading.desk.questions import Desk
from coursekit.grading.likeness import follows
from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import Entry
from coursekit.grading.run import graded_class
from wordspace.cli import errors
from wordspace.course.exercises import learner

ROSTER = "id,name\r\n007,Ann Lee\r\n008,张三\r\n009,Cy <b>$x$\r\n010,Di Wu\r\n011,Ed Roe\r\n"
ASSIGN = ["assign", "questions.md", "--roster", "class.csv"]
GRADE = ["grade", "questions.md", "-o", "graded", "--jobs", "1", "--unconfined"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).with_name("questions.md"), tmp_path)
    Path("class.csv").write_bytes(ROSTER.encode("utf-8-sig"))
    Path("in").mkdir()

    def run(*arguments, fails=False):
        code, said = errors.run(app, list(arguments)), "".join(capsys.readouterr())
        assert bool(code) == fails, said
        return said

    return run


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*.ipynb")}


def copy_of(student):
    """Answered rightly for the numbers that it shows."""
    copy = nbformat.read(next(Path("out").glob(f"*{student} */*.ipynb")), as_version=4)
    cells = {cell.id: cell for cell in copy.cells}
    d = int(cells["prompt-cells"].source.split("has ")[1].split()[0])
    rows = int(cells["given-product-2"].source.split("((")[1].split(",")[0])
    answers = {"predict-idf": '"b"', "cells": 4 * (d + 1), "product": [rows, 3], "log": 0.693}
    for name, answer in answers.items():
        cells[f"answer-{name}"].source = f"answer_{name.replace('-', '_')} = {answer}"
    cells["answer-lengths"].source = "def lengths(words):\n    return print(words) or [7]"
    return copy, cells


def grades():
    with Path("graded/grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row["score"] or row["status"] for row in csv.DictReader(file)}


def test_a_student_always_gets_the_same_copy_and_never_the_seed(run):
    assert "questions.seed.json" in run(*ASSIGN, "-o", "out")
    seed, first = json.loads(Path("questions.seed.json").read_bytes())["seed"], files("out")
    assert len(first) == 5 and len(list(Path("out").rglob("*"))) == 10
    _, cells = copy_of("009")
    assert seed not in str(first) + str(learner.unpack(cells["setup"].source.split('"""')[1]))
    assert "009 Cy &#60;b&#62;&#36;x&#36;" in cells["owner"].source

    Path("class.csv").write_text(ROSTER.replace("name\r\n", "name\n001,New\n"), encoding="utf-8")
    assert "holds another seed" in run(*ASSIGN, "-o", "again", "--seed", "x", fails=True)
    Path("questions.seed.json").unlink()
    run(*ASSIGN, "-o", "again", "--seed", seed)
    assert first.items() < files("again").items()
    assert "would hold the seed" in run(*ASSIGN, "-o", ".", fails=True)


def test_every_combination_is_drawn_but_the_published_one():
    vary = {"a": [1, 2, 3], "b": [4, 5]}
    seen = {tuple(drawn(vary, ["seed", str(student)]).values()) for student in range(100)}
    assert seen == {(2, 4), (3, 4), (1, 5), (2, 5), (3, 5)}


@pytest.mark.parametrize(
    ("person", "aliases", "expected"),
    [
        (Person("7"), None, "007"),
        (Person("ann lee"), None, "007"),
        (Person("77", "leeann", platform="canvas"), None, "007"),
        (Person("8", "Ann Lee", platform="moodle"), None, "007"),
        (Person("7", "Bo Li", platform="moodle"), None, None),
        (Person("7", "Bo Li", platform="moodle"), ["Bo Li", "BO2@example.org"], "009"),
        (Person("4711", "", platform="moodle"), None, "4711"),
    ],
)
def test_a_student_is_found_however_the_platform_names_them(person, aliases, expected):
    copies = [
        Copy("007", "Ann Lee", "", ["Ann Lee"], {}),
        Copy("008", "Bo Li", "", ["Bo Li", "bo@example.org"], {}),
        Copy("009", "Bo Li", "", ["Bo Li", "bo2@example.org"], {}),
        Copy("4711", "", "moodle", [], {}),
    ]
    register = Register("", {copy.student: copy for copy in copies})
    found = register.copy_of(person, aliases and Entry(person, 0, aliases))
    assert (found and found.student) == expected


@pytest.mark.slow
def test_each_is_graded_by_their_own_numbers(run):
    run(*ASSIGN, "-o", "out", "--seed", "1")
    (ann, anns), (cy, cys), (di, dis) = map(copy_of, ("007", "009", "010"))
    for name in ("given-product-2", "answer-product"):
        assert cys[name].source != anns[name].source
        cys[name].source = anns[name].source
    dis["answer-log"].source = "answer_log = 0.301"
    di.cells.remove(dis["setup"])
    handed = {"Ann Lee": ann, "张三": ann, "Cy": cy, "Di Wu": di, "Who": copy_of("011")[0]}
    for number, (name, copy) in enumerate(handed.items(), 7):
        (folder := Path("in", f"{name}_{number + 1}_assignsubmission_file")).mkdir()
        nbformat.write(copy, folder / "questions.ipynb")
    Path("in/Cy_10_assignsubmission_file").rename("009")
    assert "questions.seed.json lists" in run(*GRADE, "in", "009")
    expected = {"8": "4", "9": "other-copy", "009": "3", "11": "3", "12": "other-copy"}
    assert grades() == expected
    assert "made for 007" in Path("graded/summary.html").read_text("utf-8")
    page = Path("graded/feedback/11.html").read_text("utf-8")
    assert dis["prompt-cells"].source.splitlines()[-1] in page and "It stays" in page
    assert "base ten" in page and "samovar" not in page

    Path("questions.seed.json").unlink()
    run(*GRADE)
    assert grades() == expected
    shutil.rmtree("graded")
    assert "is not beside the source" in run(*GRADE, "009")
    assert grades() == {"009": "other-copy"}


def test_other_values_run_again_only_what_they_reach(tmp_path):
    def question(name, given, number, vary=""):
        toml = f'name = "{name}"\npoints = 1\nnumber = "{number}"\n{vary}'
        return f"## {name}\n\n```python\n{given}\n```\n\n```toml\n{toml}\n```\n\n"

    text = question("apart", "slow = 5", "slow")
    text += question("early", "seen = [1]\ndef total():\n    return sum(seen)", "1")
    text += question("varied", "seen.append({{n}})", "len(seen)", "[vary]\nn = [2, 3, 4]")
    text += question("later", "double = 2 * total()", "double")
    (source := tmp_path / "quiz.md").write_text(text, encoding="utf-8")
    base = Reference(read_sheet(source))
    for n in (3, 4, 2):
        own = base.varied(draw := {"varied": {"n": n}})
        assert own.visible_keys() == Reference(varied(base.sheet, draw)).visible_keys()
        assert own.given["later"]["double"] == 2 + 2 * n and "slow = 5" not in own.anew.given


def test_the_solution_notebook_and_a_pasted_model_answer_are_remarked_on(run):
    reference = Reference(sheet := read_sheet(Path("questions.md")))
    keys = reference.visible_keys()
    nbformat.write(notebook(sheet, keys, solved=True), "in/ann.ipynb")
    for student, words in {"bo": sheet.exercises[-1].explanation[0].source, "cy": "Damps."}.items():
        copy = notebook(sheet, keys, models=True)
        cells = {cell.id: cell for cell in copy.cells}
        cells["answer-why-log"].source = words
        cells["answer-lengths"].source = sheet.exercises[-2].solution
        nbformat.write(copy, f"in/{student}.ipynb")
    assert run(*GRADE, "in").splitlines()[-2:] == [
        "ann handed in the notebook of solutions.",
        "bo has answers that match the solutions: why-log.",
    ]
    summary = Path("graded/summary.html").read_text("utf-8")
    assert summary.count("notebook of solutions") == summary.count("look: why-log") == 1


def test_a_solution_is_known_under_other_names_and_another_right_answer_is_not(project):
    exercise = read_sheet(project).exercises[0]
    own = """def spread(numbers):
        n = max(len(numbers), 1)
        squares = [(x - sum(numbers) / n) ** 2 for x in numbers]
        return (sum(squares) / n) ** 0.5"""
    disguised = exercise.solution.replace("centre", "mu") + "  # my own"
    assert follows(disguised, exercise.solution, (exercise.stub,), is_code=True)
    assert not follows(own, exercise.solution, (exercise.stub,), is_code=True)


def test_whoever_marks_a_written_answer_sees_that_students_numbers(run):
    settings = 'name = "why"\npoints = 1\nwritten = true\n[vary]\nn = [11, 22, 33]'
    source = f"# Essay\n\n## Why\n\nWhy {{{{n}}}} words?\n\n```toml\n{settings}\n```\n"
    Path("questions.md").write_text(source, encoding="utf-8")
    run(*ASSIGN, "-o", "out")
    copy = nbformat.read(next(Path("out").glob("*007 */*.ipynb")), as_version=4)
    cells = {cell.id: cell for cell in copy.cells}
    cells["answer-why"].source = "Because."
    nbformat.write(copy, "in/007.ipynb")
    run(*GRADE, "in")
    with graded_class(Path("graded")) as graded:
        [answer] = Desk(*graded).question(0)["answers"]
    asked = cells["prompt-why"].source.split()[-2]
    assert asked in ("22", "33") and answer["flags"] == [f"This student's own values: n = {asked}"]


def test_a_lost_picture_stops_handing_out_but_not_grading(run):
    settings = 'name = "why"\npoints = 1\nwritten = true'
    source = f"# Essay\n\n## Why\n\n![a plot](plot.svg)\n\n```toml\n{settings}\n```\n"
    Path("questions.md").write_text(source, encoding="utf-8")
    Path("plot.svg").write_text("<svg/>", encoding="utf-8")
    run("assign", "questions.md", "-o", "out")
    copy = nbformat.read("out/questions.ipynb", as_version=4)
    next(cell for cell in copy.cells if cell.id == "answer-why").source = "Because."
    nbformat.write(copy, "in/007.ipynb")
    Path("plot.svg").unlink()
    assert "there is no picture" in run("assign", "questions.md", "-o", "again", fails=True)
    run(*GRADE, "in")
    assert grades() == {"007": "needs-marking"}
