"""MᵀM X for a sparse M in single precision, which is most of the work of a large SVD."""

from functools import partial

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats
from wordspace.support.compiling import compiled
from wordspace.support.simd import LINE, Blocks, aligned_zeros, block_type, load, store

_CELLS_PER_CALL = 4_000_000  # compiled code cannot be interrupted, so each call is short


def square_times(M: csr_array, X: Floats) -> Floats:
    rows, width = X.shape
    padded, product = (aligned_zeros(rows, width + -width % LINE) for _ in range(2))
    padded[:, :width] = X
    lines = padded.view(block_type(LINE)), product.view(block_type(LINE))
    step = M.shape[0] * _CELLS_PER_CALL // M.nnz + 1
    for first in range(0, M.shape[0], step):
        _add_rows(M.indptr[first : first + step + 1], M.indices, M.data, *lines)
    return product[:, :width]


@partial(compiled, fastmath=True)
def _add_rows(
    starts: NDArray[np.integer],
    columns: NDArray[np.integer],
    values: Floats,
    X: Blocks,
    out: Blocks,
) -> None:
    """out += mᵀ(m X) for each row m, which is thus read from memory once."""
    for row in range(len(starts) - 1):
        cells = range(uintp(starts[row]), uintp(starts[row + 1]))
        for part in range(X.shape[1]):
            y = float32(0) * load(X, 0, part)
            for cell in cells:
                y += values[cell] * load(X, columns[cell], part)
            for cell in cells:
                store(out, columns[cell], part, load(out, columns[cell], part) + values[cell] * y)
