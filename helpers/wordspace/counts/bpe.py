"""Byte-pair encoding: a vocabulary of subwords, learnt by merging the commonest pair.

`BPE.fit` is the algorithm. Its `Pairs` (bpe_pairs.py) gives the same result as counting every pair
again after each merge, only faster, so you need not read it.

`BPE.encode` cuts new text into pieces. It starts from a piece's bytes, and merges the pair that was
learnt earliest until none is left. That loop is compiled (bpe_kernels.py). In plain Python:

>>> bpe = ws.BPE(size=260).fit(["low lower lowest slow slower"])
>>> tokens = [bytes([byte]) for byte in b"slowest"]
>>> while learnt := [pair for pair in pairwise(tokens) if pair in bpe.merges_]:
...     earliest = min(learnt, key=bpe.merges_.index)
...     i = list(pairwise(tokens)).index(earliest)
...     tokens[i : i + 2] = [tokens[i] + tokens[i + 1]]
>>> tokens
[b's', b'lowe', b's', b't']
>>> tokens == [bpe.vocabulary_[i] for i in bpe.encode("slowest")]
True
"""

import heapq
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

from wordspace.counts.bpe_files import read_bpe, write_bpe
from wordspace.counts.bpe_kernels import (
    Numbers,
    Table,
    apply_merges,
    merge_table,
    merged_ids,
)
from wordspace.counts.bpe_pairs import Pairs
from wordspace.support.checks import require_fitted, require_int
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, each_document, text_of
from wordspace.text.files import FilePath

# GPT-2's rule. No merge crosses these pieces: letters, digits or signs, with the space before them.
# "It's 42 cats!" gives "It", "'s", " 42", " cats" and "!".
PIECE = regex.compile(r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")
_UNSEEN = regex.compile(r"(?V1)[[\s\p{C}▁]--[ ]]")
_REMEMBERED = 200_000  # pieces


class BPE(Model):
    """Cuts any string into subwords and gives it back exactly: nothing is normalised or unknown.

    size: the most tokens, the 256 bytes included. Merging also ends when no pair occurs twice.

    `vocabulary_[id]` is a token's bytes, and `merges_` lists the merged pairs in order. A fitted
    BPE is a function from a string to its tokens, so it serves as any model's `tokenizer`.

    >>> bpe = ws.BPE(size=258).fit(["low lower lowest"])
    >>> bpe.merges_
    [(b'l', b'o'), (b'lo', b'w')]
    >>> bpe("slow"), bpe.decode(bpe.encode("slow"))
    (['s', 'low'], 'slow')
    """

    def __init__(self, size: int = 8000) -> None:
        self.size = size

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn the merges from a `corpus` of strings. `y` is ignored."""
        require_int(256, size=self.size)
        texts = map(text_of, each_document(corpus))
        pieces = Counter(chain.from_iterable(map(PIECE.findall, texts)))
        if not pieces:
            raise ValueError("The corpus is empty. Give at least one document with text in it.")
        vocabulary = [bytes([byte]) for byte in range(256)]
        merges = []
        pairs = Pairs({_utf8(piece): count for piece, count in pieces.items()})  # 1. count pairs
        while len(vocabulary) < self.size and (best := pairs.commonest()):  # 2. take the best
            left, right = best
            new = len(vocabulary)
            pairs.merge(left, right, new)  # 3. merge it into a new token
            vocabulary.append(vocabulary[left] + vocabulary[right])
            merges.append((left, right, new))
        # Here byte b has the id b, though a loaded model may number its bytes in another way.
        return self._store(vocabulary, np.arange(256), np.array(merges, np.int64).reshape(-1, 3))

    @classmethod
    def load(cls, model: FilePath) -> Self:
        """Read a `model`'s merges.txt and vocab.json: a folder, or "openai-community/gpt2".

        One that cuts text in another way than GPT-2, say by lower-casing it first, is refused.
        """
        vocabulary, byte_ids, merges = read_bpe(model)
        return cls(len(vocabulary))._store(vocabulary, byte_ids, merges)

    @cached_property
    def merges_(self) -> list[tuple[bytes, bytes]]:
        """The pairs that were merged, in order."""
        require_fitted(self, "vocabulary_")
        return [(self.vocabulary_[a], self.vocabulary_[b]) for a, b, _ in self._merges.tolist()]

    def save(self, folder: FilePath) -> None:
        """Write merges.txt and vocab.json in a `folder`, for `load` or the tokenizers library."""
        require_fitted(self, "vocabulary_")
        write_bpe(Path(folder).expanduser(), self.vocabulary_, self._merges)

    def encode(self, text: str) -> list[int]:
        """The ids of a `text`'s tokens. It adds no special token, and reads none in the text."""
        require_fitted(self, "vocabulary_")
        if not isinstance(text, str):
            raise TypeError(f"Expected one string, got {type(text).__name__}.")
        # The ids of each piece in turn. `_known[piece]` merges a new piece, and remembers its ids.
        return list(chain.from_iterable(map(self._known.__getitem__, PIECE.findall(text))))

    def decode(self, ids: Iterable[int]) -> str:
        """The text again. Where the `ids` stop inside a character, it becomes U+FFFD."""
        require_fitted(self, "vocabulary_")
        ids, vocabulary = list(ids), self.vocabulary_
        if ids and not 0 <= min(ids) <= max(ids) < len(vocabulary):
            last = len(vocabulary) - 1
            raise ValueError(f"An id is from 0 to {last}; got {min(ids)} to {max(ids)}.")
        data = b"".join([vocabulary[i] for i in ids])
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

    def _store(self, vocabulary: list[bytes], byte_ids: Numbers, merges: Numbers) -> Self:
        """Keep a learnt or loaded model. Each row of `merges` holds the ids (left, right, new)."""
        for made_on_demand in ("merges_", "_spellings"):
            self.__dict__.pop(made_on_demand, None)  # forget what an earlier fit left
        self.vocabulary_, self._merges = vocabulary, merges
        self._known = _KnownPieces(merge_table(byte_ids, merges, len(vocabulary)))
        return self


class _KnownPieces(dict[str, list[int]]):
    """Each piece's ids, worked out when it is first met."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def __missing__(self, piece: str) -> list[int]:
        # A dict calls this method for a key that it lacks. `merged_ids` is the compiled loop.
        ids = merged_ids(_utf8(piece), self.table)
        if len(self) < _REMEMBERED and len(piece) < 50:
            self[piece] = ids
        return ids


def merge_steps(tokenizer: BPE, text: str) -> Iterator[tuple[int | None, list[bytes]]]:
    """The tokens at the start and after each merge that applies, with its place in `merges_`."""
    require_fitted(tokenizer, "vocabulary_")
    data, steps = b"", []
    for piece in map(_utf8, PIECE.findall(text)):
        _, own = apply_merges(piece, tokenizer._known.table)
        steps.append([(rank, len(data) + place) for rank, place in own])
        data += piece
    cuts = list(range(len(data) + 1))
    yield None, [data[start:end] for start, end in pairwise(cuts)]
    for rank, joined in groupby(heapq.merge(*steps), key=itemgetter(0)):
        cuts = sorted(set(cuts) - {place for _, place in joined})
        yield rank, [data[start:end] for start, end in pairwise(cuts)]


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")  # a Python string may hold half an emoji


def spelling(token: bytes) -> str:
    text = token.decode("utf-8", "backslashreplace")
    escapes = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}
    return _UNSEEN.sub(lambda c: escapes.get(c[0], rf"\u{ord(c[0]):04x}"), text).replace(" ", "▁")
