"""The compiled loops of a search. They check no index."""

import numpy as np
from numpy.typing import NDArray

from wordspace.counts.search import Hits
from wordspace.support.arrays import Floats
from wordspace.support.compiling import compiled
from wordspace.text.corpus import Ids

Postings = tuple[NDArray[np.uint64], NDArray[np.uint32], Floats, Ids, Floats]
_RUN = 64  # scores that are passed over at once if none is good enough


@compiled
def score_all(postings: Postings, size: int, words: Ids, values: Floats) -> Floats:
    starts, documents, weights, common, full_rows = postings
    scores = np.zeros(size)
    for i, word in enumerate(words):
        value = values[i]
        if common[word] >= 0:
            row = full_rows[common[word]]
            for document in range(size):
                scores[document] += value * row[document]
        else:
            for cell in range(starts[word], starts[word + 1]):
                scores[documents[cell]] += value * weights[cell]
    return scores


@compiled
def best_hits(postings: Postings, size: int, words: Ids, values: Floats, top: int) -> Hits:
    scores = score_all(postings, size, words, values)
    documents, best = np.empty(top, np.int64), np.zeros(top)  # the best first
    to_beat, one = 0.0, np.uint64(1)
    for first in range(0, size, _RUN):
        run, any_better = scores[first : first + _RUN], False
        for i in range(len(run)):
            any_better |= run[i] > to_beat
        for i in range(len(run) if any_better else 0):
            score = run[i]
            if score > to_beat:
                place = np.uint64(top - 1)
                while place and best[place - one] < score:
                    documents[place], best[place] = documents[place - one], best[place - one]
                    place -= one
                documents[place], best[place] = first + i, score
                to_beat = best[-1]
    return [(documents[i], best[i]) for i in range(top) if best[i]]


@compiled
def best_hits_of_each(
    postings: Postings, size: int, starts: Ids, words: Ids, values: Floats, top: int
) -> list[Hits]:
    return [
        best_hits(postings, size, words[start:end], values[start:end], top)
        for start, end in zip(starts[:-1], starts[1:])  # noqa: B905, RUF007 (numba has neither)
    ]
