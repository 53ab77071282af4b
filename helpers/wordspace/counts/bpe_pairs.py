"""The three steps of learning a byte-pair encoding: count pairs, take the best, merge it.

The plain algorithm counts every pair again after each merge. Here each pair remembers where it
stands, so a merge touches only those places, and counts only the pairs that it makes.
A pair is stored as one number, left × PAIR + right.
"""

import heapq
from collections.abc import Mapping

import numpy as np

from wordspace.counts.bpe_kernels import GAP, PAIR, Numbers
from wordspace.support.memory import require_memory


class Pairs:
    """The neighbouring tokens within some pieces of text, given with how often each occurs."""

    def __init__(self, pieces: Mapping[bytes, int]) -> None:
        lengths = np.array([len(piece) + 1 for piece in pieces])
        require_memory(120 * lengths.sum(), "Learning merges", "Fit on a sample of the corpus.")
        # All the pieces lie in one row, with a GAP around each. A token starts as one byte.
        self._tokens = np.frombuffer(b"\0".join([b"", *pieces, b""]), np.uint8).astype(np.int64)
        self._tokens[0] = self._tokens[lengths.cumsum()] = GAP
        self._weights = np.repeat([0, *pieces.values()], [1, *lengths])  # the piece's count
        places = np.arange(len(self._tokens))
        self._before, self._after = places - 1, places + 1  # the place of each token's neighbours
        self._queue: list[tuple[int, int]] = []  # (-count, pair), so the commonest comes first
        self._places: dict[int, Numbers] = {}  # where each pair in the queue starts
        self._count(places[:-1])

    def commonest(self) -> tuple[int, int] | None:
        """Take the commonest pair, or of equals the least. None, if no pair occurs twice."""
        while self._queue:
            queued, pair = heapq.heappop(self._queue)
            # Other merges may have broken some of its places since it was counted.
            places = self._places.pop(pair)
            left, right = divmod(pair, PAIR)
            places = places[self._tokens[places] == left]
            places = places[self._tokens[self._after[places]] == right]
            count = int(self._weights[places].sum())
            if count == -queued:
                self._places[pair] = places
                return left, right
            if count > 1:
                self._offer(pair, count, places)
        return None

    def merge(self, left: int, right: int, new: int) -> None:
        """Put the token `new` in every place of the pair that `commonest` just gave."""
        places = np.sort(self._places.pop(left * PAIR + right))
        if left == right:  # in "aaaa" three pairs overlap: merge the first and the third
            n, follows = (
                np.arange(len(places)),
                np.r_[False, places[1:] == self._after[places[:-1]]],
            )
            places = places[(n - np.maximum.accumulate(n * ~follows)) % 2 == 0]
        seconds = self._after[places]
        self._tokens[places], self._tokens[seconds] = new, GAP
        self._after[places] = self._after[seconds]
        self._before[self._after[places]] = places
        before = self._before[places]
        self._count(np.concatenate([before[self._tokens[before] != new], places]))

    def _count(self, places: Numbers) -> None:
        """Queue the pairs that start at these places. Sorting puts equal pairs side by side."""
        lefts, rights = self._tokens[places], self._tokens[self._after[places]]
        is_pair = (lefts != GAP) & (rights != GAP)
        pairs = (lefts * PAIR + rights)[is_pair]
        order = pairs.argsort()
        pairs, places = pairs[order], places[is_pair][order]
        edges = np.flatnonzero(np.diff(pairs, prepend=GAP, append=GAP))
        starts, ends = edges[:-1], edges[1:]
        counts = np.add.reduceat(self._weights[places], starts)
        repeated = np.array([pairs[starts], counts, starts, ends])[:, counts > 1]
        for pair, count, start, end in repeated.T.tolist():
            self._offer(pair, count, places[start:end])

    def _offer(self, pair: int, count: int, places: Numbers) -> None:
        heapq.heappush(self._queue, (-count, pair))
        self._places[pair] = places
