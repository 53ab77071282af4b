"""Counting which words stand near which."""

from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from wordspace.counts.cooccurrence_kernels import count_followers, list_places
from wordspace.support.checks import require_int
from wordspace.support.memory import require_memory
from wordspace.support.model import Model
from wordspace.support.progress import progress
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids, require_neighbours
from wordspace.text.numbered import encode

_PAIRS_PER_CALL = 4_000_000  # compiled code cannot be interrupted, so each call is short


class Cooccurrence(Model):
    """`matrix_[i, j]`: how often word j stands within `window` tokens of word i, on either side.

    window: the farthest distance that counts. No window crosses the end of a document.
    decay: a pair at distance d counts 1/d, not 1.
    min_count, max_words: keep words seen this often, and at most this many. The others are
        removed before distances are measured.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.

    >>> counter = ws.Cooccurrence(window=1).fit(["hot green tea", "green tea"])
    >>> counter.vocabulary_.words, counter.matrix_.toarray()[0].tolist()
    (('green', 'tea', 'hot'), [0.0, 2.0, 1.0])
    """

    def __init__(
        self,
        *,
        window: int = 5,
        decay: bool = False,
        min_count: int = 1,
        max_words: int | None = None,
        tokenizer: Splitter | None = None,
    ) -> None:
        self.window = window
        self.decay = decay
        self.min_count = min_count
        self.max_words = max_words
        self.tokenizer = tokenizer

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Count the pairs in a `corpus` of strings or token lists. `y` is ignored."""
        require_int(window=self.window)
        ids, vocabulary = encode(corpus, self.min_count, self.max_words, self.tokenizer)
        require_neighbours(ids)
        self.matrix_ = _count_pairs(ids, vocabulary.counts, self.window, self.decay)
        self.vocabulary_ = vocabulary
        return self


def _count_pairs(ids: Ids, counts: NDArray[np.int64], window: int, decay: bool) -> csr_array:
    """For each word, visit its places in the text and count what follows. Then mirror the table."""
    size, window = len(counts), min(window, int(np.diff(np.flatnonzero(ids < 0)).max()))
    require_memory(
        30 * expected_cells(counts, window) + 8 * len(ids),
        f"Counting the pairs of {size:,} words",
        "Lower window or max_words, or raise min_count.",
    )
    distances = np.arange(1.0, window + 1)
    weights = 1 / distances if decay else np.ones_like(distances)
    starts = np.cumsum(np.r_[0, counts])  # word w stands at places[starts[w] : starts[w + 1]]
    places, next_slot = np.empty(starts[-1], dtype=np.int64), starts.copy()
    for first in range(0, len(ids), _PAIRS_PER_CALL):
        list_places(ids[first : first + _PAIRS_PER_CALL], first, next_slot, places)
    # A block of words at a time, each block with about the same number of pairs.
    calls = starts * len(weights) // _PAIRS_PER_CALL
    cuts = np.unique([0, *np.flatnonzero(np.diff(calls)), size])
    blocks = []
    with progress("Counting pairs", total=len(places), unit=" tokens") as bar:
        for first, last in pairwise(cuts):
            rows = count_followers(ids, places, starts[first : last + 1], weights, size)
            blocks.append(csr_array(rows, shape=(last - first, size)))
            bar.update(starts[last] - starts[first])
    before = vstack(blocks, format="csr")
    del blocks, places
    before = before.T.tocsr()  # transposing also puts each row's columns in order
    return before + before.T.tocsr()


def expected_cells(counts: NDArray[np.int64], window: int) -> float:
    """How many cells would be filled if words fell at random. Real text fills somewhat fewer."""
    draws, shares = counts * 2.0 * window, counts / counts.sum()
    grid = np.geomspace(draws.min(), draws.max(), 20)
    filled = [-np.expm1(-n * shares).sum() for n in grid]
    return float(np.exp(np.interp(np.log(draws), np.log(grid), np.log(filled))).sum())
