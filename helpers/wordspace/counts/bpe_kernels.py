"""Applying a byte-pair encoding's merges to one piece of text, compiled.

The plain loop finds the neighbouring pair that was learnt earliest, merges it, and looks again.
Here the pairs wait in a queue, and each token knows its neighbours, so nothing is read twice.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from wordspace.support.compiling import compiled

Numbers = NDArray[np.int64]
# Each byte's id; where the merges of each left id start; and their right ids, ranks and results.
Table = tuple[Numbers, Numbers, Numbers, Numbers, Numbers]

PAIR = 1 << 31  # two ids are kept as one number, left * PAIR + right
GAP = -1  # stands between pieces, and where a token was merged into the one before it


def merge_table(byte_ids: Numbers, merges: Numbers, size: int) -> Table:
    """merges: a row each, in order, of the ids on the left and the right and of their result."""
    ranks = np.argsort(merges[:, 0] * PAIR + merges[:, 1], kind="stable")
    lefts, rights, results = merges[ranks].T
    starts = np.append(0, np.bincount(lefts, minlength=size).cumsum())
    return byte_ids, starts, rights.copy(), ranks, results.copy()


@compiled
def apply_merges(piece: bytes, table: Table) -> tuple[list[int], list[tuple[int, int]]]:
    """A piece's ids, and the steps to them: each merge's rank and the byte at which it joins."""
    byte_ids, starts, rights, ranks, results = table
    end = len(piece)
    tokens = [byte_ids[byte] for byte in piece]
    before, after = np.arange(-1, end), np.arange(1, end + 1)
    row_at = np.full(end, GAP)  # the table's row for the pair that starts at each place
    queue, steps = [(0, 0)][:0], [(0, 0)][:0]  # empty, with a type that numba can see

    def offer(place: int) -> None:
        """Queue the pair that starts here, if some merge joins it."""
        row_at[place] = GAP
        if after[place] < end:
            left, right = tokens[place], tokens[after[place]]
            row = starts[left] + np.searchsorted(rights[starts[left] : starts[left + 1]], right)
            if row < starts[left + 1] and rights[row] == right:
                row_at[place] = row
                heapq.heappush(queue, (ranks[row], place))

    for place in range(end):
        offer(place)
    while queue:
        rank, place = heapq.heappop(queue)
        if row_at[place] != GAP and ranks[row_at[place]] == rank:  # no other merge has broken it
            second = after[place]
            steps.append((rank, second))
            tokens[place], tokens[second], row_at[second] = results[row_at[place]], GAP, GAP
            after[place], before[after[second]] = after[second], place
            offer(place)
            if place:
                offer(before[place])
    return [token for token in tokens if token != GAP], steps


@compiled
def merged_ids(piece: bytes, table: Table) -> list[int]:
    """Only the ids. Turning the steps into Python objects would take longer than the merging."""
    return apply_merges(piece, table)[0]
