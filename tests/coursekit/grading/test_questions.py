"""Choices, numbers, shapes, exams and model answers."""

import json
from pathlib import Path

import nbformat
import pytest

from coursekit import CourseError
from coursekit.exercises.notebooks import notebook
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import has_exercises, read_sheet
from coursekit.grading.assign import assign
from wordspace.course.exercises import learner

SOURCE = Path(__file__).with_name("questions.md")
RECORDED = "✎ Answered. It is marked after you hand it in, so save the notebook."


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return assign(SOURCE, tmp_path_factory.mktemp("release"))[0]


@pytest.fixture(scope="module")
def answered(answering, copy):
    return answering(SOURCE, copy)


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        *(("predict-idf", b, "✓") for b in ('"b"', '" B "', '"（Ｂ）"', '"b."', '["B"]')),
        ("predict-idf", '"a"', "✗ The number of documents that hold the word is below"),
        ("predict-idf", '"C"', "✗ IDF depends on how many"),
        *(("predict-idf", x, "✗ Answer with the letter") for x in ('"D"', '"AB"', '""', "2")),
        *(("cells", x, "✓") for x in ("12", "12.0", '" １２"', '"24/2"', "np.int64(12)")),
        ("cells", "8", "✗ That is 2 numbers a word."),
        ("cells", "12.0001", "✗ This is not the right value."),
        *(("cells", x, "✗ Answer with one number") for x in ("1,200", '"1,2"', '"1/0"', "True")),
        *(("product", x, "✓") for x in ("(5, 3)", "[5, 3]", '"5 × 3"', "np.array([5, 3])")),
        ("product", "3, 5", "✗ The rows come first."),
        ("product", "15", "✗ This result is not of the shape"),
        *(("product", x, "✗ Answer with a shape") for x in ("X @ W", "(5.5, 3)", '"n, 3"')),
        ("log", '"about one"', "✗ Answer with one number"),
    ],
)
def test_an_answer_is_read_as_students_type_it(told, answered, name, typed, message):
    shown = told(answered(**{name: f"answer_{name.replace('-', '_')} = {typed}"}))[name]
    assert shown.startswith(message) and "wanted" not in shown


def test_an_exam_tells_a_right_answer_and_a_wrong_one_the_same(told, answered, copy):
    right = told(answered())
    wrong = told(answered(log="answer_log = 0.301", lengths="def lengths(words):\n    1 / 0"))
    assert right == wrong and right["log"] == right["lengths"] == RECORDED
    assert "? / 2  5. Lengths  (marked after you hand it in)" in right["total"]
    blank = told(nbformat.read(copy, as_version=4))
    assert blank["log"] == blank["lengths"] == "○ Not attempted."


def test_a_copy_holds_nothing_of_an_exams_check_and_no_model_answer(copy):
    cells = {cell.id: cell.source for cell in nbformat.read(copy, as_version=4).cells}
    tasks = learner.unpack(cells["setup"].split('"""')[1])["tasks"]
    assert [task["kind"] for task in tasks.values()] == (
        ["choice", "number", "shape", "number", "code", "written"]
    )
    assert tasks["predict-idf"]["options"] == ["It rises", "It falls", "It stays"]
    assert not any(value for name in ("log", "lengths") for value in tasks[name]["key"].values())
    for secret in ("samovar", "base ten", "thousand times", "np.log"):
        assert secret not in json.dumps([cells, tasks])


def test_the_courses_notebook_folds_the_model_answer_under_the_learners():
    reference = Reference(read_sheet(SOURCE))
    *_, own, model, _, _ = notebook(reference.sheet, reference.visible_keys(), models=True).cells
    assert own.id == "answer-why-log"
    assert model.source.startswith("<details><summary>") and "thousand times" in model.source


def test_a_folders_translation_gives_the_options_and_their_reasons(tmp_path):
    (folder := tmp_path / "01_quiz" / "zh").mkdir(parents=True)
    settings = """name = "a"\npoints = 1\n[vary]\nn = [3, 4]
        [[option]]\nen = "{{n}}"\nright = true\n[[option]]\nen = "None"\nwhy = "Count."\n"""
    english = f"<!-- block a -->\n## A\n\n<!-- block b -->\n```toml\n{settings}```\n"
    chinese = '<!-- block b -->\n```toml\noption = ["{{n}} 个", "没有"]\nwhy = ["数一数。"]\n```\n'
    (source := folder.with_name("exercises.md")).write_text(english, encoding="utf-8")
    (folder / "exercises.md").write_text(chinese, encoding="utf-8")
    [exercise] = read_sheet(source, "zh").exercises
    assert has_exercises(source) and exercise.settings.question.options == ["3 个", "没有"]
    assert exercise.settings.messages == {"option-b": "数一数。"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("right = true", "", "exactly one"),
        ('why = "IDF depends', '# "', "option C needs a `why`"),
        ("tol = 1e-3", "", "Give it a `tol`"),
        ('"np.log(2)"', '"ln 2"', "not a Python expression"),
        ('"np.log(2)"', '"1"\nshape = "2"', "cannot have 'shape' too"),
        ("has {{d}} weights", "has {{D}} weights", "no values for {{D}}"),
        ("rows = [", "more = [1]\nrows = [", "{{more}} stands nowhere"),
        ("rows = [5, 6, 7, 8, 9, 10, 11, 12]", "rows = 5", "a list of values"),
    ],
)
def test_a_faulty_question_is_refused(tmp_path, old, new, message):
    source = tmp_path / "quiz.md"
    source.write_text(SOURCE.read_text("utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(CourseError, match=message):
        assign(source, tmp_path / "out")
