"""How accuracy grows with the number of labels, measured alike for any kind of features."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.preprocessing import StandardScaler

from wordspace.evaluate.penalty import best_penalty, logistic_regression
from wordspace.evaluate.resampling import Outcomes
from wordspace.evaluate.score import Score
from wordspace.support.checks import require_int

_PENALTIES = (1, 10, 100)
_MOST_DRAWS = 10


def learning_curve(
    train: Any,
    train_labels: Sequence[str],
    test: Any,
    test_labels: Sequence[str],
    sizes: Iterable[int],
) -> list[Score]:
    """Test accuracy with each number of labels, as a mean over up to 10 separate draws.

    A draw is a run of consecutive training rows, so shuffle them first. It sees no label but its
    own: those also choose its penalty, by cross-validation.

    train, test: a row for each document.
    train_labels, test_labels: one for each row.
    sizes: the numbers of labels to try.
    """
    train, test = _on_one_scale(train, test)
    labels, answers, curve = np.array(train_labels), np.array(test_labels), []
    if (len(labels), len(answers)) != (train.shape[0], test.shape[0]):
        raise ValueError("Give one label for each row, in the training set and in the test set.")
    for n in sizes:
        require_int(2, sizes=n)
        draws = [slice(i, i + n) for i in range(0, len(labels) - n + 1, n)]
        draws = [rows for rows in draws if len(set(labels[rows])) > 1][:_MOST_DRAWS]
        if not draws:
            raise ValueError(f"No draw of {n} of the {len(labels)} training rows has two labels.")
        right = np.array([_predict(train[rows], labels[rows], test) == answers for rows in draws])
        outcomes = Outcomes(range(len(answers)), right.astype(float))
        curve.append(Score("accuracy", float(right.mean()), len(answers), len(answers), outcomes))
    return curve


def _predict(train: Any, labels: NDArray[Any], test: Any) -> Any:
    if issparse(train) and train.nnz:  # a column that these rows never use would get no weight
        used = np.unique(train.indices)
        train, test = train[:, used], test[:, used]
    C = best_penalty(train, labels, _PENALTIES)
    return logistic_regression(C).fit(train, labels).predict(test)


def _on_one_scale(train: Any, test: Any) -> tuple[Any, Any]:
    """Training rows get a mean squared length of 1, and dense columns an equal spread."""
    if issparse(train):
        train, test = csr_array(train, dtype=float), csr_array(test, dtype=float)
    else:
        train, test = np.asarray(train, dtype=float), np.asarray(test, dtype=float)
        train, test = map(StandardScaler().fit(train).transform, (train, test))
    length = np.sqrt((train * train).sum() / train.shape[0]) or 1
    return train / length, test / length
