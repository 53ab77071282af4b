"""The texts of a JSON file or a JSON Lines file."""

import json
import reprlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wordspace.text.files import LARGEST_LIST, format_of, require_size, stream_lines
from wordspace.text.headers import Column, Record, find_name, list_names, typed

Placed = Iterator[tuple[str, Any]]  # values, each with a place such as "line 3"

_DECODER = json.JSONDecoder(strict=False)  # a raw tab inside a string is harmless


def read_json(
    path: Path, field: Column, id_field: Column | None, encoding: str
) -> Iterator[Record]:
    """An item or a line is an object that has the field, or is the text itself."""
    for place, value in _rows(path, encoding):
        try:
            text = _field(value, field, "column") if isinstance(value, dict) else value
            name = "" if id_field is None else _as_id(_field(value, id_field, "id-column"))
            yield place, text if isinstance(text, str) else _as_text(text), name
        except ValueError as error:
            raise ValueError(f"{path}, {place}: {error}") from None


def _rows(path: Path, encoding: str) -> Placed:
    """A file's only object may hold a whole table, with a column in each field."""
    values = _values(path, encoding)
    first = list(islice(values, 2))
    if len(first) == 1 and first[0][0].startswith("line") and _holds_columns(path, first[0][1]):
        return _items(_transposed(path, first[0][1]))
    return chain(first, values)


def _holds_columns(path: Path, value: Any) -> bool:
    if not isinstance(value, dict) or set(map(type, value.values())) not in ({list}, {dict}):
        return False
    return len(value) > 1 or format_of(path) == ".json"  # else it is one line's list of tokens


def _transposed(path: Path, table: dict[str, Any]) -> list[dict[str, Any]]:
    """A column is a list or, as pandas writes it, an object with a field for each row."""
    columns = {n: c if isinstance(c, dict) else dict(enumerate(c)) for n, c in table.items()}
    rows = next(iter(columns.values())).keys()
    if any(column.keys() != rows for column in columns.values()):
        raise ValueError(
            f"{path} is one object, and its fields {list_names(table)} are not columns of one "
            "length. Give an array with one object for each document."
        )
    return [{name: column[row] for name, column in columns.items()} for row in rows]


def _values(path: Path, encoding: str) -> Placed:
    lines, may_be_whole = stream_lines(path, encoding), format_of(path) == ".json"
    for number, line in enumerate(lines, start=1):
        if not (text := line.strip()):
            continue
        if may_be_whole and (text.startswith("[") or not _is_whole(text)):
            require_size(path, max(path.stat().st_size, len(line)), LARGEST_LIST)
            if number > 1 or next(lines, None):  # most programs write an array as one line
                line = "".join(stream_lines(path, encoding, largest=LARGEST_LIST))
            whole = _parse(path, line, 1)
            yield from _items(whole) if isinstance(whole, list) else [(f"line {number}", whole)]
            return
        may_be_whole = False
        yield f"line {number}", _parse(path, text, number)


def _items(values: list[Any]) -> Placed:
    return ((f"item {number}", value) for number, value in enumerate(values, start=1))


def _is_whole(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def _parse(path: Path, text: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"{path}, line {first_line + getattr(error, 'lineno', 1) - 1}: not one whole JSON "
            "value. Expected an object on each line or, in a .json file, one array of them."
        ) from None


def _field(value: Any, field: Column, option: str) -> Any:
    fields = value if isinstance(value, dict) else {}
    if field in fields:
        return fields[field]
    if not (found := find_name(fields, str(field))):
        raise ValueError(
            f"no field {field!r}; it has {list_names(fields) or 'none'}. "
            f"Name the field with --{option} (in Python, {option.replace('-', '_')}=)."
        )
    return list(fields.values())[found[0]]


def _is_missing(value: Any) -> bool:
    """pandas writes a missing value as null or NaN."""
    return value is None or value != value


def _as_id(value: Any) -> str:
    if isinstance(value, list):
        raise ValueError(
            f"expected one value and found {reprlib.repr(value)}. "
            "Give one object for each document."
        )
    return "" if _is_missing(value) else typed(value)


def _as_text(value: Any) -> str:
    """A list of tokens or paragraphs is one text."""
    if _is_missing(value):
        return ""
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(
            f"expected text and found {reprlib.repr(value)}. "
            "Give one object for each document, with the text in one field."
        )
    return " ".join(parts)
