"""The leading eigenvectors of MᵀM, by the block Lanczos method (Golub and Underwood 1977).

From a random block X, the blocks X, MᵀM X, (MᵀM)² X, ... soon span those eigenvectors. A narrow
block gets there with the least work, but finds only as many copies of an eigenvalue as it is wide.

No library's solver will do. On a PPMI matrix, SciPy's ARPACK and PROPACK take three times as long,
and both miss copies of a repeated singular value. scikit-learn's randomized SVD is up to 6% off.

Only NumPy's linear algebra is used: SciPy's has threads of its own, and the two slow each other.
"""

import numpy as np
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats
from wordspace.support.progress import progress

_NARROW = 16
_MOST_STEPS = 3_000
_ROUGH, _EXACT = 1e-2, 1e-9


def leading_directions(M: csr_array, dim: int, seed: int, exact: bool) -> tuple[Floats, Floats]:
    """V and M V. V has `dim` orthonormal columns v, with ‖MᵀM v - λv‖ a small share of λ."""
    kind, tolerance = (np.float64, _EXACT) if exact else (np.float32, _ROUGH)
    scale = abs(M.data).max()
    M = csr_array(((M.data / scale).astype(kind), M.indices, M.indptr), shape=M.shape)
    for width in (_NARROW, dim + _NARROW):
        start = np.random.default_rng(seed).standard_normal((width, M.shape[1]), kind)
        values, V = _search(M, dim, start, tolerance)
        copies_fill_block = values[width - 1 :] <= values[: 1 - width] * (1 + _ROUGH)
        if len(values) == dim and not copies_fill_block.any():
            break
    return V, np.multiply(M @ V, scale, dtype=float)


def _search(M: csr_array, dim: int, start: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Up to `dim` eigenvalues, ascending, and their vectors as columns."""
    wanted, kind = dim + _NARROW, M.dtype
    basis: Floats = np.empty((8 * wanted, M.shape[1]), kind)  # a direction a row
    projected = np.zeros((len(basis), len(basis)))  # basis MᵀM basisᵀ: its lower triangle
    block, held, next_look, new = _orthonormal(start, 0), 0, 3 * wanted, slice(0)
    for _ in progress("SVD", iter(range(_MOST_STEPS)), unit=" steps"):
        # The image of a block lies along it, the one before it, and a new one.
        near, new = new.start, slice(held, held := held + len(block))
        basis[new] = block
        image = (M.T @ (M @ block.T)).T
        projected[new, near:held] = overlap = image @ basis[near:held].T
        outside = image - overlap @ basis[near:held]
        noise = 10 * np.finfo(kind).eps * projected.diagonal().max()
        block = _orthonormal(outside, noise)
        block = _orthonormal(block - block @ basis[:held].T @ basis[:held], 0.5)  # for rounding
        full = held + len(block) > len(basis)
        if held < next_look and len(block) and not full:
            continue
        values, mixes = np.linalg.eigh(projected[:held, :held])
        mixes, next_look = mixes.astype(kind), held + wanted // 2
        errors = np.linalg.norm(mixes[new, -dim:].T @ outside, axis=1)
        noise = 10 * np.finfo(kind).eps * values[-1]
        if not len(block) or (errors <= tolerance * values[-dim:] + 10 * noise).all():
            return values[-dim:], basis[:held].T @ mixes[:, -dim:]
        if full:  # go on from the best directions so far
            kept = 3 * wanted
            basis[:kept], projected[:] = mixes[:, -kept:].T @ basis[:held], 0
            projected[:kept, :kept] = np.diag(values[-kept:])
            held, next_look, new = kept, kept + wanted, slice(0, kept)
    raise ValueError(f"The SVD with dim={dim} did not settle. Try another dim.")


def _orthonormal(rows: Floats, shortest: float) -> Floats:
    """Orthonormal rows with the same span, less the directions in which there is only noise."""
    precise = rows.astype(float)
    squares, axes = np.linalg.eigh(precise @ precise.T)
    real = squares > max(float(shortest) ** 2, 1e-15 * squares.max(initial=0))
    return (axes[:, real] / np.sqrt(squares[real])).T.astype(rows.dtype) @ rows
