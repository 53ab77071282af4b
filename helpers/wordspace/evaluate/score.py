"""A result that cannot be shown without saying how much of the test it covers."""

from dataclasses import dataclass, field

from wordspace.evaluate.resampling import Outcomes
from wordspace.language import tr, tr_name


@dataclass(frozen=True, repr=False)
class Score:
    """A result with the share of its test that it covers.

    measure: what was measured, such as "accuracy".
    value: the result on the answered items alone, or NaN if there are too few.
    answered, total: how many items could be answered, and how many the test has.
    outcomes: what happened on each answered item, for `interval` and `gap`.
    """

    measure: str
    value: float
    answered: int
    total: int
    outcomes: Outcomes | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.total:
            raise ValueError("The test set is empty. Give at least one item.")

    @property
    def coverage(self) -> float:
        """The share of the test's items that could be answered."""
        return self.answered / self.total

    def __repr__(self) -> str:
        line = tr("{} {:.3f} on {:,} of {:,} (coverage {:.0%})")
        return line.format(
            tr_name(self.measure), self.value, self.answered, self.total, self.coverage
        )
