"""The word-embedding association test (Caliskan, Bryson and Narayanan 2017)."""

from collections.abc import Sequence

import numpy as np

from wordspace.evaluate.score import Score
from wordspace.evaluate.similarity import paired_cosines
from wordspace.vectors.word_vectors import WordVectors

Words = Sequence[str]


def association(vectors: WordVectors, word: str, A: Words, B: Words) -> float:
    """The word's mean cosine with the words of A, minus its mean cosine with those of B.

    vectors: the word vectors to test.
    """
    return _associations(vectors, [word], A, B)[0]


def association_test(vectors: WordVectors, X: Words, Y: Words, A: Words, B: Words) -> Score:
    """How much more X leans to A, and Y to B, in standard deviations of the association.

    vectors: the word vectors to test. X, Y, A and B are lists of words.
    """
    lists = {"X": X, "Y": Y, "A": A, "B": B}
    known = {name: [word for word in words if word in vectors] for name, words in lists.items()}
    for name, words in known.items():
        if not words or isinstance(lists[name], str):
            raise ValueError(f"{name} must be a list with a known word; got {lists[name]!r}.")
    x, y = (_associations(vectors, known[name], known["A"], known["B"]) for name in "XY")
    spread = np.std(x + y, ddof=1)
    effect = float((np.mean(x) - np.mean(y)) / spread) if spread else 0.0
    return Score(
        "effect size", effect, sum(map(len, known.values())), sum(map(len, lists.values()))
    )


def _associations(vectors: WordVectors, words: Words, A: Words, B: Words) -> list[float]:
    own, a, b = (vectors.matrix[[vectors.vocabulary[w] for w in some]] for some in (words, A, B))
    near_A, near_B = (paired_cosines(own[:, None], rows).mean(axis=1) for rows in (a, b))
    return (near_A - near_B).tolist()
