"""Byte-pair encoding's two loops, compiled.

A text is a linked list of symbols, so a merge costs the same wherever it falls. A pair of symbols
is one number, `left * PAIR + right`.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from wordspace.support.compiling import compiled

Numbers = NDArray[np.int64]
# Each byte's id; where the merges of each left id start; and their right ids, ranks and results.
Table = tuple[Numbers, Numbers, Numbers, Numbers, Numbers]

PAIR = 1 << 31
GAP = -1  # stands between pieces, and where a symbol was merged into the one before it


@compiled
def learn_merges(symbols: Numbers, weights: Numbers, most: int) -> list[int]:
    """The commonest pair, again and again. Merge i makes symbol 256 + i; ties go to the least pair.

    symbols: the bytes of each distinct piece, with GAP around each. It is overwritten.
    weights: at each position, how often that piece occurs.
    """
    before, after = np.arange(len(symbols)) - 1, np.arange(len(symbols)) + 1
    # Each pair gets a row in these lists. Row 0 stands for no pair, and is never merged.
    row_of, pairs, counts = {GAP: 0}, [GAP], [0]
    places = [[0]]  # where each pair has stood; some entries go stale
    row_at = np.zeros(len(symbols), np.int64)  # of the pair that starts at each place

    def count(place: int) -> None:
        left, right = symbols[place], symbols[after[place]]
        if left != GAP and right != GAP:
            pair = left * PAIR + right
            row = row_at[place] = row_of.setdefault(pair, len(pairs))
            if row == len(pairs):
                pairs.append(pair)
                counts.append(0)
                places.append([place])
            else:
                places[row].append(place)
            counts[row] += weights[place]

    for place in range(len(symbols) - 1):
        count(place)
    merges: list[int] = []
    queue, offered = [(0, GAP, 0)][:0], 1  # empty, with a type that numba can see
    while len(merges) < most:
        for row in range(offered, len(pairs)):
            if counts[row] > 1:  # from now on it can only fall
                heapq.heappush(queue, (-counts[row], pairs[row], row))
        offered = len(pairs)
        if not queue:
            break
        queued, pair, row = heapq.heappop(queue)
        if -queued != counts[row]:  # it has become rarer since it was queued
            if counts[row] > 1:
                heapq.heappush(queue, (-counts[row], pair, row))
            continue
        for place in places[row]:  # from left to right, as they were listed
            if row_at[place] == row:
                second = after[place]
                for broken in (before[place], place, second):
                    counts[row_at[broken]] -= weights[broken]
                    row_at[broken] = 0
                symbols[place], symbols[second] = 256 + len(merges), GAP
                after[place], before[after[second]] = after[second], place
                count(before[place])
                count(place)
        merges.append(pair)
    return merges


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
    symbols = [byte_ids[byte] for byte in piece]
    before, after = np.arange(-1, end), np.arange(1, end + 1)
    row_at = np.full(end, GAP)  # the table's row for the pair that starts at each place
    queue, steps = [(0, 0)][:0], [(0, 0)][:0]

    def offer(place: int) -> None:
        row_at[place] = GAP
        if after[place] < end:
            left, right = symbols[place], symbols[after[place]]
            row = starts[left] + np.searchsorted(rights[starts[left] : starts[left + 1]], right)
            if row < starts[left + 1] and rights[row] == right:
                row_at[place] = row
                heapq.heappush(queue, (ranks[row], place))

    for place in range(end):
        offer(place)
    while queue:
        rank, place = heapq.heappop(queue)
        if row_at[place] != GAP and ranks[row_at[place]] == rank:
            second = after[place]
            steps.append((rank, second))
            symbols[place], symbols[second], row_at[second] = results[row_at[place]], GAP, GAP
            after[place], before[after[second]] = after[second], place
            offer(place)
            if place:
                offer(before[place])
    return [symbol for symbol in symbols if symbol != GAP], steps


@compiled
def merged_ids(piece: bytes, table: Table) -> list[int]:
    """Handing the steps to Python would take longer than the merging."""
    return apply_merges(piece, table)[0]
