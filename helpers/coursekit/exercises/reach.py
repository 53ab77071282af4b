"""How far other values reach through a sheet, so that only that much is run again."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from coursekit.exercises.source import Exercise, Sheet
from wordspace.course.exercises.definitions import defined
from wordspace.course.exercises.usage import statements

_STREAMS = {"random", "torch"}  # whose random numbers depend on what was drawn before


class Reach(NamedTuple):
    given: set[str]  # the code of each cell
    exercises: set[str]


def reach(before: Sheet, after: Sheet) -> Reach:
    """A cell may change whatever it mentions, so cells that share a name go together."""
    imported = defined(
        ast.unparse(statement)
        for code in after.given
        for statement in statements(code)
        if isinstance(statement, ast.Import | ast.ImportFrom)
    )
    own = defined(after.given) - imported | _STREAMS
    mentions = {code: _mentioned([code]) & own for code in after.given}
    cells = {new for old, new in zip(before.given, after.given, strict=True) if old != new}
    names: set[str] = set()
    while more := set().union(*(mentions[code] for code in cells)) - names:
        names |= more
        cells |= {code for code in mentions if mentions[code] & names}
    exercises = set()
    for old, new in zip(before.exercises, after.exercises, strict=True):
        if _code(old) != _code(new) or _mentioned(_code(new)) & names:
            exercises.add(new.name)
            names |= defined([new.solution])
    return Reach(cells, exercises)


def _code(exercise: Exercise) -> list[str]:
    wrong = exercise.settings.wrong_answers.values()
    return [exercise.stub, exercise.solution, exercise.check, exercise.hidden, *wrong]


def _mentioned(cells: Iterable[str]) -> set[str]:
    nodes = [node for code in cells for each in statements(code) for node in ast.walk(each)]
    return {getattr(node, field, "") for node in nodes for field in ("id", "name", "attr")}
