"""Saying what went wrong in a learner's code, and on which line."""

import linecache
from collections.abc import Mapping
from traceback import walk_tb
from typing import Any

_MOST_LINES = 3
_LONGEST_LINE = 120
LONGEST = 400 + _MOST_LINES * (_LONGEST_LINE + 12)  # characters of a whole description


def describe_error(error: BaseException) -> str:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return f"{kind}: {error}"[:400]


def describe_crash(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """The error, and under it the lines of the cells that led there. A library's are left out."""
    lines = []
    for frame, number in walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            code = linecache.getline(frame.f_code.co_filename, number).strip()[:_LONGEST_LINE]
            lines += [f"{number:>4} | {code}"] if code else []
    first, *deeper = dict.fromkeys(lines) or [""]
    return "\n".join([describe_error(error), first, *deeper[1 - _MOST_LINES :]]).rstrip()


def cell_name(code: str) -> str:
    """A file name to compile a cell under, so that its lines can be quoted."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    return name
