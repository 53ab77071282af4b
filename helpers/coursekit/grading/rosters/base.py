"""What every kind of roster shares: matching its rows to students, and filling in a column."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from coursekit import CourseError
from coursekit.grading.names import are_akin, matching
from coursekit.grading.platforms import Person
from coursekit.grading.tables import Table, is_rounded, number, plain, to_csv
from wordspace.course.exercises.verdicts import figure
from wordspace.language import tr
from wordspace.support.escapes import spreadsheet_text

IDS = ("id", "student id", "student number", "id number", "username", "学号", "student")
NAMES = ("name", "full name", "student name", "姓名")
ALIASES = (*IDS, *NAMES, "sis user id", "sis login id", "email address", "email")


@dataclass(frozen=True)
class Terms:
    sheet: str  # the name of the exercises
    points: float
    column: str = ""  # the title of the grade's column, which is needed only if there is doubt
    scale: Sequence[float] = ()  # the points at which each step of a scale but the lowest begins


class Maximum(NamedTuple):
    points: float | None
    decimal_mark: str


@dataclass(frozen=True)
class Entry:
    person: Person
    row: int  # among the rows under the header
    aliases: list[str]  # whatever else a file sent by hand may be called


class Score(NamedTuple):
    total: float
    comment: str = ""
    changed: str = ""  # when either last did


class Roster(ABC):
    def __init__(self, name: str, table: Table, terms: Terms, people: Sequence[Person]) -> None:
        self._name, self._table, self._terms = name, table, terms
        self._suffix = PurePath(name).suffix
        width = max(len(row) for _, row in table.rows)
        padded = {place: row + [""] * (width - len(row)) for place, row in table.rows}
        first = padded[table.rows[0][0]]
        self._places = [place for place, row in padded.items() if row != first or row is first]
        self._header = [cell.strip() for cell in first]
        self._rows = [padded[place] for place in self._places[1:]]
        self._shown, self._column = list(range(width)), 0
        self._most = self._maximum("", is_english=True)
        self.steps: list[str] = []  # of its scale, if it takes words and not points
        self.entries = self._read(people)
        self._require_distinct()

    @classmethod
    @abstractmethod
    def fits(cls, rows: list[list[str]], terms: Terms) -> bool:
        """Whether these rows, from the header on, are of this kind."""

    @abstractmethod
    def _read(self, people: Sequence[Person]) -> list[Entry]:
        """Find the students, the column to fill and its maximum."""

    def groups(self, people: Iterable[Person]) -> dict[str, list[Entry]]:
        """By the id under which it was handed in, the members behind each group's work."""
        return {}

    def match(self, people: Iterable[Person]) -> dict[str, Entry]:
        """By the id of who handed in, or else by the entry's own. An id counts before a name."""
        free, waiting, found = list(people), list(self.entries), {}
        self._require_own_numbers(free)
        for by_alias in (False, True):
            for entry in list(waiting):
                cells = entry.aliases if by_alias else [entry.person.id]
                # On its own platform's sheet, a namesake with another id is another student.
                able = [p for p in free if not (by_alias and p.platform and entry.person.platform)]
                hits = {person for cell in cells for person in matching(cell, able)}
                hits = {person for person in hits if person.id == entry.person.id} or hits
                rivals = (e for e in waiting if e is not entry and {*cells} & {*e.aliases})
                if len(hits) == 1 and not (by_alias and any(_claims(e, hits) for e in rivals)):
                    free.remove(person := hits.pop())
                    waiting.remove(entry)
                    found[person.id] = entry
        return {entry.person.id: entry for entry in waiting} | found

    def filled(self, scores: Mapping[int, Score]) -> tuple[str, bytes]:
        """The name and content of the sheet, with these scores by row."""
        rows = [list(row) for row in self._rows]
        for row, score in scores.items():
            self._fill(rows[row], score)
        table = [[spreadsheet_text(row[i]) for i in self._shown] for row in (self._header, *rows)]
        return f"upload{self._suffix}", to_csv(table, self._table.delimiter, self._table.encoding)

    def notices(self, totals: Iterable[float], lang: str) -> Iterator[str]:
        """How the sheet's marks differ from these totals."""
        if self._most.points and self._most.points != self._terms.points:
            text = "The sheet to upload is scaled from {} points to the platform's {}."
            yield tr(text, lang).format(figure(self._terms.points), figure(self._most.points))

    def _fill(self, row: list[str], score: Score) -> None:
        most, mark = self._most
        total = round(score.total * most / self._terms.points, 2) if most else score.total
        row[self._column] = figure(total).replace(".", mark)

    def _maximum(self, cell: str, *, is_english: bool) -> Maximum:
        """Platforms and spreadsheets write 1,000.00, 1.000,00 or 1 000 by their language."""
        text = re.sub(r"[\s'’]", "", cell)
        usual = "," if self._table.delimiter == ";" else "."
        marks = re.findall("[.,]", text)
        mark = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            if not is_english or usual == ",":
                raise CourseError(
                    f"{self._name}: the maximum {cell} could be {text[:-4]}{text[-3:]} or "
                    f"{text[:-4]}. Write it there without a separator."
                )
            mark = mark.strip(",")
        points = number("".join(char for char in text if char == mark or char not in ".,"))
        if text and points is None:
            raise CourseError(f"{self._name}: the maximum {cell!r} is not a number.")
        return Maximum(points, mark or usual)

    def _require_own_numbers(self, people: list[Person]) -> None:
        """Moodle numbers groups and participants apart, so a folder's number may be another's."""
        folders = {person.id: person for person in people if person.platform == "moodle"}
        for entry in self.entries:
            if (folder := folders.get(entry.person.id)) and not self._could_be(folder, entry):
                raise CourseError(
                    f"The folder of {folder.name!r} has the number {folder.id}, which in "
                    f"{self._name} is {entry.person.name or 'a participant'}. Give this "
                    "assignment's worksheet, whose Group column names the groups if there are any. "
                    "If it is the same student, correct the name in the sheet."
                )

    def _could_be(self, folder: Person, entry: Entry) -> bool:
        return are_akin(folder.name, entry.person.name)

    def _require_distinct(self) -> None:
        first: dict[str, int] = {}
        for entry in self.entries:
            student, place = entry.person.id, self._places[entry.row + 1]
            if is_rounded(student):
                raise CourseError(
                    f"{self._name}, row {place}: a spreadsheet has rounded an id to {student}. "
                    "Export the list again, and give it without saving it from the spreadsheet."
                )
            if first.setdefault(plain(student), place) != place:
                raise CourseError(
                    f"{self._name}: rows {first[plain(student)]} and {place} are both {student!r}. "
                    "Delete one, or give each student an id of their own in a column headed `id`."
                )

    @property
    def _titles(self) -> list[str]:
        return [plain(cell) for cell in self._header]

    def _choose(self, titles: dict[int, str], wanted: str) -> int:
        found = [i for i in titles if plain(wanted) in (plain(titles[i]), self._titles[i])]
        if len(found) != 1:
            choices = ", ".join(repr(self._header[i]) for i in titles)
            raise CourseError(f"Say with --column which column of {self._name} to fill: {choices}.")
        return found[0]

    def _cells(self, row: list[str], wanted: Iterable[str]) -> list[str]:
        """Those under these titles that hold something."""
        titles = self._titles
        return [cell for t in wanted if t in titles and (cell := row[titles.index(t)].strip())]

    def _cell(self, row: list[str], wanted: Iterable[str]) -> str:
        return next(iter(self._cells(row, wanted)), "")


def _claims(entry: Entry, people: set[Person]) -> bool:
    return any(matching(cell, people) for cell in entry.aliases)
