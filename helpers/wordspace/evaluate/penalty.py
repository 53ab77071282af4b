"""Choosing a logistic regression's penalty by cross-validation, from training rows alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

_FOLDS = 4
_ENOUGH_HELD_OUT = 1000  # rows; one fold of this size already tells the penalties apart


def logistic_regression(C: float, tol: float = 1e-5) -> LogisticRegression:
    """The one classifier behind every score, so that only the features differ."""
    return LogisticRegression(C=C, solver="newton-cg", tol=tol, max_iter=1000)


def even_folds(labels: NDArray[Any], folds: int) -> NDArray[np.int64]:
    """A fold for each row, dealt like cards so that every fold gets its share of each label."""
    dealt = np.empty(len(labels), dtype=np.int64)
    dealt[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % folds
    return dealt


def best_penalty(train: Any, labels: NDArray[Any], choices: Sequence[float]) -> float:
    """The C that gets the most held-out rows right. A tie goes to the earlier choice."""
    folds, right = even_folds(labels, _FOLDS), np.zeros(len(choices))
    for fold in range(_FOLDS):
        held = folds == fold
        if held.any() and len(set(labels[~held])) > 1:
            known, unseen = train[~held], train[held]
            classifier = logistic_regression(1).set_params(warm_start=True)
            for i, C in enumerate(choices):
                classifier.set_params(C=C).fit(known, labels[~held])
                right[i] += (classifier.predict(unseen) == labels[held]).sum()
        if held.sum() >= _ENOUGH_HELD_OUT:
            break
    return choices[int(right.argmax())]
