"""Tables that lessons print again and again."""

from collections.abc import Iterable, Mapping

import pandas as pd

from wordspace.language import tr
from wordspace.vectors.word_vectors import WordVectors


def neighbour_table(
    vectors: WordVectors | Mapping[str, WordVectors], words: Iterable[str], top: int = 5
) -> pd.DataFrame:
    """A row for each word, listing its nearest neighbours. Named vectors get a column each.

    words, top: the words to ask about, and how many neighbours each gets.
    """
    if isinstance(words, str):
        raise TypeError("words is a list such as ['茶', '水'].")
    named = vectors if isinstance(vectors, Mapping) else {tr("nearest neighbours"): vectors}
    rows = {
        word: [", ".join(near for near, _ in v.most_similar(word, top)) for v in named.values()]
        for word in words
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=list(named))
