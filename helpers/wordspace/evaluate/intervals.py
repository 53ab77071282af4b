"""How far a score or a gap can be trusted, and an order that claims no more than that."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordspace.evaluate.resampling import Outcomes
from wordspace.evaluate.score import Score
from wordspace.support.arrays import Floats

Result = Score | ArrayLike


class Interval(NamedTuple):
    """A value, and the middle 95% of what it becomes when the test's items are drawn again.

    low, high: the ends of that middle part.
    """

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        """Whether the whole interval lies on one side of 0, so a gap is unlikely to be luck."""
        return self.low > 0 or self.high < 0

    def __repr__(self) -> str:
        return f"{self.value:z.3f} [{self.low:z.3f}, {self.high:z.3f}]"


def interval(result: Result) -> Interval:
    """The 95% bootstrap interval of a `result`: a `Score`, or one number for each item."""
    value, outcomes = _measured(result)
    return _around(value, outcomes.redrawn)


def gap(first: Result, second: Result) -> Interval:
    """The first minus the second, with its paired interval: both face the same redrawn items."""
    (a, ours), (b, theirs) = _measured(first), _measured(second)
    if not ours.pairs_with(theirs):
        raise ValueError(
            "These results are for different items, so their gap means nothing. Give both the "
            "same test in the same order, and for vectors the same words: see `subset`."
        )
    if not isinstance(first, Score) and not isinstance(second, Score):  # no redraws are kept
        return _around(a - b, Outcomes(ours.items, ours.values - theirs.values).redrawn)
    return _around(a - b, ours.redrawn - theirs.redrawn)


def ranks(results: Mapping[str, Result]) -> dict[str, int]:
    """For each name, 1 plus the number of others whose lead over it has an interval above 0.

    results: {name: what `interval` takes}.
    """
    scores = {name: _as_score(result) for name, result in results.items()}
    return {
        name: 1 + sum(gap(other, score).low > 0 for other in scores.values())
        for name, score in scores.items()
    }


def _as_score(result: Result) -> Score:
    if isinstance(result, Score):
        return result
    values = np.asarray(result, dtype=float)
    if values.ndim != 1 or not values.size or not np.isfinite(values).all():
        raise ValueError("Give a Score, or a list with one finite number for each item of a test.")
    n = len(values)
    return Score("mean", float(values.mean()), n, n, Outcomes(range(n), values))


def _measured(result: Result) -> tuple[float, Outcomes]:
    score = _as_score(result)
    if score.outcomes is None or math.isnan(score.value):
        raise ValueError(f"There are no items to draw again behind this score: {score}.")
    return score.value, score.outcomes


def _around(value: float, redrawn: Floats) -> Interval:
    low, high = np.quantile(redrawn, [0.025, 0.975]).round(12)  # a tie must not lead by rounding
    return Interval(value, float(low), float(high))
