"""A class list of no platform: one student a row, under a header or not."""

import re
from collections.abc import Sequence

from coursekit import CourseError
from coursekit.grading.names import id_key
from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import ALIASES, IDS, NAMES, Entry, Roster, Terms
from coursekit.grading.tables import as_id

_DIGIT = re.compile(r"\d")


class ClassList(Roster):
    """It comes back with a column more."""

    @classmethod
    def fits(cls, rows: list[list[str]], terms: Terms) -> bool:
        return True

    def _read(self, people: Sequence[Person]) -> list[Entry]:
        has_header = bool({*self._titles} & {*ALIASES})
        rows = self._rows if has_header else [self._header, *self._rows]
        columns = [{id_key(row[i]) for row in rows} - {""} for i in range(len(self._header))]
        # Moodle's numbers are on no other list, but a column that counts the rows may hold some.
        ids = {id_key(person.id) for person in people if person.platform != "moodle"}
        names = {id_key(person.name) for person in people}
        by_id, by_name = ([len(column & keys) for column in columns] for keys in (ids, names))
        place = self._id_column(
            by_id, by_name, columns, has_header=has_header, is_asked=bool(people)
        )
        if not has_header:
            self._find_header(rows, place, by_name)
        named = self._names_beside(place, by_name)
        useful = [i for i in range(len(columns)) if by_id[i] or by_name[i]]
        entries = []
        for i, row in enumerate(self._rows):
            name = "" if named is None else row[named].strip()
            others = [row[j] for j in useful if j != place and not id_key(row[j]).isdigit()]
            aliases = [*self._cells(row, ALIASES), *filter(None, (name, *others))]
            if student := as_id(row[place]) or next(iter(aliases), ""):
                entries.append(Entry(Person(student, name), i, [student, *aliases]))
            row.append("")
        self._column, self._suffix = len(self._header), ".csv"
        self._header = [*self._header, self._terms.sheet]
        self._shown.append(self._column)
        return entries

    def _id_column(
        self,
        by_id: list[int],
        by_name: list[int],
        columns: list[set[str]],
        *,
        has_header: bool,
        is_asked: bool,
    ) -> int:
        """The one that most submissions are named after. Names serve only for want of ids."""
        titles = self._titles if has_header else [""] * len(columns)
        filled = [i for i, column in enumerate(columns) if column]
        places = [i for i in filled if titles[i] not in NAMES] or filled or [0]
        titled = [titles.index(title) for title in IDS if title in titles]
        titled = [i for i in titled if i in places]
        if matched := [i for i in titled if by_id[i]]:
            return max(matched, key=by_id.__getitem__)
        best = [i for i in places if by_id[i] == max(by_id[i] for i in places) > 0]
        if best and len({tuple(id_key(row[i]) for row in self._rows) for i in best}) == 1:
            # Files may be named after people, under a title that we do not know.
            is_named = not any(map(_DIGIT.search, columns[best[0]]))
            return titled[0] if titled and is_named else best[0]
        if not best and (titled or len(filled) == 1 or not is_asked):
            return [*titled, *places][0]
        if not best and (any(by_id) or any(by_name)):  # matched by name: any distinct cells serve
            distinct = [i for i in places if len(columns[i]) >= len(self._rows)]
            distinct = [i for i in distinct if "1" not in columns[i]]  # which counts the rows
            return [*distinct, *(i for i in filled if by_id[i] or by_name[i])][0]
        shown = ", ".join(repr(self._header[i]) for i in filled)
        raise CourseError(
            f"{'Several columns' if best else 'No column'} of {self._name} "
            f"{'match' if best else 'matches'} the submissions' names. Its columns begin with "
            f"{shown}. Head the students' column `id`, and name the files after it."
        )

    def _find_header(self, rows: list[list[str]], place: int, by_name: list[int]) -> None:
        """Above ids that have digits, a row that has none there, or has words, is no student."""
        cells = [as_id(row[place]) for row in rows]
        are_ids = [bool(_DIGIT.search(cell)) and " " not in cell for cell in cells]
        top = are_ids.index(True) if any(are_ids) else 0
        if not all(
            is_id or not cell for is_id, cell in zip(are_ids[top:], cells[top:], strict=True)
        ):
            top = 0
        self._rows, self._places = rows[top:], [0, *self._places[top:]]
        self._header = [cell.strip() for cell in rows[top - 1]] if top else [""] * len(rows[0])
        if not top:
            self._header[place] = "student"
            if (names := self._names_beside(place, by_name, untitled=True)) is not None:
                self._header[names] = "name"

    def _names_beside(self, place: int, by_name: list[int], untitled: bool = False) -> int | None:
        titles = self._titles
        others = [i for i in range(len(titles)) if i != place]
        found = [titles.index(title) for title in NAMES if title in titles]
        found += sorted((i for i in others if by_name[i]), key=lambda i: -by_name[i])
        found += [i for i in others if titles[i] == "student" or (untitled and i == place + 1)]
        return found[0] if found else None
