"""The compiled loops that count neighbours. They check no index."""

import numpy as np
from numpy.typing import NDArray

from wordspace.support.arrays import Floats
from wordspace.support.compiling import compiled
from wordspace.text.ids import Ids


@compiled
def count_followers(
    ids: Ids, places: NDArray[np.int64], starts: NDArray[np.int64], weights: Floats, size: int
) -> tuple[Floats, Ids, Ids]:
    """Sparse rows of what follows the words whose places run from each of `starts` to the next."""
    room = np.minimum(np.diff(starts) * len(weights), size).sum()
    values, columns = np.empty(room), np.empty(room + 1, np.int32)
    row_starts = np.zeros(len(starts), np.int32)
    row, filled = np.zeros(size), 0
    for i in range(len(starts) - 1):
        for centre in places[starts[i] : starts[i + 1]]:
            for gap, weight in enumerate(weights):
                context = ids[centre + gap + 1]
                if context < 0:  # the document ends here
                    break
                columns[filled] = context  # it stays listed only if it is new to the row
                filled += row[context] == 0
                row[context] += weight
        for cell in range(row_starts[i], filled):
            values[cell], row[columns[cell]] = row[columns[cell]], 0
        row_starts[i + 1] = filled
    return values[:filled].copy(), columns[:filled].copy(), row_starts


@compiled
def list_places(
    ids: Ids, first: int, next_slot: NDArray[np.int64], places: NDArray[np.int64]
) -> None:
    """A counting sort: put the place of each token in the next free slot of its word."""
    for offset, word in enumerate(ids):
        if word >= 0:
            places[next_slot[word]] = first + offset
            next_slot[word] += 1
