"""The named variants of term frequency and inverse document frequency."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats


def tf_count(count: Floats, length: Floats) -> Floats:
    """The raw count."""
    return count


def tf_share(count: Floats, length: Floats) -> Floats:
    """The share of the document's tokens."""
    return count / length


def tf_sublinear(count: Floats, length: Floats) -> Floats:
    """1 + ln(count), for counts above 0: each repeat adds less than the one before."""
    return 1 + np.log(count)


def tf_binary(count: Floats, length: Floats) -> Floats:
    """1 for any word that is present."""
    return np.ones_like(count)


def idf_plain(N: int, df: Floats) -> Floats:
    """ln(N / df): the surprisal of finding the word in a document drawn at random."""
    return np.log(N / df)


def idf_plus_one(N: int, df: Floats) -> Floats:
    """ln(N / (df + 1)): never divides by zero, but is negative when df = N."""
    return np.log(N / (df + 1))


def idf_smooth(N: int, df: Floats) -> Floats:
    """ln((N + 1) / (df + 1)) + 1: scikit-learn's default, never below 1."""
    return np.log((N + 1) / (df + 1)) + 1


def idf_none(N: int, df: Floats) -> Floats:
    """1 for every word, which leaves plain term frequency."""
    return np.ones_like(df)


TF = {"count": tf_count, "share": tf_share, "sublinear": tf_sublinear, "binary": tf_binary}
IDF = {"smooth": idf_smooth, "plain": idf_plain, "plus_one": idf_plus_one, "none": idf_none}
POWER = {"l2": 2, "l1": 1}


def document_frequency(counts: csr_array) -> Floats:
    """For each word, how many documents hold it at least once."""
    held = counts.indices if counts.data.all() else counts.indices[counts.data != 0]
    return np.bincount(held, minlength=counts.shape[1]).astype(float)


def per_cell(row_values: NDArray[Any], matrix: csr_array) -> NDArray[Any]:
    """One value a row, repeated for each stored cell of that row."""
    return row_values.repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def row_totals(values: Floats, matrix: csr_array) -> Floats:
    """The sum over each row of one value a stored cell."""
    starts = matrix.indptr[:-1]
    is_filled, totals = starts < matrix.indptr[1:], np.zeros(len(starts))
    totals[is_filled] = np.add.reduceat(values, starts[is_filled])
    return totals


def with_cells(matrix: csr_array, values: Floats) -> csr_array:
    """A new matrix with other values in the same stored cells."""
    return csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def only_cells(matrix: csr_array, is_kept: NDArray[np.bool_]) -> csr_array:
    """A new matrix with some of the stored cells."""
    kept = np.flatnonzero(is_kept)
    starts = kept.searchsorted(matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def normalize_rows(matrix: csr_array, norm: str | None = "l2") -> csr_array:
    """Scale each row in place to length 1 ("l2") or absolute sum 1 ("l1"). Zero rows stay zero."""
    if norm:
        power = POWER[norm]
        lengths = row_totals(np.abs(matrix.data) ** power, matrix) ** (1 / power)
        matrix.data = matrix.data / per_cell(np.where(lengths > 0, lengths, 1), matrix)
    return matrix
