"""An inverted index: for each word, the documents that hold it and its weight in each."""

import numpy as np
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats
from wordspace.text.corpus import Ids


class InvertedIndex:
    """A matrix of documents by words, stored by word, so that a query reads only its own words."""

    def __init__(self, rows: csr_array) -> None:
        self._columns = rows.tocsc()

    def scores(self, words: Ids, weights: Floats) -> Floats:
        """Every document's dot product with a query that has these words with these weights."""
        columns = self._columns
        scores = np.zeros(columns.shape[0])
        for word, weight in zip(words.tolist(), weights.tolist(), strict=True):
            cells = slice(columns.indptr[word], columns.indptr[word + 1])
            np.add.at(scores, columns.indices[cells], weight * columns.data[cells])
        return scores
