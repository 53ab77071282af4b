"""One pass over a corpus, turning its tokens into one array of 32-bit ids."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, groupby, repeat
from operator import itemgetter
from struct import Struct
from typing import cast

import numpy as np
import regex
from numpy.typing import NDArray

from wordspace.text.corpus import (
    DEFAULT_TOKENIZER,
    Corpus,
    Splitter,
    each_document,
    require_strings,
    tokens_of,
)
from wordspace.text.ids import BREAK, Ids, joined, slices
from wordspace.text.numbering import END, at_whitespace, batches, number_tokens
from wordspace.text.spelling import normalize
from wordspace.text.tokens import Tokenizer
from wordspace.text.vocabulary import Counts, Vocabulary, ranked_words

_PACKED_BREAK = Struct("i").pack(BREAK)
_DROPPED = -2
_UNSEGMENTED = {
    name: regex.compile(script)
    for name, script in {
        "Japanese": r"[\p{Hiragana}\p{Katakana}]",
        "Thai": r"\p{Thai}",
        "Lao": r"\p{Lao}",
        "Khmer": r"\p{Khmer}",
        "Burmese": r"\p{Myanmar}",
    }.items()
}


@dataclass(frozen=True)
class Numbered:
    """A corpus whose distinct tokens are numbered in order of first appearance.

    ids: every token's number, with BREAK around each document.
    words: the token that each number stands for.
    """

    ids: Ids
    words: list[str]

    @classmethod
    def read(cls, corpus: Corpus, tokenizer: Splitter | None = None) -> "Numbered":
        """Strings whose tokens hold no space are numbered in bulk, and the rest one by one."""
        split = DEFAULT_TOKENIZER if tokenizer is None else tokenizer
        ours = split if type(split) is Tokenizer else None  # a subclass may cut in its own way
        spaced = ours.spaced if ours else at_whitespace if split is str.split else None
        numbers: dict[str, int] = defaultdict(count().__next__)
        ids, has_text = bytearray(_PACKED_BREAK), False
        for is_text, run in groupby(each_document(corpus), lambda item: isinstance(item, str)):
            if is_text and spaced:
                has_text = True
                _add_texts(ids, numbers, map(spaced, cast(Iterator[str], run)))
            else:
                _add_documents(ids, numbers, run, tokenizer)
        require_strings(words := list(numbers))  # once for each word, not for each token
        if has_text and ours and ours.unit == "word":
            _warn_if_unsegmented(words)
        return cls(np.frombuffer(ids, dtype=np.int32), words)

    def totals(self) -> Counts:
        """How often each word occurs."""
        totals = np.zeros(len(self.words) + 1, dtype=np.int64)  # the last slot counts BREAK
        for part in slices(self.ids):
            np.add.at(totals, part, 1)
        return totals[:-1]

    def counts(self) -> dict[str, int]:
        return dict(zip(self.words, self.totals().tolist(), strict=True))

    def spelt_as_here(self, words: Iterable[str]) -> Vocabulary:
        """A user's list of words, each normalised if the corpus has it only that way."""
        present = set(self.words)
        given = Vocabulary(words)
        if not given:
            raise ValueError("vocabulary is empty. Give a list of words, or None to learn it.")
        only_normalised = {
            word: normal
            for word in given
            if word not in present and (normal := normalize(word)) in present
            if normal not in given.ids
        }
        return Vocabulary(only_normalised.get(word, word) for word in given)

    def translate(self, vocabulary: Vocabulary, unknown: int = _DROPPED) -> Ids:
        """The same text in a vocabulary's ids. Other words become `unknown`, or are dropped."""
        found = map(vocabulary.ids.get, self.words, repeat(unknown))
        return self._renumbered(np.fromiter(found, np.int32, len(self.words)))

    def keeping(self, kept: NDArray[np.intp]) -> Ids:
        """The same text with only these words, numbered in this order."""
        numbers = np.full(len(self.words), _DROPPED, np.int32)
        numbers[kept] = np.arange(len(kept))
        return self._renumbered(numbers)

    def _renumbered(self, numbers: Ids) -> Ids:
        translated: Iterable[Ids] = map(np.append(numbers, np.int32(BREAK)).take, slices(self.ids))
        if _DROPPED in numbers:
            translated = (part[part != _DROPPED] for part in translated)
        return joined(translated, len(self.ids))


def _add_texts(ids: bytearray, numbers: dict[str, int], texts: Iterable[bytes]) -> None:
    """Number texts in bulk. Meanwhile the token END, which ends each text, stands for BREAK."""
    hidden = numbers.get(END)  # an earlier token list may have held END as a real token
    numbers[END] = BREAK
    for batch in batches(texts):
        ids += number_tokens(batch, numbers).data
    if hidden is None:
        del numbers[END]
    else:
        numbers[END] = hidden


def _add_documents(
    ids: bytearray, numbers: dict[str, int], documents: Corpus, tokenizer: Splitter | None
) -> None:
    for document in documents:
        ready = tokenizer is None and isinstance(document, list)
        tokens = cast(list[str], document) if ready else tokens_of(document, tokenizer)
        try:  # itemgetter looks up a whole document in one call, but only of two words or more
            found = itemgetter(*tokens)(numbers) if tokens[1:2] else [numbers[t] for t in tokens]
        except TypeError:
            require_strings(tokens)
            raise
        ids += Struct(f"{len(tokens)}i").pack(*found)
        ids += _PACKED_BREAK


def encode(
    corpus: Corpus,
    min_count: int = 1,
    max_words: int | None = None,
    tokenizer: Splitter | None = None,
) -> tuple[Ids, Vocabulary]:
    """A corpus as ids with BREAK around each document, and its vocabulary. Rare words drop out."""
    numbered = Numbered.read(corpus, tokenizer)
    words, totals = numbered.words, numbered.totals()
    kept = ranked_words(words, totals, min_count, max_words)
    return numbered.keeping(kept), Vocabulary.chosen(words, totals, kept)


def build_vocabulary(
    corpus: Corpus,
    min_count: int = 1,
    max_words: int | None = None,
    tokenizer: Splitter | None = None,
) -> Vocabulary:
    """The words of a `corpus` with their counts, commonest first.

    min_count: keep only words seen this often.
    max_words: keep only this many.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.

    >>> build_vocabulary(["green tea", "hot tea"]).words
    ('tea', 'green', 'hot')
    """
    numbered = Numbered.read(corpus, tokenizer)
    words, totals = numbered.words, numbered.totals()
    return Vocabulary.chosen(words, totals, ranked_words(words, totals, min_count, max_words))


def _warn_if_unsegmented(words: list[str]) -> None:
    if all(map(str.isascii, some := words[:: len(words) // 200 + 1])):
        return
    sample = "".join(word[:100] for word in some)
    for name, script in _UNSEGMENTED.items():
        # Japanese is about half Chinese characters.
        if len(script.findall(sample)) > max(len(sample) / 3, 10):
            warnings.warn(
                f"This text is mostly {name}, which the tokenizer does not cut into words. Use "
                "--unit char or --pretokenized (in Python, tokenizer=).",
                stacklevel=2,
            )
