"""Checks on settings. Each error names the setting, what it may be and what it was."""

import math
from collections.abc import Iterable
from numbers import Integral, Real


def require_int(minimum: int = 1, **settings: object) -> None:
    for name, value in settings.items():
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
            raise ValueError(f"{name} must be a whole number, {minimum} or more; got {value!r}.")


def require_between(low: float, high: float = math.inf, **settings: object) -> None:
    allowed = f"{low} or more" if high == math.inf else f"from {low} to {high}"
    for name, value in settings.items():
        if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
            raise ValueError(f"{name} must be a number, {allowed}; got {value!r}.")


def require_positive(**settings: object) -> None:
    for name, value in settings.items():
        if not (isinstance(value, Real) and 0 < float(value) < math.inf):
            raise ValueError(f"{name} must be a number above 0; got {value!r}.")


def require_choice(choices: Iterable[object], **settings: object) -> None:
    allowed = list(choices)
    for name, value in settings.items():
        if value not in allowed:
            listed = ", ".join(map(repr, allowed))
            raise ValueError(f"{name} must be one of {listed}; got {value!r}.")


def require_fitted(model: object, learnt: str) -> None:
    """Refuse a model that lacks the attribute `learnt`, with the error that scikit-learn gives."""
    if not hasattr(model, learnt):
        from sklearn.exceptions import NotFittedError

        raise NotFittedError(f"This {type(model).__name__} is not fitted. Call fit(corpus).")
