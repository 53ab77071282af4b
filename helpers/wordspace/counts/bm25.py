"""Okapi BM25: term frequency that saturates, adjusted for document length.

The two formulas come first, and `BM25._weigh` multiplies them. The top of tfidf.py explains how we
work on the cells of a sparse matrix.
"""

from collections.abc import Hashable, Iterable
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.bag import BagOfWords, Row
from wordspace.counts.index import InvertedIndex
from wordspace.counts.search import WordSearcher
from wordspace.counts.weights import document_frequency, per_cell, row_totals, with_cells
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_fitted
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids
from wordspace.text.named import separate_ids


def bm25_tf(count: Floats, relative_length: Floats, k1: float, b: float) -> Floats:
    """Rises with the count towards k1 + 1, more slowly in a longer document."""
    return count * (k1 + 1) / (count + k1 * (1 - b + b * relative_length))


def bm25_idf(N: int, df: Floats) -> Floats:
    """ln(1 + (N - df + 0.5) / (df + 0.5)). The added 1, as in Lucene, keeps it above zero."""
    return np.log(1 + (N - df + 0.5) / (df + 0.5))


class BM25(WordSearcher):
    """Ranks the fitted documents for a query. `weights_` has a row for each.

    k1: how slowly repeats saturate; 0 counts only presence.
    b: how much length matters, from 0 (not at all) to 1 (in full).
    max_df, tokenizer: as in `BagOfWords`.

    A document's score is the sum, over the query's tokens, of `bm25_tf` × `bm25_idf`.

    >>> index = ws.BM25().fit(["green tea", "hot tea", "hot coffee"], ids=["a", "b", "c"])
    >>> [(name, round(score, 2)) for name, score in index.search("green tea")]
    [('a', 1.45), ('b', 0.47)]
    """

    def __init__(
        self,
        *,
        k1: float = 1.2,
        b: float = 0.75,
        max_df: float = 1.0,
        tokenizer: Splitter | None = None,
    ) -> None:
        self.k1 = k1
        self.b = b
        self.max_df = max_df
        self.tokenizer = tokenizer

    def fit(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Self:
        """Weigh each word of each document, and index the weights for `search`.

        corpus: strings or token lists, or the `named()` documents of `read_documents`.
        y: ignored. scikit-learn's pipelines pass it.
        ids: one for each document. Hits carry these in place of positions.
        """
        require_between(0, k1=self.k1)
        require_between(0, 1, b=self.b)
        corpus, ids = separate_ids(corpus, ids)  # the documents' names, if they have any
        # 1. Count, by a BagOfWords that has this model's settings.
        counter = BagOfWords.for_model(self)
        counts = counter.fit_transform(corpus)  # (documents, words)
        self.counter_, self.vocabulary_, self.ids_ = counter, counter.vocabulary_, ids
        # 2. Find each word's idf, and the mean length of a document.
        self.idf_ = bm25_idf(counts.shape[0], document_frequency(counts))
        self.mean_length_ = float(counts.data.sum() / counts.shape[0])
        # 3. Multiply tf by idf now, so that a search has only to add.
        self.weights_ = self._weigh(counts)
        self._index = InvertedIndex(self.weights_)
        return self

    def fit_transform(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> csr_array:
        """`fit` with this `corpus`, `y` and `ids`, and give a row for each document."""
        return self.fit(corpus, ids=ids).weights_.copy()

    def transform(self, corpus: Corpus) -> csr_array:
        """A row for each document of a `corpus`. Words that `fit` did not keep are ignored."""
        require_fitted(self, "vocabulary_")
        return self._weigh(self.counter_.transform(corpus))

    # `search` and `scores` are inherited from WordSearcher, in search.py. They call the next two.
    def _query_weights(self, counts: Row) -> Floats:
        _, repeats = counts
        return repeats  # a word that the query has twice counts twice

    def _weighted_sum(self, words: Ids, weights: Floats) -> Floats:
        """The sum over the query's words: `self.weights_[:, words] @ weights`, only faster.

        `weights` are the query's, from the method above. `weights_` are the documents'.
        """
        return self._index.scores(words, weights)

    def _weigh(self, counts: csr_array) -> csr_array:
        """BM25's weight, computed only for the cells that are not zero."""
        count = counts.data.astype(float)  # (cells,)
        lengths = row_totals(count, counts)  # (documents,): the tokens in each
        relative_length = per_cell(lengths / self.mean_length_, counts)  # (cells,)
        tf = bm25_tf(count, relative_length, self.k1, self.b)
        return with_cells(counts, tf * self.idf_[counts.indices])  # indices: each cell's word
