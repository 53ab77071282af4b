"""Who is in the class: all who handed something in, and all others on the roster."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from coursekit.grading.platforms import Person
from coursekit.grading.records import Record
from coursekit.grading.results import Result
from coursekit.grading.rosters.base import Entry, Roster


class Member(NamedTuple):
    person: Person
    record: Record
    entry: Entry | None
    group: Person | None = None  # whose record it is, if not their own


def members(records: Iterable[Record], roster: Roster | None) -> list[Member]:
    """Sorted by id, with those who were removed. A student's own work goes before their group's."""
    own = {record.person.id: record for record in records}
    groups = roster.groups(record.person for record in own.values()) if roster else {}
    shared = {number: own.pop(number) for number in groups}
    present = [record.person for record in own.values() if not record.removed]
    entries = roster.match(present) if roster else {}
    students = sorted({*own, *entries}, key=lambda student: (student.casefold(), student))
    of_row: dict[int, tuple[Record, Person]] = {}
    for number, record in shared.items():
        group = _group(record.person, {student.casefold() for student in students})
        of_row |= {entry.row: (record, group) for entry in groups[number]}
    found = []
    for student in students:
        entry = entries.get(student)
        if student in own:
            found.append(Member(_enrolled(own[student], entry), own[student], entry))
        elif entry and entry.row in of_row:
            record, group = of_row[entry.row]
            late = _enrolled(record, entry).late
            found.append(Member(replace(entry.person, late=late), record, entry, group))
        elif entry:
            missing = Record(entry.person, [], result=Result(student, "missing"))
            found.append(Member(entry.person, missing, entry))
    return found


def _group(folder: Person, students: set[str]) -> Person:
    """It goes by its name, since a student may have its number."""
    is_doubtful = folder.name.isdigit() or folder.name.casefold() in students
    name = f"{folder.name} (group)" if is_doubtful else folder.name
    return replace(folder, id=name, name="", group_number=folder.id)


def _enrolled(record: Record, entry: Entry | None) -> Person:
    """The roster's name is the better one: Canvas runs a name's words together."""
    person = record.person
    if not entry:
        return person
    # The platform tells only whether the last version was late.
    is_last = record.number == record.versions[-1].number or not record.is_chosen
    late = person.late or (entry.person.late and is_last)
    return replace(person, name=entry.person.name or person.name, late=late)
