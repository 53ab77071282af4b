"""A learner is told what was seen, and no other cause."""

from functools import partial

import nbformat
import numpy as np
import pytest

from coursekit.grading.confinement import Confinement
from coursekit.grading.run import Options, grade_class
from wordspace.course.exercises import learner
from wordspace.course.exercises.checking import Examination, respond
from wordspace.course.exercises.forms import agree, form_of, written
from wordspace.course.exercises.verdicts import Key, judge

DF = "def document_frequency(documents):\n    "
CRASH = DF + "counts = {}\n    return counts['tea'] + 1"
RENAMED = "def doc_freq(documents):\n    return {}"
RANKING = """
found = rank()
with part("good"):
    at_least(sum(0 in ranking for ranking in found), 2, "tokenizer")
with part("small"):
    assert max(found[0]) < 5
"""


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.zeros((3, 4)), "[3 × [4 × number]]"),
        ([[(1, "a")], []], "[2 × [(number, string), …]]"),
        ({"a": {1}, "b": {2}}, "{2 × string: {1 × number}}"),
        ([], "[]"),
        ([1, "a"], "[2 × …]"),
    ],
)
def test_a_form_is_written_without_its_contents(value, text):
    assert written(form_of(value), "en") == text


def test_forms_agree_whatever_holds_the_items():
    forms = [form_of(v) for v in ([[1, 2], [3, 4]], np.eye(2), ((1, 2), [3, 4]))]
    assert all(agree(one, other, sizes=True) for one in forms for other in forms)
    assert agree(forms[0], form_of([{1}, set(), {3}]), sizes=False)
    assert not agree(forms[0], form_of(np.eye(3)), sizes=True)
    for other in ([1, 2], [["a"]], {1: [2]}, 3):
        assert not agree(forms[0], form_of(other), sizes=False)


def ranked(rankings, key):
    ask = partial(respond, {"rank": lambda: rankings})
    trace = Examination({}, ["rank"], [], ask).run(RANKING)
    return judge(trace, key, {"tokenizer": "Mend your tokenizer."}).parts


def test_a_wrong_form_is_named_in_place_of_a_guess_from_the_score():
    key = Key(forms=[form_of([[0, 1], [0, 2]])])
    for part in ranked([[(0, 0.5)], [(0, 0.25)]], key).values():
        assert (part.outcome, part.mistake) == ("wrong-shape", "")
        assert part.detail.splitlines() == [
            "rank() → [[(0, 0.5)], [(0, 0.25)]]",
            "Its form: [2 × [1 × (number, number)]]",
            "The form wanted: [2 × [2 × number]]",
        ]
    parts = ranked([[], [1]], key)
    assert parts["good"].mistake == "tokenizer"
    assert (parts["small"].outcome, parts["small"].detail) == ("unusable", "rank() → [[], [1]]")


def found_by(check, solution, result):
    def trace(value):
        return Examination({}, ["find"], [], partial(respond, {"find": lambda: value})).run(check)

    key = Key([seen.fingerprint() for seen in trace(solution).seen], forms=[form_of(solution)])
    return judge(trace(result), key, {"none": "You find none."})


@pytest.mark.parametrize("result", [(None, 3), [None, None], (None, None)])
def test_a_none_inside_a_result_is_a_value_and_no_wrong_shape(result):
    compared = found_by("same(find())", ((1, 2), 3), result)
    assert (compared.outcome, compared.detail) == ("wrong", f"find() → {result}")
    scored = found_by("at_least(find()[0] is not None, 1, 'none')", ((1, 2), 3), result)
    assert (scored.outcome, scored.mistake) == ("short", "none")


def test_a_wrong_shape_beside_a_none_is_still_named():
    assert found_by("same(find())", ((1, 2), 3), (None, [3])).outcome == "wrong-shape"


def test_a_part_that_reuses_a_result_shows_the_call_that_gave_it():
    check = """
find(1)
with part("first"):
    found = find(2)
    assert found is None, "none"
with part("second"):
    assert found is None, "none"
"""
    trace = Examination({}, ["find"], [], partial(respond, {"find": abs})).run(check)
    parts = judge(trace, Key(), {"none": "You find none."}).parts
    assert [part.detail for part in parts.values()] == ["find(2) → 2"] * 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (DF + "return ['tea']", "Its form: [1 × string]\nThe form wanted: {2 × string: number}"),
        (DF + "return len", "✗ The check cannot work with what your answer gave."),
        (CRASH, "KeyError: 'tea'\n   3 | return counts['tea'] + 1"),
        (RENAMED, "Keep the given name.\ndoc_freq ≠ document_frequency"),
        (DF + "raise NotImplementedError\ndef helper(word): pass", "○ Not attempted."),
    ],
)
def test_what_was_seen_is_told(told, answered, answer, message):
    assert message in told(answered(df=answer))["df"]


def test_grading_tells_the_same(quiz, answered, tmp_path):
    for student, answer in {"ann": CRASH, "bo": RENAMED}.items():
        nbformat.write(answered(df=answer), tmp_path / f"{student}.ipynb")
    handed, options = sorted(tmp_path.iterdir()), Options(jobs=1)
    graded = grade_class(quiz, handed, tmp_path / "out", Confinement(False), options)
    ann, bo = (own.result.marks["df"].verdict for own in graded.standings)
    assert ann.detail.endswith("3 | return counts['tea'] + 1") and bo.outcome == "renamed"


def test_after_a_restart_the_cells_are_said_to_need_running(told, answered):
    def without(*kinds):
        notebook = answered()
        notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith(kinds)]
        return told(notebook)

    for shown in (without("answer"), without("answer", "check"), without("check")):
        assert shown["total"].startswith("No score yet. Run each answer's cell")
    assert without("answer")["hand"].endswith("your answers too.\nshare, tokens")
    assert without("given")["df"].endswith("your answers too.\ncorpus")
    total = without("answer-df")["total"]
    assert total.startswith("Score: 5 of 7") and "(its cells need running)" in total


def test_a_notebook_of_format_2_still_checks_and_is_graded(told, answering, project, tmp_path):
    old = answering(project, project.parent / "format2" / "project.ipynb")
    assert old().metadata.wordspace.format == 2 < learner.FORMAT
    assert told(old())["total"].startswith("Score: 5 of 7.5")
    nbformat.write(old(slope="def slope(x): return x\nat_two = 2"), handed := tmp_path / "a.ipynb")
    graded = grade_class(project, [handed], tmp_path / "out", Confinement(False), Options(jobs=1))
    assert [(own.status, own.total) for own in graded.standings] == [("ok", 4)]
