"""The texts of an Excel or OpenDocument workbook."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils.escape import unescape
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from wordspace.text.files import LARGEST_LIST, format_of, open_bytes, require_size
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
    records,
    typed,
)

Sheets = dict[str, Iterable[Any]]  # the visible ones, each as its rows of values

_EXCEL = {".xlsx", ".xlsm"}
_NOT_CALCULATED = ("", "0")  # what programs store for a formula that they do not work out


def read_workbook(path: Path, column: Column, id_column: Column | None) -> Iterator[Record]:
    """A column of the first visible sheet that has it."""
    require_size(path, path.stat().st_size, LARGEST_LIST)
    with _visible_sheets(path) as sheets:
        sheet = _choose(path, sheets, column)
        rows = map(_texts, sheets[sheet])
        head = _head(rows)
        width = len(head[0])
        header, start = [], 0
        if isinstance(column, str):
            if (found := find_header(head, column)) is None:
                raise no_column(path, column, head)
            header, start = head[found], found + 1
        text = position(path, header, width, column)
        name = None if id_column is None else position(path, header, width, id_column, "id-column")
        used = [text] if name is None else [text, name]
        blanks: dict[int, set[int]] = {index: set() for index in used}

        def body() -> Iterator[tuple[int, Row]]:
            for number, row in enumerate(chain(head[start:], rows), start + 1):
                row += [""] * (max(used) + 1 - len(row))
                for index in used:
                    if row[index] in _NOT_CALCULATED:
                        blanks[index].add(number)
                yield number, row

        found_records = list(records(body(), "row", header, text, name))
    for index, numbers in blanks.items():
        if numbers and format_of(path) in _EXCEL:
            _require_calculated(path, sheet, index, numbers, start)
    yield from found_records


@contextmanager
def _visible_sheets(path: Path, formulas: bool = False) -> Iterator[Sheets]:
    try:
        with open_bytes(path) as file:
            if format_of(path) in _EXCEL:
                with closing(_load_excel(file, formulas)) as book:
                    yield {s.title: _Rows(s) for s in book.worksheets if s.sheet_state == "visible"}
            else:
                with CalamineWorkbook.from_filelike(file) as other:
                    yield {
                        s.name: other.get_sheet_by_name(s.name, load_merged_cells=False).to_python(
                            skip_empty_area=False
                        )
                        for s in other.sheets_metadata
                        if s.visible == SheetVisibleEnum.Visible
                    }
    except (CalamineError, BadZipFile, KeyError, SyntaxError) as error:  # the last is bad XML
        raise ValueError(f"{path} is damaged, locked or not a workbook: {error}.") from None


def _load_excel(file: BinaryIO, formulas: bool) -> Any:
    """openpyxl reads row by row. calamine would lay out every cell up to the farthest one."""
    with warnings.catch_warnings(action="ignore"):  # about styles, which we never use
        return openpyxl.load_workbook(file, read_only=True, data_only=not formulas)


class _Rows:
    """An Excel sheet's rows, read afresh on each pass, each only as long as its last cell."""

    def __init__(self, sheet: Any) -> None:
        self.sheet = sheet
        sheet.reset_dimensions()

    def __iter__(self) -> Iterator[Any]:
        rows = self.sheet.values
        while True:
            with warnings.catch_warnings(action="ignore"):  # about drop-down lists and the like
                batch = list(islice(rows, HEAD))
            if not batch:
                return
            yield from batch


def _head(rows: Iterator[Row]) -> list[Row]:
    """The first rows, all made as long as the longest."""
    head = list(islice(rows, HEAD))
    width = max(map(len, head))
    return [row + [""] * (width - len(row)) for row in head]


def _choose(path: Path, sheets: Sheets, column: Column) -> str:
    names = [name for name, rows in sheets.items() if any(filled(_texts(row)) for row in rows)]
    if not names:
        raise ValueError(
            f"{path} holds no text on a visible sheet. Unhide the sheet or, if a program wrote "
            "formulas there, open the file in Excel and save it."
        )
    if names[1:]:
        if isinstance(column, str):  # a cover sheet may come before the table
            names.sort(key=lambda n: find_header(_head(map(_texts, sheets[n])), column) is None)
        warnings.warn(
            f"Reading the sheet {names[0]!r} of {path}. Left out: {list_names(names[1:])}.",
            stacklevel=1,
        )
    return names[0]


def _require_calculated(path: Path, sheet: str, index: int, blanks: set[int], start: int) -> None:
    """Refuse a column that has formulas, if none of them has a value."""
    with _visible_sheets(path, formulas=True) as sheets:
        cells = (row[index] if index < len(row) else None for row in sheets[sheet])
        numbers = [n for n, cell in enumerate(cells, 1) if n > start and _is_formula(cell)]
    if numbers and blanks.issuperset(numbers):
        raise ValueError(
            f"{path}, row {numbers[0]}: the formula in column {index + 1} has no stored value. "
            "Open the file in Excel and save it, or put text in place of the formulas."
        )


def _is_formula(cell: object) -> bool:
    """openpyxl gives a formula as its text or, if it fills several cells, as an object."""
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _texts(row: Iterable[object]) -> Row:
    """Each cell as it was typed. An error such as #N/A is no text."""
    return ["" if cell is None or cell in ERROR_CODES else _text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return unescape(cell) if isinstance(cell, str) else typed(cell)  # Excel writes \r as _x000D_
