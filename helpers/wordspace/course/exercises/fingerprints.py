"""Recognising a value, to within a tolerance, without holding it.

Each number is rounded to a grid and hashed. Another matches if it or a neighbour on the grid has
that hash, so no value is unlucky enough to lie on a boundary.
"""

import hashlib
import math
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

Leaf = float | str
_MOST_LEAVES = 200_000
_DIGITS = 6  # of each hash


@dataclass(frozen=True)
class Seen:
    """A value that a check compared, flattened."""

    shape: str
    leaves: list[Leaf]
    tol: float
    salt: str
    origin: str  # the call or variable that it came from, as the learner is told

    @property
    def has_gap(self) -> bool:
        """Whether a None stands inside the value."""
        return "?" in self.shape[1:]

    def fingerprint(self) -> str:
        marks = (self._marks(i, leaf, (0,))[0] for i, leaf in enumerate(self.leaves))
        return self._hash(self.shape) + "".join(marks)

    def has_shape_of(self, fingerprint: str) -> bool:
        size = _DIGITS * (len(self.leaves) + 1)
        return len(fingerprint) == size and fingerprint.startswith(self._hash(self.shape))

    def matches(self, fingerprint: str) -> bool:
        return self.has_shape_of(fingerprint) and all(
            fingerprint.startswith(tuple(self._marks(i, leaf, (-1, 0, 1))), _DIGITS * (i + 1))
            for i, leaf in enumerate(self.leaves)
        )

    def _marks(self, i: int, leaf: Leaf, steps: tuple[int, ...]) -> list[str]:
        if isinstance(leaf, str) or not self.tol or not math.isfinite(leaf):
            return [self._hash(f"{i} {leaf!r}")]
        # asinh makes the tolerance absolute for small numbers and relative for large ones.
        point = round(math.asinh(leaf) / self.tol)
        return [self._hash(f"{i} {point + step}") for step in steps]

    def _hash(self, text: str) -> str:
        return hashlib.sha256(f"{self.salt} {text}".encode()).hexdigest()[:_DIGITS]


def see(value: Any, tol: float, salt: str, origin: str) -> Seen:
    parts = list(islice(_flatten(value), _MOST_LEAVES + 1))
    if len(parts) > _MOST_LEAVES:
        raise ValueError(f"same() takes at most {_MOST_LEAVES:,} values")
    shape = "".join(part.decode() if isinstance(part, bytes) else "." for part in parts)
    return Seen(shape, [part for part in parts if not isinstance(part, bytes)], tol, salt, origin)


def _flatten(value: Any) -> Iterator[Leaf | bytes]:
    """The leaves in a fixed order, with bytes for the brackets."""
    if hasattr(value, "__array__"):
        value = np.asarray(value.detach() if hasattr(value, "detach") else value)
        value = value if value.ndim else value.item()
    if value is None:
        yield b"?"
    elif isinstance(value, str):
        yield value
    elif isinstance(value, int | float):
        yield float(value) + 0.0  # which turns -0.0 into 0.0
    elif isinstance(value, Mapping | Set):
        yield b"{"
        for key in sorted(value, key=lambda key: repr(list(_flatten(key)))):
            yield from _flatten((key, value[key]) if isinstance(value, Mapping) else key)
        yield b"}"
    else:
        yield b"["
        for item in value:
            yield from _flatten(item)
        yield b"]"
