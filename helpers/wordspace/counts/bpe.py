"""Byte-pair encoding: a vocabulary of subwords, learnt by merging the commonest pair."""

import heapq
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import chain, groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Self

import numpy as np
import regex
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from wordspace.counts.bpe_files import read_bpe, write_bpe
from wordspace.counts.bpe_kernels import (
    GAP,
    PAIR,
    Numbers,
    Table,
    apply_merges,
    learn_merges,
    merge_table,
    merged_ids,
)
from wordspace.support.checks import require_int
from wordspace.support.memory import require_memory
from wordspace.text.corpus import Corpus, each_document, text_of
from wordspace.text.files import FilePath

# GPT-2's rule. No merge crosses these pieces: letters, digits or signs, with the space before them.
PIECE = regex.compile(r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")
# The same rule where the text is ASCII, for the standard library's engine, which is twice as fast.
_ASCII_PIECE = re.compile(
    PIECE.pattern.replace(r"\p{L}\p{N}", "A-Za-z0-9")
    .replace(r"\p{L}", "[A-Za-z]")
    .replace(r"\p{N}", "[0-9]"),
    re.ASCII,
)
_UNSEEN = regex.compile(r"(?V1)[[\s\p{C}▁]--[ ]]")
_REMEMBERED = 200_000  # pieces


class BPE(BaseEstimator):
    """Cuts any string into subwords and gives it back exactly: nothing is normalised or unknown.

    size: the most tokens, the 256 bytes included. Merging also ends when no pair occurs twice.

    `vocabulary_[id]` is a token's bytes, and `merges_` lists the merged pairs in order. A fitted
    BPE is a function from a string to its tokens, so it serves as any model's `tokenizer`.
    """

    def __init__(self, size: int = 8000) -> None:
        self.size = size

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        require_int(256, size=self.size)
        counts = Counter(chain.from_iterable(_pieces(text_of(d)) for d in each_document(corpus)))
        if not counts:
            raise ValueError("The corpus is empty. Give at least one document with text in it.")
        pieces = [_utf8(piece) for piece in counts]
        lengths = np.array([len(piece) + 1 for piece in pieces])
        require_memory(100 * lengths.sum(), "Learning merges", "Fit on a sample of the corpus.")
        symbols = np.frombuffer(b"\0".join([b"", *pieces, b""]), np.uint8).astype(np.int64)
        symbols[0] = symbols[lengths.cumsum()] = GAP
        weights = np.repeat([0, *counts.values()], [1, *lengths])
        pairs = learn_merges(symbols, weights, min(int(self.size) - 256, len(symbols)))
        vocabulary = [bytes([byte]) for byte in range(256)]
        for pair in pairs:
            vocabulary.append(vocabulary[pair // PAIR] + vocabulary[pair % PAIR])
        merges = *np.divmod(np.array(pairs, np.int64), PAIR), np.arange(256, len(vocabulary))
        return self._adopt(vocabulary, np.arange(256), np.column_stack(merges))

    @classmethod
    def load(cls, model: FilePath) -> Self:
        """Read merges.txt and vocab.json of a folder or a name, such as "openai-community/gpt2"."""
        vocabulary, byte_ids, merges = read_bpe(model)
        return cls(len(vocabulary))._adopt(vocabulary, byte_ids, merges)

    @cached_property
    def merges_(self) -> list[tuple[bytes, bytes]]:
        self._require_fitted()
        return [(self.vocabulary_[a], self.vocabulary_[b]) for a, b, _ in self._merges.tolist()]

    def save(self, folder: FilePath) -> None:
        """Write merges.txt and vocab.json, which `load` and the tokenizers library read."""
        self._require_fitted()
        write_bpe(Path(folder).expanduser(), self.vocabulary_, self._merges)

    def encode(self, text: str) -> list[int]:
        self._require_fitted()
        if not isinstance(text, str):
            raise TypeError(f"Expected one string, got {type(text).__name__}.")
        return list(chain.from_iterable(map(self._known.__getitem__, _pieces(text))))

    def decode(self, ids: Iterable[int]) -> str:
        """The text again. Where the ids stop inside a character, it becomes U+FFFD."""
        self._require_fitted()
        ids, vocabulary = list(ids), self.vocabulary_
        try:
            array("I", ids)  # the quickest way to refuse a negative id
            data = b"".join([vocabulary[i] for i in ids])
        except (OverflowError, IndexError):
            last = len(vocabulary) - 1
            raise ValueError(f"An id is from 0 to {last}; got {min(ids)} to {max(ids)}.") from None
        try:
            return data.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            return data.decode("utf-8", "replace")

    def __call__(self, text: str) -> list[str]:
        r"""The tokens, spelt to be read: ▁ is a space, and \xe8 is one byte of a character."""
        return [self._spellings[i] for i in self.encode(text)]

    def __sklearn_clone__(self) -> Self:
        return copy(self)  # a model that is cloned must keep a tokenizer that works

    @cached_property
    def _spellings(self) -> list[str]:
        return [spelling(token) for token in self.vocabulary_]

    def _require_fitted(self) -> None:
        if not hasattr(self, "vocabulary_"):  # scikit-learn's check takes longer than a sentence
            check_is_fitted(self)

    def _adopt(self, vocabulary: list[bytes], byte_ids: Numbers, merges: Numbers) -> Self:
        for made_on_demand in ("merges_", "_spellings"):
            self.__dict__.pop(made_on_demand, None)
        self.vocabulary_, self._merges = vocabulary, merges
        self._known = _KnownPieces(merge_table(byte_ids, merges, len(vocabulary)))
        return self


class _KnownPieces(dict[str, list[int]]):
    """Each piece's ids, worked out when it is first met."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def __missing__(self, piece: str) -> list[int]:
        ids = merged_ids(_utf8(piece), self.table)
        if len(self) < _REMEMBERED and len(piece) < 50:
            self[piece] = ids
        return ids


def merge_steps(tokenizer: BPE, text: str) -> Iterator[tuple[int | None, list[bytes]]]:
    """The tokens at the start and after each merge that applies, with its place in `merges_`."""
    tokenizer._require_fitted()
    data, steps = b"", []
    for piece in map(_utf8, _pieces(text)):
        _, own = apply_merges(piece, tokenizer._known.table)
        steps.append([(rank, len(data) + place) for rank, place in own])
        data += piece
    cuts = list(range(len(data) + 1))
    yield None, [data[start:end] for start, end in pairwise(cuts)]
    for rank, joined in groupby(heapq.merge(*steps), key=itemgetter(0)):
        cuts = sorted(set(cuts) - {place for _, place in joined})
        yield rank, [data[start:end] for start, end in pairwise(cuts)]


def _pieces(text: str) -> list[str]:
    return (_ASCII_PIECE if text.isascii() else PIECE).findall(text)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")  # a Python string may hold half an emoji


def spelling(token: bytes) -> str:
    text = token.decode("utf-8", "backslashreplace")
    escapes = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}
    return _UNSEEN.sub(lambda c: escapes.get(c[0], rf"\u{ord(c[0]):04x}"), text).replace(" ", "▁")
