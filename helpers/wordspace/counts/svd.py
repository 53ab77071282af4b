"""The truncated singular value decomposition, in one reproducible form."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.lanczos import leading_directions
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_int
from wordspace.support.memory import require_memory

_DENSE_CELLS = 4_000_000
_DENSE_SIDE = 500


def truncated_svd(
    matrix: Any, dim: int, seed: int = 0, *, exact: bool = True
) -> tuple[Floats, Floats, Floats]:
    """U, s, Vt with U diag(s) Vt the best fit of rank `dim` to a dense or sparse matrix.

    s descends. Each column of U has its largest entry positive, whatever the seed.
    With exact=False a large matrix is solved in single precision, each direction to about 1%.
    A direction beyond the matrix's rank has s = 0, and may be all zeros.
    """
    require_int(dim=dim)
    require_int(0, seed=seed)
    M = csr_array(matrix, dtype=float)
    if dim > min(M.shape):
        raise ValueError(
            f"dim={dim} is more than a {M.shape[0]} by {M.shape[1]} matrix has. "
            f"Lower dim to {min(M.shape)} or less, or add text."
        )
    if not M.count_nonzero() or not np.isfinite(M.data).all():
        raise ValueError("The matrix is all zeros or holds NaN, so it has no directions to keep.")
    job = f"The SVD of a {M.shape[0]:,} by {M.shape[1]:,} matrix with dim={dim}"
    require_memory(
        32 * dim * sum(M.shape) + 100 * dim * min(M.shape), job, "Lower dim, or raise min_count."
    )
    if exact and M.shape[0] * M.shape[1] <= _DENSE_CELLS:
        U, s, Vt = np.linalg.svd(M.toarray(), full_matrices=False)
        U, s, Vt = U[:, :dim], np.where(s > 1e-13 * s[0], s, 0)[:dim], Vt[:dim]
    elif M.shape[0] >= M.shape[1]:
        U, s, V = _tall_svd(M, dim, seed, exact)
        Vt = V.T
    else:
        V, s, U = _tall_svd(M.T.tocsr(), dim, seed, exact)
        Vt = V.T
    U = np.ascontiguousarray(U)
    # Noise in the last digits must not choose between entries of equal size: the first one counts.
    size = np.maximum(U.max(axis=0), -U.min(axis=0)) - 1e-8
    largest = ((size <= U) | (-size >= U)).argmax(axis=0)
    U *= (signs := np.where(U[largest, np.arange(dim)] < 0, -1.0, 1.0))
    return U, s, Vt * signs[:, None]


def _tall_svd(M: csr_array, dim: int, seed: int, exact: bool) -> tuple[Floats, Floats, Floats]:
    """U, s, V, by way of the eigenvectors V of MᵀM, which is the smaller square."""
    size = M.shape[1]
    if size <= max(_DENSE_SIDE, 2 * dim):
        V = np.linalg.eigh((M.T @ M).toarray())[1][:, -dim:]
        U = M @ V
    else:
        V, U = leading_directions(M, dim, seed, exact)
    noise, V = 3 * np.sqrt(np.finfo(V.dtype).eps), V.astype(float)
    s = np.sqrt(np.einsum("ij,ij->j", U, U))
    s[s < noise * s.max()] = 0
    U /= np.where(s > 0, s, np.inf)
    order = np.argsort(-s, kind="stable")
    return U.take(order, axis=1), s[order], V.take(order, axis=1)
