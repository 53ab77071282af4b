"""Reading the entries of an exercise's toml block."""

import math
import re
from typing import Any


def positive(table: dict[str, Any], key: str) -> float:
    if type(table[key]) not in (int, float) or not 0 < table[key] < math.inf:
        raise ValueError(f"{key} must be a number above 0")
    return table[key]


def switch(table: dict[str, Any], key: str) -> bool:
    if not isinstance(value := table.get(key, False), bool):
        raise ValueError(f"{key} must be true or false, without quotes")
    return value


def strings(table: dict[str, Any], key: str, pattern: str) -> list[str]:
    names = table.get(key, [])
    if not isinstance(names, list) or not all(
        isinstance(name, str) and re.fullmatch(pattern, name) for name in names
    ):
        raise ValueError(f'{key} must be a list of names, such as ["a.b", "c"], and not {names}')
    return names


def require(table: Any, needed: set[str], optional: set[str]) -> None:
    if not isinstance(table, dict):
        raise ValueError(
            "write [[hint]], [[part]], [[option]] and [[mistake]] with double brackets"
        )
    if unknown := table.keys() - needed - optional:
        raise ValueError(f"{min(unknown)!r} is not one of {sorted(needed | optional)}")
    if missing := needed - table.keys():
        raise ValueError(f"{min(missing)!r} is missing from {str(table)[:70]}")
