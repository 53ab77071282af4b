"""A class list or a platform's grade sheet: who is on it, and the same sheet filled in."""

from collections.abc import Sequence

from coursekit import CourseError
from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import ALIASES, Roster, Terms
from coursekit.grading.rosters.gradebooks import Blackboard, Canvas
from coursekit.grading.rosters.lists import ClassList
from coursekit.grading.rosters.moodle import Moodle
from coursekit.grading.tables import plain, read_table

_MOST_TITLE_ROWS = 10


def read_roster(name: str, content: bytes, terms: Terms, people: Sequence[Person] = ()) -> Roster:
    """`people` have handed something in, and show which column of a list holds the ids."""
    table = read_table(content, name)
    if not table.rows:
        raise CourseError(f"{name} is empty.")
    known = {*ALIASES, "identifier", plain(terms.column)} - {""}
    counts = [
        sum(plain(cell) in known or bool(Blackboard.COLUMN.fullmatch(cell)) for cell in row)
        for _, row in table.rows[:_MOST_TITLE_ROWS]
    ]
    # A title may stand above the header, and the header may be repeated further down.
    top = counts.index(max(counts))
    top += counts[top + 1 : top + 2] == [counts[top]] and counts[top] > 0
    table = table._replace(rows=table.rows[top:])
    rows = [[cell.strip() for cell in row] for _, row in table.rows]
    kind = next(kind for kind in (Blackboard, Moodle, Canvas, ClassList) if kind.fits(rows, terms))
    return kind(name, table, terms, people)
