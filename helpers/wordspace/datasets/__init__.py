"""The course's corpora and evaluation sets. data/manifest.toml gives their origins and terms."""

from wordspace.datasets.corpora import (
    Splits,
    addresses,
    corpus,
    penn_treebank,
    peoples_daily,
    sample_file,
    sentences,
    stop_words,
    text8,
    word_tags,
)
from wordspace.datasets.judgements import analogies, lee, word_pairs, xquad
from wordspace.datasets.labelled import Labelled, everyday, reviews, toy
from wordspace.datasets.optional import can_get, missing_downloads
from wordspace.datasets.store import is_available

__all__ = [
    "Labelled",
    "Splits",
    "addresses",
    "analogies",
    "can_get",
    "corpus",
    "everyday",
    "is_available",
    "lee",
    "missing_downloads",
    "penn_treebank",
    "peoples_daily",
    "reviews",
    "sample_file",
    "sentences",
    "stop_words",
    "text8",
    "toy",
    "word_pairs",
    "word_tags",
    "xquad",
]
