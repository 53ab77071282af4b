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
    """A measured `value`, and the bounds of its 95% interval.

    low, high: the middle 95% of what the value becomes when the test's items are drawn again.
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
    """The 95% bootstrap interval of a `Score`, or of the mean of one number for each item.

    result: a `Score`, or a list such as `classify(...).right`.

    >>> interval([1] * 70 + [0] * 30).value
    0.7
    """
    value, outcomes = _measured(result)
    return _around(value, outcomes.redrawn)


def gap(first: Result, second: Result) -> Interval:
    """The first minus the second, with its paired interval: both face the same redrawn items.

    first, second: two `Score`s, or two lists with a number for each item of one test.

    >>> gap([1] * 70 + [0] * 30, [1] * 50 + [0] * 50).excludes_zero
    True
    """
    (a, ours), (b, theirs) = _measured(first), _measured(second)
    if not ours.pairs_with(theirs):
        raise ValueError(
            "These results are for different items, so their gap means nothing. Give both the "
            "same test in the same order, and for vectors the same words: see `subset`."
        )
    if not isinstance(first, Score) and not isinstance(second, Score):  # one bootstrap will do
        return _around(a - b, Outcomes(ours.items, ours.values - theirs.values).redrawn)
    return _around(a - b, ours.redrawn - theirs.redrawn)


def ranks(results: Mapping[str, Result]) -> dict[str, int]:
    """For each name, 1 plus the number of others whose lead over it has an interval above 0.

    results: for each name, a `Score` or a number for each item, all on the same test.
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
