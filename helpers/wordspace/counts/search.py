"""`search`, for any model that can score its fitted documents, and `explain`, for word models."""

import reprlib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Iterator
from typing import Any

import numpy as np

from wordspace.counts.bag import BagOfWords, DocumentModel, Row
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted, require_int
from wordspace.text.corpus import Corpus, Document, Splitter, each_document, tokens_of
from wordspace.vectors.geometry import best_first

Hits = list[tuple[Any, float]]
_ADVICE = "search takes one query: a string, or a list of its tokens. For several, use search_many."


class _TopHits(Hits):
    """Hits that know how many were asked for, so that `retrieval` can tell if they were cut."""

    top: int


def matches(scores: Floats, top: int) -> Hits:
    """The best (position, score) pairs, leaving out documents that score exactly 0."""
    best = best_first(scores, top)
    if best and scores[best[-1]] <= 0:
        best = best_first(np.where(scores != 0, scores, -np.inf), top)
    return list(zip(best, scores[best].tolist(), strict=True))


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


class Searcher(ABC):
    """Ranks documents. A subclass writes `each_scores`, and its `fit` sets `ids_`."""

    ids_: list[Any] | None  # from `separate_ids`; with None, a document's id is its position

    @abstractmethod
    def each_scores(self, queries: Corpus) -> Iterator[Floats]:
        """`scores` for each of the `queries` in turn."""

    def scores(self, query: Document) -> Floats:
        """Each fitted document's score for the `query`, in the documents' order."""
        require_fitted(self, "ids_")
        return next(self.each_scores([query]))

    def search(self, query: Document, top: int = 10) -> Hits:
        """The best documents as (id, score), without those that do not match at all.

        query: a string, or a list of its tokens.
        top: the most hits to give. Equal scores go to the earlier document.

        If `fit` was given no ids, a document's id is its position, counting from 0.
        """
        require_int(top=top)
        require_fitted(self, "ids_")
        asked = query if isinstance(query, str) else self._one_query(query)
        hits = self._hits(self.scores(asked), top)
        if asked and not hits and not isinstance(asked, str):
            warnings.warn(f"Nothing matches {reprlib.repr(asked)}. {_ADVICE}", stacklevel=2)
        return hits

    def search_many(self, queries: Corpus, top: int = 10) -> list[Hits]:
        """`search` for each of several `queries`, with at most `top` hits each."""
        require_int(top=top)
        require_fitted(self, "ids_")
        return [self._hits(scores, top) for scores in self.each_scores(queries)]

    def _one_query(self, tokens: Iterable[str]) -> list[str]:
        return one_query(tokens)

    def _hits(self, scores: Floats, top: int) -> Hits:
        hits, ids = matches(scores, top), self.ids_
        found = _TopHits(hits if ids is None else [(ids[i], score) for i, score in hits])
        found.top = top
        return found

    def _position(self, hit: Any, size: int) -> int:
        """Where a document stands among the `size` fitted ones, given its hit or its id."""
        ids = range(size) if self.ids_ is None else self.ids_
        is_pair = isinstance(hit, tuple | list) and len(hit) == 2
        for wanted in [hit, hit[0]] if is_pair else [hit]:
            if wanted in ids:
                return ids.index(wanted)
        raise ValueError(f"No fitted document has the id {hit!r}. The first has {ids[0]!r}.")


class WordSearcher(Searcher, DocumentModel):
    """A searcher whose score is a sum with one term for each word of the query."""

    counter_: BagOfWords

    @abstractmethod
    def _query_weights(self, counts: Row) -> Floats:
        """A weight for each word that the query has."""

    @abstractmethod
    def _weighted_sum(self, words: Any, weights: Floats) -> Floats:
        """Each document's score for a query that has these words with these weights."""

    def scores(self, query: Document) -> Floats:
        require_fitted(self, "ids_")
        counts = self.counter_.count_query(query)
        return self._weighted_sum(counts[0], self._query_weights(counts))

    def each_scores(self, queries: Corpus) -> Iterator[Floats]:
        return map(self.scores, each_document(queries))

    def explain(
        self, query: Document, hit: tuple[Any, float] | Hashable
    ) -> list[tuple[str, float]]:
        """What each word adds to a document's score, the most first. The parts sum to the score.

        query: as in `search`. Its words that add nothing are left out.
        hit: one of the hits that `search` gave, or just a document's id.

        >>> index = ws.BM25().fit(["green tea", "hot tea", "hot coffee"], ids=["a", "b", "c"])
        >>> best = index.search("green tea")[0]
        >>> [(word, round(part, 2)) for word, part in index.explain("green tea", best)]
        [('green', 0.98), ('tea', 0.47)]
        """
        require_fitted(self, "ids_")
        words, _ = counts = self.counter_.count_query(query)
        weights = self._query_weights(counts)
        document = self._position(hit, len(self._weighted_sum(words, weights)))
        parts = [
            (
                self.vocabulary_.words[word],
                self._weighted_sum(words[[i]], weights[[i]]).item(document),
            )
            for i, word in enumerate(words)
        ]
        return sorted((part for part in parts if part[1]), key=lambda part: -part[1])

    def _one_query(self, tokens: Iterable[str]) -> list[str]:
        return one_query(tokens, self.counter_.tokenizer, self.vocabulary_)
