"""Search by words and by meaning at once."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Self

from sklearn.base import BaseEstimator

from wordspace.counts.bm25 import BM25
from wordspace.counts.search import Searcher
from wordspace.pretrained.cosine_search import as_searcher
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted
from wordspace.text.corpus import Corpus, Document, each_document
from wordspace.text.named import separate_ids


def standardised(scores: Floats) -> Floats:
    """`scores` in standard deviations, so that scores on different scales can be added.

    Taking away their mean as well would change no ranking, and this way 0 still means no match.
    """
    spread = scores.std()
    return scores / spread if spread > 1e-6 else scores


class Hybrid(Searcher, BaseEstimator):
    """Ranks documents by the sum of two models' standardised scores.

    keywords: the search by words; by default `BM25()`.
    dense: the search by meaning; by default `SentenceEncoder()`. It may be anything that encodes:
        a model such as `LSA()`, `WordVectors`, a scikit-learn transformer, a `SentenceTransformer`,
        or a function from a list of texts to a row for each.

    `fit` leaves these as they are, and keeps the two fitted searches as `keywords_` and `dense_`.

    >>> def vowels(texts):
    ...     return [[text.count(vowel) for vowel in "aeiou"] for text in texts]
    >>> index = Hybrid(dense=vowels).fit(["green tea", "hot cocoa"], ids=["tea", "cocoa"])
    >>> [name for name, score in index.search("choco")]
    ['cocoa']
    """

    def __init__(self, keywords: Any = None, dense: Any = None) -> None:
        self.keywords = keywords
        self.dense = dense

    def fit(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Self:
        """Fit both searches on `corpus`. Hits carry its `ids`, or positions. `y` is ignored."""
        corpus, ids = separate_ids(corpus, ids)
        documents, dense = _twice_readable(corpus), self.dense
        if dense is None:
            from wordspace.pretrained.encoders import SentenceEncoder  # only this needs torch

            dense = SentenceEncoder()
        models = as_searcher(BM25() if self.keywords is None else self.keywords), as_searcher(dense)
        self.keywords_, self.dense_ = [model.fit(documents, ids=ids) for model in models]
        self.ids_ = ids
        return self

    def each_scores(self, queries: Corpus) -> Iterator[Floats]:
        """Each document's summed score for each of the `queries` in turn."""
        require_fitted(self, "ids_")
        queries = _twice_readable(queries)
        both = self.keywords_.each_scores(queries), self.dense_.each_scores(queries)
        for by_words, by_meaning in zip(*both, strict=True):
            yield standardised(by_words) + standardised(by_meaning)


def _twice_readable(corpus: Corpus) -> list[Document]:
    return [list(d) if isinstance(d, Iterator) else d for d in each_document(corpus)]
