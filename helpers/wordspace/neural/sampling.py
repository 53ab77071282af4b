"""The random choices of word2vec: which tokens to keep, and which words to use as noise."""

import numpy as np
from numpy.typing import ArrayLike

from wordspace.support.arrays import Floats
from wordspace.text.ids import Ids, joined, slices


def noise_distribution(counts: ArrayLike, power: float = 0.75) -> Floats:
    """P(w) ∝ count(w)^¾: flatter than the words' own frequencies (Mikolov et al. 2013)."""
    weights = np.asarray(counts, dtype=float) ** power
    return weights / weights.sum()


def sampling_table(probabilities: Floats, size: int) -> Ids:
    """Slots shared among the words by their probabilities, so that a draw is one look-up."""
    ends = np.round(np.cumsum(probabilities) * size).astype(int)
    return np.repeat(np.arange(len(probabilities), dtype=np.int32), np.diff(ends, prepend=0))


def keep_probability(counts: ArrayLike, sample: float) -> Floats:
    """min(1, √(t/f) + t/f) for a word with share f of the tokens, as in word2vec.c."""
    f = np.asarray(counts) / np.sum(counts)
    return np.minimum(1, np.sqrt(sample / f) + sample / f) if sample else np.ones_like(f)


def subsample(ids: Ids, keep: Floats, rng: np.random.Generator) -> Ids:
    """Keep each token with its word's probability. The breaks between documents all stay."""
    keep = np.append(keep, 1).astype(np.float32)  # a break is -1, so it finds this last entry
    kept = (p.compress(rng.random(len(p), np.float32) < keep.take(p)) for p in slices(ids))
    return joined(kept, len(ids))
