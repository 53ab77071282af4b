"""Reading a choice, a number or a shape, however a learner types it."""

import re
import unicodedata
from fractions import Fraction
from string import ascii_uppercase
from typing import Any

import numpy as np

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?|\d+/0*[1-9]\d*)")


class Unreadable(Exception):
    """Raised with the outcome that says what to type."""


def as_choice(typed: Any, options: int) -> str:
    if isinstance(typed, list | tuple | frozenset) and len(typed) == 1:
        [typed] = typed
    letter = _plain(typed).strip("()[].。、 ").upper() if isinstance(typed, str) else ""
    if letter not in set(ascii_uppercase[:options]):
        raise Unreadable("not-a-choice")
    return letter


def as_number(typed: Any) -> float:
    if isinstance(typed, str):
        text = _plain(typed)
        text = text.replace(",", "") if _THOUSANDS.fullmatch(text) else text
        typed = float(Fraction(text)) if _NUMBER.fullmatch(text) else None
    if isinstance(typed, bool) or not isinstance(typed, int | float):
        raise Unreadable("not-a-number")
    return typed


def as_shape(typed: Any) -> list[int]:
    # Commas or crosses part the sizes, never both: "(64, 3*16)" does not have three.
    if isinstance(typed, str) and re.fullmatch(r"[(\[]?([\d ,]*|[\d x×*]*)[)\]]?", _plain(typed)):
        typed = [int(side) for side in re.findall(r"\d+", _plain(typed))]
    sides = typed.tolist() if isinstance(typed, np.ndarray) else typed
    sides = sides if isinstance(sides, list | tuple) else [sides]
    if not all(type(side) in (int, float) and side >= 0 and side % 1 == 0 for side in sides):
        raise Unreadable("not-a-shape")
    return [int(side) for side in sides]


def _plain(text: str) -> str:
    """A Chinese keyboard types wide letters, digits and brackets."""
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip()


READERS = {reader.__name__: reader for reader in (as_choice, as_number, as_shape)}
