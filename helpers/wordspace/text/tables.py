"""The texts of a CSV or TSV file, as spreadsheets save them and people type them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wordspace.text.files import stream_lines
from wordspace.text.headers import (
    HEAD,
    Column,
    Record,
    Row,
    filled,
    find_header,
    find_name,
    no_column,
    position,
    records,
)

LONGEST_CELL = 10**7  # characters
_DELIMITERS = "\t;,|"  # of two that fit equally well, the one that is rarer in prose comes first
_NO_DELIMITER = "\0"  # no line holds it


class Layout(NamedTuple):
    delimiter: str
    header: list[str]  # empty if there is none
    lines_above: int  # the header's own lines included
    width: int


def read_table(
    path: Path, column: Column, id_column: Column | None, encoding: str
) -> Iterator[Record]:
    """A named column, or a numbered one of a table with no header."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines = stream_lines(path, encoding)
    head = list(islice(lines, HEAD))
    if not any(map(str.strip, head)):
        return
    layout = _headless(head) if isinstance(column, int) else _named(path, head, column)
    locate = partial(position, path, layout.header, layout.width)
    text, name = locate(column), None if id_column is None else locate(id_column, "id-column")
    quoted = layout.delimiter != "\t" or not path.is_file() or _is_quoted(path, encoding, layout)
    rows = _rows(path, chain(head[layout.lines_above :], lines), layout, quoted)
    whole = _whole_rows(path, rows, layout, last=max(text, name or 0))
    yield from records(whole, "line", layout.header, text, name)


def _whole_rows(
    path: Path, rows: Iterable[tuple[int, Row]], layout: Layout, last: int
) -> Iterator[tuple[int, Row]]:
    """Rows that reach the column `last`. A blank line is a row only in a table of one column."""
    for number, row in rows:
        if len(row) == layout.width:
            yield number, row
        elif not filled(row):
            if len(row) > 1 or layout.width == 1:
                yield number, [""] * layout.width
        elif len(row) > last and not filled(row[layout.width :]):
            yield number, row
        else:
            raise ValueError(
                f"{path}, line {number}: expected {layout.width} cells and found {len(row)}. "
                f"Put double quotes around a text that holds {layout.delimiter!r} or a line break."
            )


def _rows(
    path: Path, lines: Iterable[str], layout: Layout, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line.rstrip(" \n") + "\n" for line in lines),
        delimiter=layout.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # or one stray quote would swallow the rows after it
    )
    number = layout.lines_above + 1
    try:
        for row in reader:
            yield number, row
            number = layout.lines_above + reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"{path}, line {number}: a quote is not closed at the end of its cell, or the cell is "
            f'over {LONGEST_CELL:,} characters. Inside a quoted cell, write a quote as "".'
        ) from None


def _is_quoted(path: Path, encoding: str, layout: Layout) -> bool:
    """A spreadsheet quotes the cells of a TSV file. To most programs a quote there is just text."""
    body = islice(stream_lines(path, encoding), layout.lines_above, None)
    try:
        cells = (cell for _, row in _rows(path, body, layout, quoted=True) for cell in row)
        return not any("\n" in cell and "\t" in cell for cell in cells)  # a quote swallowed rows
    except ValueError:
        return False


def _sample(head: list[str], delimiter: str) -> list[tuple[int, Row]]:
    """The first rows, each with the number of its last line."""
    starts = (line[: LONGEST_CELL // HEAD] for line in head)
    reader = csv.reader(starts, delimiter=delimiter, skipinitialspace=True)
    return [(reader.line_num, row) for row in reader]


def _headless(head: list[str]) -> Layout:
    """The delimiter that cuts the most rows to one width, and that width."""
    present = filter("".join(head).__contains__, _DELIMITERS)
    rows = {d: [row for _, row in _sample(head, d) if filled(row)] for d in present}
    shapes = Counter((d, len(row)) for d in rows for row in rows[d] if len(row) > 1)
    for (delimiter, width), count in shapes.most_common(1):
        if count > len(rows[delimiter]) / 2:
            return Layout(delimiter, [], 0, width)
    return Layout(_NO_DELIMITER, [], 0, 1)


def _named(path: Path, head: list[str], column: str) -> Layout:
    # A first line that is a header, and can be cut in only one way, spares looking at the rest.
    if len(present := [d for d in _DELIMITERS if d in head[0]]) == 1:
        end, row = _sample(head[:2], present[0])[0]
        if end == 1 and filled(row) > 1 and find_name(row, column):
            return Layout(present[0], row, end, len(row))
    return _likeliest(path, head, column)


def _likeliest(path: Path, head: list[str], column: str) -> Layout:
    usual = _headless(head).delimiter
    usual_rows = [row for _, row in _sample(head, usual)]
    # Cut at the wrong delimiter, a row of data could pass for a header under some titles.
    fits_usual = filled(next(filter(filled, usual_rows), [])) > 1
    headers = []
    for delimiter in _DELIMITERS:
        sample = _sample(head, delimiter)
        if (found := find_header([row for _, row in sample], column)) is not None:
            end, row = sample[found]
            if delimiter == usual or not fits_usual:
                headers.append(Layout(delimiter if row[1:] else _NO_DELIMITER, row, end, len(row)))
    if not headers:
        raise no_column(path, column, usual_rows)
    return min(headers, key=lambda h: (filled(h.header) == 1, h.lines_above, -h.width))
