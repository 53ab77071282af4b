"""The texts of a JSON array or a JSON Lines file."""

import json
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordspace.text.files import LARGEST_LIST, format_of, require_size, stream_lines
from wordspace.text.headers import Column, Record, find_name, list_names

_DECODER = json.JSONDecoder(strict=False)  # a raw tab inside a string is harmless


def read_json(
    path: Path, field: Column, id_field: Column | None, encoding: str
) -> Iterator[Record]:
    """An item or a line is an object that has the field, or is the text itself."""
    for place, value in _values(path, encoding):
        try:
            text = _field(value, field, "column") if isinstance(value, dict) else value
            name = "" if id_field is None else _as_id(_field(value, id_field, "id-column"))
            yield place, text if isinstance(text, str) else _as_text(text), name
        except ValueError as error:
            raise ValueError(f"{path}, {place}: {error}") from None


def _values(path: Path, encoding: str) -> Iterator[tuple[str, Any]]:
    lines, may_be_array = stream_lines(path, encoding), format_of(path) == ".json"
    for number, line in enumerate(lines, start=1):
        if may_be_array and line.lstrip().startswith("["):
            require_size(path, max(path.stat().st_size, len(line)), LARGEST_LIST)
            if number > 1 or next(lines, None):  # most programs write an array as one line
                line = "".join(stream_lines(path, encoding, largest=LARGEST_LIST))
            yield from ((f"item {n}", item) for n, item in enumerate(_parse(path, line, 1), 1))
            return
        if line.strip():
            yield f"line {number}", _parse(path, line.rstrip(), number)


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
    return "" if _is_missing(value) else str(value)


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
