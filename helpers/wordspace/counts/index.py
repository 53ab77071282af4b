"""An inverted index: for each word, the documents that hold it and its weight in each."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordspace.counts.search import Hits, matches
from wordspace.support.arrays import Floats
from wordspace.support.compiling import compiled
from wordspace.text.corpus import Ids

Postings = tuple[NDArray[np.uint64], NDArray[np.uint32], Floats, Ids, Floats]
_RUN = 64  # scores that are passed over at once if none is good enough
_MOST_IN_ORDER = 200  # for more hits, one sort is quicker than keeping them in order


@compiled
def _scores(postings: Postings, size: int, words: Ids, values: Floats) -> Floats:
    starts, documents, weights, common, full_rows = postings
    scores = np.zeros(size)
    for i, word in enumerate(words):
        value = values[i]
        if common[word] >= 0:
            row = full_rows[common[word]]
            for document in range(size):
                scores[document] += value * row[document]
        else:
            for cell in range(starts[word], starts[word + 1]):
                scores[documents[cell]] += value * weights[cell]
    return scores


@compiled
def _best(postings: Postings, size: int, words: Ids, values: Floats, top: int) -> Hits:
    scores = _scores(postings, size, words, values)
    documents, best = np.empty(top, np.int64), np.zeros(top)  # the best first
    to_beat, one = 0.0, np.uint64(1)
    for first in range(0, size, _RUN):
        run, any_better = scores[first : first + _RUN], False
        for i in range(len(run)):
            any_better |= run[i] > to_beat
        for i in range(len(run) if any_better else 0):
            score = run[i]
            if score > to_beat:
                place = np.uint64(top - 1)
                while place and best[place - one] < score:
                    documents[place], best[place] = documents[place - one], best[place - one]
                    place -= one
                documents[place], best[place] = first + i, score
                to_beat = best[-1]
    return [(documents[i], best[i]) for i in range(top) if best[i]]


@compiled
def _best_of_each(
    postings: Postings, size: int, starts: Ids, words: Ids, values: Floats, top: int
) -> list[Hits]:
    return [
        _best(postings, size, words[start:end], values[start:end], top)
        for start, end in zip(starts[:-1], starts[1:])  # noqa: B905, RUF007 (numba has neither)
    ]


class InvertedIndex:
    """Dot products of a query with every row, touching only the query's own columns."""

    def __init__(self, rows: csr_array) -> None:
        columns, self._size = rows.tocsc(), rows.shape[0]
        # A common word also gets a full row, zeros included, which vector registers add faster.
        is_common = np.diff(columns.indptr) > self._size / 8
        common = np.where(is_common, is_common.cumsum() - 1, -1).astype(np.int32)
        full_rows = columns[:, is_common].T.toarray()
        # Compiled code tests a signed index for being negative at every use.
        starts, documents = columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32)
        self._postings = starts, documents, columns.data, common, full_rows

    def scores(self, words: Ids, values: Floats) -> Floats:
        return _scores(self._postings, self._size, words, values)

    def best(self, words: Ids, values: Floats, top: int) -> Hits:
        """The highest products above 0, as (row, product). Ties go to the earlier row."""
        if top > _MOST_IN_ORDER:
            return matches(self.scores(words, values), top)
        return _best(self._postings, self._size, words, values, int(top))

    def best_of_each(self, queries: csr_array, top: int) -> list[Hits]:
        """`best` for each row."""
        starts, words, values = queries.indptr, queries.indices, queries.data.astype(float)
        if top > _MOST_IN_ORDER:
            return [self.best(words[a:b], values[a:b], top) for a, b in pairwise(starts)]
        return _best_of_each(self._postings, self._size, starts, words, values, int(top))
