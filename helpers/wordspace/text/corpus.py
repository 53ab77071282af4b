"""One pass over a corpus, turning its tokens into one array of 32-bit ids."""

import os
import re
import reprlib
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count, groupby, islice, repeat
from operator import itemgetter
from struct import Struct
from typing import cast

import numpy as np
import regex
from numpy.typing import NDArray

from wordspace.support.progress import progress
from wordspace.text.numbering import END, at_whitespace, batches, number_tokens
from wordspace.text.sentences import split_sentences
from wordspace.text.spelling import normalize
from wordspace.text.tokens import Tokenizer
from wordspace.text.vocabulary import Counts, Vocabulary, ranked_words

Document = str | Iterable[str]
Corpus = Iterable[Document]
Splitter = Callable[[str], Iterable[str]]
Ids = NDArray[np.int32]

BREAK = -1  # stands before the first document and after each one
_PACKED_BREAK = Struct("i").pack(BREAK)
_DROPPED = -2
_DEFAULT_TOKENIZER = Tokenizer()
_SAMPLE = 20  # the documents that are looked at for signs of a table
_CLAUSE = re.compile(r"\S(?:\s++\S++){4}|[\u4e00-\u9fff](?:[，。！？]|[\u4e00-\u9fff]{7})")
_UNSEGMENTED = {
    name: regex.compile(script)
    for name, script in {
        "Japanese": r"[\p{Hiragana}\p{Katakana}]",
        "Thai": r"\p{Thai}",
        "Lao": r"\p{Lao}",
        "Khmer": r"\p{Khmer}",
        "Burmese": r"\p{Myanmar}",
    }.items()
}


def tokens_of(document: Document, tokenizer: Splitter | None = None) -> list[str]:
    """A string is tokenized. A list of tokens is taken as it is, less any stop words."""
    if isinstance(document, str):
        split = _DEFAULT_TOKENIZER if tokenizer is None else tokenizer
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
    _require_strings(tokens)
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


def _require_strings(tokens: list[str]) -> None:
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
    few = isinstance(corpus, list) and len(corpus) <= _SAMPLE  # a bar would take longer than they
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


def _warn_if_unsegmented(words: list[str]) -> None:
    if all(map(str.isascii, some := words[:: len(words) // 200 + 1])):
        return
    sample = "".join(word[:100] for word in some)
    for name, script in _UNSEGMENTED.items():
        # Japanese is about half Chinese characters.
        if len(script.findall(sample)) > max(len(sample) / 3, 10):
            warnings.warn(
                f"This text is mostly {name}, which the tokenizer does not cut into words. Use "
                "--unit char or --pretokenized (in Python, tokenizer=).",
                stacklevel=2,
            )


def pieces(ids: Ids) -> list[Ids]:
    """Views of a long array, so that work on it needs only small temporary arrays."""
    return [ids[start : start + 100_000] for start in range(0, len(ids) + 1, 100_000)]


def joined(parts: Iterable[Ids], at_most: int) -> Ids:
    """Concatenate without holding every part at once."""
    ids, filled = np.empty(at_most, dtype=np.int32), 0
    for part in parts:
        ids[filled : filled + len(part)] = part
        filled += len(part)
    return ids[:filled]


@dataclass(frozen=True)
class Numbered:
    """A corpus whose distinct tokens are numbered in order of first appearance."""

    ids: Ids
    words: list[str]

    @classmethod
    def read(cls, corpus: Corpus, tokenizer: Splitter | None = None) -> "Numbered":
        split = _DEFAULT_TOKENIZER if tokenizer is None else tokenizer
        ours = split if type(split) is Tokenizer else None  # a subclass may cut in its own way
        spaced = ours.spaced if ours else at_whitespace if split is str.split else None
        numbers: dict[str, int] = defaultdict(count().__next__)
        ids, has_text = bytearray(_PACKED_BREAK), False
        for is_text, run in groupby(each_document(corpus), lambda item: isinstance(item, str)):
            if is_text and spaced:
                has_text = True
                _add_texts(ids, numbers, map(spaced, cast(Iterator[str], run)))
            else:
                _add_documents(ids, numbers, run, tokenizer)
        _require_strings(words := list(numbers))  # once for each word, not for each token
        if has_text and ours and ours.unit == "word":
            _warn_if_unsegmented(words)
        return cls(np.frombuffer(ids, dtype=np.int32), words)

    def totals(self) -> Counts:
        """How often each word occurs."""
        totals = np.zeros(len(self.words) + 1, dtype=np.int64)  # the last slot counts BREAK
        for piece in pieces(self.ids):
            np.add.at(totals, piece, 1)
        return totals[:-1]

    def counts(self) -> dict[str, int]:
        return dict(zip(self.words, self.totals().tolist(), strict=True))

    def spelt_as_here(self, words: Iterable[str]) -> Vocabulary:
        """A user's list of words, each normalised if the corpus has it only that way."""
        present = set(self.words)
        given = Vocabulary(words)
        if not given:
            raise ValueError("vocabulary is empty. Give a list of words, or None to learn it.")
        only_normalised = {
            word: normal
            for word in given
            if word not in present and (normal := normalize(word)) in present
            if normal not in given.ids
        }
        return Vocabulary(only_normalised.get(word, word) for word in given)

    def translate(self, vocabulary: Vocabulary, unknown: int = _DROPPED) -> Ids:
        """The same text in a vocabulary's ids. Other words become `unknown`, or are dropped."""
        found = map(vocabulary.ids.get, self.words, repeat(unknown))
        return self._renumbered(np.fromiter(found, np.int32, len(self.words)))

    def keeping(self, kept: NDArray[np.intp]) -> Ids:
        """The same text with only these words, numbered in this order."""
        numbers = np.full(len(self.words), _DROPPED, np.int32)
        numbers[kept] = np.arange(len(kept))
        return self._renumbered(numbers)

    def _renumbered(self, numbers: Ids) -> Ids:
        translated: Iterable[Ids] = map(np.append(numbers, np.int32(BREAK)).take, pieces(self.ids))
        if _DROPPED in numbers:
            translated = (piece[piece != _DROPPED] for piece in translated)
        return joined(translated, len(self.ids))


def _add_texts(ids: bytearray, numbers: dict[str, int], texts: Iterable[bytes]) -> None:
    hidden = numbers.get(END)  # a list of tokens may have had it as a word
    numbers[END] = BREAK
    for batch in batches(texts):
        ids += number_tokens(batch, numbers).data
    if hidden is None:
        del numbers[END]
    else:
        numbers[END] = hidden


def _add_documents(
    ids: bytearray, numbers: dict[str, int], documents: Corpus, tokenizer: Splitter | None
) -> None:
    for document in documents:
        ready = tokenizer is None and isinstance(document, list)
        tokens = cast(list[str], document) if ready else tokens_of(document, tokenizer)
        try:  # itemgetter looks up a whole document in one call, but only of two words or more
            found = itemgetter(*tokens)(numbers) if tokens[1:2] else [numbers[t] for t in tokens]
        except TypeError:
            _require_strings(tokens)
            raise
        ids += Struct(f"{len(tokens)}i").pack(*found)
        ids += _PACKED_BREAK


def encode(
    corpus: Corpus,
    min_count: int = 1,
    max_words: int | None = None,
    tokenizer: Splitter | None = None,
) -> tuple[Ids, Vocabulary]:
    """A corpus as ids with BREAK around each document, and its vocabulary. Rare words drop out."""
    numbered = Numbered.read(corpus, tokenizer)
    words, totals = numbered.words, numbered.totals()
    kept = ranked_words(words, totals, min_count, max_words)
    return numbered.keeping(kept), Vocabulary.chosen(words, totals, kept)


def build_vocabulary(
    corpus: Corpus,
    min_count: int = 1,
    max_words: int | None = None,
    tokenizer: Splitter | None = None,
) -> Vocabulary:
    """The words of a corpus, commonest first."""
    numbered = Numbered.read(corpus, tokenizer)
    words, totals = numbered.words, numbered.totals()
    return Vocabulary.chosen(words, totals, ranked_words(words, totals, min_count, max_words))


def require_neighbours(ids: Ids) -> None:
    """Refuse a corpus in which no word has a context."""
    is_word = ids != BREAK
    if not (is_word[:-1] & is_word[1:]).any():
        raise ValueError(
            f"No two words share a document: the corpus has {(~is_word).sum() - 1} documents and "
            f"{is_word.sum()} kept tokens. Lower min_count, or pass whole documents: "
            "['green', 'tea'] is two documents, [['green', 'tea']] is one."
        )
