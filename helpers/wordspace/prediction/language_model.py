"""What every language model shares: its vocabulary, scoring, perplexity and sampling."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted, require_int, require_positive
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, Document, Splitter, each_document, tokens_of
from wordspace.text.ids import BREAK, Ids
from wordspace.text.numbered import Numbered
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.geometry import best_first

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
END_ID, UNKNOWN_ID = 0, 1  # START is never predicted, so its id is one past the vocabulary
_SYMBOL = re.compile(f"({START}|{END}|{UNKNOWN})")


def perplexity(log_probs: Floats) -> float:
    """exp of the mean surprisal: the number of equally likely choices that would be as hard."""
    return float(np.exp(-np.mean(log_probs)))


class LanguageModel(Model, ABC):
    """Predicts each token of a sentence, and its end. Each document is one sentence.

    `vocabulary_` lists what can be predicted: </s>, <unk>, then the words, commonest first.
    A context is the sentence so far, so an empty context means the start of a sentence.
    """

    vocabulary_: Vocabulary
    tokenizer: Splitter | None

    @abstractmethod
    def _log_probs(self, ids: Ids) -> Floats:
        """ln P of every token but <s>, in padded sentences laid end to end."""

    @abstractmethod
    def _next(self, history: list[int]) -> Floats:
        """The distribution of the token after `history`, which begins with <s>."""

    def _prob(self, word: int, history: list[int]) -> float:
        """One entry of `_next`. A model may have a shorter way to it."""
        return float(self._next(history)[word])

    def tokens(self, sentence: Document) -> list[str]:
        """A `sentence` as the model reads it. In a string, <s>, </s> and <unk> stay whole."""
        if not isinstance(sentence, str):
            return tokens_of(sentence, self.tokenizer)
        parts = _SYMBOL.split(sentence)  # text, symbol, text, ...
        return [
            token
            for n, part in enumerate(parts)
            for token in ([part] if n % 2 else tokens_of(part, self.tokenizer))
        ]

    def log_probs(self, corpus: Corpus) -> Floats:
        """ln P(token | those before it) for each token and sentence end of a `corpus`, in order."""
        return self._log_probs(self._encode(corpus))

    def perplexity(self, corpus: Corpus) -> float:
        """How many equally likely choices would be as hard as each token of the `corpus`.

        Sentence ends are scored, and unknown words as <unk>; see `unknown_rate`.
        """
        return perplexity(self.log_probs(corpus))

    def sentence_log_prob(self, sentence: Document) -> float:
        """ln P(sentence), its end included."""
        return float(self.log_probs([sentence]).sum())

    def unknown_rate(self, corpus: Corpus) -> float:
        """The share of the corpus's tokens that are scored as <unk>."""
        ids = self._encode(corpus)
        words = ids[(ids != END_ID) & (ids != len(self.vocabulary_))]
        return float(np.mean(words == UNKNOWN_ID))

    def distribution(self, context: Document = ()) -> Floats:
        """The probability of each entry of `vocabulary_` coming after the `context`."""
        return self._next(self._history(context))

    def prob(self, word: str, context: Document = ()) -> float:
        """The probability that `word` comes next after the `context`."""
        history = self._history(context)
        return 0.0 if word == START else self._prob(self._id(word), history)

    def predict(self, context: Document = (), top: int = 10) -> list[tuple[str, float]]:
        """The `top` likeliest tokens after the `context`, with their probabilities."""
        p = self.distribution(context)
        return [(self.vocabulary_.words[i], float(p[i])) for i in best_first(p, top)]

    def sample(
        self, context: Document = (), max_length: int = 30, temperature: float = 1.0, seed: int = 0
    ) -> list[str]:
        """Draw the tokens that follow `context`, until the sentence ends or `max_length`.

        temperature: below 1 favours the likely tokens, and above 1 evens them out.
        seed: the same seed draws the same tokens.
        """
        require_int(max_length=max_length)
        require_int(0, seed=seed)
        require_positive(temperature=temperature)
        rng, history, drawn = np.random.default_rng(seed), self._history(context), []
        for _ in range(max_length):
            p = self._next(history)
            p = (p / p.max()) ** (1 / temperature)
            history.append(int(rng.choice(len(p), p=p / p.sum())))
            if history[-1] == END_ID:
                break
            drawn.append(self.vocabulary_.words[history[-1]])
        return drawn

    def _prepare(
        self, corpus: Corpus, min_count: int, max_words: int | None, given: Iterable[str] | None
    ) -> tuple[Ids, Vocabulary]:
        """The training sentences as padded ids, and the vocabulary of those ids."""
        numbered = self._read(corpus)
        counts = numbered.counts()
        kept = Vocabulary.from_counts(counts, min_count, max_words)
        words = kept if given is None else numbered.spelt_as_here(given)
        symbols = Vocabulary([END, UNKNOWN, *(w for w in words if w not in (START, END, UNKNOWN))])
        ids = _pad(numbered, symbols)
        return ids, Vocabulary(symbols, np.bincount(ids)[: len(symbols)])

    def _encode(self, corpus: Corpus) -> Ids:
        require_fitted(self, "vocabulary_")
        return _pad(self._read(corpus), self.vocabulary_)

    def _read(self, corpus: Corpus) -> Numbered:
        documents = (
            self.tokens(sentence) if isinstance(sentence, str) and "<" in sentence else sentence
            for sentence in each_document(corpus)
        )
        numbered = Numbered.read(documents, self.tokenizer)
        if not numbered.words:
            raise ValueError("The corpus is empty: it has no tokens. Pass sentences with words.")
        if START in numbered.words or END in numbered.words:
            raise ValueError(f"The model adds {START} and {END} itself. Remove them from the text.")
        return numbered

    def _history(self, context: Document) -> list[int]:
        require_fitted(self, "vocabulary_")
        history = [len(self.vocabulary_)]
        for token in self.tokens(context):
            if token in (START, END):
                del history[1:]
            else:
                history.append(self._id(token))
        return history

    def _id(self, word: str) -> int:
        found = self.vocabulary_.find(word)
        return UNKNOWN_ID if found is None else found


def _pad(numbered: Numbered, vocabulary: Vocabulary) -> Ids:
    """<s> w w w </s> <s> w w </s> ... A document with no tokens is not a sentence."""
    ids = numbered.translate(vocabulary, unknown=UNKNOWN_ID)
    ids = ids[np.r_[True, (ids[1:] != BREAK) | (ids[:-1] != BREAK)]]
    breaks = np.flatnonzero(ids == BREAK)
    ids[breaks] = len(vocabulary)
    return np.insert(ids, breaks[1:], END_ID)[:-1]


def require_one_vocabulary(models: Iterable[LanguageModel]) -> None:
    """A smaller vocabulary makes prediction easier, so such models must not be compared."""
    vocabularies = []
    for model in models:
        require_fitted(model, "vocabulary_")
        vocabularies.append(model.vocabulary_.words)
    if len(set(vocabularies)) > 1:
        sizes = " and ".join(f"{len(words):,}" for words in vocabularies)
        raise ValueError(
            f"The models have different vocabularies ({sizes} entries), so their probabilities "
            "cannot be compared. Fit the others with vocabulary=first_model.vocabulary_."
        )
