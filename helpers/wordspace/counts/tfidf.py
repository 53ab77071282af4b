"""TF-IDF weights, and the keywords, similarities and search that they give."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import safe_sparse_dot

from wordspace.counts.bag import BagOfWords, Row
from wordspace.counts.duplicates import nearest_earlier
from wordspace.counts.index import InvertedIndex
from wordspace.counts.search import WordSearcher
from wordspace.counts.weights import (
    IDF,
    POWER,
    TF,
    document_frequency,
    normalize_rows,
    only_cells,
    per_cell,
    row_totals,
    with_cells,
)
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_choice, require_positive
from wordspace.support.memory import require_memory
from wordspace.text.corpus import Corpus, Document, Ids, Splitter
from wordspace.text.named import separate_ids
from wordspace.vectors.geometry import best_first

_PRODUCTS_AT_ONCE = 2**19  # so many stay in the cache, and need no second square matrix


def tf_idf(counts: csr_array, idf: Floats, tf: str = "count") -> csr_array:
    """tf(word, document) × idf(word), computed only for the cells that are not zero."""
    count = counts.data.astype(float)  # (cells,)
    length = per_cell(row_totals(count, counts), counts)  # the length of each cell's document
    word = counts.indices  # the column of each cell
    return with_cells(counts, TF[tf](count, length) * idf[word])


class TfIdf(WordSearcher):
    """Counts weighted by rarity. The defaults give scikit-learn's weights; `search` gives cosines.

    tf: "count", "share", "sublinear" or "binary".
    idf: "smooth", "plain", "plus_one" or "none"; see `wordspace.counts.weights`.
    norm: "l2", "l1" or None. The other settings are those of `BagOfWords`.
    """

    def __init__(
        self,
        *,
        tf: str = "count",
        idf: str = "smooth",
        norm: str | None = "l2",
        ngram_range: tuple[int, int] = (1, 1),
        min_count: int = 1,
        max_df: float = 1.0,
        max_words: int | None = None,
        vocabulary: Iterable[str] | None = None,
        tokenizer: Splitter | None = None,
    ) -> None:
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.ngram_range = ngram_range
        self.min_count = min_count
        self.max_df = max_df
        self.max_words = max_words
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer

    def fit(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Self:
        require_choice(TF, tf=self.tf)
        require_choice(IDF, idf=self.idf)
        require_choice([*POWER, None], norm=self.norm)
        corpus, ids = separate_ids(corpus, ids)
        counter = BagOfWords.for_model(self)
        self._counts = counter.fit_transform(corpus)
        self.counter_, self.vocabulary_, self.ids_ = counter, counter.vocabulary_, ids
        self.df_ = document_frequency(self._counts)
        self.idf_ = self._idf(self.idf, self.df_)
        self._index: InvertedIndex | None = None
        return self

    def fit_transform(self, corpus: Corpus, y: object = None) -> csr_array:
        return self._weigh(self.fit(corpus)._counts, self.norm)

    def transform(self, corpus: Corpus) -> csr_array:
        """Rows for new documents. Words that `fit` did not keep are ignored."""
        self._require_fitted()
        return self._weigh(self.counter_.transform(corpus), self.norm)

    def keywords(
        self, document: Document, top: int = 10, *, tf: str | None = None, idf: str | None = None
    ) -> list[tuple[str, float]]:
        """The words that set one document apart, with weights above 0. Ties go in column order.

        Smooth IDF never falls below 1, so "the" would head every list. A model that has it
        ranks by (1 + ln count) × ln(N / df) instead. `tf` and `idf` choose any other weight.
        """
        self._require_fitted()
        is_smooth = idf is None and self.idf == "smooth"
        tf = tf or ("sublinear" if is_smooth and self.tf == "count" else self.tf)
        idf = idf or ("plain" if is_smooth else self.idf)
        require_choice(TF, tf=tf)
        require_choice(IDF, idf=idf)
        if self._counts.shape[0] == 1 and idf != "none":
            raise ValueError(
                "The model was fitted on one document, and IDF compares several. Fit it on more, "
                "such as that document's paragraphs, or rank by count with idf='none'."
            )
        columns, counts = self.counter_.count_query(document)
        weights = _weigh_row(counts, self._idf(idf, self.df_[columns]), tf, self.norm)
        words = self.vocabulary_.words
        best = (i for i in best_first(weights, top) if weights[i] > 0)
        return [(words[columns[i]], float(weights[i])) for i in best]

    def similarity(self, corpus: Corpus) -> Floats:
        """The cosine of every pair of these documents, as a dense square matrix."""
        rows = normalize_rows(self.transform(corpus))
        size = rows.shape[0]
        require_memory(20 * size**2, f"Every pair of {size:,} documents", "Use near_duplicates.")
        return _every_product(rows)

    def near_duplicates(self, threshold: float = 0.8) -> list[tuple[Any, Any, float]]:
        """The fitted documents that have a cosine of `threshold` or more with an earlier one.

        Each gives (its id, that of the nearest earlier one, cosine). The closest come first.
        """
        self._require_fitted()
        require_positive(threshold=threshold)
        require_between(0, 1, threshold=threshold)
        pairs = nearest_earlier(self._weigh(self._counts, "l2"), threshold)
        ids = self.ids_ or range(self._counts.shape[0])
        return [(ids[later], ids[earlier], cosine) for later, earlier, cosine in pairs]

    def _query_weights(self, counts: Row) -> Floats:
        words, values = counts
        return _weigh_row(values, self.idf_[words], self.tf, "l2")

    def _weighted_sum(self, words: Ids, weights: Floats) -> Floats:
        if self._index is None:  # most fits never search
            self._index = InvertedIndex(self._weigh(self._counts, "l2"))
        return self._index.scores(words, weights)

    def _idf(self, name: str, df: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            idf = IDF[name](self._counts.shape[0], df)
        return np.where(np.isfinite(idf), idf, 0)  # a given vocabulary can have df = 0

    def _weigh(self, counts: csr_array, norm: str | None) -> csr_array:
        return normalize_rows(tf_idf(counts, self.idf_, self.tf), norm)


def _every_product(rows: csr_array) -> Floats:
    """rows @ rows.T. The common columns multiply faster when dense."""
    size = rows.shape[0]
    common = np.flatnonzero(document_frequency(rows) > size / 16)
    place = np.full(rows.shape[1], len(common))  # the others all fall in one spare column
    place[common] = np.arange(len(common))
    dense, columns = np.zeros((size, len(common) + 1)), place.take(rows.indices)
    dense[per_cell(np.arange(size), rows), columns] = rows.data
    products = dense[:, :-1] @ dense[:, :-1].T
    if (is_rare := columns == len(common)).any():
        rare = only_cells(rows, is_rare)
        by_word, step = rare.T.tocsr(), _PRODUCTS_AT_ONCE // size + 1
        for start in range(0, size, step):
            some = slice(start, start + step)
            products[some] += safe_sparse_dot(rare[some], by_word, dense_output=True)
    return products


def _weigh_row(counts: Floats, idf: Floats, tf: str, norm: str | None) -> Floats:
    """One document's weights. Making a sparse matrix for it would take longer than a search."""
    weights = TF[tf](counts, counts.sum()) * idf
    return weights / (np.linalg.norm(weights, POWER[norm]) or 1) if norm else weights
