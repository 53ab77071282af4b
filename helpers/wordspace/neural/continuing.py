"""Going on from trained vectors: which words to train, where they start, and the joint table."""

import numpy as np

from wordspace.neural.outcome import Mask
from wordspace.support.arrays import Floats
from wordspace.text.numbered import Numbered
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.word_vectors import WordVectors


def respelt(text: Numbered, old: WordVectors) -> Numbered:
    """The text with its words as the old vectors spell them, so that "paris" trains "Paris".

    Where token lists have two spellings of one old word, the exact or else the commoner one is it.
    """
    words, taken = list(text.words), set(text.words)
    for i in np.argsort(-text.totals(), kind="stable").tolist():
        row = old.vocabulary.find(words[i])
        if row is not None and (spelling := old.vocabulary.words[row]) not in taken:
            words[i] = spelling
            taken.add(spelling)
    return Numbered(text.ids, words)


def words_to_train(
    text: Numbered, old: WordVectors, min_count: int, max_words: int | None
) -> Vocabulary:
    """Every old word that the text has, however seldom, and the new words that pass the limits."""
    counts = text.counts()
    kept = {word: count for word, count in counts.items() if count >= min_count or word in old}
    return Vocabulary.from_counts(kept or counts, 1 if kept else min_count, max_words)


def copy_known(old: WordVectors, vocabulary: Vocabulary, V: Floats) -> Mask:
    """Start each word from its old vector, and mark those that have one."""
    known = np.zeros(len(V), dtype=bool)
    for row, word in enumerate(vocabulary):
        if word in old and old[word].any():
            V[row], known[row] = old[word], True
    return known


def merged(old: WordVectors, vocabulary: Vocabulary, V: Floats) -> WordVectors:
    """The old words in their old rows, then the new ones. Counts add up."""
    words = [*old, *(word for word in vocabulary if word not in old.vocabulary.ids)]
    joint, added = Vocabulary(words), (0, len(words) - len(old))
    rows = [joint.ids[word] for word in vocabulary]
    matrix, counts = np.pad(old.matrix, (added, (0, 0))), np.pad(old.vocabulary.counts, added)
    matrix[rows] = V
    counts[rows] += vocabulary.counts
    return WordVectors.adopt(Vocabulary(words, counts), matrix)
