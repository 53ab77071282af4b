"""Finding near-duplicate rows without comparing every pair (after Bayardo et al. 2007)."""

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.weights import document_frequency, only_cells, per_cell, row_totals
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress

_CELLS_AT_ONCE = 20_000_000
_ROUNDING = 1e-9


def nearest_earlier(rows: csr_array, threshold: float) -> list[tuple[int, int, float]]:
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


def _nearest_distinct(rows: csr_array, threshold: float) -> list[tuple[int, int, float]]:
    """A row's commonest words make most of the work, so they are set aside, up to some length.

    Of two rows, the one that sets aside rarer words covers all that either sets aside. So these
    add at most its length to the cosine, and the words that both keep must bring the difference.
    """
    # Setting aside more would leave too many pairs to check in full.
    rare, set_aside = _rare_words(rows, max(threshold - 0.1, 0.75 * threshold))
    needed = threshold - _ROUNDING - set_aside
    by_word, step = rare.T.tocsr(), max(_CELLS_AT_ONCE // len(needed), 1)
    found: list[tuple[int, int, float]] = []
    for start in progress("Comparing", range(0, len(needed), step), unit=" blocks"):
        partial = (rare[start : start + step] if step < len(needed) else rare) @ by_word
        cells = np.flatnonzero(partial.data >= needed.min())
        later = start + partial.indptr.searchsorted(cells, "right") - 1
        earlier, brought = partial.indices[cells], partial.data[cells]
        possible = (earlier < later) & (brought >= np.minimum(needed[later], needed[earlier]))
        if not possible.any():
            continue
        later, earlier = later[possible], earlier[possible]
        cosines = _dot_products(rows, later, earlier).round(12).clip(max=1)
        order = np.lexsort((earlier, -cosines, later))
        best = order[np.unique(later[order], return_index=True)[1]]
        best = best[cosines[best] >= threshold]
        found += zip(*(part[best].tolist() for part in (later, earlier, cosines)), strict=True)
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
    pieces = len(left) * rows.nnz // (rows.shape[0] * _CELLS_AT_ONCE // 10) + 1
    pairs = zip(np.array_split(left, pieces), np.array_split(right, pieces), strict=True)
    products = (rows[a].multiply(rows[b]) for a, b in pairs)
    return np.concatenate([row_totals(cells.data, cells) for cells in products])
