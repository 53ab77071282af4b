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
from wordspace.datasets.judgements import analogies, lee, word_pairs, xquad, xquad_answers
from wordspace.datasets.labelled import Labelled, everyday, reviews, toy
from wordspace.datasets.optional import can_get, get_ready, missing_downloads, model_path
from wordspace.datasets.questions import Case, handbook
from wordspace.datasets.store import is_available

__all__ = [
    "Case",
    "Labelled",
    "Splits",
    "addresses",
    "analogies",
    "can_get",
    "corpus",
    "everyday",
    "get_ready",
    "handbook",
    "is_available",
    "lee",
    "missing_downloads",
    "model_path",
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
    "xquad_answers",
]
