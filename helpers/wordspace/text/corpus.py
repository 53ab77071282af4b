"""What counts as a corpus and as a document, and how a document becomes tokens."""

import os
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import islice

import numpy as np

from wordspace.support.progress import progress
from wordspace.text.sentences import split_sentences
from wordspace.text.tokens import Tokenizer

Document = str | Iterable[str]
Corpus = Iterable[Document]
Splitter = Callable[[str], Iterable[str]]

DEFAULT_TOKENIZER = Tokenizer()
_SAMPLE = 20  # the documents that are looked at for signs of a table
# Too long for a token: five words, eight Chinese characters, or one before Chinese punctuation.
_CLAUSE = re.compile(r"\S(?:\s++\S++){4}|[\u4e00-\u9fff](?:[，。！？]|[\u4e00-\u9fff]{7})")


def tokens_of(document: Document, tokenizer: Splitter | None = None) -> list[str]:
    """A string is tokenized. A list of tokens is taken as it is, less any stop words."""
    if isinstance(document, str):
        split = DEFAULT_TOKENIZER if tokenizer is None else tokenizer
        if isinstance(split, Tokenizer):
            return split(document)
        if not callable(split) or isinstance(found := split(document), str):
            raise TypeError(
                "tokenizer must turn a string into a list of tokens, as Tokenizer(unit='char') "
                f"and str.split do; got {tokenizer!r}."
            )
        return list(found)
    if isinstance(document, bytes | Mapping) or not isinstance(document, Iterable):
        raise TypeError(
            f"A document is a string or a list of tokens; got {reprlib.repr(document)}. "
            "Remove missing values and decode bytes first."
        )
    tokens = document if isinstance(document, list) else list(document)
    require_strings(tokens)
    return tokenizer.drop_stop_words(tokens) if isinstance(tokenizer, Tokenizer) else tokens


def sentences_of(document: Document, tokenizer: Splitter | None = None) -> list[Document]:
    """A string's sentences, cut nowhere inside a user word. A list of tokens is one sentence."""
    if not isinstance(document, str):
        return [document]
    split = tokenizer.sentences if isinstance(tokenizer, Tokenizer) else split_sentences
    return [*split(document)] or [""]


def stretches_of(document: Document, tokenizer: Splitter | None = None) -> list[list[str]]:
    """`tokens_of` a document, in runs that stood side by side: a dropped stop word ends a run."""
    if type(tokenizer) is not Tokenizer or not tokenizer.stop_words:
        return [tokens_of(document, tokenizer)]
    return tokenizer.stretches(document if isinstance(document, str) else tokens_of(document))


def text_of(document: Document) -> str:
    """For models that cut text in their own way. A list of tokens is joined by spaces."""
    return document if isinstance(document, str) else " ".join(tokens_of(document))


def require_strings(tokens: list[str]) -> None:
    """Refuse a list in which some token is not a string."""
    try:
        "".join(tokens)  # the quickest way to see that all are strings
    except TypeError:
        stray = next(token for token in tokens if not isinstance(token, str))
        raise TypeError(
            f"Tokens must be strings; got {reprlib.repr(stray)}. "
            "A document is a string or a flat list of strings."
        ) from None


def each_document(corpus: Corpus) -> Iterator[Document]:
    """Iterate a corpus, refusing things that would iterate as letters, keys or column names."""
    if (
        isinstance(corpus, str | bytes | os.PathLike | Mapping)
        or hasattr(corpus, "columns")
        or not isinstance(corpus, Iterable)
    ):
        raise TypeError(
            f"A corpus is a list of documents, not one {type(corpus).__name__}. Pass "
            "['green tea', 'hot tea'] or [['green', 'tea'], ['hot', 'tea']]."
        )
    if isinstance(corpus, np.ndarray) and corpus.shape[1:] == (1,):  # a table's one column
        corpus = corpus[:, 0]
    # Making a progress bar takes longer than reading a few documents.
    few = isinstance(corpus, list) and len(corpus) <= _SAMPLE
    with (
        nullcontext(corpus) if few else progress("Reading", corpus, unit=" documents") as documents
    ):
        rest, first = iter(documents), []
        for document in islice(rest, _SAMPLE):
            first.append(document)
            yield document
        _refuse_table_rows(first)
        yield from rest


def _refuse_table_rows(documents: list[Document]) -> None:
    """Rows of cells look like token lists, but have one length, and a whole text in a cell."""
    rows = [row for row in documents if isinstance(row, list | tuple | np.ndarray)]
    if len(rows) < max(2, len(documents)) or len(set(map(len, rows))) > 1 or len(rows[0]) > 100:
        return
    texts = [
        cell
        for row in rows
        for cell in row
        if isinstance(cell, str) and (_CLAUSE.search(cell) or (len(row) == 1 and cell.split()[1:]))
    ]
    if len(texts) >= len(rows) / 2:
        raise TypeError(
            f"These documents look like a table's rows: {reprlib.repr(texts[0])} would be one "
            "token. Pass the texts themselves, as in table['text']. Write a phrase as new_york."
        )
