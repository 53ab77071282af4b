"""Small tables that pass through a spreadsheet."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from coursekit import CourseError

MOST_BYTES = 20_000_000
DELIMITERS = "\t;,"  # the rarest in ordinary text first


class Table(NamedTuple):
    rows: list[tuple[int, list[str]]]  # those that hold something, each with its number
    delimiter: str
    encoding: str
    lines: dict[int, str]  # each row as it stands in the file


def read_table(content: bytes, label: object, header: Sequence[str] = ()) -> Table:
    """The row that has the titles in `header`, if they are known, shows the delimiter."""
    if len(content) > MOST_BYTES:
        raise CourseError(f"{label} is above {MOST_BYTES // 10**6} MB, so it is no class's list.")
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_wide else "utf-8-sig"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise CourseError(f'{label} is not text in UTF-8. Save it as "CSV UTF-8".')
    text = re.sub(r"\Asep=.\r?\n", "", text)
    # A title or a stray row may hold another delimiter, so the one that most rows have wins.
    first = re.sub(r'"[^"]*"', "", text[:20_000]).splitlines()
    titled = [line for line in first if header and all(t in line.casefold() for t in header)]
    shares = {mark: sum(mark in line for line in titled[:1] or first) for mark in DELIMITERS}
    delimiter = max(shares, key=shares.__getitem__) if any(shares.values()) else ","
    physical = list(io.StringIO(text, newline=""))
    reader = csv.reader(physical, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, lines, start = [], {}, 0
    try:
        for place, row in enumerate(reader, 1):
            lines[place], start = "".join(physical[start : reader.line_num]), reader.line_num
            if "".join(row).strip():
                rows.append((place, row))
    except csv.Error as error:
        raise CourseError(f"{label}, row {len(lines) + 1}: check its quotes ({error}).") from None
    return Table(rows, delimiter, encoding, lines)


def to_csv(
    rows: Iterable[Sequence[str]], delimiter: str = ",", encoding: str = "utf-8-sig"
) -> bytes:
    """Without the byte order mark, Excel garbles Chinese."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    cell = plain(cell).replace(",", ".").replace("−", "-")
    return float(cell) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", cell) else None


@lru_cache(maxsize=20_000)
def plain(cell: str) -> str:
    """For comparing: without case, spare spaces, or what marks a cell as text."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).split()).casefold()
    return re.sub(r'^="(.*)"$', r"\1", cell).removeprefix("'").replace(";'", ";")


def as_id(cell: str) -> str:
    """Without what marks a cell as text, or the `.0` of an id that was once taken for a number."""
    cell = re.sub(r'^="(.*)"$', r"\1", cell.strip()).removeprefix("'")
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell)


def is_rounded(cell: str) -> bool:
    """As Excel saves a long id: 2.021E+11."""
    return bool(re.fullmatch(r"\d([.,]\d+)?e\+\d+", plain(cell)))


def is_altered_by_excel(cell: str) -> bool:
    """It drops leading zeros, and rounds a number of twelve digits."""
    return bool(re.fullmatch(r"0[0-9]+|[0-9]{12,}", cell))
