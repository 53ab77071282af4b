"""What a bag counts: a document's tokens, or its runs of neighbouring tokens."""

from collections.abc import Iterator, Sequence
from operator import add

import numpy as np

from wordspace.support.checks import require_int
from wordspace.text.corpus import Corpus, Document, Splitter, each_document, sentences_of, tokens_of
from wordspace.text.ids import BREAK
from wordspace.text.numbered import Numbered

_WORDS_ONLY = range(1, 2)
_NOTHING = BREAK - 1


def ngrams(tokens: Sequence[str], n: int) -> list[str]:
    """Every run of n neighbouring tokens, joined by spaces."""
    require_int(n=n)
    return [" ".join(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def features_of(document: Document, tokenizer: Splitter | None, sizes: range) -> list[str]:
    """One document's n-grams of these sizes."""
    if sizes == _WORDS_ONLY:
        return tokens_of(document, tokenizer)
    sentences = (tokens_of(sentence, tokenizer) for sentence in sentences_of(document, tokenizer))
    return [
        gram for tokens in sentences for n in sizes[: len(tokens)] for gram in ngrams(tokens, n)
    ]


def read_features(corpus: Corpus, tokenizer: Splitter | None, sizes: range) -> Numbered:
    """`features_of` each document, numbered. Only distinct n-grams are ever spelt out."""
    if sizes == _WORDS_ONLY:
        return Numbered.read(corpus, tokenizer)
    sentences_before = [0]

    def sentences() -> Iterator[Document]:
        for document in each_document(corpus):
            parts = sentences_of(document, tokenizer)
            sentences_before.append(sentences_before[-1] + len(parts))
            yield from parts

    text = Numbered.read(sentences(), tokenizer)
    places, names = _number_ngrams(text, sizes)
    ends = np.flatnonzero(text.ids == BREAK)[sentences_before]
    places[0][ends] = BREAK
    ids = np.stack(places, axis=1).ravel()
    return Numbered(ids[ids != _NOTHING], names)


def _number_ngrams(text: Numbered, sizes: range) -> tuple[list[np.ndarray], list[str]]:
    """For each size, the number of the n-gram that starts at each place; and all their names."""
    # Words in order give n-grams in order, which leaves the sort of the columns little to do.
    order = sorted(range(len(text.words)), key=text.words.__getitem__)
    words = [text.words[i] for i in order]
    ids = np.append(np.argsort(order), BREAK).astype(np.int32)[text.ids]
    endings = np.array([f" {word}" for word in words], dtype=object)
    starts = np.flatnonzero(ids != BREAK)
    numbers, grams = ids[starts].astype(np.int64), words
    places: list[np.ndarray] = []
    names: list[str] = []
    for n in range(1, sizes.stop):
        if n > 1:
            last = ids[starts + n - 1]
            starts, pairs = starts[last != BREAK], (numbers * len(words) + last)[last != BREAK]
            distinct, numbers = np.unique(pairs, return_inverse=True)
            heads = np.array(grams, dtype=object)[distinct // len(words)]
            grams = list(map(add, heads, endings[distinct % len(words)]))
        if n in sizes or not grams:
            places.append(np.full(len(ids), _NOTHING, dtype=np.int32))
            places[-1][starts] = numbers + len(names)
            names += grams
        if not grams:
            break
    if any(" " in word for word in words):  # the token "new york" is spelt like a bigram
        merged = {name: i for i, name in enumerate(dict.fromkeys(names))}
        table = np.array([*map(merged.get, names), _NOTHING, BREAK], dtype=np.int32)
        return [table[numbers] for numbers in places], list(merged)
    return places, names
