"""How much a representation tells a linear classifier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_X_y

from wordspace.evaluate.penalty import best_penalty, logistic_regression
from wordspace.language import tr

_PENALTIES = (1, 10, 100, 1000)  # for rows that lie at a distance of about 1 from their mean


@dataclass(frozen=True, repr=False)
class Classification:
    """What `classify` found.

    accuracy: the share of test documents that got their own label.
    baseline: the accuracy of always guessing the commonest training label.
    classifier: the fitted `LogisticRegression`. Its `C` is the penalty that was used.
    right: True for each test document that got its own label; `interval` and `gap` take it.
    """

    accuracy: float
    baseline: float
    classifier: LogisticRegression
    right: NDArray[np.bool_] = field(compare=False)

    def __repr__(self) -> str:
        return tr("accuracy {:.1%} (majority baseline {:.1%})").format(self.accuracy, self.baseline)


def classify(
    train: Any,
    train_labels: Sequence[str],
    test: Any,
    test_labels: Sequence[str],
    C: float | Literal["auto"] = "auto",
) -> Classification:
    """Logistic regression's test accuracy, beside always guessing the commonest training label.

    train, test: a row of features for each document, dense or sparse.
    train_labels, test_labels: a label for each row.
    C: a larger one means a weaker penalty on the weights. No one value suits both long and short
        rows, so "auto" chooses it by cross-validation on the training rows.

    >>> classify([[-5], [-4], [5]], ["cold", "cold", "hot"], [[-6], [7]], ["cold", "hot"])
    accuracy 100.0% (majority baseline 50.0%)
    """
    if C == "auto":
        classifier = _tuned(train, train_labels)
    else:
        classifier = logistic_regression(C, tol=1e-6).fit(train, train_labels)
    [(majority, _)] = Counter(train_labels).most_common(1)
    guesses = classifier.predict(test)
    if len(guesses) != len(test_labels):
        raise ValueError(f"There are {len(guesses):,} test rows and {len(test_labels):,} labels.")
    baseline = Counter(test_labels)[majority] / len(test_labels)
    right = np.array([guess == label for guess, label in zip(guesses, test_labels, strict=True)])
    return Classification(float(right.mean()), baseline, classifier, right)


def _tuned(train: Any, labels: Sequence[str]) -> LogisticRegression:
    """A classifier whose guesses stay the same if every feature is multiplied by one number."""
    rows, answers = check_X_y(train, labels, accept_sparse="csr", dtype=float)
    squares = rows.multiply(rows) if issparse(rows) else rows**2
    variance = squares.sum() / len(answers) - np.square(rows.mean(axis=0)).sum()
    spread = float(np.sqrt(variance)) if variance > 0 else 1.0
    C = best_penalty(rows / spread, answers, _PENALTIES)
    classifier = logistic_regression(C).fit(rows / spread, answers)
    classifier.coef_ /= spread  # so that it takes rows as the caller has them
    if hasattr(train, "columns") and all(isinstance(name, str) for name in train.columns):
        classifier.feature_names_in_ = np.array(train.columns, dtype=object)
    return classifier.set_params(C=C / spread**2)
