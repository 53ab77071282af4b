"""`search` and `search_many`, for any model that can rank its fitted documents."""

import reprlib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable
from itertools import islice, pairwise

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.bag import BagOfWords, DocumentModel, Row
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_int
from wordspace.text.corpus import Corpus, Document, Splitter, each_document, tokens_of
from wordspace.vectors.geometry import best_first

Hits = list[tuple[int, float]]
_AT_ONCE = 500  # queries; compiled code cannot be interrupted
_FEW = 20  # queries; for fewer, making a matrix of them costs more than it saves
_ADVICE = "search takes one query: a string, or a list of its tokens. For several, use search_many."


def matches(scores: Floats, top: int) -> Hits:
    """The best (position, score) pairs, leaving out documents that score exactly 0."""
    return [(i, float(scores[i])) for i in best_first(np.where(scores != 0, scores, -np.inf), top)]


def one_query(
    query: Iterable[str], tokenizer: Splitter | None = None, known: Container[str] = ()
) -> list[str]:
    """A list given to `search` holds one query's tokens. Refuse one that holds several queries."""
    try:
        tokens = tokens_of(query)
    except TypeError as error:
        raise TypeError(f"{error} {_ADVICE}") from None
    for token in tokens:
        if len(token.split()) > 1 and token not in known and len(tokens_of(token, tokenizer)) > 1:
            raise ValueError(f"{reprlib.repr(token)} is not one token. {_ADVICE}")
    return tokens


class Searchable(DocumentModel, ABC):
    """A weighting of the counts that its `counter_` makes."""

    counter_: BagOfWords

    @abstractmethod
    def _best(self, counts: Row, top: int) -> Hits:
        """The best documents for a query's counts."""

    def _best_of_each(self, counts: csr_array, top: int) -> list[Hits]:
        """`_best` for each row."""
        columns, values = counts.indices, counts.data.astype(float)
        rows = pairwise(counts.indptr.tolist())
        return [self._best((columns[a:b], values[a:b]), top) for a, b in rows]

    def search(self, query: Document, top: int = 10) -> Hits:
        """The best fitted documents as (position, score), without those that do not match at all.

        Equal scores go to the earlier document.
        """
        require_int(top=top)
        self._require_fitted()
        if isinstance(query, str):
            return self._best(self.counter_.count_query(query), top)
        tokens = one_query(query, self.counter_.tokenizer, self.vocabulary_)
        hits = self._best(self.counter_.count_query(tokens), top)
        if tokens and not hits:
            warnings.warn(f"Nothing matches {reprlib.repr(tokens)}. {_ADVICE}", stacklevel=2)
        return hits

    def search_many(self, queries: Corpus, top: int = 10) -> list[Hits]:
        """`search` for each of several queries."""
        require_int(top=top)
        self._require_fitted()
        waiting, found = each_document(queries), []
        while len(some := list(islice(waiting, _AT_ONCE))) >= _FEW:
            found += self._best_of_each(self.counter_.count_queries(some), top)
        return found + [self._best(self.counter_.count_query(query), top) for query in some]
