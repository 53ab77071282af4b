"""Results: on standard output, as a table to read or as JSON, or in a picture file."""

import json
import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wordspace.support.escapes import printable
from wordspace.support.writing import replacing

Row = Mapping[str, Any]

_UNLIMITED = 10**9  # columns: a result stays on one line, whole, for other programs to read


def report(result: Row | Sequence[Row], as_json: bool) -> None:
    """One result or a list of them. In JSON, NaN and infinity become null."""
    rows = [result] if isinstance(result, Mapping) else result
    if as_json:
        items = ",\n ".join(map(_json, rows))
        lines = [items if isinstance(result, Mapping) else f"[{items}]"]
    else:
        lines = _table(rows) if rows else []
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()  # typer ends quietly on a closed pipe, but only while the command runs


def save_figure(figure: Any, path: Path) -> None:
    """A matplotlib figure, in the format that the file's name ends in."""
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _json(row: Row) -> str:
    finite = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in row.items()
    }
    text = json.dumps(finite, ensure_ascii=False)  # this leaves some terminal controls as they are
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def _table(rows: Sequence[Row]) -> list[str]:
    """Numbers go to the right of their column, and text to the left."""
    table = Table(box=None, pad_edge=False)
    for key, first in rows[0].items():
        side: Literal["left", "right"] = "right" if isinstance(first, int | float) else "left"
        table.add_column(Text(key.replace("_", " ")), justify=side, no_wrap=True)
    # rich is slow on many rows, so each column is one cell of many lines. Text() disables markup.
    table.add_row(*(Text("\n".join(_cell(row[key]) for row in rows)) for key in rows[0]))
    console = Console(width=_UNLIMITED, color_system=None, force_jupyter=False)
    with console.capture() as drawn:
        console.print(table)
    return [line.rstrip() for line in drawn.get().splitlines()]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.3f}"
    return printable(str(value))
