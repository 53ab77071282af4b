"""Canvas's and Blackboard's exports, which have a column for each assignment."""

import re
from collections.abc import Sequence
from typing import ClassVar

from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import ALIASES, Entry, Roster, Terms
from coursekit.grading.tables import as_id, plain


class _Export(Roster):
    COLUMN: ClassVar[re.Pattern[str]]

    @classmethod
    def fits(cls, rows: list[list[str]], terms: Terms) -> bool:
        return any(map(cls.COLUMN.fullmatch, rows[0]))

    def _keep_one(self) -> re.Match[str]:
        """Other assignments' columns are left out, so that an upload cannot undo newer marks."""
        found = {i: m for i, cell in enumerate(self._header) if (m := self.COLUMN.fullmatch(cell))}
        titles, wanted = {i: match["title"] for i, match in found.items()}, self._terms.column
        is_clear = len(found) == 1 and not wanted
        self._column = min(found) if is_clear else self._choose(titles, wanted or self._terms.sheet)
        self._shown = [*range(min(found)), self._column]
        return found[self._column]


class Canvas(_Export):
    COLUMN = re.compile(r"(?P<title>.*) [(（]\d+[)）]")

    @classmethod
    def fits(cls, rows: list[list[str]], terms: Terms) -> bool:
        return "id" in map(plain, rows[0]) and super().fits(rows, terms)

    def _read(self, people: Sequence[Person]) -> list[Entry]:
        """Rows without an id hold the posting policy and the points possible."""
        self._keep_one()
        entries = []
        for i, row in enumerate(self._rows):
            if student := as_id(self._cell(row, ["id"])):
                person = Person(student, self._cell(row, ["student"]), platform="canvas")
                entries.append(Entry(person, i, self._cells(row, ALIASES)))
            elif not self._most.points:
                most = row[self._column].strip()
                if re.match(r"\d", most) or "points possible" in map(plain, row):
                    self._most = self._maximum(most, is_english=True)
        return entries


class Blackboard(_Export):
    COLUMN = re.compile(
        r"(?P<title>.*?)(?: ?\[[^\d\]]*(?P<most>\d(?:[\d.,'’\s]*\d)?)?.*\])? ?\|\d+"
    )

    def _read(self, people: Sequence[Person]) -> list[Entry]:
        """It begins with last name, first name and username."""
        is_english = "username" in self._titles
        self._most = self._maximum(self._keep_one()["most"] or "", is_english=is_english)
        user = self._titles.index("username") if is_english else 2
        entries = []
        for i, row in enumerate(self._rows):
            name = " ".join(row[:user][::-1]).strip()
            if student := as_id("".join(row[user : user + 1])):
                person = Person(student, name, platform="blackboard")
                entries.append(Entry(person, i, [name, *self._cells(row, ALIASES)]))
        return entries
