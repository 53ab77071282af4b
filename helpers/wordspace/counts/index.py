"""An inverted index: for each word, the documents that hold it and its weight in each."""

from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.search import Hits, matches
from wordspace.support.arrays import Floats
from wordspace.text.corpus import Ids

if TYPE_CHECKING:
    from wordspace.counts.index_kernels import Postings

_MOST_IN_ORDER = 200  # for more hits, one sort is quicker than keeping them in order


class InvertedIndex:
    """Dot products of a query with every row, touching only the query's own columns.

    The index is made for the second query. A command asks just one, and so needs no numba.
    """

    def __init__(self, rows: csr_array) -> None:
        self._rows, self._size, self._was_asked = rows, rows.shape[0], False
        self._postings: Postings | None = None

    def scores(self, words: Ids, values: Floats) -> Floats:
        if self._was_asked:
            return _kernels().score_all(self._inverted(), self._size, words, values)
        self._was_asked = True
        return self._rows @ np.bincount(words, values, self._rows.shape[1])

    def best(self, words: Ids, values: Floats, top: int) -> Hits:
        """The highest products above 0, as (row, product). Ties go to the earlier row."""
        if top > _MOST_IN_ORDER or not self._was_asked:
            return matches(self.scores(words, values), top)
        return _kernels().best_hits(self._inverted(), self._size, words, values, int(top))

    def best_of_each(self, queries: csr_array, top: int) -> list[Hits]:
        """`best` for each row."""
        starts, words, values = queries.indptr, queries.indices, queries.data.astype(float)
        if top > _MOST_IN_ORDER:
            return [self.best(words[a:b], values[a:b], top) for a, b in pairwise(starts)]
        postings = self._inverted()
        return _kernels().best_hits_of_each(postings, self._size, starts, words, values, int(top))

    def _inverted(self) -> "Postings":
        if self._postings is None:
            columns = self._rows.tocsc()
            # A common word also gets a full row, zeros included, which vector registers add faster.
            is_common = np.diff(columns.indptr) > self._size / 8
            common = np.where(is_common, is_common.cumsum() - 1, -1).astype(np.int32)
            full_rows = columns[:, is_common].T.toarray()
            # Compiled code tests a signed index for being negative at every use.
            starts, documents = columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32)
            self._postings = starts, documents, columns.data, common, full_rows
        return self._postings


@cache
def _kernels() -> Any:
    from wordspace.counts import index_kernels

    return index_kernels
