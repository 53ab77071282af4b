"""Every n-gram of a text with its count, as one sorted array for each n.

An n-gram's key is `row of its first n - 1 tokens × base + id of its last token`, where the row
is in the table one shorter. So keys stay small at any order, and the words that follow one
context lie side by side. The table of single tokens has a row for every id.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordspace.support.memory import require_memory
from wordspace.support.progress import progress
from wordspace.text.ids import Ids

Rows = NDArray[np.signedinteger[Any]]
ABSENT = -1
_AT_ONCE = 500_000
_BYTES_AN_NGRAM = 70  # its entry, and the working arrays that smooth it
_REMEDY = "Lower order, or use less text."


@dataclass(frozen=True)
class NgramTable:
    keys: Rows
    counts: Rows
    suffixes: Rows  # the row, in the table one shorter, of each n-gram without its first token
    base: int

    @property
    def contexts(self) -> Rows:
        return self.keys // self.base

    def find(self, contexts: Rows, words: Rows) -> Rows:
        """The row of each (context, word), or ABSENT."""
        return self.find_keys(contexts.astype(np.int64) * self.base + words)

    def find_keys(self, wanted: Rows) -> Rows:
        """An ABSENT context makes a negative key, which is never found."""
        rows = np.full(len(wanted), ABSENT)
        for first in range(0, len(wanted) if len(self.keys) else 0, _AT_ONCE):
            order = first + wanted[first : first + _AT_ONCE].argsort()  # in order is faster
            ordered = wanted[order]
            found = np.minimum(self.keys.searchsorted(ordered), len(self.keys) - 1)
            rows[order] = np.where(self.keys[found] == ordered, found, ABSENT)
        return rows

    def row(self, context: int, word: int) -> int:
        """`find` for one n-gram, without the cost of making arrays."""
        key = context * self.base + word
        row = int(self.keys.searchsorted(key))
        return row if row < len(self.keys) and self.keys.item(row) == key else ABSENT

    def followers(self, context: int) -> slice:
        """The rows that continue one context."""
        return slice(*self.keys.searchsorted([context * self.base, (context + 1) * self.base]))


def preceding(rows: Rows, ids: Ids, start: int) -> Rows:
    """For each token, the row that ends just before it. Nothing comes before a start symbol."""
    return np.where(ids == start, ABSENT, np.roll(rows, 1))


def count_ngrams(ids: Ids, order: int, start: int) -> list[NgramTable]:
    """Tables of 1-grams up to `order`-grams. `start`, the highest id, opens each sentence."""
    if len(ids) >= 2**31:
        raise ValueError(f"{len(ids):,} tokens are more than the 2 billion that can be counted.")
    base = start + 1
    # One empty table beyond the longest sentence stands for all the higher orders.
    order = min(order, int(np.diff(np.flatnonzero(ids == start), append=len(ids)).max()) + 1)
    job = f"Counting up to {order}-grams in {len(ids):,} tokens"
    counts = np.zeros(base, dtype=np.int64)
    np.add.at(counts, ids, 1)
    counts[start] = 0  # it is a context but never a prediction
    tables = [NgramTable(np.arange(base), counts, np.zeros(base, dtype=np.int32), base)]
    rows = ids.copy()  # the row of the n-gram that ends at each token
    for n in progress("Counting n-grams", range(2, order + 1), unit=" orders"):
        require_memory(10 * len(ids), job, _REMEDY)
        keys = np.empty(len(ids), dtype=np.int64)
        for span, found in _keys(ids, rows, start):
            keys[span] = found
        keys.sort()
        keys = keys[keys.searchsorted(0) :]
        is_new = np.r_[True, keys[1:] != keys[:-1], True] if len(keys) else np.ones(1, bool)
        require_memory(_BYTES_AN_NGRAM * int(np.count_nonzero(is_new)), job, _REMEDY)
        edges = np.flatnonzero(is_new)
        keys, counts = keys[edges[:-1]], np.diff(edges).astype(np.int32)
        shorter = tables[-1]
        suffixes = shorter.find(shorter.suffixes[keys // base], keys % base).astype(np.int32)
        tables.append(NgramTable(keys, counts, suffixes, base))
        if n < order:
            for span, found in _keys(ids, rows, start):
                rows[span] = tables[-1].find_keys(found)
    return tables


def _keys(ids: Ids, rows: Rows, start: int) -> Iterator[tuple[slice, Rows]]:
    """The key of the n-gram one longer that ends at each token, or a negative number.

    It goes a span at a time to save memory, and backwards so that a span's rows may be overwritten.
    """
    for first in reversed(range(0, len(ids), _AT_ONCE)):
        span, wider = slice(first, first + _AT_ONCE), slice(max(first - 1, 0), first + _AT_ONCE)
        contexts = preceding(rows[wider], ids[wider], start)[min(first, 1) :]
        yield span, contexts.astype(np.int64) * (start + 1) + ids[span]


def continuation_counts(table: NgramTable, longer: NgramTable) -> Rows:
    """For each n-gram, how many different tokens have stood before it (Kneser and Ney 1995)."""
    different = np.bincount(longer.suffixes, minlength=len(table.keys))
    return np.where(different > 0, different, table.counts)  # nothing can stand before <s>
