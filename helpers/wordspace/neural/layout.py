"""What the compiled updates work on, and how it lies in memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordspace.support.arrays import Floats
from wordspace.support.simd import LINE, Blocks, aligned_zeros, block_type
from wordspace.text.ids import Ids

Labels = NDArray[np.int8]

# The trainer is compiled once for each size. The largest just fills AVX2's registers.
_BLOCK_SIZES = (7 * LINE, 4 * LINE, 2 * LINE)
_VALUES_AT_A_TIME = 1_000_000


class Pieces(NamedTuple):
    """Word w is weights[w] times the sum of the input rows rows[starts[w] : starts[w + 1]]."""

    rows: Ids
    starts: NDArray[np.int64]
    weights: Floats


WHOLE_WORDS = Pieces(np.zeros(0, np.int32), np.zeros(1, np.int64), np.zeros(0, np.float32))


class Model(NamedTuple):
    V: Blocks  # input vectors
    U: Blocks  # output vectors
    cbow: bool
    pieces: Pieces


class Decisions(NamedTuple):
    """For each centre word, the output rows to score and the answer that each should give."""

    outputs: Ids  # (centres, longest)
    labels: Labels  # (centres, longest)
    lengths: Ids  # (centres,)


class Job(NamedTuple):
    """The windows of one compiled call, with every random choice already made."""

    ids: Ids  # the whole corpus
    centres: NDArray[np.int64]  # places in it
    radii: Ids
    decisions: Decisions
    rate: np.float32
    measure_every: int


class Scratch(NamedTuple):
    """Working space for one step with m inputs and k outputs."""

    window: Ids  # (m,)
    H: Blocks  # (m, dim): hidden vectors
    scores: Floats  # (m × k,): h_i·u_j
    E: Floats  # (m × k,): rate × (label_j - σ(h_i·u_j))
    score_lines: Blocks  # the same two, a cache line at a time
    E_lines: Blocks


class Side(NamedTuple):
    """GloVe's parameters for words or for contexts, each with AdaGrad's sum of squares."""

    vectors: Blocks
    vector_squares: Blocks
    biases: Floats
    bias_squares: Floats


def make_side(vectors: Floats, biases: ArrayLike) -> Side:
    """AdaGrad's sums start at 1, so the first steps are plain gradient descent."""
    biases = np.array(biases, dtype=np.float32)
    vectors = padded(vectors)
    squares = padded(np.ones_like(vectors))
    return Side(in_blocks(vectors), in_blocks(squares), biases, np.ones_like(biases))


def make_scratch(m: int, k: int, dim: int) -> Scratch:
    scores, E = zeros(1, m * k), zeros(1, m * k)
    lines = scores.view(block_type(LINE)), E.view(block_type(LINE))
    return Scratch(np.zeros(m, dtype=np.int32), in_blocks(zeros(m, dim)), scores[0], E[0], *lines)


def make_pieces(rows: Ids, lengths: ArrayLike) -> Pieces:
    """Each of a word's n pieces weighs 1/√n, so a step moves the word as far as a whole word."""
    lengths = np.asarray(lengths)
    return Pieces(rows, np.r_[0, np.cumsum(lengths)], np.maximum(lengths, 1, dtype="f4") ** -0.5)


def padded_width(dim: int) -> int:
    return min(dim + -dim % size for size in _BLOCK_SIZES)


def in_blocks(matrix: Floats) -> Blocks:
    size = next(size for size in _BLOCK_SIZES if matrix.shape[1] % size == 0)
    return matrix.view(block_type(size))


def in_floats(matrix: Blocks) -> Floats:
    return matrix.view(np.float32)


def zeros(rows: int, dim: int) -> Floats:
    """A float32 matrix whose rows start on cache lines and fill whole blocks.

    The extra columns are zero, so their gradients are zero and they stay so.
    """
    return aligned_zeros(rows, padded_width(dim))


def padded(matrix: ArrayLike) -> Floats:
    matrix = np.asarray(matrix)
    result = zeros(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


def unpadded(matrix: Floats, dim: int) -> Floats:
    """The first `dim` columns, closed up in the matrix's own memory, which spoils the matrix."""
    result = matrix.reshape(-1)[: len(matrix) * dim].reshape(-1, dim)
    for band in bands(matrix):
        result[band] = matrix[band, :dim]
    return result


def random_start(rows: int, dim: int, rng: np.random.Generator) -> Floats:
    """Padded vectors with entries uniform within 0.5 / dim of zero."""
    matrix = zeros(rows, dim)
    for band in bands(matrix):
        matrix[band, :dim] = (rng.random((len(matrix[band]), dim), dtype=np.float32) - 0.5) / dim
    return matrix


def bands(matrix: Floats) -> list[slice]:
    """A few rows at a time, so that work on a large matrix needs only small temporary arrays."""
    step = _VALUES_AT_A_TIME // matrix.shape[1] + 1
    return [slice(first, first + step) for first in range(0, len(matrix), step)]
