"""Finding pairs of words that are used as one, such as new_york."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wordspace.support.checks import require_between, require_int
from wordspace.support.memory import require_memory
from wordspace.text.corpus import (
    Corpus,
    Document,
    Splitter,
    each_document,
    sentences_of,
    stretches_of,
    tokens_of,
)
from wordspace.text.ids import BREAK
from wordspace.text.numbered import Numbered
from wordspace.text.runs import Runs
from wordspace.text.spelling import as_phrase


class Phrases(TransformerMixin, BaseEstimator):
    """Joins neighbours that meet far more often than chance would have it (Mikolov et al., 2013).

    A pair is a phrase if (count(a b) - min_count) / (count(a) count(b)) × N is above `threshold`,
    where N is the number of distinct words and pairs, as in gensim. No phrase crosses a sentence
    end or a dropped stop word. A second `Phrases`, fitted on the result, finds new_york_times.

    min_count: a pair must be seen more often than this.
    threshold: the least score. Raise it for fewer phrases.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.

    After `fit`, `phrases_` has each phrase with its score, the highest first.

    >>> Phrases(min_count=1, threshold=1).fit_transform(["in New York", "New York is big"])
    [['in', 'new_york'], ['new_york', 'is', 'big']]
    """

    def __init__(
        self, *, min_count: int = 5, threshold: float = 10.0, tokenizer: Splitter | None = None
    ) -> None:
        self.min_count = min_count
        self.threshold = threshold
        self.tokenizer = tokenizer

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Find the phrases of `corpus`. `y` is ignored, as in any unsupervised pipeline step."""
        require_int(min_count=self.min_count)
        require_between(0, threshold=self.threshold)
        documents = each_document(corpus)
        sentences = (part for text in documents for part in sentences_of(text, self.tokenizer))
        if getattr(self.tokenizer, "stop_words", None):
            text = Numbered.read(run for s in sentences for run in stretches_of(s, self.tokenizer))
        else:
            text = Numbered.read(sentences, self.tokenizer)
        scores = self._score(text)
        spelt = {pair: as_phrase(" ".join(pair)) for pair in scores}
        self.phrases_ = {spelt[pair]: score for pair, score in scores.items()}
        self._runs = Runs((pair, [phrase]) for pair, phrase in spelt.items())
        return self

    def transform(self, corpus: Corpus) -> list[list[str]]:
        """The tokens of each document of `corpus`, with its phrases joined from the left."""
        check_is_fitted(self)
        return [self._joined(document) for document in each_document(corpus)]

    def fit_transform(self, corpus: Corpus, y: object = None) -> list[list[str]]:
        """`fit` and `transform`. `corpus` is read once, and may be an iterator. `y` is ignored."""
        documents = [
            document if isinstance(document, str) else tokens_of(document)
            for document in each_document(corpus)
        ]
        return self.fit(documents).transform(documents)

    def _joined(self, document: Document) -> list[str]:
        tokens: list[str] = []
        for sentence in sentences_of(document, self.tokenizer):
            for stretch in stretches_of(sentence, self.tokenizer):
                tokens += self._runs.replace(stretch)
        return tokens

    def _score(self, text: Numbered) -> dict[tuple[str, str], float]:
        ids, words = text.ids, text.words
        if not words:
            raise ValueError("The corpus is empty: it has no tokens. Pass documents with words.")
        require_memory(32 * len(ids), "Counting pairs of words", "Fit on a part of the corpus.")
        keys = ids[:-1].astype(np.int64) * len(words) + ids[1:]
        pairs, together = np.unique(
            keys[(ids[:-1] != BREAK) & (ids[1:] != BREAK)], return_counts=True
        )
        distinct, often = len(words) + len(pairs), together > self.min_count
        a, b = np.divmod(pairs[often], len(words))
        alone = np.fromiter(text.counts().values(), float)
        scores = (together[often] - self.min_count) / (alone[a] * alone[b]) * distinct
        best = np.argsort(-scores, kind="stable")[: (scores > self.threshold).sum()]
        rows = zip(a[best].tolist(), b[best].tolist(), scores[best].tolist(), strict=True)
        return {(words[i], words[j]): score for i, j, score in rows}
