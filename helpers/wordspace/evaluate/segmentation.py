"""Scoring a word segmentation against a gold one."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class SegmentationScore(NamedTuple):
    precision: float
    recall: float
    f1: float


def spans(words: Sequence[str]) -> set[tuple[int, int]]:
    """Where each word starts and ends. A word is right only if both of its ends are."""
    return set(pairwise(accumulate(map(len, words), initial=0)))


def segmentation_score(
    predicted: Iterable[Sequence[str]], gold: Iterable[Sequence[str]]
) -> SegmentationScore:
    """Precision, recall and F1 over the words of sentences that spell the same text.

    predicted, gold: for each sentence, the words as cut, and the right ones.
    """
    right = proposed = wanted = 0
    for n, (ours, theirs) in enumerate(zip(predicted, gold, strict=True)):
        if isinstance(ours, str) or isinstance(theirs, str):
            raise TypeError(f"Sentence {n} is a string. Give each sentence as a list of words.")
        if "".join(ours) != "".join(theirs):
            raise ValueError(
                f"Sentence {n} has different characters in the two segmentations. "
                "Normalise both alike, and drop the same punctuation from both."
            )
        right += len(spans(ours) & spans(theirs))
        proposed += len(ours)
        wanted += len(theirs)
    if not wanted:
        raise ValueError("There are no words to score. Give at least one sentence.")
    return SegmentationScore(right / proposed, right / wanted, 2 * right / (proposed + wanted))
