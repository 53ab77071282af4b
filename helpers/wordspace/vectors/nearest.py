"""The best rows for a query, exactly, in a table that may be asked many times."""

import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordspace.support.arrays import Floats
from wordspace.vectors.analogy import multiplied
from wordspace.vectors.geometry import best_first

if TYPE_CHECKING:
    from wordspace.vectors.screen import Screen

Rows = NDArray[np.intp]
Ranked = list[tuple[int, float]]

_LARGE = 1_000_000  # numbers: a smaller table stays in the processor's cache
_WIDE = 32  # dimensions: a screen of a narrower table would be little smaller than the table
_WORTH_NUMBA = 1_000_000_000  # numbers read: by then loading numba would have paid for itself
_ROUNDING = 1e-4


class Nearest:
    """Rough cosines rule out nearly all of a large table, and the rest is scored in full.

    Directions have length 1, or 0. Each answer is a list of (row, score), the best first.
    """

    def __init__(self, matrix: Floats, lengths: Floats) -> None:
        self._matrix, self._lengths = matrix, np.where(lengths > 0, lengths, 1)
        self._numbers_read = 0
        self._screen: Screen | None = None

    def by_cosine(self, direction: Floats, top: int, excluded: list[int]) -> Ranked:
        rough, error = self._rough(direction)
        if not error:
            return _ranked(rough, top, excluded)
        last = min((cosine for _, cosine in _ranked(rough, top, excluded)), default=np.inf)
        rows = np.flatnonzero(rough >= last - 2 * error)
        return _ranked_among(rows, self._cosines(rows, direction), top)

    def by_product(self, directions: list[Floats], top: int, excluded: list[int]) -> Ranked:
        """3CosMul, which rises with the cosines to b and c and falls with the one to a."""
        (a, b, c), errors = zip(*map(self._rough, directions), strict=True)
        if not (error := max(errors)):
            return _ranked(multiplied(a, b, c), top, excluded)

        def exact(rows: Rows) -> Floats:
            return multiplied(*(self._cosines(rows, direction) for direction in directions))

        at_most = multiplied(np.maximum(a - error, -1), b + error, c + error)
        hopeful = np.array([row for row, _ in _ranked(at_most, top, excluded)], np.intp)
        rows = np.flatnonzero(at_most >= exact(hopeful).min(initial=np.inf))
        return _ranked_among(rows, exact(rows), top)

    def _cosines(self, rows: Rows, direction: Floats) -> Floats:
        """Unlike a matrix product, this gives a row the same cosine whichever rows are with it."""
        return (self._matrix[rows] * direction).sum(axis=1) / self._lengths[rows]

    def _rough(self, direction: Floats) -> tuple[Floats, float]:
        """Every row's cosine, and how far one may be from the final figure."""
        if self._matrix.size < _LARGE or self._matrix.shape[1] < _WIDE:
            return self._matrix.dot(direction) / self._lengths, 0.0
        if self._screen is None:
            if self._numbers_read <= (0 if "numba" in sys.modules else _WORTH_NUMBA):
                self._numbers_read += self._matrix.size
                return self._matrix.dot(direction) / self._lengths, _ROUNDING
            from wordspace.vectors.screen import Screen

            self._screen = Screen(self._matrix, self._lengths)
        return self._screen.cosines(direction), self._screen.error + _ROUNDING


def _ranked(scores: Floats, top: int, excluded: list[int]) -> Ranked:
    """It sets the excluded scores to -∞."""
    for row in excluded:
        scores[row] = -np.inf
    return [(row, scores.item(row)) for row in best_first(scores, top)]


def _ranked_among(rows: Rows, scores: Floats, top: int) -> Ranked:
    return [(rows.item(i), score) for i, score in _ranked(scores, top, [])]
