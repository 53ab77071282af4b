"""A whole corpus as one array of word ids, in which BREAK parts the documents."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]

BREAK = -1  # stands before the first document and after each one


def slices(ids: Ids) -> list[Ids]:
    """`ids` in consecutive views, so that work on it needs only small temporary arrays."""
    return [ids[start : start + 100_000] for start in range(0, len(ids) + 1, 100_000)]


def joined(parts: Iterable[Ids], at_most: int) -> Ids:
    """Concatenate `parts` of `at_most` ids in all, without holding every part at once."""
    ids, filled = np.empty(at_most, dtype=np.int32), 0
    for part in parts:
        ids[filled : filled + len(part)] = part
        filled += len(part)
    return ids[:filled]


def require_neighbours(ids: Ids) -> None:
    """Refuse a corpus in which no word has a context."""
    is_word = ids != BREAK
    if not (is_word[:-1] & is_word[1:]).any():
        raise ValueError(
            f"No two words share a document: the corpus has {(~is_word).sum() - 1} documents and "
            f"{is_word.sum()} kept tokens. Lower min_count, or pass whole documents: "
            "['green', 'tea'] is two documents, [['green', 'tea']] is one."
        )
