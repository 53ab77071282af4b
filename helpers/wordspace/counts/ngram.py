"""The n-gram language model.

Every smoothing rule has one form. A seen n-gram keeps some probability for itself, and what its
context h has left is shared out by the model with a context one token shorter:

    P(w | h) = kept(h w) + left(h) × P(w | shorter h)

`fit` counts the n-grams (ngram_tables.py) and works out `kept` and `left` (smoothing.py).
`_back_off` is the formula, and `_prob` applies it from the empty context up to the longest.

There is one table for each n, with a row for each n-gram that was seen. An n-gram's context is a
row of the table before. The row of anything never seen is -1, so it finds an array's last entry.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from wordspace.counts import smoothing as rules
from wordspace.counts.ngram_tables import (
    NgramTable,
    continuation_counts,
    count_ngrams,
    preceding,
)
from wordspace.prediction.language_model import START, LanguageModel
from wordspace.support.arrays import Floats
from wordspace.support.checks import (
    require_between,
    require_choice,
    require_fitted,
    require_int,
    require_positive,
)
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids

SMOOTHINGS = ("modified_kneser_ney", "kneser_ney", "absolute", "interpolation", "add_k", "mle")


class NgramModel(LanguageModel):
    """Predicts a token from the `order - 1` before it, or from all of them near the start.

    order: the n of the longest n-gram.
    smoothing: "modified_kneser_ney"; "kneser_ney" or "absolute", with `discount`;
        "interpolation", with `weight` on the longer context; "add_k", with `k`; or "mle".
        After a context never seen, add-k is uniform and the rest use a shorter context.
    min_count, max_words: rarer words become <unk>. `vocabulary` lists the words instead.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.

    >>> model = ws.NgramModel(order=2, smoothing="mle").fit(["green tea", "green tea", "green ink"])
    >>> round(model.prob("tea", "green"), 2)
    0.67
    """

    def __init__(
        self,
        order: int = 3,
        *,
        smoothing: str = "modified_kneser_ney",
        k: float = 1.0,
        weight: float = 0.5,
        discount: float = 0.75,
        min_count: int = 1,
        max_words: int | None = None,
        vocabulary: Iterable[str] | None = None,
        tokenizer: Splitter | None = None,
    ) -> None:
        self.order = order
        self.smoothing = smoothing
        self.k = k
        self.weight = weight
        self.discount = discount
        self.min_count = min_count
        self.max_words = max_words
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Count and smooth. Each document of the `corpus` is one sentence. `y` is ignored."""
        require_int(order=self.order)
        require_choice(SMOOTHINGS, smoothing=self.smoothing)
        require_positive(k=self.k)
        require_between(0, 1, weight=self.weight, discount=self.discount)
        # 1. Turn the tokens into ids, and count. `start` is the id of <s>, after the last word's.
        ids, vocabulary = self._prepare(corpus, self.min_count, self.max_words, self.vocabulary)
        tables = count_ngrams(ids, int(self.order), start=len(vocabulary))
        # 2. Smooth the table of single tokens, then that of pairs, and so on.
        rule, all_kept, all_left = self._rule(len(vocabulary)), [], []
        for n, table in enumerate(tables, start=1):
            counts = table.counts
            if self.smoothing.endswith("kneser_ney") and n < len(tables):
                longer = tables[n]  # the (n + 1)-grams, since the list starts at n = 1
                counts = continuation_counts(table, longer)  # the different tokens seen before
            contexts = table.contexts  # for each n-gram "h w", the row of its h
            n_contexts = len(tables[n - 2].keys) if n > 1 else 1  # as many as the (n - 1)-grams
            # bincount(groups, values) adds up the values in each group.
            totals = np.bincount(contexts, counts, minlength=n_contexts).astype(float)  # c(h)
            kept = rule(counts.astype(float), totals[contexts])  # for "mle", c(h w) / c(h)
            left = 1 - np.bincount(contexts, kept, minlength=n_contexts)  # 1 - Σ_w kept(h w)
            left[left < 1e-12] = 0  # rounding must not give an impossible word a probability
            # One more entry at the end is for what was never seen: it keeps nothing and leaves all.
            all_kept.append(np.append(kept, 0))
            all_left.append(np.append(left, 1))
        self.vocabulary_, self.tables_ = vocabulary, tables
        self.kept_, self.left_ = all_kept, all_left
        return self

    def counts(self, n: int) -> dict[tuple[str, ...], int]:
        """Every run of `n` tokens seen in training, with its count."""
        require_fitted(self, "vocabulary_")
        require_choice(range(1, self.order + 1), n=n)
        symbols = [*self.vocabulary_, START]
        grams: list[tuple[str, ...]] = [()]
        for table in self.tables_[:n]:
            parts = (divmod(key, table.base) for key in table.keys.tolist())
            grams = [(*grams[context], symbols[word]) for context, word in parts]
        return {g: c for g, c in zip(grams, table.counts.tolist(), strict=True) if c}

    def _rule(self, V: int) -> Callable[[Floats, Floats], Floats]:
        match self.smoothing:
            case "mle":
                return rules.maximum_likelihood
            case "add_k":
                return partial(rules.add_k, k=self.k, V=V)
            case "interpolation":
                return partial(rules.interpolation, weight=self.weight)
            case "absolute" | "kneser_ney":
                return partial(rules.absolute_discounting, discount=self.discount)
        return rules.modified_discounting

    def _back_off(self, kept: Any, left: Any, shorter: Any) -> Any:
        """P(w | h), for one word or an array of them. Add-k shares what is left evenly instead."""
        return kept + left * (1 / len(self.vocabulary_) if self.smoothing == "add_k" else shorter)

    def _prob(self, word: int, history: list[int]) -> float:
        """P(word | history), for the inherited `prob`: uniform, then by ever longer contexts."""
        p = 1 / len(self.vocabulary_)
        for length, table, context in self._contexts(history):
            kept = self.kept_[length][table.row(context, word)]
            p = self._back_off(kept, self.left_[length][context], p)
        return float(p)

    def _contexts(self, history: list[int]) -> Iterator[tuple[int, NgramTable, int]]:
        """For each length of context from 0 up: the next token's table, and the context's row."""
        for length, table in enumerate(self.tables_[: len(history) + 1]):
            # Find the context a token at a time: the row of "a", then of "a b", then of "a b c".
            row = history[-length] if length else 0  # a single token's row is its id
            for found in range(1, length):
                row = self.tables_[found].row(row, history[-length + found])
            yield length, table, row

    def _next(self, history: list[int]) -> Floats:
        """Only for speed: `_prob` for every word of the vocabulary at once."""
        V = len(self.vocabulary_)
        p = np.full(V + 1, 1 / V)  # the last entry is <s>
        for length, table, context in self._contexts(history):
            kept, seen = np.zeros(V + 1), table.followers(context)
            kept[table.keys[seen] % table.base] = self.kept_[length][seen]
            p = self._back_off(kept, self.left_[length][context], p)
        return p[:V]

    def _log_probs(self, ids: Ids) -> Floats:
        """Only for speed: ln `_prob` for every token of a corpus at once."""
        start = V = len(self.vocabulary_)
        positions = np.arange(len(ids))
        # How many tokens stand before each one, back to its <s>.
        history_lengths = positions - np.maximum.accumulate(positions * (ids == start))
        p: Floats = np.full(len(ids), 1 / V)
        contexts = np.zeros(len(ids), dtype=np.int64)
        for length, table in enumerate(self.tables_):
            rows = table.find(contexts, ids)
            longer = self._back_off(self.kept_[length][rows], self.left_[length][contexts], p)
            p = np.where(history_lengths >= length, longer, p)
            contexts = preceding(rows, ids, start)
        with np.errstate(divide="ignore"):  # maximum likelihood really does give probability 0
            return np.log(p[ids != start])
