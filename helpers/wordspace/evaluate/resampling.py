"""The bootstrap: what a score would have been on other items like these."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wordspace.support.arrays import Floats

Draws = NDArray[np.int64]  # a row for each redraw, which lists the positions that it took

_BATCHES, _BATCH = 20, 100  # 2,000 redraws, a few at a time to bound the memory


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What a method did on each item of a test.

    items: a name for each. Items with the same name are not independent, so are drawn together.
    values: a number an item, whose mean is the score; or a row of them for each training set.
    ratings: if given, the score is Spearman's correlation between these and `values`.
    """

    items: Sequence[Hashable]
    values: Floats
    ratings: Floats | None = None

    def pairs_with(self, other: "Outcomes") -> bool:
        return list(self.items) == list(other.items) and self.values.shape == other.values.shape

    @cached_property
    def redrawn(self) -> Floats:
        """The score on each redraw. One seed serves all, so equal items get equal redraws."""
        rng = np.random.default_rng(0)
        if self.ratings is not None:
            levels = _levels(self.values), _levels(self.ratings)
            draws = (_draw(len(self.values), rng) for _ in range(_BATCHES))
            return np.concatenate([_correlations(*levels, drawn) for drawn in draws])
        number = {item: n for n, item in enumerate(dict.fromkeys(self.items))}
        groups = np.array([number[item] for item in self.items])
        sums = np.array([np.bincount(groups, run) for run in np.atleast_2d(self.values)], float)
        sizes = np.bincount(groups).astype(float) if len(number) < len(groups) else None
        return np.concatenate([_means(sums, sizes, rng) for _ in range(_BATCHES)])


def spearman(values: Floats, ratings: Floats) -> float:
    """The correlation of the two sides' ranks, or NaN if a side has no order."""
    levels = _levels(values), _levels(ratings)
    if not all(side.any() for side in levels) or np.isnan(ratings).any():
        return np.nan
    return float(_correlations(*levels, np.arange(len(values))[None])[0])


def _draw(n: int, rng: np.random.Generator) -> Draws:
    return rng.integers(n, size=(_BATCH, n))


def _times_drawn(drawn: Draws) -> Floats:
    """How often each row holds each number."""
    rows, n = drawn.shape
    cells = drawn + n * np.arange(rows)[:, None]
    return np.bincount(cells.ravel(), minlength=rows * n).reshape(rows, n).astype(float)


def _means(sums: Floats, sizes: Floats | None, rng: np.random.Generator) -> Floats:
    """sums: a row a training set and a column a group. sizes: None if each group is one item."""
    if len(sums) == 1:
        groups = _draw(sums.shape[1], rng)
        totals = sums[0].take(groups).sum(axis=1)
    else:
        runs, groups = _draw(len(sums), rng), _draw(sums.shape[1], rng)
        totals = (_times_drawn(groups) @ sums.T * _times_drawn(runs)).mean(axis=1)
    return totals / (sums.shape[1] if sizes is None else sizes.take(groups).sum(axis=1))


def _levels(values: Floats) -> Draws:
    """For each value, how many different ones are lower."""
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(levels: Draws) -> Floats:
    """Each row's ranks less their mean, by counting and not sorting. Ties share a mean rank."""
    times = _times_drawn(levels)
    return np.take_along_axis(times.cumsum(axis=1) - (times + levels.shape[1]) / 2, levels, axis=1)


def _correlations(first: Draws, second: Draws, drawn: Draws) -> Floats:
    x, y = _centred_ranks(first[drawn]), _centred_ranks(second[drawn])
    spread = np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))
    return np.vecdot(x, y) / np.where(spread > 0, spread, 1)  # all tied: no correlation
