"""Training examples for the torch models, cut from a corpus of ids."""

import numpy as np

from wordspace.support.checks import require_int
from wordspace.support.memory import require_memory
from wordspace.text.ids import BREAK, Ids


def cbow_examples(ids: Ids, window: int) -> tuple[Ids, Ids]:
    """(contexts, centres). A context has 2 × window places; those beyond its document hold -1."""
    require_int(window=window)
    require_memory(
        72 * window * len(ids), "Listing every window", "Lower window, or use less text."
    )
    padded = np.pad(ids, window, constant_values=BREAK)
    document = np.cumsum(padded == BREAK)
    centres = np.flatnonzero(padded != BREAK)
    places = centres[:, None] + np.r_[-window:0, 1 : window + 1]  # (tokens, 2 × window)
    contexts = np.where(document[places] == document[centres, None], padded[places], BREAK)
    has_context = (contexts != BREAK).any(axis=1)
    return contexts[has_context], padded[centres][has_context]


def skipgram_pairs(ids: Ids, window: int) -> tuple[Ids, Ids]:
    """(centres, contexts): one pair for each word in each centre's window."""
    contexts, centres = cbow_examples(ids, window)
    present = contexts != BREAK
    return np.repeat(centres, present.sum(axis=1)), contexts[present]


def nnlm_examples(ids: Ids, context: int, start: int) -> tuple[Ids, Ids]:
    """(the `context` tokens before each token, that token). `start` fills in before a sentence."""
    positions = np.arange(len(ids))
    opening = np.maximum.accumulate(positions * (ids == start))  # where each sentence's <s> is
    targets = positions[ids != start]
    places = targets[:, None] + np.arange(-context, 0)  # (tokens, context)
    return ids[np.maximum(places, opening[targets, None])], ids[targets]
