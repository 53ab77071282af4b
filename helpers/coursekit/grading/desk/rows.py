"""Writing marks into overrides.csv, whose other rows stay as they are, byte for byte."""

import codecs
import json
from collections.abc import Iterable
from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.source import Sheet
from coursekit.files import replace_file
from coursekit.grading.overrides import (
    FILE,
    HEADER,
    Decision,
    Decisions,
    as_cell,
    parse_overrides,
    titles,
)
from coursekit.grading.platforms import Person
from coursekit.grading.tables import read_table, to_csv
from wordspace.course.exercises.verdicts import figure
from wordspace.support.escapes import spreadsheet_text

# The marks that were given on the page. They tell our rows from a person's, and outlast an editor
# that saves an older copy of the file.
GIVEN = "marked.json"
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Rows:
    def __init__(
        self, folder: Path, people: list[Person], sheet: Sheet, past: Iterable[str]
    ) -> None:
        self._path, self._given_path = folder / FILE, folder / GIVEN
        self._terms = (people, sheet, list(past))
        try:
            saved = json.loads(self._given_path.read_bytes()) if self._given_path.exists() else []
            self.given = {(student, name): (points, text) for student, name, points, text in saved}
        except (ValueError, TypeError):
            raise CourseError(
                f"{self._given_path} is damaged. Delete it: the marks are in {FILE}."
            ) from None

    def read(self) -> Decisions:
        return self._parse(self._content())

    def is_ours(self, student: str, name: str, decision: Decision) -> bool:
        return self.given.get((student, name)) == (decision.points, decision.comment)

    def write(self, student: str, name: str, points: float | None, comment: str) -> None:
        """With neither points nor a comment, our row is taken out."""
        content, comment = self._content(), comment.strip()
        old = self._parse(content).get(student, {}).get(name)
        if old and not self.is_ours(student, name, old):
            raise CourseError(f"Row {old.row} of {FILE} was typed by a person. Change it there.")
        cells = [as_cell(student), name, "" if points is None else figure(points)]
        row = dict(zip(HEADER, [*cells, spreadsheet_text(comment)], strict=True))
        is_empty = points is None and not comment
        content = self._spliced(content, old.row if old else None, {} if is_empty else row)
        new = self._parse(content).get(student, {}).get(name)  # which refuses a faulty row
        try:
            replace_file(self._path, content)
        except PermissionError:
            raise CourseError(
                f"{FILE} is open in another program, such as Excel. Close it, and try again."
            ) from None
        self.given.pop((student, name), None)
        self.given |= {(student, name): (new.points, new.comment)} if new else {}
        marks = [[*answer, *mark] for answer, mark in self.given.items()]
        replace_file(self._given_path, json.dumps(marks).encode())

    def _content(self) -> bytes:
        content = self._path.read_bytes() if self._path.exists() else b""
        return content if read_table(content, self._path).rows else to_csv([HEADER])

    def _parse(self, content: bytes) -> Decisions:
        return parse_overrides(content, self._path, *self._terms)

    def _spliced(self, content: bytes, place: int | None, row: dict[str, str]) -> bytes:
        """With the row in that place or at the end, in the file's own encoding and columns."""
        table, encoding = (
            read_table(content, self._path, HEADER),
            _BYTE_ORDERS.get(content[:2], "utf-8"),
        )
        text = content.decode(encoding)
        cells = [row.get(title, "") for title in titles(table)]
        line = to_csv([cells], table.delimiter, "utf-8").decode() if row else ""
        if place is None:
            return (text + ("" if text.endswith(("\n", "\r")) else "\r\n") + line).encode(encoding)
        end = len(text) - sum(len(later) for n, later in table.lines.items() if n > place)
        return (text[: end - len(table.lines[place])] + line + text[end:]).encode(encoding)
