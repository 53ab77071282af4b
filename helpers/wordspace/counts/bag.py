"""One-hot vectors, and documents as counts of their words or n-grams."""

from collections.abc import Iterable
from itertools import compress, pairwise
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from wordspace.counts.features import features_of, read_features
from wordspace.counts.features import ngrams as ngrams
from wordspace.counts.weights import document_frequency
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted
from wordspace.support.memory import require_memory
from wordspace.text.corpus import BREAK, Corpus, Document, Ids, Numbered, Splitter, tokens_of
from wordspace.text.vocabulary import Vocabulary, frequent_words

Row = tuple[Ids, Floats]  # one document: the columns that it has, ascending, and their values
_BLOCK = 100_000  # tokens: a sort of this many stays in the processor's cache


def one_hot(document: Document, words: Iterable[str]) -> NDArray[np.int64]:
    """A row for each token, holding 1 in the column of its word and 0 elsewhere."""
    vocabulary = Vocabulary(words)
    columns = [vocabulary[token] for token in tokens_of(document)]
    require_memory(8 * len(columns) * len(vocabulary), "One-hot rows", "Use BagOfWords instead.")
    rows = np.zeros((len(columns), len(vocabulary)), dtype=np.int64)  # (tokens, V)
    rows[np.arange(len(columns)), columns] = 1
    return rows


def count_matrix(ids: Ids, size: int) -> csr_array:
    """Documents by words. Sorting the tokens by (document, word) puts repeats side by side."""
    breaks = np.flatnonzero(ids == BREAK)
    cuts = sorted({0, *breaks.searchsorted(range(0, len(ids), _BLOCK)), len(breaks) - 1})
    columns, counts, row_starts = [ids[:0]], [breaks[:0]], [np.zeros(1, np.int64)]
    for first, last in pairwise(cuts):
        # 32 bits sort twice as fast as 64.
        kind = np.int32 if (last - first + 1) * size < 2**31 else np.int64
        origins = np.arange(last - first + 1, dtype=kind) * size  # each row's first cell
        block, lengths = ids[breaks[first] : breaks[last]], np.diff(breaks[first : last + 1]) - 1
        numbers = origins[:-1].repeat(lengths) + block[block != BREAK]
        cells, repeats = np.unique(numbers, return_counts=True)
        ends = cells.searchsorted(origins)
        columns.append((cells - origins[:-1].repeat(np.diff(ends))).astype(np.int32, copy=False))
        counts.append(repeats)
        row_starts.append(row_starts[-1][-1] + ends[1:])
    starts = np.concatenate(row_starts, dtype=np.int32 if len(ids) < 2**31 else np.int64)
    parts = np.concatenate(counts), np.concatenate(columns), starts
    return csr_array(parts, shape=(len(breaks) - 1, size))


def _tally(found: Iterable[int | None]) -> Row:
    counts: dict[int, int] = {}
    for column in found:
        if column is not None:
            counts[column] = counts.get(column, 0) + 1
    columns = sorted(counts)
    return np.array(columns, np.int32), np.array([counts[c] for c in columns], float)


class DocumentModel(BaseEstimator):
    """Gives each document a row."""

    vocabulary_: Vocabulary

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        self._require_fitted()
        return np.array(self.vocabulary_.words, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Sparse rows stay sparse, also in a pipeline that asks its steps for data frames."""
        return self

    def _require_fitted(self) -> None:
        require_fitted(self, "vocabulary_")


class BagOfWords(DocumentModel):
    """Documents as a sparse matrix of counts, with columns in Unicode order.

    ngram_range: the shortest and longest n-gram. In a string, none crosses a sentence end.
    min_count, max_words: keep features seen this often in all, and at most this many.
    max_df: drop features found in more than this share (a float) or number (an int) of documents.
    vocabulary: the columns, in order, in place of learning them.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.
    """

    def __init__(
        self,
        *,
        ngram_range: tuple[int, int] = (1, 1),
        min_count: int = 1,
        max_df: float = 1.0,
        max_words: int | None = None,
        vocabulary: Iterable[str] | None = None,
        tokenizer: Splitter | None = None,
    ) -> None:
        self.ngram_range = ngram_range
        self.min_count = min_count
        self.max_df = max_df
        self.max_words = max_words
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer

    @classmethod
    def for_model(cls, model: BaseEstimator) -> Self:
        """A counter with the counting settings that another model has."""
        return cls(**{name: getattr(model, name) for name in _SETTINGS if hasattr(model, name)})

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        self.fit_transform(corpus)
        return self

    def fit_transform(self, corpus: Corpus, y: object = None) -> csr_array:
        _require_max_df(self.max_df)
        numbered = read_features(corpus, self.tokenizer, self._sizes())
        if self.vocabulary is None:
            numbered = self._without_widespread(numbered)
        words, totals = numbered.words, numbered.totals()
        columns = frequent_words(words, totals, self.min_count, self.max_words)
        if self.vocabulary is None:
            self.vocabulary_ = Vocabulary.chosen(words, totals, columns)
            return count_matrix(numbered.keeping(columns), len(columns))
        given, counts = numbered.spelt_as_here(self.vocabulary), numbered.counts()
        self.vocabulary_ = Vocabulary(given, [counts.get(word, 0) for word in given])
        return self._count(numbered)

    def transform(self, corpus: Corpus) -> csr_array:
        """Rows for new documents. Words that `fit` did not keep are ignored."""
        self._require_fitted()
        if isinstance(corpus, list) and len(corpus) == 1:  # as a server asks: spare it the set-up
            features = features_of(corpus[0], self.tokenizer, self._sizes())
            columns, counts = _tally(map(self.vocabulary_.ids.get, features))
            parts = counts.astype(np.int64), columns, np.array([0, len(columns)], np.int32)
            return csr_array(parts, shape=(1, len(self.vocabulary_)))
        return self._count(read_features(corpus, self.tokenizer, self._sizes()))

    def count_query(self, query: Document) -> Row:
        """A query's counts. Like any word that a user types, its words may differ in case."""
        self._require_fitted()
        features = features_of(query, self.tokenizer, self._sizes())
        return _tally(self.vocabulary_.find_all(features))

    def _count(self, numbered: Numbered) -> csr_array:
        return count_matrix(numbered.translate(self.vocabulary_), len(self.vocabulary_))

    def _without_widespread(self, numbered: Numbered) -> Numbered:
        is_share = not isinstance(self.max_df, Integral)
        if not numbered.words or (is_share and self.max_df == 1):
            return numbered
        counts = count_matrix(numbered.ids, len(numbered.words))
        allowed = document_frequency(counts) <= self.max_df * (counts.shape[0] if is_share else 1)
        if not allowed.any():
            raise ValueError(f"Every word is in more documents than max_df={self.max_df} allows.")
        return Numbered(
            numbered.keeping(np.flatnonzero(allowed)), [*compress(numbered.words, allowed)]
        )

    def _sizes(self) -> range:
        match self.ngram_range:
            case (int() | np.integer() as low, int() | np.integer() as high) if 0 < low <= high:
                return range(low, high + 1)
        raise ValueError(
            f"ngram_range must be (shortest, longest), such as (1, 2); got {self.ngram_range!r}."
        )


_SETTINGS = tuple(BagOfWords().get_params())


def _require_max_df(value: object) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and float(value) > 0
    if not (is_number and (isinstance(value, Integral) or float(value) <= 1)):  # type: ignore[arg-type]
        raise ValueError(
            f"max_df must be a share such as 0.5, or a whole number of documents; got {value!r}."
        )
