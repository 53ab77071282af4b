"""The models' other methods, the vocabulary, and the small data sets."""

from functools import cache, partial
from typing import Any

import bm25s
import joblib
import numpy as np
from gensim import corpora, models, similarities
from gensim.utils import simple_preprocess
from scipy.spatial.distance import cosine
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

import wordspace as ws
from calls import inputs
from calls.counts import engine, fitted, queries
from calls.rows import Job, row
from calls.vectors import both


def sklearn_lsa() -> Any:
    return make_pipeline(TfidfVectorizer(), TruncatedSVD(100, random_state=0))


def transform(name: str, peer: Any, size: int) -> Job:
    ours, theirs = fitted(getattr(ws, name), 500), peer and fitted(peer, 500)
    texts = inputs.reviews(500 + size)[500:]
    return Job(partial(ours.transform, texts), peer and partial(theirs.transform, texts))


for _name, _peer in {"BagOfWords": CountVectorizer, "LSA": sklearn_lsa, "BM25": None}.items():
    _row = row(f"{_name}.transform", "scikit-learn", "reviews", small=1, large=1_000)
    _row(partial(transform, _name, _peer))


@row("BM25.scores, 300 queries", "bm25s", "paragraphs", small=200, large=20_000)
def scores(size: int) -> Job:
    ours, peer = engine("BM25", size), engine("numpy", size)

    def theirs() -> None:
        for tokens in bm25s.tokenize(
            queries(), stopwords=None, return_ids=False, show_progress=False
        ):
            peer.get_scores(tokens or [""])

    return Job(lambda: [ours.scores(query).size for query in queries()], theirs)


@cache
def gensim_lsa(size: int) -> Any:
    """A function from queries to their 10 best documents."""
    texts = list(map(simple_preprocess, inputs.paragraphs()[:size]))
    words = corpora.Dictionary(texts)
    tfidf = models.TfidfModel(dictionary=words)
    rows = list(tfidf[list(map(words.doc2bow, texts))])
    lsi = models.LsiModel(rows, 100, words, random_seed=0)
    index = similarities.MatrixSimilarity(lsi[rows], num_best=10, num_features=100)
    return lambda asked: index[lsi[tfidf[[words.doc2bow(simple_preprocess(q)) for q in asked]]]]


@row("LSA.search_many, 300 queries", "gensim", "paragraphs", small=200, large=5_000)
def lsa_search_many(size: int) -> Job:
    ours, peer = engine("LSA", size), gensim_lsa(size)
    return Job(lambda: ours.search_many(queries()), lambda: peer(queries()))


@row("LSA.search, one query", "gensim", "paragraphs", small=200, large=5_000)
def lsa_search(size: int) -> Job:
    ours, peer, query = engine("LSA", size), gensim_lsa(size), "peace with foreign nations"
    return Job(lambda: ours.search(query), lambda: peer([query]))


@row("joblib.dump and load, of a TfIdf", "scikit-learn", "reviews", small=200, large=4_000)
def keeping(size: int) -> Job:
    """A TfIdf keeps its documents' rows for `search`, so the peer is kept with its rows too."""
    ours, peer, path = fitted(ws.TfIdf, size), TfidfVectorizer(), inputs.folder() / "kept.joblib"
    theirs = peer, peer.fit_transform(inputs.reviews(size))
    return Job(
        lambda: joblib.load(*joblib.dump(ours, path)),
        lambda: joblib.load(*joblib.dump(theirs, path)),
    )


@row("cosine", "SciPy", "numbers", small=100, large=100_000)
def one_cosine(size: int) -> Job:
    a, b = np.random.default_rng(0).random((2, size))
    return Job(lambda: ws.cosine(a, b), lambda: 1 - cosine(a, b))


@row("WordVectors.average", "gensim", "tokens", small=1_000, large=100_000)
def average(tokens: int) -> Job:
    (ours, peer), corpus = both(15_000), list(filter(None, inputs.corpus(tokens)))
    return Job(
        lambda: ours.average(corpus),
        lambda: [peer.get_mean_vector(document, pre_normalize=False) for document in corpus],
    )


@row("MeanVectors.fit_transform", unit="tokens", small=1_000)
def fit_mean(tokens: int) -> Job:
    model, corpus = ws.MeanVectors(inputs.vectors(15_000)), inputs.corpus(tokens)
    return Job(lambda: model.fit_transform(corpus))


@row("tokenize, Tokenizer.sentences", unit="reviews", small=1)
def sentences(_: int) -> Job:
    [text], tokenizer = inputs.reviews(1), ws.Tokenizer()
    return Job(lambda: (ws.tokenize(text), tokenizer.sentences(text)))


@row(
    "Vocabulary.from_counts, take, find, find_all, join_phrases",
    unit="words",
    small=100,
    large=15_000,
)
def vocabulary(size: int) -> Job:
    words = inputs.vectors(15_000).words[:size]
    counts = {word: len(word) for word in words}

    def use() -> Any:
        half = ws.Vocabulary.from_counts(counts).take(range(size // 2))
        return list(map(half.find, words)), half.find_all(words), half.join_phrases(words)

    return Job(use)


@row("read_word_pairs", unit="pairs", small=30, large=999)
def read_word_pairs(size: int) -> Job:
    pairs = ws.datasets.word_pairs("simlex999")[:size]
    path = inputs.lines_file(f"pairs-{size}.txt", (f"{a} {b} {rating}" for a, b, rating in pairs))
    return Job(lambda: ws.read_word_pairs(path))


@row("read_analogies", unit="questions", small=20, large=19_000)
def read_analogies(size: int) -> Job:
    lines = (" ".join(question[:4]) for question in ws.datasets.analogies()[:size])
    return Job(partial(ws.read_analogies, inputs.lines_file(f"questions-{size}.txt", lines)))


@row("datasets.Labelled.split, take", large="the English reviews")
def split(_: str) -> Job:
    reviews = ws.datasets.reviews("en")
    return Job(lambda: reviews.split()[0].take(range(1_000)))


def data_set(name: str, argument: str) -> Job | None:
    """A set that needs a download is timed only if it is in the cache."""
    download = {"xquad": "xquad_en", "penn_treebank": "ptb_train", "text8": "text8"}.get(name)
    if download and not ws.datasets.is_available(download):
        return None
    return Job(partial(getattr(ws.datasets, name), *filter(None, [argument])))


for _name, _argument in {
    "toy": "en",
    "everyday": "",
    "stop_words": "zh",
    "word_pairs": "simlex999",
    "is_available": "simlex999",
    "sample_file": "",
    "xquad": "en",
    "penn_treebank": "",
    "text8": "",
}.items():
    row(f"datasets.{_name}", large=_argument)(partial(data_set, _name))
