"""Search by cosine with any encoder, ours or not."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import clone
from sklearn.preprocessing import normalize

from wordspace.counts.search import Searcher
from wordspace.support.arrays import Floats
from wordspace.text.corpus import Corpus, each_document, text_of
from wordspace.text.named import separate_ids
from wordspace.vectors.mean import MeanVectors
from wordspace.vectors.word_vectors import WordVectors


def as_searcher(model: Any) -> Any:
    """Something with `fit` and `each_scores` that can be fitted without changing `model`."""
    if isinstance(model, Searcher):
        return clone(model)
    if isinstance(model, WordVectors):
        return CosineSearch(MeanVectors(model))
    if isinstance(model, str | type) or not (
        hasattr(model, "transform") or hasattr(model, "encode") or callable(model)
    ):
        raise TypeError(
            "Expected something that encodes texts, such as SentenceEncoder(name), LSA(), "
            f"MeanVectors(Word2Vec()), a SentenceTransformer or a function; got {model!r}."
        )
    return CosineSearch(clone(model) if _learns(model) else model)


class CosineSearch(Searcher):
    """Ranks documents by the cosine of the rows that `encoder` gives them and the query."""

    def __init__(self, encoder: Any) -> None:
        self.encoder = encoder

    def fit(self, corpus: Corpus, *, ids: Iterable[Hashable] | None = None) -> Self:
        """Encode `corpus`, first fitting an encoder that learns. Hits carry the `ids`."""
        corpus, ids = separate_ids(corpus, ids)
        texts = list(map(text_of, each_document(corpus)))
        if _learns(self.encoder):
            self.encoder.fit(texts)
        self.rows_, self.ids_ = _unit_rows(self._method("encode_document"), texts), ids
        return self

    def each_scores(self, queries: Corpus) -> Iterator[Floats]:
        """Each document's cosine with each of the `queries` in turn."""
        if texts := list(map(text_of, each_document(queries))):
            rows = _unit_rows(self._method("encode_query"), texts)
            for i in range(len(texts)):
                yield self.rows_ @ (rows[[i]].toarray()[0] if issparse(rows) else rows[i])

    def _method(self, with_prompt: str) -> Callable[[list[str]], Any]:
        """A `SentenceTransformer` has one method for queries and another for documents."""
        names = [n for n in (with_prompt, "encode", "transform") if hasattr(self.encoder, n)]
        return getattr(self.encoder, names[0]) if names else self.encoder


def _learns(model: Any) -> bool:
    return hasattr(model, "transform") and hasattr(model, "get_params")


def _unit_rows(encode: Callable[[list[str]], Any], texts: list[str]) -> Any:
    """An empty text gets zeros, whatever the encoder makes of it, so that it matches nothing."""
    rows = encode(texts)
    rows = csr_array(rows, dtype=float) if issparse(rows) else np.asarray(rows, dtype=np.float32)
    if rows.ndim != 2 or rows.shape[0] != len(texts):
        raise ValueError(
            f"An encoder takes a list of texts and gives a row for each. For {len(texts):,} texts "
            f"this one gave the shape {rows.shape}."
        )
    has_text = np.array([[bool(text.strip())] for text in texts])
    return normalize(rows * has_text)  # this refuses NaN too
