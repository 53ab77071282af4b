"""Tokenizing, reading files, phrases, data sets and vector files."""

import gc
import json
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
import Stemmer
from gensim.models import KeyedVectors
from gensim.models.phrases import Phrases
from nltk.tokenize import PunktSentenceTokenizer
from sklearn.feature_extraction.text import CountVectorizer

import wordspace as ws
from calls import inputs
from calls.rows import Job, row


@row("Tokenizer, English", "scikit-learn", "reviews", small=1, large=5_000)
def english(size: int) -> Job:
    texts, peer = inputs.reviews(size), CountVectorizer().build_analyzer()
    return Job(lambda: list(map(ws.tokenize, texts)), lambda: list(map(peer, texts)))


@row("Tokenizer, English addresses", "scikit-learn", "paragraphs", small=1, large=10_000)
def addresses(size: int) -> Job:
    texts, peer = inputs.paragraphs()[-size:], CountVectorizer().build_analyzer()
    return Job(lambda: list(map(ws.tokenize, texts)), lambda: list(map(peer, texts)))


@row("Tokenizer, stop words and stems", "scikit-learn, PyStemmer", "reviews", small=1, large=2_000)
def stems(size: int) -> Job:
    texts = inputs.reviews(size)
    ours = ws.Tokenizer(stop_words=ws.datasets.stop_words("en"), stem="english")
    split = CountVectorizer(stop_words="english").build_analyzer()
    stem = Stemmer.Stemmer("english").stemWords
    return Job(lambda: list(map(ours, texts)), lambda: [stem(split(text)) for text in texts])


@row("Tokenizer, Chinese", "jieba", "reviews", small=10, large=3_000)
def chinese(size: int) -> Job:
    with warnings.catch_warnings(action="ignore"):
        import jieba
    jieba.setLogLevel("ERROR")
    texts, peer = inputs.reviews(size, "zh"), jieba.Tokenizer()
    peer.tmp_dir = str(inputs.folder())
    peer.initialize()
    ws.tokenize("简体和繁體")
    return Job(lambda: list(map(ws.tokenize, texts)), lambda: list(map(peer.lcut, texts)))


@row("split_sentences", "nltk Punkt, untrained", "reviews", small=1, large=2_000)
def sentences(size: int) -> Job:
    texts, peer = inputs.reviews(size), PunktSentenceTokenizer().tokenize
    return Job(lambda: list(map(ws.split_sentences, texts)), lambda: list(map(peer, texts)))


@row("build_vocabulary", "scikit-learn", "reviews", small=100, large=5_000)
def vocabulary(size: int) -> Job:
    texts = inputs.reviews(size)
    return Job(lambda: ws.build_vocabulary(texts), lambda: CountVectorizer().fit(texts))


@row("Phrases.fit", "gensim", "tokens", small=10_000, large=1_000_000)
def find_phrases(size: int) -> Job:
    corpus = inputs.corpus(size)
    return Job(lambda: ws.Phrases().fit(corpus), lambda: Phrases(corpus))


@row("Phrases.transform", "gensim, frozen", "tokens", small=10_000, large=500_000)
def join_phrases(size: int) -> Job:
    corpus = inputs.corpus(size)
    ours, peer = ws.Phrases().fit(corpus), Phrases(corpus).freeze()
    return Job(lambda: ours.transform(corpus), lambda: [peer[tokens] for tokens in corpus])


def documents(suffix: str, size: int) -> Job:
    path = inputs.folder() / f"table-{size}{suffix}"
    texts = [" ".join(filter(str.isprintable, text.split())) for text in inputs.reviews(size)]
    table = pd.DataFrame({"id": range(size), "text": texts})
    if suffix == ".json":
        path.write_text(json.dumps(table.to_dict("records")), encoding="utf-8")
    else:
        (table.to_csv if suffix == ".csv" else table.to_excel)(path, index=False)
    peer = {".csv": pd.read_csv, ".json": pd.read_json, ".xlsx": pd.read_excel}[suffix]
    return Job(lambda: list(ws.read_documents(path)), lambda: peer(path)["text"].tolist())


for _suffix in (".csv", ".json", ".xlsx"):
    _row = row(f"read_documents, {_suffix}", "pandas", "reviews", small=100, large=5_000)
    _row(partial(documents, _suffix))


@row("read_documents, .csv with ids", "pandas", "reviews", large=5_000)
def with_ids(size: int) -> Job:
    path = inputs.folder() / "with-ids.csv"
    pd.DataFrame({"text": inputs.reviews(size)}).to_csv(path, index_label="id")
    return Job(
        lambda: list(ws.read_documents(path, id_column="id").named()),
        lambda: list(pd.read_csv(path, dtype=str).itertuples(index=False, name=None)),
    )


def data_set(name: str, arguments: str) -> Job:
    load = partial(getattr(ws.datasets, name), *filter(None, [arguments]))
    load()
    return Job(lambda: [load(), gc.collect(0)])  # a collection that was put off still counts


for _name in ("corpus", "sentences", "reviews"):
    for _lang in ("en", "zh"):
        row(f"datasets.{_name}, second time", large=_lang)(partial(data_set, _name))
for _name in ("peoples_daily", "word_tags", "addresses", "analogies", "lee"):
    row(f"datasets.{_name}", large="")(partial(data_set, _name))


def _vector_file(suffix: str, size: int) -> Path:
    path = inputs.folder() / f"vectors-{size}{suffix}"
    inputs.vectors(size).save(path)
    return path


def load_vectors(suffix: str, size: int) -> Job:
    path = _vector_file(suffix, size)
    peer = partial(KeyedVectors.load_word2vec_format, path, binary=suffix == ".bin")
    return Job(lambda: ws.WordVectors.load(path), peer)


def save_vectors(suffix: str, size: int) -> Job:
    path, binary = _vector_file(suffix, size), suffix == ".bin"
    ours, peer = inputs.vectors(size), KeyedVectors.load_word2vec_format(path, binary=binary)
    return Job(lambda: ours.save(path), lambda: peer.save_word2vec_format(path, binary=binary))


for _suffix, _words in {".txt": 10_000, ".bin": 100_000}.items():
    for _verb, _job in {"load": load_vectors, "save": save_vectors}.items():
        _row = row(f"WordVectors.{_verb}, {_suffix}", "gensim", "words", small=1_000, large=_words)
        _row(partial(_job, _suffix))
