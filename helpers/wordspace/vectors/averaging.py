"""Documents as the mean of their words' vectors."""

import warnings

import numpy as np
from scipy.sparse import csr_array

from wordspace.support.arrays import Floats
from wordspace.text.corpus import Corpus, Splitter, each_document, stretches_of, tokens_of
from wordspace.text.ids import BREAK
from wordspace.text.numbered import Numbered
from wordspace.text.vocabulary import Vocabulary


def average(
    corpus: Corpus, tokenizer: Splitter | None, vocabulary: Vocabulary, matrix: Floats
) -> Floats:
    """Strings are joined into the vocabulary's phrases. A list of tokens is taken as it is."""
    text = Numbered.read(
        [t for run in stretches_of(document, tokenizer) for t in vocabulary.join_phrases(run)]
        if isinstance(document, str)
        else tokens_of(document, tokenizer)
        for document in each_document(corpus)
    )
    breaks = np.flatnonzero(text.ids == BREAK)
    documents = _ones(text.ids[text.ids != BREAK], breaks - np.arange(len(breaks)), len(text.words))
    found = [_rows_of(token, vocabulary) for token in text.words]
    sizes = np.array([len(rows) for rows in found], dtype=np.int64)
    rows = np.array([row for rows in found for row in rows], dtype=np.int64)
    vectors = _ones(rows, np.append(0, sizes.cumsum()), len(matrix)) @ matrix  # one a token
    known = documents @ sizes
    for token in documents[known == 0].indices if not known.all() else ():
        if len(_parts(phrase := text.words[token])) > 1:
            warnings.warn(
                f"A document gets a zero vector: the vectors lack its phrase {phrase!r}, and the "
                "words of that phrase too.",
                stacklevel=3,
            )
            break
    return documents @ vectors / np.maximum(known, 1).astype(np.float32)[:, None]


def _rows_of(token: str, vocabulary: Vocabulary) -> list[int]:
    """A token's own row or, for a phrase that has none, those of its words."""
    if (row := vocabulary.find(token)) is not None:
        return [row]
    return [row for row in map(vocabulary.find, _parts(token)) if row is not None]


def _parts(token: str) -> list[str]:
    return token.replace("_", " ").split()


def _ones(columns: np.ndarray, row_starts: np.ndarray, width: int) -> csr_array:
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, row_starts), shape=(len(row_starts) - 1, width))
