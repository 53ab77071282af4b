"""Documents as the mean of their word vectors, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone

from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, Splitter, each_document, tokens_of
from wordspace.vectors.word_vectors import WordVectors


class MeanVectors(TransformerMixin, BaseEstimator):
    """A row a document: the mean vector of its known words, or zeros if it has none.

    vectors: ready `WordVectors`, or a model such as `Word2Vec()`. A copy of the model is trained
        in each `fit`, so cross-validation never shows it the held-out text.
    tokenizer: by default the model's own, so that training and lookup see the same words.

    >>> vectors = ws.WordVectors(["green", "tea"], [[1, 0], [0, 3]])
    >>> ws.MeanVectors(vectors).fit_transform(["Green tea", "milk"]).tolist()
    [[0.5, 1.5], [0.0, 0.0]]
    """

    def __init__(self, vectors: WordVectors | Model, *, tokenizer: Splitter | None = None) -> None:
        self.vectors = vectors
        self.tokenizer = tokenizer

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Train the model on the `corpus`, or just take the ready vectors. `y` is ignored."""
        if isinstance(self.vectors, WordVectors):
            self.vectors_ = self.vectors
            return self
        model = self.vectors
        if hasattr(model, "fit"):
            model = clone(model).set_params(tokenizer=self._tokenizer()).fit(corpus)
        if not hasattr(model, "vectors_"):
            raise TypeError(
                "vectors must be WordVectors, such as WordVectors.load(path), or a model that "
                f"learns them, such as Word2Vec(); got {type(model).__name__}."
            )
        self.vectors_ = model.vectors_
        return self

    def fit_transform(self, corpus: Corpus, y: object = None) -> Floats:
        """`fit` and `transform` in one reading of the `corpus`. `y` is ignored."""
        documents = [d if isinstance(d, str) else tokens_of(d) for d in each_document(corpus)]
        # Not `transform`: under pandas output, that would index the rows by this list.
        return self.fit(documents).vectors_.average(documents, self._tokenizer())

    def transform(self, corpus: Corpus) -> Floats:
        """A row for each document of the `corpus`."""
        require_fitted(self, "vectors_")
        return self.vectors_.average(corpus, self._tokenizer())

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """The name of each column. scikit-learn passes `input_features`, which is ignored."""
        require_fitted(self, "vectors_")
        return np.array([f"mean{i}" for i in range(self.vectors_.matrix.shape[1])], dtype=object)

    def _tokenizer(self) -> Splitter | None:
        return self.tokenizer or getattr(self.vectors, "tokenizer", None)
