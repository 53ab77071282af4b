"""Telling whether a student's copy set the same tasks as today's source does."""

import re
from typing import Any

from coursekit.exercises.reference import Reference
from coursekit.exercises.source import Exercise
from coursekit.grading.work import Work
from wordspace.course.exercises.verdicts import Key, judge


def differing(work: Work, reference: Reference) -> set[str]:
    """The exercises that the copy lacks, or checks otherwise. Points and wording may change."""
    return {e.name for e in reference.sheet.exercises if not _is_same(e, work, reference)}


def _is_same(exercise: Exercise, work: Work, reference: Reference) -> bool:
    if work.has_others:  # their cells run too, and may spoil any answer
        return False
    if work.tasks is None:  # the cell with the checks was deleted
        return exercise.name not in work.other_prompts
    try:
        return _is_task(exercise, work.tasks[exercise.name], reference)
    except (KeyError, TypeError, AttributeError, ValueError):  # it comes from the student's file
        return False


def _is_task(exercise: Exercise, task: dict[str, Any], reference: Reference) -> bool:
    """The copy's check is only compared with ours, and never run."""
    settings = exercise.settings
    if task["check"].split() != exercise.open_check.split() or task["written"] != settings.written:
        return False
    if settings.exam and settings.question and task["options"] != settings.question.options:
        return False  # no key tells that they were put in another order
    if set(settings.forbid) - set(task["forbid"]) or set(task["allow"]) - set(settings.allow):
        return False
    if not re.search(r"\bsame\(", exercise.open_check):
        return True
    return judge(reference.traces(exercise, exercise.solution)[0], Key(**task["key"]), {}).passed
