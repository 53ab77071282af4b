"""Whether near vectors belong to words that people find alike."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from wordspace.evaluate.resampling import Outcomes, spearman
from wordspace.evaluate.score import Score
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_int
from wordspace.vectors.word_vectors import WordVectors


def word_similarity(vectors: WordVectors, pairs: Iterable[tuple[str, str, float]]) -> Score:
    """Spearman's correlation between cosine and human rating, over the pairs that are known.

    vectors: the word vectors to ask.
    pairs: each is (word, word, rating).

    >>> drinks = WordVectors(["tea", "coffee", "stone"], [[1, 0], [1, 1], [0, 1]])
    >>> word_similarity(drinks, [("tea", "coffee", 8), ("tea", "stone", 1), ("tea", "milk", 6)])
    Spearman 1.000 on 2 of 3 (coverage 67%)
    """
    pairs = list(pairs)
    known = [(a, b, rating) for a, b, rating in pairs if a in vectors and b in vectors]
    rows = [vectors.vocabulary[word] for pair in known for word in pair[:2]]
    cosines = paired_cosines(vectors.matrix[rows[::2]], vectors.matrix[rows[1::2]])
    ratings = np.array([float(rating) for _, _, rating in known])
    outcomes = Outcomes(known, cosines, ratings)
    return Score("Spearman", spearman(cosines, ratings), len(known), len(pairs), outcomes)


def paired_cosines(first: Floats, second: Floats) -> Floats:
    """`cosine` of each row with its partner, to the last bit, so that ties stay ties."""
    a, b = first.astype(float), second.astype(float)
    lengths = np.sqrt(np.vecdot(a, a)) * np.sqrt(np.vecdot(b, b))
    return np.vecdot(a, b) / np.where(lengths > 0, lengths, 1)


def tag_agreement(
    vectors: WordVectors, tags: Mapping[str, str], neighbours: int = 5, top_words: int = 5000
) -> Score:
    """How often a word's nearest neighbours share its part-of-speech tag.

    Words and neighbours are the tagged ones among the first `top_words` of the vectors;
    coverage is the share of those first words that have a tag.

    tags: each word's tag.
    neighbours: how many of a word's nearest are looked at.
    """
    require_int(neighbours=neighbours, top_words=top_words)
    candidates = vectors.words[:top_words]
    tagged = [word for word in candidates if word in tags]
    if len(tagged) <= neighbours:
        return Score("tag agreement", math.nan, 0, len(candidates))
    unit, labels = vectors.subset(tagged).unit, np.array([tags[word] for word in tagged])
    shares = np.zeros(len(tagged))
    for rows in np.array_split(np.arange(len(tagged)), len(tagged) // 500 + 1):
        cosines = unit[rows] @ unit.T
        cosines[np.arange(len(rows)), rows] = -np.inf
        nearest = np.argpartition(-cosines, neighbours - 1, axis=1)[:, :neighbours]
        has_direction = unit[rows].any(axis=1)  # a zero vector has no neighbours to agree with
        shares[rows] = (labels[nearest] == labels[rows, None]).mean(axis=1) * has_direction
    outcomes = Outcomes(tagged, shares)
    return Score("tag agreement", float(shares.mean()), len(tagged), len(candidates), outcomes)
