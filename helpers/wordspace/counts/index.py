"""An inverted index: for each word, the documents that hold it and its weight in each."""

import numpy as np
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats
from wordspace.text.ids import Ids


class InvertedIndex:
    """A matrix of documents by words, stored by word, so that a query reads only its own words."""

    def __init__(self, rows: csr_array) -> None:
        self.columns = rows.tocsc()
        # Words such as "the" are most of a query's work. For a word in over a quarter of the
        # documents, adding a whole column, zeros and all, is several times as quick.
        common = np.flatnonzero(np.diff(self.columns.indptr) > rows.shape[0] / 4)
        self._whole = dict(zip(common.tolist(), self.columns[:, common].T.toarray(), strict=True))

    def scores(self, words: Ids, weights: Floats) -> Floats:
        """Every document's dot product with a query that has these words with these weights."""
        starts, documents, values = self.columns.indptr, self.columns.indices, self.columns.data
        scores = np.zeros(self.columns.shape[0])
        for word, weight in zip(words.tolist(), weights.tolist(), strict=True):
            if word in self._whole:
                scores += _times(weight, self._whole[word])
            else:
                cells = slice(starts[word], starts[word + 1])
                np.add.at(scores, documents[cells], _times(weight, values[cells]))
        return scores


def _times(weight: float, values: Floats) -> Floats:
    return values if weight == 1 else weight * values
