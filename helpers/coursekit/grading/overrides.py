"""overrides.csv, which holds a person's decisions. `grade` only reads it."""

import csv
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.source import Sheet
from coursekit.grading.names import find, matching, suggestion
from coursekit.grading.platforms import Person
from coursekit.grading.records import Record, digest
from coursekit.grading.tables import (
    DELIMITERS,
    Table,
    is_altered_by_excel,
    number,
    plain,
    read_table,
)
from wordspace.course.exercises.verdicts import figure
from wordspace.support.escapes import spreadsheet_text

FILE = "overrides.csv"
HEADER = ("student", "exercise", "points", "comment")
ADJUSTMENT = "adjustment"  # in place of an exercise: points that are added to the total
_MOST_FAULTS = 20


@dataclass(frozen=True)
class Decision:
    row: int
    points: float | None  # None leaves the automatic mark
    comment: str
    member: str = ""  # of a group, if the row is about that student alone


Decisions = dict[str, dict[str, Decision]]  # by the student's id, and by exercise


def read_overrides(
    path: Path, people: list[Person], sheet: Sheet, past: Iterable[str]
) -> Decisions:
    """`past` names the exercises that the source has ever had, whose rows stay valid."""
    return parse_overrides(path.read_bytes(), path, people, sheet, past) if path.exists() else {}


def parse_overrides(
    content: bytes, path: Path, people: list[Person], sheet: Sheet, past: Iterable[str]
) -> Decisions:
    limits: dict[str, tuple[float, float]] = dict.fromkeys(past, (0, float("inf")))
    limits[ADJUSTMENT] = (-sheet.points, sheet.points)
    limits |= {exercise.name: (0, exercise.settings.points) for exercise in sheet.exercises}
    table = read_table(content, path, HEADER)
    rows = {row: list(_readings(table, row, cells)) for row, cells in table.rows}
    top, header = _header(rows, limits, path)
    decisions: Decisions = defaultdict(dict)
    faults, named = [], cache(partial(find, people=people))
    for row, readings in rows.items():
        if any(map(_is_header, readings)) or row < top:
            continue
        try:
            values = _values(readings, header, limits)
            name = plain(values["exercise"])
            if not (values["points"] or values["comment"]) and (
                name in limits or (not name and matching(values["student"], people))
            ):
                continue  # pasted from answers.html, and not filled in yet
            student, points = named(values["student"]).id, _points(values, limits)
            if other := decisions[student].get(name):
                raise ValueError(f"row {other.row} is about the same answer. Keep one")
            decisions[student][name] = Decision(row, points, _unescaped(values["comment"]))
        except ValueError as fault:
            faults.append(f"{path}, row {row}: {fault}.")
    if faults:
        raise CourseError("\n".join([*faults[:_MOST_FAULTS], "No mark was changed."]))
    return dict(decisions)


def titles(table: Table) -> list[str]:
    """Of its columns, in their order."""
    rows = {row: list(_readings(table, row, cells)) for row, cells in table.rows}
    return _header(rows, [], Path(FILE))[1]


def _readings(table: Table, row: int, cells: list[str]) -> Iterator[list[str]]:
    """A pasted row may have another delimiter than the file has, or stand in one cell."""
    yield cells
    is_one_cell = not "".join(cells[1:]).strip()
    text = cells[0] if is_one_cell else table.lines[row].rstrip(f"\r\n{table.delimiter}")
    for delimiter in DELIMITERS:
        try:
            yield from csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True)
        except csv.Error:
            continue


def _is_header(cells: list[str]) -> bool:
    return all([*map(plain, cells)].count(column) == 1 for column in HEADER)


def _header(
    rows: Mapping[int, list[list[str]]], exercises: Iterable[str], path: Path
) -> tuple[int, list[str]]:
    """Its row and its titles. A title may stand above it, but no mark."""
    for row, readings in rows.items():
        if cells := next(filter(_is_header, readings), None):
            return row, [plain(cell) for cell in cells]
        if {plain(cell) for cells in readings for cell in cells[1:]} & {*exercises}:
            break
    if rows:
        raise CourseError(f"{path} must begin with the row {','.join(HEADER)}")
    return 0, list(HEADER)


def _values(
    readings: list[list[str]], header: list[str], exercises: Container[str]
) -> dict[str, str]:
    """By title, in the first reading that has an exercise where one belongs."""
    padded = [[*map(str.strip, cells), *[""] * len(header)] for cells in readings]
    place = header.index("exercise")
    cells = next((cells for cells in padded if plain(cells[place]) in exercises), padded[0])
    if "".join(cells[len(header) :]):
        raise ValueError(
            "it has more cells than the header. Write 1.5 for 1,5, and put a comment in quotes"
        )
    values = dict(zip(header, cells, strict=False))
    points, after = values["points"], cells[header.index("points") + 1]
    if re.fullmatch(r"[+-]?\d+", points) and re.fullmatch(r"\d+([;\t].*)?", after):
        raise ValueError(
            f"the points could be {points} or {points},{after}. Write them with a decimal point"
        )
    if not points and number(values["comment"]) is not None:
        raise ValueError(f"{values['comment']} stands under comment, and not under points")
    return values


def _points(values: Mapping[str, str], limits: Mapping[str, tuple[float, float]]) -> float | None:
    cell, name = values["points"], plain(values["exercise"])
    if name not in limits:
        raise ValueError(f"there is no exercise {name!r}{suggestion(name, limits)}")
    points, (least, most) = number(cell), limits[name]
    if cell and points is None:
        raise ValueError(f"{cell!r} is not a number of points")
    if points is not None and not least <= points <= most:
        raise ValueError(f"{name} takes {figure(least)} to {figure(most)} points, and not {cell}")
    return points


def _unescaped(comment: str) -> str:
    return comment[1:] if spreadsheet_text(comment[1:]) == comment else comment


def as_cell(student: str) -> str:
    """An id as it survives in a spreadsheet."""
    return f"'{student}" if is_altered_by_excel(student) else spreadsheet_text(student)


def for_member(
    member: str, own: Mapping[str, Decision], shared: Mapping[str, Decision]
) -> dict[str, Decision]:
    """A member's points replace the group's, but their adjustments add up."""
    merged = dict(shared)
    for name, decision in own.items():
        common = shared.get(name) or Decision(decision.row, None, "")
        points = common.points if decision.points is None else decision.points
        if name == ADJUSTMENT and common.points and decision.points is not None:
            points = common.points + decision.points
        comment = " ".join(filter(None, (common.comment, decision.comment)))
        merged[name] = replace(decision, points=points, comment=comment, member=member)
    return merged


def note_work(
    record: Record, decisions: Mapping[str, Decision], answers: Mapping[str, str]
) -> None:
    """Remember the files and the answer that each new or edited row was a decision about."""
    for name, decision in decisions.items():
        row, subject = digest([decision.points, decision.comment]), _subject(name, decision)
        if record.decided.get(subject, [""])[0] != row:
            record.decided[subject] = [row, record.files, digest(answers.get(name, ""))]


def has_changed(record: Record, name: str, decision: Decision, answers: Mapping[str, str]) -> bool:
    """A new source may divide the same files otherwise, so both must differ."""
    _, files, answer = record.decided.get(_subject(name, decision), ["", record.files, ""])
    return files != record.files and answer != digest(answers.get(name, ""))


def _subject(name: str, decision: Decision) -> str:
    return f"{name} {decision.member}".strip()
