"""A result that cannot be shown without saying how much of the test it covers."""

from dataclasses import dataclass, field

from wordspace.evaluate.resampling import Outcomes


@dataclass(frozen=True, repr=False)
class Score:
    """`value` is measured on the `answered` items alone, and is NaN when there are too few.

    `outcomes` keeps what happened on each of them, for `interval` and `gap`.

    measure: its name, such as "accuracy".
    total: how many items the test has.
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
        return (
            f"{self.measure} {self.value:.3f} on {self.answered:,} of {self.total:,} "
            f"(coverage {self.coverage:.0%})"
        )
