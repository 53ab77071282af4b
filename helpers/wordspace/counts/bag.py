"""One-hot vectors, and documents as counts of their words or n-grams."""

from collections.abc import Iterable
from itertools import compress
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordspace.counts.features import features_of, read_features
from wordspace.counts.features import ngrams as ngrams
from wordspace.counts.weights import document_frequency
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted
from wordspace.support.memory import require_memory
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, Document, Splitter, tokens_of
from wordspace.text.ids import BREAK, Ids
from wordspace.text.numbered import Numbered
from wordspace.text.vocabulary import Vocabulary, frequent_words

Row = tuple[Ids, Floats]  # one document: the columns that it has, ascending, and their values


def one_hot(document: Document, words: Iterable[str]) -> NDArray[np.int64]:
    """A row for each token, holding 1 in the column of its word and 0 elsewhere.

    document: a string, or a list of its tokens.
    words: the word of each column.

    >>> ws.one_hot("hot tea", ["green", "hot", "tea"]).tolist()
    [[0, 1, 0], [0, 0, 1]]
    """
    vocabulary = Vocabulary(words)
    columns = [vocabulary[token] for token in tokens_of(document)]
    require_memory(8 * len(columns) * len(vocabulary), "One-hot rows", "Use BagOfWords instead.")
    rows = np.zeros((len(columns), len(vocabulary)), dtype=np.int64)  # (tokens, V)
    rows[np.arange(len(columns)), columns] = 1
    return rows


def count_matrix(ids: Ids, size: int) -> csr_array:
    """Documents by words: put a 1 for each token in its document's row, and add up the repeats."""
    breaks = np.flatnonzero(ids == BREAK)
    row_starts = (breaks - np.arange(len(breaks))).astype(np.int32 if len(ids) < 2**31 else int)
    words = ids[ids != BREAK]
    counts = csr_array((np.ones(len(words), np.int64), words, row_starts), (len(breaks) - 1, size))
    counts.sum_duplicates()
    return counts


class DocumentModel(Model):
    """Gives each document a row."""

    vocabulary_: Vocabulary

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """The name of each column. scikit-learn passes `input_features`, which is ignored."""
        require_fitted(self, "vocabulary_")
        return np.array(self.vocabulary_.words, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Sparse rows stay sparse, whichever `transform` a scikit-learn pipeline asks for."""
        return self


class BagOfWords(DocumentModel):
    """Documents as a sparse matrix of counts, with columns in Unicode order.

    ngram_range: the shortest and longest n-gram. In a string, none crosses a sentence end.
    min_count, max_words: keep features seen this often in all, and at most this many.
    max_df: drop features found in more than this share (a float) or number (an int) of documents.
    vocabulary: the columns, in order, in place of learning them.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.

    >>> bag = ws.BagOfWords()
    >>> bag.fit_transform(["green tea", "tea, tea, tea"]).toarray().tolist()
    [[1, 1], [0, 3]]
    >>> bag.vocabulary_.words
    ('green', 'tea')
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
    def for_model(cls, model: Model) -> Self:
        """A counter with the counting settings that another `model` has."""
        return cls(**{name: getattr(model, name) for name in _SETTINGS if hasattr(model, name)})

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn the columns from a `corpus` of strings or token lists. `y` is ignored."""
        self.fit_transform(corpus)
        return self

    def fit_transform(self, corpus: Corpus, y: object = None) -> csr_array:
        """`fit`, and give a row for each document of the `corpus`. `y` is ignored."""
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
        """A row for each document of a `corpus`. Words that `fit` did not keep are ignored."""
        require_fitted(self, "vocabulary_")
        return self._count(read_features(corpus, self.tokenizer, self._sizes()))

    def count_query(self, query: Document) -> Row:
        """The columns of a `query`'s words, and their counts. Its words may differ in case."""
        require_fitted(self, "vocabulary_")
        features = features_of(query, self.tokenizer, self._sizes())
        found = self.vocabulary_.find_all(features)
        counts = dict.fromkeys(sorted(found), 0.0)
        for word in found:
            counts[word] += 1
        return np.array(list(counts), np.int32), np.array(list(counts.values()))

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
