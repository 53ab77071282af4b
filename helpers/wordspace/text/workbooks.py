"""The texts of an Excel or OpenDocument workbook."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from wordspace.text.files import LARGEST_LIST, open_bytes, require_size
from wordspace.text.headers import (
    HEAD,
    Column,
    Record,
    Row,
    filled,
    find_header,
    list_names,
    no_column,
    position,
)


def read_workbook(path: Path, column: Column, id_column: Column | None) -> Iterator[Record]:
    """A column of the first sheet that is not empty."""
    if not (rows := _first_sheet(path)):
        return
    header, start = [], 0
    if isinstance(column, str):
        if (found := find_header(rows[:HEAD], column)) is None:
            raise no_column(path, column, rows[:HEAD])
        header, start = rows[found], found + 1
    width = len(rows[0])
    text = position(path, header, width, column)
    name = None if id_column is None else position(path, header, width, id_column, "id-column")
    for number, row in enumerate(rows[start:], start + 1):
        if row != header and filled(row):
            yield f"row {number}", row[text], "" if name is None else row[name]


def _first_sheet(path: Path) -> list[Row]:
    require_size(path, path.stat().st_size, LARGEST_LIST)
    try:
        with (
            open_bytes(path) as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            every = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            sheets = [sheet for sheet in every if sheet.height]
    except CalamineError as error:
        raise ValueError(f"{path} is damaged, locked or not a workbook: {error}.") from None
    if sheets[1:]:
        warnings.warn(
            f"Reading the sheet {sheets[0].name!r} of {path}. "
            f"Left out: {list_names(sheet.name for sheet in sheets[1:])}.",
            stacklevel=1,
        )
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    return [list(map(_as_typed, row)) for row in rows]


def _as_typed(cell: object) -> str:
    """A workbook keeps the id 17 as 17.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
