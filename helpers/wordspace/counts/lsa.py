"""Latent semantic analysis: the truncated SVD of a weighted term-by-document matrix."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin

from wordspace.counts.bag import BagOfWords, Row
from wordspace.counts.search import WordSearcher
from wordspace.counts.svd import truncated_svd
from wordspace.counts.weights import document_frequency, idf_smooth, normalize_rows, with_cells
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_choice, require_fitted, require_int
from wordspace.text.corpus import Corpus, Document, Splitter
from wordspace.text.ids import Ids
from wordspace.text.named import separate_ids
from wordspace.vectors.geometry import row_lengths, unit_rows
from wordspace.vectors.word_vectors import WordVectors

_NOISE = 1e-3  # a shorter vector lies outside the kept dimensions, but for the solver's error


def entropy_weights(counts: csr_array) -> Floats:
    """1 - H(word) / ln N: 1 for a word found in one document, 0 for one spread evenly over all."""
    N, V = counts.shape
    p = counts.data / counts.sum(axis=0)[counts.indices]  # each cell's share of its word
    entropy = np.bincount(counts.indices, -p * np.log(p), minlength=V)
    return (1 - entropy / np.log(max(N, 2))).round(12)  # so that 0 is exactly 0


class LSA(TransformerMixin, WordSearcher):
    """Documents and words in the same few dimensions (Deerwester et al. 1990).

    With the terms-by-documents matrix A ≈ U Σ Vᵀ, `transform` gives Uᵀa for a document a,
    and `vectors_` holds the rows of U Σ^power, commonest word first.

    dim: how many dimensions to keep. `search` gives cosines in these.
    weighting: "log_entropy" or "tfidf", each with documents scaled to length 1, or raw "count".
    power: 1 stretches each dimension of `vectors_` by its singular value, and 0 leaves all alike.
    min_count, max_df, max_words, tokenizer: as in `BagOfWords`.
    seed: for the solver's random start, which barely affects the result.

    >>> model = ws.LSA(dim=2).fit(["green tea", "hot tea", "fast car", "fast red car"])
    >>> sorted(position for position, cosine in model.search("green"))
    [0, 1]
    """

    def __init__(
        self,
        *,
        dim: int = 100,
        weighting: str = "log_entropy",
        power: float = 1.0,
        min_count: int = 1,
        max_df: float = 1.0,
        max_words: int | None = None,
        tokenizer: Splitter | None = None,
        seed: int = 0,
    ) -> None:
        self.dim = dim
        self.weighting = weighting
        self.power = power
        self.min_count = min_count
        self.max_df = max_df
        self.max_words = max_words
        self.tokenizer = tokenizer
        self.seed = seed

    def fit(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Self:
        """Count, weigh, and keep the `dim` directions that best fit the weights.

        corpus: strings or token lists, or the `named()` documents of `read_documents`.
        y: ignored. scikit-learn's pipelines pass it.
        ids: one for each document. Hits carry these in place of positions.
        """
        require_int(dim=self.dim)
        require_choice(["log_entropy", "tfidf", "count"], weighting=self.weighting)
        require_between(0, 1, power=self.power)
        corpus, ids = separate_ids(corpus, ids)
        counter = BagOfWords.for_model(self)
        counts = counter.fit_transform(corpus)
        term_weights = self._term_weights(counts)
        weighted = self._weigh(counts, term_weights)
        # Raw counts spread the singular values too widely for single precision.
        U, s, _ = truncated_svd(weighted.T, self.dim, self.seed, exact=self.weighting == "count")
        U[:, s == 0] = 0  # beyond the matrix's rank, any direction would do
        words, rows = counter.vocabulary_, np.argsort(-counter.vocabulary_.counts, kind="stable")
        self.vectors_ = WordVectors(words.take(rows), U[rows] * s**self.power)
        self.counter_, self.vocabulary_, self.term_weights_ = counter, words, term_weights
        self.components_, self.singular_values_ = U.T, s
        self._documents = weighted @ U
        self._lengths = row_lengths(self._documents).clip(min=_NOISE)
        self.ids_ = ids
        return self

    def fit_transform(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Floats:
        """`fit` with this `corpus`, `y` and `ids`, and give a row for each document."""
        return self.fit(corpus, ids=ids)._documents.copy()

    def transform(self, corpus: Corpus) -> Floats:
        """A row for each document of a `corpus`. Words that `fit` did not keep are ignored."""
        require_fitted(self, "vocabulary_")
        return self._weigh(self.counter_.transform(corpus), self.term_weights_) @ self.components_.T

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        require_fitted(self, "vocabulary_")
        return np.array([f"lsa{i}" for i in range(len(self.components_))], dtype=object)

    def scores(self, query: Document) -> Floats:
        """Each fitted document's cosine with the `query`, or 0 where that is not above 0."""
        cosines = super().scores(query).round(9)  # noise in the last digits must not break ties
        return np.where(cosines > _NOISE, cosines, 0)

    def _query_weights(self, counts: Row) -> Floats:
        """Scaled so that the query has length 1 in the kept dimensions."""
        words, values = counts
        weights = unit_rows(self._damped(values) * self.term_weights_[words])
        return weights / max(float(np.linalg.norm(self.components_[:, words] @ weights)), _NOISE)

    def _weighted_sum(self, words: Ids, weights: Floats) -> Floats:
        return self._documents @ (self.components_[:, words] @ weights) / self._lengths

    def _term_weights(self, counts: csr_array) -> Floats:
        if self.weighting == "log_entropy":
            return entropy_weights(counts)
        if self.weighting == "tfidf":
            return idf_smooth(counts.shape[0], document_frequency(counts))
        return np.ones(counts.shape[1])

    def _damped(self, count: Floats) -> Floats:
        return np.log1p(count) if self.weighting == "log_entropy" else count

    def _weigh(self, counts: csr_array, term_weights: Floats) -> csr_array:
        weighted = with_cells(counts, self._damped(counts.data) * term_weights[counts.indices])
        return normalize_rows(weighted, None if self.weighting == "count" else "l2")
