"""TF-IDF weights, and the keywords, similarities and search that they give.

    weight(word, document) = tf × idf        plainly: count × ln(N / df)

Of the N documents, df have the word. `TfIdf.fit_transform` takes the steps in order. `TF` and `IDF`
map each variant's name to its one-line formula in weights.py. The default idf, "smooth", is
ln((N + 1) / (df + 1)) + 1.

A sparse matrix lists only its cells that are not zero. For counts = [[2, 0, 1], [0, 4, 0]]:

    counts.data                  [2, 1, 4]    each cell's value
    counts.indices               [0, 2, 1]    each cell's column, which is its word
    row_totals(values, counts)   [3, 4]       the sum of each row, here of values = counts.data
    per_cell([3, 4], counts)     [3, 3, 4]    a row's number, repeated for each of its cells
    with_cells(counts, values)                a matrix with new values in the same cells

With a dense matrix and tf="count", all of `tf_idf` would be `counts * idf`.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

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
    per_cell,
    row_totals,
    with_cells,
)
from wordspace.support.arrays import Floats
from wordspace.support.checks import (
    require_between,
    require_choice,
    require_fitted,
    require_positive,
)
from wordspace.support.memory import require_memory
from wordspace.text.corpus import Corpus, Document, Splitter
from wordspace.text.ids import Ids
from wordspace.text.named import separate_ids
from wordspace.vectors.geometry import best_first


def tf_idf(counts: csr_array, idf: Floats, tf: str = "count") -> csr_array:
    """tf(word, document) × idf(word), computed only for the cells that are not zero."""
    count = counts.data.astype(float)  # (cells,)
    length = per_cell(row_totals(count, counts), counts)  # the length of each cell's document
    word = counts.indices  # the column of each cell
    return with_cells(counts, TF[tf](count, length) * idf[word])


class TfIdf(WordSearcher):
    """Counts weighted by rarity. The defaults give scikit-learn's weights; `search` gives cosines.

    tf: how a word's count is weighed: "count", "share", "sublinear" or "binary".
    idf: how its rarity is: "smooth", "plain", "plus_one" or "none". See `counts/weights.py`.
    norm: scale each row to length 1 ("l2"), to sum 1 ("l1"), or not at all (None).
    ngram_range, min_count, max_df, max_words, vocabulary, tokenizer: as in `BagOfWords`.

    After `fit`: `vocabulary_`, and each word's `df_` and `idf_`.

    >>> model = ws.TfIdf().fit(["green tea", "hot tea", "hot coffee"])
    >>> model.transform(["green tea"]).toarray().round(2).tolist()
    [[0.0, 0.8, 0.0, 0.61]]
    >>> [position for position, cosine in model.search("coffee")]
    [2]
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
        """Learn each word's IDF, and index the documents for `search`.

        corpus: strings or token lists, or the `named()` documents of `read_documents`.
        y: ignored. scikit-learn's pipelines pass it.
        ids: one for each document. Hits carry these in place of positions.
        """
        self.fit_transform(corpus, ids=ids)
        return self

    def fit_transform(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> csr_array:
        """`fit` with this `corpus`, `y` and `ids`, and give a row for each document."""
        require_choice(TF, tf=self.tf)
        require_choice(IDF, idf=self.idf)
        require_choice([*POWER, None], norm=self.norm)
        corpus, ids = separate_ids(corpus, ids)  # the documents' names, if they have any
        # 1. Count, by a BagOfWords that has this model's settings.
        counter = BagOfWords.for_model(self)
        counts = counter.fit_transform(corpus)  # (documents, words)
        self.counter_, self.vocabulary_, self.ids_ = counter, counter.vocabulary_, ids
        # 2. Find N (`_size`), and each word's df and idf.
        self._size, self.df_ = counts.shape[0], document_frequency(counts)
        self.idf_ = self._compute_idf(self.idf, self.df_)
        # 3. Multiply tf by idf, and scale each row.
        rows = self._weigh(counts, self.norm)
        # 4. Keep the rows for `search`. Between rows of length 1, the dot product is the cosine.
        self._index = InvertedIndex(rows if self.norm == "l2" else self._weigh(counts, "l2"))
        return rows

    def transform(self, corpus: Corpus) -> csr_array:
        """A row for each document of a `corpus`. Words that `fit` did not keep are ignored."""
        require_fitted(self, "vocabulary_")
        return self._weigh(self.counter_.transform(corpus), self.norm)

    def keywords(
        self, document: Document, top: int = 10, *, tf: str | None = None, idf: str | None = None
    ) -> list[tuple[str, float]]:
        """The words that set one document apart, with weights above 0. Ties go in column order.

        document: a string or a list of tokens. It need not be one of the fitted ones.
        top: the most words to give.

        Smooth IDF never falls below 1, so "the" would head every list. A model that has it
        ranks by (1 + ln count) × ln(N / df) instead. `tf` and `idf` choose any other weight.
        """
        require_fitted(self, "vocabulary_")
        is_smooth = idf is None and self.idf == "smooth"
        tf = tf or ("sublinear" if is_smooth and self.tf == "count" else self.tf)
        idf = idf or ("plain" if is_smooth else self.idf)
        require_choice(TF, tf=tf)
        require_choice(IDF, idf=idf)
        if self._size == 1 and idf != "none":
            raise ValueError(
                "The model was fitted on one document, and IDF compares several. Fit it on more, "
                "such as that document's paragraphs, or rank by count with idf='none'."
            )
        columns, counts = self.counter_.count_query(document)
        weights = _weigh_row(counts, self._compute_idf(idf, self.df_[columns]), tf, self.norm)
        words = self.vocabulary_.words
        best = (i for i in best_first(weights, top) if weights[i] > 0)
        return [(words[columns[i]], float(weights[i])) for i in best]

    def similarity(self, corpus: Corpus) -> Floats:
        """The cosine of every pair of documents in the `corpus`, as a dense square matrix."""
        rows = normalize_rows(self.transform(corpus))
        size = rows.shape[0]
        require_memory(20 * size**2, f"Every pair of {size:,} documents", "Use near_duplicates.")
        from sklearn.utils.extmath import safe_sparse_dot  # slow to import

        return safe_sparse_dot(rows, rows.T, dense_output=True)

    def near_duplicates(self, threshold: float = 0.8) -> list[tuple[Any, Any, float]]:
        """The fitted documents that have a cosine of `threshold` or more with an earlier one.

        Each gives (its id, that of the nearest earlier one, cosine). The closest come first.
        """
        require_fitted(self, "vocabulary_")
        require_positive(threshold=threshold)
        require_between(0, 1, threshold=threshold)
        pairs = nearest_earlier(self._index.columns.tocsr(), threshold)
        ids = self.ids_ or range(self._size)
        return [(ids[later], ids[earlier], cosine) for later, earlier, cosine in pairs]

    # `search` and `scores` are inherited from WordSearcher, in search.py. They call the next two.
    def _query_weights(self, counts: Row) -> Floats:
        """The query's own tf × idf, scaled to length 1."""
        words, values = counts
        return _weigh_row(values, self.idf_[words], self.tf, "l2")

    def _weighted_sum(self, words: Ids, weights: Floats) -> Floats:
        """Each document's cosine with the query: `rows[:, words] @ weights`, only faster."""
        return self._index.scores(words, weights)

    def _compute_idf(self, name: str, df: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            idf = IDF[name](self._size, df)
        return np.where(np.isfinite(idf), idf, 0)  # a given vocabulary can have df = 0

    def _weigh(self, counts: csr_array, norm: str | None) -> csr_array:
        return normalize_rows(tf_idf(counts, self.idf_, self.tf), norm)


def _weigh_row(counts: Floats, idf: Floats, tf: str, norm: str | None) -> Floats:
    """`tf_idf` and `normalize_rows` for one query, at a third of the cost of a sparse matrix."""
    weights = TF[tf](counts, counts.sum()) * idf
    return weights / (np.linalg.norm(weights, POWER[norm]) or 1) if norm else weights
