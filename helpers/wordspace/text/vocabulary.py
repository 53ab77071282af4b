"""A fixed list of words, each with an id."""

import difflib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordspace.language import tr
from wordspace.support.checks import require_int
from wordspace.text.runs import Runs
from wordspace.text.spelling import as_phrase, normalize

Counts = NDArray[np.int64]


class UnknownWordError(KeyError):
    """A word that the vocabulary lacks. The message offers close spellings.

    word: what was looked up.
    known: how many words the vocabulary has.
    close: those of them that are spelt most like it.
    """

    def __init__(self, word: str, known: int, close: list[str]) -> None:
        super().__init__(word, known, close)
        self.word, self.known, self.close = word, known, close

    def __str__(self) -> str:
        close = ", ".join(self.close)
        advice = (
            tr("Close spellings: {}.").format(close) if close else tr("Nothing is spelt alike.")
        )
        fault = tr(
            "{!r} is not among the {:,} known words. {} A word is kept only if the "
            "corpus has it min_count times."
        )
        return fault.format(self.word, self.known, advice)


def frequent_words(
    words: Sequence[str], counts: Counts, min_count: int, max_words: int | None
) -> NDArray[np.intp]:
    """The positions of the words that pass both limits, in the words' Unicode order."""
    require_int(min_count=min_count)
    if max_words is not None:
        require_int(max_words=max_words)
    if not words:
        raise ValueError("The corpus is empty: it has no tokens. Pass documents with words.")
    if not (frequent := np.flatnonzero(counts >= min_count).tolist()):
        raise ValueError(
            f"No word reaches min_count={min_count}: the corpus has {counts.sum()} "
            f"tokens and its commonest word has count {counts.max()}. "
            "Lower min_count or add text."
        )
    kept = np.fromiter(sorted(frequent, key=words.__getitem__), np.intp, len(frequent))
    return kept if max_words is None else kept[np.sort(_commonest_first(counts[kept])[:max_words])]


def ranked_words(
    words: Sequence[str], counts: Counts, min_count: int, max_words: int | None
) -> NDArray[np.intp]:
    """`frequent_words`, the commonest first. Equal counts go in Unicode order."""
    kept = frequent_words(words, counts, min_count, max_words)
    return kept[_commonest_first(counts[kept])]


def _commonest_first(counts: Counts) -> NDArray[np.intp]:
    return np.argsort(-counts, kind="stable")


class Vocabulary:
    """Words in id order. `vocabulary[word]` gives an id, and `vocabulary.words[id]` a word.

    words: each one once.
    counts: how often each was seen; by default zeros.

    >>> Vocabulary(["tea", "new_york"])["New York"]
    1
    """

    def __init__(self, words: Iterable[str], counts: ArrayLike | None = None) -> None:
        if isinstance(words, str | Mapping):
            raise TypeError("A vocabulary is a list of words in order, such as ['green', 'tea'].")
        self.words = tuple(words)
        self.ids = dict(zip(self.words, range(len(self.words)), strict=True))
        if not all(issubclass(kind, str) for kind in set(map(type, self.words))):
            stray = next(word for word in self.words if not isinstance(word, str))
            raise TypeError(f"Words must be strings; got {stray!r}.")
        if len(self.ids) < len(self.words):
            [(word, times)] = Counter(self.words).most_common(1)
            raise ValueError(f"{word!r} is listed {times} times. List each word once.")
        self.counts: Counts = np.array(
            np.zeros(len(self)) if counts is None else counts, dtype=np.int64
        )
        if self.counts.shape != (len(self),):
            raise ValueError(f"Got {self.counts.size} counts for {len(self)} words. Give one each.")

    @classmethod
    def from_counts(
        cls, counts: Mapping[str, int], min_count: int = 1, max_words: int | None = None
    ) -> "Vocabulary":
        """The commonest word first. Equal counts go in Unicode order, also at the cut-off.

        counts: how often each word was seen.
        min_count, max_words: keep words seen this often, and at most this many.
        """
        words, totals = list(counts), np.fromiter(counts.values(), np.int64, len(counts))
        return cls.chosen(words, totals, ranked_words(words, totals, min_count, max_words))

    @classmethod
    def chosen(cls, words: Sequence[str], counts: Counts, ids: NDArray[np.intp]) -> "Vocabulary":
        """The `words` at the positions `ids`, with their `counts`."""
        return cls(np.fromiter(words, object, len(words))[ids].tolist(), counts[ids])

    def take(self, ids: Iterable[int]) -> "Vocabulary":
        """A vocabulary of just the words with these `ids`, in this order."""
        chosen = list(ids)
        return Vocabulary([self.words[i] for i in chosen], self.counts[chosen])

    def find(self, word: str) -> int | None:
        """The id of a word as typed or, failing that, of one that is the same when normalised.

        "New York" finds new_york.
        """
        if not isinstance(word, str):
            raise TypeError(f"Expected one word as a string; got {word!r}.")
        if word in self.ids:
            return self.ids[word]
        normal, known = normalize(word), self._normalised
        return known.get(normal, known.get(as_phrase(normal)))

    def find_all(self, words: Iterable[str]) -> list[int]:
        """`find` for each of the `words`, leaving out those that it does not find."""
        ids = self.ids  # most are there as typed, and need no call
        return [i for w in words if (i := ids[w] if w in ids else self.find(w)) is not None]

    def join_phrases(self, tokens: list[str]) -> list[str]:
        """Normalised tokens, with new, york as new_york if that is one of these words."""
        return self._phrases.replace(tokens)

    @cached_property
    def _phrases(self) -> Runs:
        runs = (
            (normalize(word).split("_"), [word]) for word in reversed(self.words) if "_" in word
        )
        return Runs(runs)

    @cached_property
    def _normalised(self) -> dict[str, int]:
        """Of several spellings, the normal one wins, and then the earliest."""
        return {normalize(w): i for w, i in reversed(self.ids.items())} | self.ids

    def __getitem__(self, word: str) -> int:
        found = self.find(word)
        if found is None:
            close = difflib.get_close_matches(normalize(word), self.words, n=5, cutoff=0.5)
            raise UnknownWordError(word, len(self), close)
        return found

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        """joblib is slow on many small objects, so the words are pickled as one string."""
        return _restored, (json.dumps(self.words, ensure_ascii=False), self.counts)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} words: {', '.join(self.words[:5])}>"


def _restored(words: str, counts: Counts) -> Vocabulary:
    return Vocabulary(json.loads(words), counts)
