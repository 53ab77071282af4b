"""Smoothing rules. Each says how much probability a seen n-gram keeps for itself.

`count` holds c(h w) and `total` holds c(h), one entry an n-gram. Whatever a context does not
keep is left for a simpler distribution; see ngram.py.
"""

import numpy as np

from wordspace.support.arrays import Floats


def maximum_likelihood(count: Floats, total: Floats) -> Floats:
    """c(h w) / c(h). Nothing is left for words that never followed h."""
    return count / total


def add_k(count: Floats, total: Floats, k: float, V: int) -> Floats:
    """c(h w) / (c(h) + kV). The kV / (c(h) + kV) that is left is spread evenly (Lidstone)."""
    return count / (total + k * V)


def interpolation(count: Floats, total: Floats, weight: float) -> Floats:
    """λ c(h w) / c(h), leaving 1 - λ after every context (Jelinek and Mercer 1980)."""
    return weight * count / total


def absolute_discounting(count: Floats, total: Floats, discount: float | Floats) -> Floats:
    """(c(h w) - δ) / c(h): every seen n-gram gives up the same amount (Ney et al. 1994)."""
    return np.maximum(count - discount, 0) / total


def modified_discounts(count: Floats) -> Floats:
    """The discounts for counts of 1, 2, and 3 or more (Chen and Goodman 1998)."""
    n = np.array([np.sum(count == r) for r in (1, 2, 3, 4)])  # n-grams seen exactly r times
    if n.all():
        r, Y = np.array([1, 2, 3]), n[0] / (n[0] + 2 * n[1])
        discounts = r - (r + 1) * Y * n[1:] / n[:-1]
        if (discounts > 0).all():
            return discounts
    return np.array([0.5, 1.0, 1.5])  # too little text for an estimate: half of each count


def modified_discounting(count: Floats, total: Floats) -> Floats:
    """Absolute discounting with a discount that depends on the count."""
    discounts = modified_discounts(count)
    return absolute_discounting(count, total, discounts[np.clip(count, 1, 3).astype(int) - 1])
