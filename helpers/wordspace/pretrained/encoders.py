"""Texts as unit vectors from a pretrained encoder, and search by their cosine."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin

from wordspace.counts.search import Searcher
from wordspace.datasets.pretrained import MULTILINGUAL_ENCODER
from wordspace.pretrained.recipe import choose_prompts
from wordspace.pretrained.runner import recipe_of, runner_of
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted
from wordspace.text.corpus import Corpus, each_document, text_of
from wordspace.text.files import FilePath
from wordspace.text.ids import Ids
from wordspace.text.named import separate_ids
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.geometry import unit_rows
from wordspace.vectors.word_vectors import WordVectors

Windows = list[list[Ids]]  # for each text, the ids of each of its windows

_CELLS = 4_000_000  # cosines held at once


class SentenceEncoder(TransformerMixin, Searcher, BaseEstimator):
    """A unit row a text, and search by meaning. Nothing is trained: `fit` encodes the documents.

    model: a name on the Hugging Face Hub, or a folder. The default reads 50 languages.
    query_prompt, document_prompt: text to put before each query and each document, such as
        "query: " and "passage: " for E5. By default, those that the model's files declare.
    cache: keep the documents' vectors on disk, so that a later run encodes only what is new.

    A text past the model's limit is read in overlapping windows. Its row is their mean, and
    `search` gives it the cosine of its best window. A text that is empty, or has no word that the
    model knows, gets zeros and matches nothing.

    >>> encoder = SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2")
    >>> index = encoder.fit(["The doctor is in.", "Shares fell."], ids=["clinic", "market"])
    >>> [name for name, cosine in index.search("physician")]
    ['clinic', 'market']
    """

    def __init__(
        self,
        model: FilePath = MULTILINGUAL_ENCODER,
        *,
        query_prompt: str | None = None,
        document_prompt: str | None = None,
        cache: bool = False,
    ) -> None:
        self.model = model
        self.query_prompt = query_prompt
        self.document_prompt = document_prompt
        self.cache = cache

    def fit(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Self:
        """Encode `corpus` for searching. Hits carry its `ids`, or positions. `y` is ignored."""
        corpus, ids = separate_ids(corpus, ids)
        texts = list(map(text_of, each_document(corpus)))
        if not any(map(str.strip, texts)):
            raise ValueError("The corpus is empty. Give at least one document with text in it.")
        documents = self._cut(texts)
        self._learn(documents)
        # Document i owns the rows of windows_ from starts_[i] to the next start.
        self.windows_, self.starts_ = self._encode(documents, self.cache), _starts(documents)
        self.ids_, self._probe = ids, runner_of(self.model).probe
        return self

    def fit_transform(
        self, corpus: Corpus, y: object = None, *, ids: Iterable[Hashable] | None = None
    ) -> Floats:
        """`fit` on `corpus` with its `ids`, and return its rows. `y` is ignored."""
        self.fit(corpus, ids=ids)
        return _mean_rows(self.windows_, self.starts_)

    def transform(self, corpus: Corpus) -> Floats:
        """A unit row for each document of `corpus`."""
        documents = self._cut(corpus)
        return _mean_rows(self._encode(documents, self.cache), _starts(documents))

    def transform_queries(self, queries: Corpus) -> Floats:
        """A unit row for each of the `queries`: as `transform`, but after the query's prompt."""
        asked = self._cut(queries, is_query=True)
        return _mean_rows(self._encode(asked), _starts(asked))

    def each_scores(self, queries: Corpus) -> Iterator[Floats]:
        """Each document's cosine with each of the `queries`, which are encoded together."""
        require_fitted(self, "ids_")
        probe = runner_of(self.model).probe
        if probe.shape != self._probe.shape or not np.allclose(probe, self._probe, atol=1e-4):
            raise ValueError(f"{self.model} has changed since it encoded the documents. Fit again.")
        rows, step = self.transform_queries(queries), _CELLS // len(self.windows_) + 1
        for first in range(0, len(rows), step):
            cosines = rows[first : first + step] @ self.windows_.T
            yield from np.maximum.reduceat(cosines, self.starts_, axis=1)

    def distil(self, words: Iterable[str]) -> WordVectors:
        """Static vectors for `words`: each is encoded alone, and an unreadable one gets zeros."""
        vocabulary = Vocabulary(words)
        texts = self._cut(vocabulary.words, warn=False)
        rows = _mean_rows(self._encode(texts, self.cache), _starts(texts))
        if len(rows) and rows.any(axis=1).mean() < 0.8:
            self._cut(vocabulary.words)  # a few unknown words are usual; many deserve the warning
        return WordVectors(vocabulary, rows)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """A name for each column. `input_features` is ignored."""
        width = self._encode([]).shape[1]
        return np.array([f"dense{i}" for i in range(width)], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = isinstance(self, StaticEncoder)  # otherwise only `search` needs `fit`
        return tags

    def _cut(self, corpus: Corpus, is_query: bool = False, warn: bool = True) -> Windows:
        query, document = self._prompts()  # first, so that a refusal downloads no weights
        texts = map(text_of, each_document(corpus))
        return runner_of(self.model).subwords.cut(texts, query if is_query else document, warn)

    def _prompts(self) -> tuple[str, str]:
        recipe = recipe_of(self.model)
        return choose_prompts(self.model, recipe, self.query_prompt, self.document_prompt)

    def _learn(self, documents: Windows) -> None:
        """A pretrained encoder learns nothing from the documents."""

    def _encode(self, texts: Windows, cache: bool = False) -> Floats:
        """A row for each window."""
        runner, windows = runner_of(self.model), list(chain.from_iterable(texts))
        return runner.encode_cached(windows) if cache else runner.encode(windows)


class StaticEncoder(SentenceEncoder):
    """The encoder distilled into a table: a text is the IDF-weighted mean of its subwords' rows.

    It ignores order and context, and costs only a lookup. A subword's row mixes its embedding with
    the encoder's output for it alone, computed when a process first meets it. `fit` learns the IDF.

    model: as in `SentenceEncoder`. A table has no use for its prompts.
    """

    cache = False

    def __init__(self, model: FilePath = MULTILINGUAL_ENCODER) -> None:
        self.model = model

    def _prompts(self) -> tuple[str, str]:
        return "", ""

    def _learn(self, documents: Windows) -> None:
        present = np.concatenate([np.unique(np.concatenate(windows)) for windows in documents])
        df = np.bincount(present, minlength=len(runner_of(self.model).bert.words))
        self.idf_ = (np.log((len(documents) + 1) / (df + 1)) + 1).astype(np.float32)

    def _encode(self, texts: Windows, cache: bool = False) -> Floats:
        require_fitted(self, "idf_")
        windows = list(chain.from_iterable(texts))
        ids = np.concatenate([np.empty(0, np.int32), *windows])
        ends = np.cumsum([0, *map(len, windows)])
        weights = csr_array((self.idf_[ids], ids, ends), shape=(len(windows), len(self.idf_)))
        return unit_rows(weights @ runner_of(self.model).static_table.with_rows(ids))


def _starts(texts: Windows) -> NDArray[np.intp]:
    return np.cumsum([0, *map(len, texts)], dtype=np.intp)[:-1]


def _mean_rows(windows: Floats, starts: NDArray[np.intp]) -> Floats:
    """Each text's windows added up, and scaled to length 1."""
    return unit_rows(np.add.reduceat(windows, starts))
