"""Pointwise mutual information, and word vectors from its truncated SVD.

    PMI(w, c) = ln P(w, c) / (P(w) P(c)) = ln count(w, c) / (count(w) × P(c)) = ln seen / expected

`PPMI.fit` takes the steps in order. The top of tfidf.py explains how we work on the cells of a
sparse matrix.
"""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.cooccurrence import Cooccurrence
from wordspace.counts.svd import truncated_svd
from wordspace.counts.weights import per_cell, with_cells
from wordspace.support.checks import require_between, require_int, require_positive
from wordspace.support.memory import require_memory
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, Splitter
from wordspace.vectors.word_vectors import WordVectors


def pmi(counts: Any, smoothing: float = 1.0) -> csr_array:
    """ln P(c | w) / P(c) for the pairs that were seen, with P(c) ∝ count(c)^smoothing."""
    X = as_counts(counts)
    p_context = X.sum(axis=0) ** smoothing
    p_context /= p_context.sum()  # (V,)
    # For each cell, X.data is count(w, c), X.indices is c, and its row's total is count(w).
    expected = per_cell(X.sum(axis=1), X) * p_context[X.indices]  # each cell's count, by chance
    return with_cells(X, np.log(X.data / expected))


def ppmi(counts: Any, smoothing: float = 1.0, shift: float = 1.0) -> csr_array:
    """max(PMI - ln(shift), 0). Pairs that were never seen have PMI -∞, so they stay 0."""
    M = pmi(counts, smoothing)
    M.data -= np.log(shift)
    M.data.clip(min=0, out=M.data)
    M.eliminate_zeros()
    return M


class PPMI(Model):
    """Count pairs, weigh them by PPMI, and keep the rows of U Σ^power (Levy et al. 2015).

    dim: the length of each vector.
    window, decay, min_count, max_words, tokenizer: as in `Cooccurrence`.
    smoothing: context counts are raised to this power, so that rare contexts score less.
    shift: ln(shift) is taken from every PMI, as word2vec does with that many negatives.
    power: 1 stretches each dimension by its singular value, and 0 leaves all alike.
    seed: for the solver's random start, which barely affects the result.

    After `fit`: `vectors_`, the sparse PPMI `matrix_`, `singular_values_` and `vocabulary_`.

    >>> texts = ["we drink tea", "we drink coffee", "they drive cars", "they drive vans"]
    >>> ws.PPMI(dim=6, min_count=1).fit(texts).vectors_.most_similar("tea", top=1)[0][0]
    'coffee'
    """

    def __init__(
        self,
        *,
        dim: int = 100,
        window: int = 10,
        decay: bool = True,
        smoothing: float = 0.75,
        shift: float = 1.0,
        power: float = 0.25,
        min_count: int = 5,
        max_words: int | None = None,
        tokenizer: Splitter | None = None,
        seed: int = 0,
    ) -> None:
        self.dim = dim
        self.window = window
        self.decay = decay
        self.smoothing = smoothing
        self.shift = shift
        self.power = power
        self.min_count = min_count
        self.max_words = max_words
        self.tokenizer = tokenizer
        self.seed = seed

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn vectors from a `corpus` of strings or token lists. `y` is ignored."""
        require_int(dim=self.dim)
        require_between(0, 1, smoothing=self.smoothing, power=self.power)
        require_positive(shift=self.shift)
        # 1. Count the pairs within a window: (V, V).
        counter = Cooccurrence(
            window=self.window,
            decay=self.decay,
            min_count=self.min_count,
            max_words=self.max_words,
            tokenizer=self.tokenizer,
        ).fit(corpus)
        cells = counter.matrix_.nnz  # the next step needs about 40 bytes for each
        require_memory(40 * cells, f"PPMI of {cells:,} cells", "Lower window or raise min_count.")
        # 2. Weigh them by PPMI.
        matrix = ppmi(counter.matrix_, self.smoothing, self.shift)
        if not matrix.nnz:
            raise ValueError(
                f"No pair has PMI above ln(shift) with shift={self.shift}. Lower shift or add text."
            )
        # 3. Take the SVD. U is (V, dim), and exact=False accepts a close approximation.
        U, self.singular_values_, _ = truncated_svd(matrix, self.dim, self.seed, exact=False)
        # Two repairs for rare cases, which a first reading can skip.
        U[:, self.singular_values_ == 0] = 0  # beyond the matrix's rank, any direction would do
        is_empty = np.diff(matrix.indptr) == 0  # the words that have no PPMI above 0
        U[is_empty] = 0  # an empty row must not get rounding noise as a vector
        self.matrix_, self.vocabulary_ = matrix, counter.vocabulary_
        # 4. A word's vector is its row of U Σ^power.
        self.vectors_ = WordVectors(self.vocabulary_, U * self.singular_values_**self.power)
        return self


def as_counts(counts: Any) -> csr_array:
    """A dense or sparse table as a sparse one that stores only its counts above zero."""
    X = csr_array(counts, dtype=float)
    if X.ndim != 2 or not X.count_nonzero() or not 0 <= X.data.min() <= X.data.max() < np.inf:
        raise ValueError("counts must be a table of finite numbers, none negative and not all 0.")
    return X if X.data.all() else X.multiply(X > 0).tocsr()
