"""The source format, and what a learner is told."""

import json
import re
from collections import Counter
from functools import partial
from pathlib import Path

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from coursekit import CourseError
from coursekit.exercises.build import build_exercises
from coursekit.exercises.source import read_sheet
from coursekit.grading import assign as assigning
from coursekit.grading.assign import assign
from coursekit.grading.results import STATUSES
from wordspace.course.exercises import learner
from wordspace.course.exercises.checking import Examination, respond
from wordspace.course.exercises.fingerprints import see
from wordspace.course.exercises.plain import decode, encode
from wordspace.course.exercises.verdicts import OUTCOMES, Key, judge
from wordspace.language import catalogue
from wordspace.support.locations import NOTEBOOKS

DF = "def document_frequency(documents):\n    "


def alike(a, b, tol=1e-5):
    return see(b, tol, "", "").matches(see(a, tol, "", "").fingerprint())


@given(st.floats(-1e9, 1e9), st.sampled_from([1e-5, 1e-3]), st.sampled_from([-1, 1]))
def test_a_fingerprint_keeps_its_tolerance(x, tol, sign):
    step = sign * tol * max(1, abs(x))
    assert alike(x, x + 0.95 * step, tol)
    assert not alike(x, x + 3 * step, tol)


def test_values_are_alike_whatever_holds_them():
    assert alike([[1, 2], [3, 4]], np.array([[1.0, 2], [3, 4]], dtype=np.float32))
    assert alike({"b": 1, "a": (0, "x")}, {"a": [-0.0, "x"], "b": True}, tol=0)
    assert alike({"b", "a"}, {"a", "b"}) and alike(np.nan, np.nan)
    for other in ([[1, 2]], [2, 1], [1, 2, 0], {1, 2}, "12", None, [1, np.inf]):
        assert not alike([1, 2], other)


def test_an_answer_arrives_as_plain_data():
    def carried(value):
        return decode(json.loads(json.dumps(encode(value))))

    assert carried(Counter({("a", "b"): np.int64(2)})) == {("a", "b"): 2}
    assert carried(iter([{np.str_("茶")}, None, np.float32(0.5)])) == [{"茶"}, None, 0.5]
    assert (carried(csr_array(np.eye(2))) == np.eye(2)).all()
    with pytest.raises(TypeError, match="a function is not"):
        encode(carried)
    for forged in (["array", "O", [1], "AAAAAAAAAAA="], ["array", "<f8", [10**12, 0], ""], {}):
        with pytest.raises(ValueError, match=r"not plain|more than"):
            decode(forged)


def test_solutions_pass_and_the_untouched_copy_is_not_attempted(told, answered, student_copy):
    assert told(answered())["total"].startswith("Score: 7 of 7")
    *checks, total = told(nbformat.read(student_copy, as_version=4)).values()
    assert checks == ["○ Not attempted."] * 3 and total.startswith("Score: 0 of 7")


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("hand", "tokens, share = 4.0, 0.7504", "✓ Passed."),
        ("hand", "tokens, share = 4, ...", "◐ Not finished. This is still missing:\nshare"),
        ("hand", "tokens, share = ..., 0.75", "◐ Not finished. This is still missing:\ntokens"),
        ("df", DF + "Counter(documents[0])", "✗ Your function returns nothing. Is a `return`"),
        ("hand", "tokens, share = 2, ...", "✗ You counted distinct words.\ntokens = 2"),
        ("hand", "tokens, share = 4, 0.76", "✗ This is not the right value.\nshare = 0.76"),
        ("hand", "tokens, share = [4], 0.75", "✗ This result is not of the shape"),
        ("df", DF + "return {w: sum(w in d for d in documents) for w in sum(documents, [])}", "✓"),
        ("df", DF + "return Counter(sum(documents, []))", "✗ That is term frequency."),
        ("df", DF + "return {'tea': 2, 'pot': 1}", "✗ An empty document holds no word."),
        ("df", DF + "documents.clear(); return {}", "✗ This result is not of the shape"),
        ("df", DF + "assert False, 'empty'", "✗ Your code raised an error."),
        ("df", DF + "raise SystemExit", "✗ Your code raised an error."),
        ("bug", "def mean(x): return 1.5", "✗ This is not the right value.\nmean([2, 4, 9]) → 1.5"),
        ("bug", "def mean(x): return 1 / 0", "mean([1, 2])\nZeroDivisionError: division by zero"),
    ],
)
def test_what_the_learner_is_told(told, answered, name, answer, message):
    assert message in told(answered(**{name: answer}))[name]


def test_an_answer_stays_text_in_the_notebook(told, answered):
    shown = told(answered(hand="tokens = '<img src=x>'"), "text/html")["hand"]
    assert "&lt;img" in shown and "<img" not in shown


def test_a_notebook_of_format_1_still_checks(told, answering, quiz):
    old = answering(quiz, quiz.parent / "format1" / "quiz.ipynb")
    assert old().metadata.wordspace.format == 1
    assert told(old())["total"].startswith("Score: 7 of 7")
    shown = told(old(df=DF + "return Counter(sum(documents, []))"))
    assert "term frequency" in shown["df"] and shown["total"].startswith("Score: 5 of 7")


def test_an_answer_that_stops_early_is_wrong():
    def trace(*values):
        ask = partial(respond, {"x": values})
        return Examination({}, [], ["x"], ask).run("for value in x: same(value)")

    key = Key([seen.fingerprint() for seen in trace(1, 2, 3).seen])
    assert judge(trace(1, 2, 3), key, {}).passed
    assert not any(judge(trace(*v), key, {}).passed for v in [(), (1, 2), (1, 2, 3, 4)])


def test_the_students_copy_holds_no_solution_and_no_hidden_check(student_copy):
    cells = {cell.id: cell for cell in nbformat.read(student_copy, as_version=4).cells}
    checks = json.dumps(learner.unpack(cells["setup"].source.split('"""')[1]))
    everything = student_copy.read_text("utf-8") + checks
    assert "same(document_frequency(corpus))" in everything
    for secret in ("set(document)", "votes once", "oolong", "31415", "0.75", "3 / tokens"):
        assert secret not in everything
    assert re.fullmatch(r"(?s)<details>.*repeat.*<details>.*set.*", cells["hints-df"].source)
    assert cells["setup"].metadata.editable is False


def test_assigning_replaces_no_other_file_unasked(quiz, tmp_path):
    [copy] = assign(quiz, tmp_path)
    assert assign(quiz, tmp_path) == [copy]
    copy.write_text("my answers", encoding="utf-8")
    with pytest.raises(CourseError, match="--force"):
        assign(quiz, tmp_path)
    assert copy.read_text("utf-8") == "my answers"
    assert "Quiz" in assign(quiz, tmp_path, force=True)[0].read_text("utf-8")
    with pytest.raises(CourseError, match="no cell tagged 'zh'"):
        assign(quiz, tmp_path, "zh")


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="newer wordspace"):
        learner.Exercises({}, learner.pack({"format": 4}))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('tags=["solution"] -->', 'tags=["solutions"] -->', "no tag 'solutions'"),
        ('python tags=["solution"]\ntokens', "python\ntokens", "0 python cells tagged 'solution'"),
        ("## By hand", "By hand", "must open with a heading"),
        ("points = 2", "point = 2", "'point' is not one of"),
        ("points = 2", "points = nan", "a number above 0"),
        ("points = 2", "points = ", "exercise 2: Invalid value"),
        ('name = "df"', 'name = "DF"', "must start with a letter"),
        ('name = "df"', 'name = "bug"', "same name"),
        ('["2 + 2", "2"]', '["2", "3"]', "in the solution 2 times"),
        ('{}, "empty"', '{}, "emtpy"', "names 'emtpy'"),
        ("== {}", "== {1}", "exercise df: the solution fails its own check"),
        ("3 / tokens", "3 / 0", "its solution raised ZeroDivisionError"),
        ('```toml\nname = "bug"', '```text\nname = "bug"', "exercise 3: an exercise needs"),
    ],
)
def test_a_fault_in_a_source_is_named(quiz, tmp_path, old, new, message):
    source = tmp_path / "quiz.md"
    source.write_text(quiz.read_text("utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        assign(source, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_source_from_a_windows_editor_gives_the_same_copy(quiz, student_copy, tmp_path):
    source = tmp_path / "quiz.md"
    text = quiz.read_text("utf-8").replace("```toml", "```toml  ")
    source.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert assign(source, tmp_path)[0].read_bytes() == student_copy.read_bytes()


def test_the_documented_source_builds(tmp_path):
    page = (NOTEBOOKS.parent / "docs" / "exercises.md").read_text("utf-8")
    source = tmp_path / "own.md"
    source.write_text(re.search(r"(?s)````markdown\n(.*?)````", page)[1], encoding="utf-8")
    blank, solved = (path.read_text("utf-8") for path in build_exercises(source, ["en"]))
    assert read_sheet(source).points == 2
    assert "votes once" in solved and "votes once" not in blank


def test_every_message_is_translated():
    pages = Path(assigning.__file__).parent.rglob("*.html")
    labels = [
        key
        for page in pages
        for key in re.findall(r"""\btr\(["'](.*?)["']\)""", page.read_text("utf-8"))
    ]
    assert len(labels) > 10
    assert {*labels, *OUTCOMES.values(), *STATUSES.values()} <= catalogue("zh").keys()
