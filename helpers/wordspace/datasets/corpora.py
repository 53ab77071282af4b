"""Running text, for language models and word vectors."""

import csv
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordspace.datasets.labelled import reviews
from wordspace.datasets.prepared import Documents, prepared
from wordspace.datasets.store import lines, verified
from wordspace.language import LANGUAGES
from wordspace.support.checks import require_choice
from wordspace.support.progress import progress
from wordspace.text.sentences import split_sentences
from wordspace.text.spelling import normalize
from wordspace.text.tokens import Tokenizer


class Splits(NamedTuple):
    """Sentences to `train` on, to choose settings on (`valid`), and to `test` on."""

    train: Documents
    valid: Documents
    test: Documents


class Address(NamedTuple):
    year: int
    president: str
    party: str
    text: str


def peoples_daily() -> list[list[tuple[str, str]]]:
    """19,484 paragraphs of (word, tag), as Peking University wrote them, punctuation included."""
    pair = cache(lambda item: tuple(item.split("/")))  # one object for each distinct pair
    return [list(map(pair, line.split())) for line in lines("peoples_daily")]


def word_tags() -> dict[str, str]:
    """Each normalised word of People's Daily with the part-of-speech tag it has most often."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in Counter(chain.from_iterable(peoples_daily())).items():
        if tag != "w":
            tags[normalize(word)][tag] += count
    return {word: counts.most_common(1)[0][0] for word, counts in tags.items()}


def addresses() -> list[Address]:
    """249 State of the Union addresses and related messages, oldest first."""
    folder = verified("addresses")
    return [
        Address(
            int(row["year"]),
            row["president_full"],
            row["party"],
            (folder / f"{row['fileid']}.txt").read_text(encoding="utf-8"),
        )
        for row in csv.DictReader(lines("addresses_index"))
    ]


def corpus(lang: str) -> Documents:
    """The course's corpus for word vectors, as token lists in one fixed shuffled order.

    "zh": the paragraphs of People's Daily, in their own segmentation, and the cleaned reviews.
    "en": the paragraphs of the addresses, and the cleaned reviews.

    lang: "en" or "zh".
    """
    require_choice(LANGUAGES, lang=lang)
    return prepared(f"corpus_{lang}", partial(_corpus, lang))


def _corpus(lang: str) -> Documents:
    documents = _tokenized(reviews(lang).texts)
    if lang == "zh":
        documents += [_words(paragraph) for paragraph in peoples_daily()]
    else:
        documents += _tokenized(_address_paragraphs())
    order = np.random.default_rng(0).permutation(len(documents))
    return [documents[i] for i in order if documents[i]]


def sentences(lang: str) -> Splits:
    """Sentences of People's Daily ("zh") or the addresses ("en"), for language models.

    Paragraphs are shuffled, repeated sentences are kept once, and the rest is cut 90 : 5 : 5.
    lang: "en" or "zh".
    """
    require_choice(LANGUAGES, lang=lang)
    distinct = prepared(f"sentences_{lang}", partial(_distinct_sentences, lang))
    held_out = len(distinct) // 20
    return Splits(
        distinct[: -2 * held_out], distinct[-2 * held_out : -held_out], distinct[-held_out:]
    )


def _distinct_sentences(lang: str) -> Documents:
    if lang == "zh":
        paragraphs = [_chinese_sentences(paragraph) for paragraph in peoples_daily()]
    else:
        split = Tokenizer()
        paragraphs = [
            [_interned(split(sentence)) for sentence in split_sentences(paragraph)]
            for paragraph in progress("Tokenizing", _address_paragraphs(), unit=" paragraphs")
        ]
    order = np.random.default_rng(0).permutation(len(paragraphs))
    return list({tuple(s): s for i in order for s in paragraphs[i] if s}.values())


def stop_words(lang: str) -> list[str]:
    """SnowNLP's list for "zh" and scikit-learn's for "en".

    lang: "en" or "zh".
    """
    require_choice(LANGUAGES, lang=lang)
    if lang == "zh":
        return sorted(set(lines("stop_words_zh")))
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    return sorted(ENGLISH_STOP_WORDS)


def sample_file() -> Path:
    """300 English news stories, one a line: a file to stand in for a reader's own."""
    return verified("lee_background")


def penn_treebank() -> Splits:
    """The standard language-model split, a 6 MB download. Rare words are <unk> already."""
    return Splits(
        *([_interned(line.split()) for line in lines(f"ptb_{part}")] for part in Splits._fields)
    )


def text8() -> Documents:
    """17 million tokens of Wikipedia as one document, a 31 MB download."""
    with zipfile.ZipFile(verified("text8")) as archive:
        return [_interned(archive.read("text8").decode("ascii").split())]


def _interned(tokens: Iterable[str]) -> list[str]:
    """One string object a word, not one a token, which saves most of the memory."""
    return list(map(sys.intern, tokens))


def _tokenized(texts: list[str]) -> Documents:
    split = Tokenizer()
    return [_interned(split(text)) for text in progress("Tokenizing", texts, unit=" documents")]


def _address_paragraphs() -> list[str]:
    return [part for address in addresses() for part in address.text.split("\n\n")]


def _words(tagged: Iterable[tuple[str, str]]) -> list[str]:
    return _interned(normalize(word) for word, tag in tagged if tag != "w")


def _chinese_sentences(paragraph: list[tuple[str, str]]) -> Documents:
    runs = groupby(paragraph, key=lambda item: item[0] in ("。", "！", "？"))
    return [_words(run) for is_end, run in runs if not is_end]
