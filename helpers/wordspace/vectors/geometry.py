"""Lengths, angles and ranking."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wordspace.support.arrays import Floats
from wordspace.support.checks import require_int


def as_vector(values: Any) -> Floats:
    """A list, an array or one row of a sparse matrix, as a flat array."""
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values, float).ravel()


def cosine(a: ArrayLike, b: ArrayLike) -> float:
    """a·b / (‖a‖ ‖b‖). A zero vector has no direction, and we give it cosine 0.

    a, b: lists, arrays or rows of a sparse matrix, of one length.

    >>> ws.cosine([1, 0], [3, 4])
    0.6
    """
    a, b = as_vector(a), as_vector(b)
    lengths = math.sqrt(a.dot(a)) * math.sqrt(b.dot(b))
    return float(a.dot(b)) / lengths if lengths else 0.0


def row_lengths(matrix: Floats) -> Floats:
    """Each row's length, also where the squares would be too large or small for float32."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    [extreme] = ((lengths < 1e-15) | (lengths > 1e15)).nonzero()
    if len(extreme):
        exact = np.linalg.norm(matrix[extreme].astype(float), axis=1)
        lengths[extreme] = np.where(exact > np.finfo(lengths.dtype).max, np.inf, exact)
    return lengths


def unit_rows(matrix: Floats) -> Floats:
    """Each row divided by its length; zero rows stay zero."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


def best_first(scores: Floats, top: int) -> list[int]:
    """The positions of the highest scores. Ties go to the earlier one; -inf is left out."""
    require_int(top=top)
    # Sorting every score is slow. A sample gives a cut that at least `top` scores reach, and
    # only the scores that reach it are sorted.
    sample = scores[:: max(math.isqrt(len(scores) // top) // 4, 1)]
    cut = np.partition(sample, -top)[-top] if top < len(sample) else -np.inf
    [candidates] = (scores >= cut if cut > -np.inf else scores > cut).nonzero()
    return candidates[(-scores[candidates]).argsort(kind="stable")[:top]].tolist()
