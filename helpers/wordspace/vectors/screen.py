"""Rough cosines from one byte a number. A query's time goes on reading the table from memory."""

from functools import partial

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from wordspace.support.arrays import Floats
from wordspace.support.compiling import compiled

Codes = NDArray[np.int8]

_LINE = 64  # bytes: rows of whole cache lines are multiplied with no remainder loop
_NOT_THE_SIGN = 2**31 - 1


@partial(compiled, fastmath=True, error_model="numpy")
def _round(matrix: Floats, lengths: Floats, codes: Codes, steps: Floats) -> float:
    """Fill in row / length ≈ step × code, and return the length of the largest difference."""
    worst, bits = 0.0, matrix.view(int32)
    for i in range(len(matrix)):
        largest = int32(0)
        for d in range(matrix.shape[1]):  # floats sort as their bits do; integers compare in bulk
            largest = max(largest, int32(bits[i, d] & _NOT_THE_SIGN))
        scale = float32(127) / max(int32(largest).view(float32), float32(1e-35))
        squares = float32(0)
        for d in range(matrix.shape[1]):
            value = matrix[i, d] * scale
            code = np.rint(value)
            codes[i, d] = int32(code)
            squares += (value - code) * (value - code)
        steps[i] = 1 / (scale * lengths[i])
        worst = max(worst, np.sqrt(squares) * steps[i])
    return worst


@compiled
def _products(codes: Codes, steps: Floats, query: NDArray[np.int16]) -> Floats:
    products = np.empty(len(codes), float32)
    for i in range(len(codes)):
        total = int32(0)
        for d in range(codes.shape[1]):
            total = int32(total + int32(codes[i, d] * query[d]))  # numba would widen to 64 bits
        products[i] = float32(total) * steps[i]
    return products


class Screen:
    """Each row rounded to 255 levels. No cosine is off by more than `error`."""

    def __init__(self, matrix: Floats, lengths: Floats) -> None:
        matrix, (size, dim) = np.ascontiguousarray(matrix), matrix.shape
        self._codes = np.zeros((size, dim + -dim % _LINE), np.int8)
        self._steps = np.empty(size, float32)
        self._levels = min(2**15 - 2, 2**23 / dim**0.5)  # of a query: no sum may overflow
        self.error = _round(matrix, lengths, self._codes, self._steps) + dim**0.5 / self._levels
        self._steps /= self._levels

    def cosines(self, direction: Floats) -> Floats:
        query = np.zeros(self._codes.shape[1], np.int16)
        query[: len(direction)] = np.rint(direction * self._levels)
        return _products(self._codes, self._steps, query)
