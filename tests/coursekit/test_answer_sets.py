"""Answers that were written without sight of a task's check get the marks that they deserve.

answers/NN.toml holds lesson NN's. Choose one lesson with -k 02.
"""

import tomllib
from collections import Counter
from pathlib import Path

import pytest

from coursekit.exercises.reference import Reference
from coursekit.exercises.source import find_sheet, read_sheet
from coursekit.source.paths import all_sources, name_of
from wordspace.language import LANGUAGES

SETS = sorted((Path(__file__).parent / "answers").glob("*.toml"))


def answers_in(path, lang):
    """A wrong answer is wrong in any edition, so only right ones are graded in each."""
    answers = tomllib.loads(path.read_text(encoding="utf-8"))["answer"]
    assert {answer["kind"] for answer in answers} <= {"right", "buggy", "shortcut"}
    return [
        answer
        for answer in answers
        if answer.get("only", lang if answer["kind"] == "right" else "en") == lang
    ]


@pytest.mark.parametrize("lesson", [name_of(source)[:2] for source in all_sources()[1:]])
def test_every_open_task_has_right_and_wrong_answers(lesson):
    answers = answers_in(SETS[0].with_stem(lesson), "en")
    for exercise in read_sheet(find_sheet(lesson)).exercises:
        if exercise.functions and exercise.settings.part_points:
            kinds = Counter(each["kind"] for each in answers if each["task"] == exercise.name)
            assert kinds["right"] >= 2 and kinds["buggy"] and kinds["shortcut"], exercise.name


@pytest.mark.slow
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
@pytest.mark.parametrize("lang", LANGUAGES)
def test_right_answers_earn_full_marks_and_the_rest_at_most_half(path, lang):
    reference, faults = Reference(read_sheet(find_sheet(path.stem), lang)), []
    exercises = {exercise.name: exercise for exercise in reference.sheet.exercises}
    for answer in answers_in(path, lang):
        exercise = exercises[answer["task"]]
        _, graded = reference.verdicts(exercise, answer["code"])
        points = exercise.settings.points
        earned = graded.earns(points, exercise.settings.part_points)
        is_fair = earned == points if answer["kind"] == "right" else earned <= points / 2
        told = {verdict.mistake for verdict in (graded, *graded.parts.values())}
        if not is_fair or answer.get("told", graded.mistake) not in told:
            faults.append((answer["task"], answer["about"], earned, told))
    assert faults == []
