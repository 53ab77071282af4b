"""Finding a table's header among its titles and data, and a column in the header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from wordspace.language import tr
from wordspace.text.spelling import normalize

Column = str | int  # a name, or a number counted from 1
Row = list[str]
Record = tuple[str, str, str]  # a place such as "line 3", the text, and its id or ""

HEAD = 100  # the lines in which to look for the header


def find_name(names: Iterable[str], wanted: str) -> list[int]:
    """Where a column's name stands: as it is spelt or, failing that, in any case and spacing."""
    names = list(names)
    exact = [i for i, name in enumerate(names) if name == wanted]
    loose = normalize(wanted).split()
    return exact or [i for i, name in enumerate(names) if normalize(name).split() == loose]


def list_names(names: Iterable[str]) -> str:
    return ", ".join(repr(name.strip()[:30]) for name in islice(filter(str.strip, names), 20))


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def typed(value: object) -> str:
    """A value as it was typed. Workbooks and pandas keep the id 17 as 17.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def records(
    rows: Iterable[tuple[int, Row]], unit: str, header: Row, text: int, name: int | None
) -> Iterator[Record]:
    """The text and id of each numbered row. Empty rows at the end of a table are only padding."""
    empty: list[int] = []
    for number, row in rows:
        if not row[text].strip() and not any(map(str.strip, row)):
            empty.append(number)
            continue
        if empty:
            yield from ((f"{unit} {earlier}", "", "") for earlier in empty)
            empty.clear()
        is_header = row[text : text + 1] == header[text : text + 1] and _same(row, header)
        own_id = "" if name is None else row[name]
        yield f"{unit} {number}", "" if is_header else row[text], own_id


def _same(row: Row, other: Row) -> bool:
    return all(a == b for a, b in zip_longest(row, other, fillvalue=""))


def find_header(rows: Sequence[Row], column: str) -> int | None:
    """The row that names the column and has only titles above it."""
    found = [
        i for i, row in enumerate(rows) if find_name(row, column) and _under_titles(row, rows[:i])
    ]
    # A title stands alone in its row, and may be spelt like the column.
    return min(found, key=lambda i: filled(rows[i]) == 1, default=None)


def _under_titles(row: Row, above: Sequence[Row]) -> bool:
    """A row under a header is data, even if one of its cells spells a column's name."""
    written = list(filter(filled, above))
    if filled(row) == 1 and written and all(filled(other) == 1 for other in written):
        return len(written) <= 2 and not filled(above[-1])  # a blank row must follow a title
    return not any(
        filled(other) > 1
        and len(other) == len(row)
        and _reach(other) >= _reach(row)
        and (_could_be_names(other) or not _could_be_names(row))
        for other in written
    )


def _reach(row: Row) -> int:
    return max(i for i, cell in enumerate(row) if cell.strip())


def _could_be_names(row: Row) -> bool:
    """A number or a date is a value."""
    return all(any(map(str.isalpha, cell)) for cell in row if cell.strip())


def no_column(path: Path, column: str, rows: Sequence[Row], option: str = "column") -> ValueError:
    names = next((row for row in rows if filled(row) > 1), next(filter(filled, rows), []))
    fault = tr(
        "{} has no column {!r}; it starts with {}. Name the column with --{} (in "
        "Python, {}=), or give its number if there is no header."
    )
    return ValueError(
        fault.format(path, column, list_names(names), option, option.replace("-", "_"))
    )


def position(path: Path, header: Row, width: int, column: Column, option: str = "column") -> int:
    """A column's index in each row."""
    if isinstance(column, int):
        if not 1 <= column <= width:
            raise ValueError(f"{path} has no column {column}: its columns run from 1 to {width}.")
        return column - 1
    if not (found := find_name(header, column)):
        raise no_column(path, column, [header], option)
    if len(found) > 1:
        raise ValueError(f"{path} has several columns named {column!r}. Rename all but one.")
    return found[0]
