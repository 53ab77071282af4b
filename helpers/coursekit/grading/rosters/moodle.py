"""Moodle's offline grading worksheet, in any language."""

import html
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from coursekit import CourseError
from coursekit.grading.names import letters
from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import ALIASES, NAMES, Entry, Roster, Score, Terms
from coursekit.grading.tables import plain
from wordspace.language import tr

_IDENTIFIER = re.compile(r"(?P<word>\D*)(?P<id>\d+)")  # such as "Participant 4711"
_DATE = re.compile(r"-|.*\d{4}.*\d\D\d\d.*")


class Moodle(Roster):
    @classmethod
    def fits(cls, rows: list[list[str]], terms: Terms) -> bool:
        titles, ids = [*map(plain, rows[0])], [row[0] for row in rows[1:] if row != rows[0]]
        is_translated = bool(terms.column and ids) and all(re.fullmatch(r"\D+\d+", c) for c in ids)
        return {"identifier", "grade"} <= {*titles} or titles[0] == "identifier" or is_translated

    def groups(self, people: Iterable[Person]) -> dict[str, list[Entry]]:
        """A group's folder has the group's own number, so only its name leads to the members."""
        own = {(e.person.id, letters(e.person.name or self._rows[e.row][1])) for e in self.entries}
        folders = [p for p in people if p.platform == "moodle"]
        folders = [p for p in folders if (p.id, letters(p.name)) not in own]
        names = Counter(_folder_name(person.name) for person in folders)
        # In another language it is known by what it holds, between the names and the grade.
        places = [self._titles.index("group")] if "group" in self._titles else []
        places = places or ([] if self._is_english else list(range(2, self._column)))
        columns = [[_folder_name(self._rows[e.row][i]) for e in self.entries] for i in places]
        teams = max(columns, key=lambda column: len(names.keys() & column), default=[])
        found = {
            person.id: [e for e, team in zip(self.entries, teams, strict=False) if team == name]
            for person in folders
            if (name := _folder_name(person.name)) and names[name] == 1
        }
        return {group: members for group, members in found.items() if members}

    def notices(self, totals: Iterable[float], lang: str) -> Iterator[str]:
        yield from super().notices(totals, lang)
        if self.steps and not self._terms.scale:
            text = (
                "The sheet to upload has no grades, because Moodle wants one of: {}. "
                "Say with --scale at how many points each step after the first begins."
            )
            yield tr(text, lang).format(", ".join(self.steps))
        if self._most.points and any(total > self._terms.points for total in totals):
            yield tr("Moodle skips a grade above the maximum, so those get the maximum.", lang)

    def _read(self, people: Sequence[Person]) -> list[Entry]:
        """The maximum, or else the scale, stands next to the grade."""
        self._is_english = "identifier" in self._titles
        self._ids = self._titles.index("identifier") if self._is_english else 0
        self._column = self._choose(dict(enumerate(self._header)), self._terms.column or "Grade")
        titles = (title for title in ("maximum grade", "scale") if title in self._titles)
        after = next(map(self._titles.index, titles), self._column + 1)
        cells = (cell for row in self._rows for cell in row[after : after + 1])
        beside = next(filter(str.strip, cells), "")
        is_scale = "scale" in self._titles[after : after + 1] or len(beside.splitlines()) > 1
        self.steps = [step.strip() for step in beside.splitlines()] if is_scale else []
        if not is_scale:
            self._most = self._maximum(beside, is_english=self._is_english)
        if self._terms.scale and len(self._terms.scale) != len(self.steps) - 1 and is_scale:
            raise CourseError(
                f"--scale needs {len(self.steps) - 1} numbers: the points at which "
                f"{', '.join(self.steps[1:])} begin."
            )
        self._dated = self._date_column()
        entries = []
        for i, row in enumerate(self._rows):
            if found := _IDENTIFIER.fullmatch(row[self._ids].strip()):
                late = bool(re.search(r"\blate\b", self._cell(row, ["status"])))
                person = Person(found["id"], self._cell(row, NAMES), late, "moodle")
                entries.append(Entry(person, i, self._cells(row, ALIASES)))
        return entries

    def _date_column(self) -> int | None:
        """That of the grade's last change, which is the last one that holds dates."""
        if self._is_english:
            title = "last modified (grade)"
            return self._titles.index(title) if title in self._titles else None
        places = range(len(self._header) - 1, self._column + 1, -1)
        return next((i for i in places if all(_DATE.fullmatch(r[i]) for r in self._rows)), None)

    def _fill(self, row: list[str], score: Score) -> None:
        if not self.steps:
            most = self._terms.points if self._most.points else score.total
            super()._fill(row, score._replace(total=min(score.total, most)))
        elif self._terms.scale:
            row[self._column] = self.steps[bisect_right(self._terms.scale, round(score.total, 6))]
        if score.comment and "feedback comments" in self._titles:
            row[self._titles.index("feedback comments")] = html.escape(score.comment)
        # Moodle skips a row whose date is older than the grade that it has, such as our last one.
        if self._dated and score.changed:
            row[self._dated] = score.changed

    def _could_be(self, folder: Person, entry: Entry) -> bool:
        """Under anonymous marking, a folder is named by the identifier's word."""
        word = letters(re.sub(r"\d", "", self._rows[entry.row][self._ids]))
        if word and word in letters(folder.name):
            return True
        is_told = bool(entry.person.name) or "group" not in self._titles
        return is_told and super()._could_be(folder, entry)


def _folder_name(group: str) -> str:
    """Moodle escapes a group's name as HTML, and drops what a file's name cannot hold."""
    return re.sub(r"""&?amp;|[\s_&<>"`|':\\/?*]""", "", plain(html.unescape(group)))
