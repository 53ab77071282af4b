"""Finding near-duplicate rows without comparing every pair (after Bayardo et al. 2007).

1. Exact copies are found by their content.
2. Two rows can be close only if they share enough of their rarer words. Only such pairs are scored.
3. A crowd of near-copies, such as letters from one template, would make millions of such pairs.
   It is scored as one matrix product instead, which costs far less for each pair.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordspace.counts.weights import document_frequency, only_cells, per_cell, row_totals
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress

_CELLS_AT_ONCE = 2_000_000
_CROWD = 100  # a row with more possible partners than this is in a crowd
Rows = NDArray[np.intp]
Found = list[tuple[int, int, float]]
_ROUNDING = 1e-9


def nearest_earlier(rows: csr_array, threshold: float) -> Found:
    """(row, its nearest earlier row, cosine) where that reaches `threshold`. Rows have length 1."""
    found = []
    first_with: dict[tuple[bytes, bytes], int] = {}
    starts, columns, values = rows.indptr.tolist(), rows.indices, rows.data
    for i in np.flatnonzero(row_totals(rows.data**2, rows)).tolist():
        cells = slice(starts[i], starts[i + 1])
        content = columns[cells].tobytes(), values[cells].tobytes()
        if first_with.setdefault(content, i) != i:  # so a thousand copies make no million pairs
            found.append((i, first_with[content], 1.0))
    distinct = list(first_with.values())
    if distinct:
        rows = rows[distinct] if len(distinct) < rows.shape[0] else rows
        pairs = _nearest_distinct(rows, threshold - _ROUNDING)
        found += [(distinct[later], distinct[earlier], cosine) for later, earlier, cosine in pairs]
    return sorted(found, key=lambda pair: (-pair[2], pair[0]))


def _nearest_distinct(rows: csr_array, threshold: float) -> Found:
    later, earlier = _possible_pairs(rows, threshold)
    crowded = np.bincount(later, minlength=rows.shape[0])[later] > _CROWD
    found = _best_pairs(rows, later[~crowded], earlier[~crowded])
    members, first = np.unique(later[crowded], return_index=True)
    leaders = earlier[crowded][first]  # the rows of one crowd tend to have the same first partner
    columns = rows.tocsc() if len(members) else rows
    for leader in progress("Comparing near-copies", np.unique(leaders), unit=" groups"):
        found += _best_in_crowd(rows, columns, members[leaders == leader], threshold)
    return [pair for pair in found if pair[2] >= threshold]


def _possible_pairs(rows: csr_array, threshold: float) -> tuple[Rows, Rows]:
    """The (later, earlier) rows that may reach the threshold. A crowded row gets only its first.

    Common words make most of the work, so each row sets its commonest words aside. If that part
    has length L, it can add at most L to a cosine, so the rarer words must give threshold - L.
    Of two rows, the one that set more words aside gives the L that holds for both.
    """
    # Setting aside more would leave too many pairs to score.
    rare, set_aside = _rare_words(rows, max(threshold - 0.1, 0.75 * threshold))
    needed = threshold - _ROUNDING - set_aside
    by_word, partners = rare.T.tocsr(), np.zeros(len(needed), np.intp)
    pairs = []
    for start in progress("Comparing", range(0, len(needed), _CROWD), unit=" blocks"):
        shared = rare[start : start + _CROWD] @ by_word
        cells = np.flatnonzero(shared.data >= needed.min())
        earlier = start + shared.indptr.searchsorted(cells, "right") - 1
        later, given = shared.indices[cells], shared.data[cells]
        possible = (earlier < later) & (given >= np.minimum(needed[later], needed[earlier]))
        pairs.append([later[possible], earlier[possible]])
        np.add.at(partners, later[possible], 1)
        if (partners[later[possible]] > _CROWD).any():  # stop looking for their partners
            by_word = only_cells(by_word, (partners <= _CROWD)[by_word.indices])
    later, earlier = np.concatenate(pairs, axis=1)
    return later, earlier


def _best_pairs(rows: csr_array, later: Rows, earlier: Rows) -> Found:
    """Score these pairs, and keep the best for each later row."""
    cosines = _dot_products(rows, later, earlier).round(12).clip(max=1)
    order = np.lexsort((earlier, -cosines, later))
    best = order[np.unique(later[order], return_index=True)[1]]
    return list(zip(*(part[best].tolist() for part in (later, earlier, cosines)), strict=True))


def _best_in_crowd(rows: csr_array, columns: csr_array, members: Rows, threshold: float) -> Found:
    """Each member's nearest earlier row. `columns` is `rows`, stored by column."""
    crowd = rows[members]
    words, holders = np.unique(crowd.indices, return_counts=True)
    # No member scores a row higher than a vector of each word's largest weight in the crowd does.
    largest = abs(crowd[:, words]).max(axis=0).toarray().ravel()
    others = np.flatnonzero((abs(columns[:, words]) @ largest)[: members[-1]] >= threshold)
    members = members[members > others.min(initial=members[-1])]
    # The words that many members hold are multiplied as dense arrays, which is much faster.
    common, rare = words[holders > len(members) / 16], words[holders <= len(members) / 16]
    dense, sparse = rows[others][:, common].toarray(), rows[others][:, rare].T.tocsr()
    found: Found = []
    step = _CELLS_AT_ONCE // (len(others) + 1) + 1
    for some in (members[start : start + step] for start in range(0, len(members), step)):
        first, end = others.searchsorted(some[[0, -1]])
        cosines = rows[some][:, common].toarray() @ dense[:end].T
        rest = (rows[some][:, rare] @ sparse)[:, :end].tocoo()
        cosines[rest.row, rest.col] += rest.data
        cosines[:, first:][others[first:end] >= some[:, None]] = -1  # these are not earlier
        best = cosines.max(axis=1)
        nearest = others[(cosines >= best[:, None] - 1e-12).argmax(axis=1)]
        found += zip(
            some.tolist(), nearest.tolist(), best.round(12).clip(max=1).tolist(), strict=True
        )
    return found


def _rare_words(rows: csr_array, longest: float) -> tuple[csr_array, Floats]:
    """The rows without their commonest words, and the length of what each lost.

    Words go in bands of document frequency, which spares sorting each row.
    """
    size, df = rows.shape[0], document_frequency(rows)
    band = (4 * np.log2(size / df.clip(min=1))).astype(np.intp).take(rows.indices)
    bands = band.max() + 1
    places = per_cell(np.arange(size) * bands, rows) + band
    squares = np.bincount(places, rows.data**2, size * bands).reshape(size, bands).cumsum(axis=1)
    is_rare = squares > longest**2
    lengths = np.sqrt(squares.max(axis=1, where=~is_rare, initial=0))
    return only_cells(rows, is_rare.take(places) & (df > 1).take(rows.indices)), lengths


def _dot_products(rows: csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    parts = len(left) * rows.nnz // (rows.shape[0] * _CELLS_AT_ONCE) + 1
    pairs = zip(np.array_split(left, parts), np.array_split(right, parts), strict=True)
    products = (rows[a].multiply(rows[b]) for a, b in pairs)
    return np.concatenate([row_totals(cells.data, cells) for cells in products])
