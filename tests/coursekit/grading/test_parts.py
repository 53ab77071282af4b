"""Partial credit, shortcuts, written questions and data files, before any grading."""

import shutil
from functools import partial

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from coursekit import CourseError
from coursekit.build.kernel import execute
from coursekit.exercises.build import build_exercises
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import read_sheet
from coursekit.grading.assign import assign
from wordspace.course.exercises.checking import Examination, respond
from wordspace.course.exercises.shortcuts import find_shortcut
from wordspace.course.exercises.usage import Usage
from wordspace.course.exercises.verdicts import Key, judge, with_hidden

SPREAD = "def spread(numbers):\n    "
GIVEN = ["import numpy as np\nimport wordspace as ws\nbags = ws.TfIdf()\ndef loss(x): return x"]


def test_the_learner_sees_each_part(told, built):
    shown = told(built(spread=SPREAD + "return 1.25 * len(numbers) / len(numbers)"))
    assert shown["spread"].splitlines() == [
        "◐ Some parts are not passed.",
        "✓ 1 / 1  Roughly right on the menu  (0.25 ≤ 0.5)",
        "✗ 0 / 1.5  Exactly right",
        "    This is not the right value.",
        "    spread([1, 2, 6]) → 1.25",
        "✗ 0 / 0.25  Copes with no numbers",
        "    Your code raised an error.",
        "    spread([])",
        "    ZeroDivisionError: float division by zero",
        "       2 | return 1.25 * len(numbers) / len(numbers)",
        "○ ? / 0.5  Copes with one number  (checked only in grading)",
    ]
    assert shown["total"].startswith("Score: 3.25 of 7.5") and "by a person" in shown["total"]
    assert (
        "does not reach the bar.\n    8 > 0.5" in told(built(spread=SPREAD + "return 9"))["spread"]
    )


def test_the_untouched_copy_earns_no_part(told, project_copy):
    shown = told(nbformat.read(project_copy, as_version=4))
    assert shown["spread"] == shown["slope"] == "○ Not attempted."
    assert shown["total"].startswith("Score: 0 of 7.5")


@pytest.mark.parametrize(
    ("answer", "points", "mistake"),
    [
        ("SOLUTION", 4, ""),
        (
            "SOLUTION\nright = spread\n" + SPREAD + "return right(numbers) + 0 * numbers[0]",
            3.75,
            "",
        ),
        ("SOLUTION\nright = spread\n" + SPREAD + "return right(numbers) ** 2", 2.5, "variance"),
        ("SOLUTION\nright = spread\n" + SPREAD + "return min(right(numbers), 99)", 2.5, ""),
        (SPREAD + "return -1", 0, "negative"),
        (SPREAD + "return np.std(numbers or [0])", 0, ""),
    ],
)
def test_what_an_answer_earns_from_both_checks(project, answer, points, mistake):
    sheet = read_sheet(project)
    exercise = sheet.exercises[0]
    answer = answer.replace("SOLUTION", exercise.solution)
    _, verdict = Reference(sheet).verdicts(exercise, answer)
    assert (verdict.earns(4, exercise.settings.part_points), verdict.mistake) == (points, mistake)
    assert "31415" not in repr(verdict)


def test_a_hidden_check_that_reuses_the_visible_result_keeps_partial_credit():
    parts = 'with part("low"):\n    at_least(x, 1)\nwith part("high"):\n    at_least(x, 5)'
    examination = Examination({}, ["train"], [], partial(respond, {"train": lambda: 3}))
    traces = [examination.run(f"x = train()\n{parts}"), examination.run(parts)]
    verdict = with_hidden(*(judge(trace, Key(), {}) for trace in traces))
    assert verdict.earns(3, {"low": 1, "high": 2}) == 1


def found(*cells, forbid=("sklearn", "ws.TfIdf", "autograd", "finite-differences"), allow=()):
    verdict = find_shortcut(Usage([*GIVEN, *cells], GIVEN), ["f"], forbid, allow, "en")
    return verdict.detail if verdict else ""


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def f(d): return ws.TfIdf().fit(d)", "wordspace.TfIdf"),
        ("from wordspace.counts import TfIdf as T\ndef f(d): return T()", "counts.TfIdf"),
        ("from wordspace import *\ndef f(d): return TfIdf()", "wordspace.TfIdf"),
        ("def f(d):\n    import sklearn.svm as s\n    return s.SVC()", "sklearn.svm.SVC"),
        ("def f(d):\n    w = ws\n    return getattr(w, 'TfIdf')()", "wordspace.TfIdf"),
        ("def f(d): return g(d)\ndef g(d): return T()\nT = ws.TfIdf", "wordspace.TfIdf"),
        ("m = ws.TfIdf()\nf = m.idf_\nm = None", "wordspace.TfIdf"),
        ("f = []\nfor x in ws.TfIdf().idf_:\n    f.append(x)", "wordspace.TfIdf"),
        ("f = {}\nf['a'] = __import__('sklearn').svm", "sklearn.svm"),
        ("class A:\n    m = ws.TfIdf\nf = lambda: A()", "wordspace.TfIdf"),
        ("f = ws.TfIdf\nif False:\n    f = 1", "wordspace.TfIdf"),
        ("get_ipython().run_line_magic('time', 'f = ws.TfIdf()')", "wordspace.TfIdf"),
        ("def f(x):\n    loss(x).backward()\n    return x.grad", "automatic"),
        ("from torch.func import grad as d\nf = d(loss)", "automatic"),
        ("def f(x, h=1e-6): return (loss(x + h) - loss(x - h)) / (2 * h)", "finite"),
        ("e = 10**-5\ndef f(x):\n    up = loss(x + e) - loss(x)\n    return up / e", "finite"),
        ("def d(g, x, s): return (g(x + s) - g(x)) / s\nf = d(loss, 2, 1e-6)", "finite"),
        ("def f(x): return loss(x + 1e-20j).imag * 1e20", "finite"),
    ],
)
def test_a_shortcut_is_found_under_any_name(code, name):
    assert name in found(code)


@pytest.mark.parametrize(
    "code",
    [
        "def f(d): return d\nprint(f([]), ws.TfIdf().fit([]))",
        "def f(d): return ws.TfIdf()\ndef f(d): return d",
        "m = ws.TfIdf()\ndef f(m): return [m for m in m]",
        "def f(d): return bags  # ws.TfIdf is 'sklearn'",
        "def f(d):\n    backward = d[::-1]\n    return backward",
        "def f(x, eps=1e-9): return x / (np.linalg.norm(x) + eps) / 2",
        "def f(n, a): return (np.log(n + a) - np.log(n)) / a",
        "def f(x): return 2 * x\nh = 1e-6\nprint(f(1), (loss(1 + h) - loss(1)) / h)",
        "def f(x): return f(x - 1)\nx = (",
    ],
)
def test_honest_work_beside_the_library_is_allowed(code):
    assert found(code) == found(*code.split("\nx = ")) == ""


def test_exceptions_and_given_names():
    rules = {"forbid": ["wordspace", "loss"], "allow": ["ws.tokenize"]}
    assert found("def f(t): return ws.tokenize(t)", **rules) == ""
    assert found("def f(t): return ws.BM25(loss(t))", **rules) == "loss\nwordspace.BM25"


@pytest.mark.slow
def test_a_real_kernel_sees_a_shortcut(built, project_copy):
    notebook = built(spread="%time from numpy import std as s\n" + SPREAD + "return s(numbers)")
    notebook.cells.insert(0, new_code_cell("part = 'mine'"))
    execute(notebook, project_copy.parent, "project")
    shown = {c.id: c.outputs[-1].data["text/plain"] for c in notebook.cells if "check-" in c.id}
    assert shown["check-spread"].endswith("does not allow.\nnumpy.std")
    assert shown["check-slope"] == "✓ Passed."


def test_built_notebooks_get_the_data_too(project, tmp_path):
    for path in (project, project.with_name("menu.csv")):
        shutil.copy(path, tmp_path)
    built = list(build_exercises(tmp_path / project.name, ["en"]))
    assert [path.with_name("menu.csv").is_file() for path in built] == [True, True]


def test_the_copy_states_the_terms_and_comes_with_its_data(project_copy):
    cells = {cell.id: cell for cell in nbformat.read(project_copy, as_version=4).cells}
    assert "**0.25 points** · Copes with no numbers" in cells["terms-spread"].source
    assert "automatic differentiation, finite differences" in cells["terms-slope"].source
    assert cells["answer-why"].cell_type == "markdown"
    assert "cancel" not in project_copy.read_text("utf-8")
    assert {path.name for path in project_copy.parent.iterdir()} == {"project.ipynb", "menu.csv"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points = 4", "points = 3", "worth more than its 3 points"),
        ('assert found >= 0, "negative"', "", "leave 0.75 points, but nothing is checked"),
        ('part("empty")', 'part("emtpy")', "names the part 'emtpy'"),
        ('part("single")', 'part("close")', 'no check has a block `with part."single"'),
        ('part("empty")', 'part("exact")', "each part once"),
        ("same(spread([]))", "spread([])", "'empty' has no same"),
        ("- 1), 0.5)", "- 9), 0.5)", "solution fails its own check.*8 > 0.5"),
        ("- 1), 0.5)", '- 1), 0.5, "far")', "names 'far'"),
        ("centre = sum(numbers)", "centre = loss(0) + sum(numbers)", "the forbidden loss"),
        ('allow = ["ws.tokenize"]', 'allow = "ws.tokenize"', "allow must be a list"),
        ("written = true", 'written = "no"', "true or false"),
        ('name = "slope"', 'name = "slope"\nwritten = true', "has no python cell tagged 'stub'"),
        ('name = "slope"', 'name = "slope"\nfiles = ["../x"]', "there is no file '../x'"),
        ('"menu.csv"', '"menu" + ".csv"', "list it in the exercise's `files`"),
    ],
)
def test_a_fault_in_a_source_is_named(project, tmp_path, old, new, message):
    source = tmp_path / project.name
    source.write_text(project.read_text("utf-8").replace(old, new), encoding="utf-8")
    shutil.copy(project.with_name("menu.csv"), tmp_path)
    with pytest.raises(CourseError, match=message):
        assign(source, tmp_path / "out")
