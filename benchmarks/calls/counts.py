"""Counting and weighting documents, and searching them. Both sides start from raw strings."""

from functools import cache, partial
from typing import Any

import bm25s
import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline

import wordspace as ws
from calls import inputs
from calls.rows import Job, gigabytes, python, row
from wordspace.counts.svd import truncated_svd

REVIEWS: dict[str, Any] = {"unit": "reviews", "small": 200, "large": 10_000}
PARAGRAPHS: dict[str, Any] = {"unit": "paragraphs", "small": 200, "large": 20_000}


def fit_transform(ours: Any, peer: Any, texts: list[str]) -> Job:
    return Job(lambda: ours.fit_transform(texts), lambda: peer.fit_transform(texts))


@row("BagOfWords.fit_transform", "scikit-learn", **PARAGRAPHS)
def bag(size: int) -> Job:
    return fit_transform(ws.BagOfWords(), CountVectorizer(), inputs.paragraphs()[:size])


@row("TfIdf.fit_transform", "scikit-learn", **REVIEWS)
def tfidf(size: int) -> Job:
    return fit_transform(ws.TfIdf(), TfidfVectorizer(), inputs.reviews(size))


@row("TfIdf.fit_transform, with bigrams", "scikit-learn", "reviews", small=200, large=4_000)
def bigrams(size: int) -> Job:
    models = (model(ngram_range=(1, 2)) for model in (ws.TfIdf, TfidfVectorizer))
    return fit_transform(next(models), next(models), inputs.reviews(size))


@row("TfIdf.fit_transform, with max_df", "scikit-learn", "paragraphs", small=200, large=10_000)
def max_df(size: int) -> Job:
    texts = inputs.paragraphs()[:size]
    return fit_transform(ws.TfIdf(max_df=0.5), TfidfVectorizer(max_df=0.5), texts)


@cache
def fitted(model: Any, size: int) -> Any:
    return model().fit(inputs.reviews(size))


@row("TfIdf.transform", "scikit-learn", "reviews", small=1, large=2_000)
def transform(size: int) -> Job:
    ours, peer = fitted(ws.TfIdf, 2000), fitted(TfidfVectorizer, 2000)
    texts = inputs.reviews(2000 + size)[2000:]
    return Job(lambda: ours.transform(texts), lambda: peer.transform(texts))


@row("TfIdf.keywords", unit="reviews", small=1, large=1_000)
def keywords(size: int) -> Job:
    model, texts = fitted(ws.TfIdf, 2000), inputs.reviews(size)
    return Job(lambda: [model.keywords(text) for text in texts])


@row("TfIdf.similarity", "scikit-learn", "reviews", small=10, large=2_000)
def similarity(size: int) -> Job:
    ours, peer, texts = fitted(ws.TfIdf, 2000), fitted(TfidfVectorizer, 2000), inputs.reviews(size)
    return Job(lambda: ours.similarity(texts), lambda: cosine_similarity(peer.transform(texts)))


@row("TfIdf.near_duplicates", "scikit-learn", "reviews", small=200, large=4_000)
def near_duplicates(size: int) -> Job:
    model = fitted(ws.TfIdf, size)
    rows = model.transform(inputs.reviews(size))
    peer = NearestNeighbors(radius=0.2, metric="cosine")
    return Job(model.near_duplicates, lambda: peer.fit(rows).radius_neighbors())


def bm25s_index(texts: list[str], backend: str = "numpy") -> Any:
    peer = bm25s.BM25(k1=1.2, b=0.75, backend=backend)
    peer.index(bm25s.tokenize(texts, stopwords=None, show_progress=False), show_progress=False)
    return peer


@row("BM25.fit, and two searches", "bm25s", **REVIEWS)
def bm25_fit(size: int) -> Job:
    texts = inputs.reviews(size)
    return Job(
        lambda: list(map(ws.BM25().fit(texts).search, ["film", "music"])),
        lambda: bm25s_index(texts),
    )


@cache
def engine(name: str, size: int) -> Any:
    texts = inputs.paragraphs()[:size]
    return getattr(ws, name)().fit(texts) if hasattr(ws, name) else bm25s_index(texts, name)


@cache
def queries() -> list[str]:
    """Runs of 2 to 8 words from the text, so common words come as often as people write them."""
    rng, texts = np.random.default_rng(0), [p.split() for p in inputs.paragraphs()[::40]]
    runs = (words[rng.integers(len(words) - 8) :] for words in texts if len(words) > 8)
    return [" ".join(words[: rng.integers(2, 9)]) for words in runs][:300]


def searching(model: str, backend: str, at_once: bool, size: int) -> Job:
    ours, peer = engine(model, size), engine(backend, size)

    def retrieve(asked: list[str]) -> Any:
        tokens = bm25s.tokenize(asked, stopwords=None, return_ids=False, show_progress=False)
        return peer.retrieve(tokens, k=10, show_progress=False)

    ours.search("the"), retrieve(["the"])  # each side finishes its index
    if at_once:
        return Job(lambda: ours.search_many(queries()), lambda: retrieve(queries()))
    return Job(
        lambda: [ours.search(query) for query in queries()],
        lambda: [retrieve([query]) for query in queries()],
    )


for backend, peer_name in (("numpy", "bm25s"), ("numba", "bm25s, numba")):
    for call in ("BM25.search", "BM25.search_many", "TfIdf.search"):
        register = row(f"{call}, 300 queries", peer_name, **PARAGRAPHS)
        register(partial(searching, call.split(".")[0], backend, call.endswith("many")))


@row("LSA.fit_transform", "scikit-learn", **REVIEWS)
def lsa(size: int) -> Job:
    peer = make_pipeline(TfidfVectorizer(), TruncatedSVD(100, random_state=0))
    return fit_transform(ws.LSA(), peer, inputs.reviews(size))


@row("LSA's SVD alone, of one matrix", "scikit-learn", "reviews", large=2_000)
def svd(size: int) -> Job:
    rows = fitted(ws.TfIdf, size).transform(inputs.reviews(size))
    return Job(
        lambda: truncated_svd(rows, 100, exact=False)[1],
        lambda: TruncatedSVD(100, random_state=0).fit(rows).singular_values_,
        lambda values: f"error {1 - (values**2).sum() / size:.4f}",  # each row has length 1
    )


@row("one_hot", unit="tokens", small=10, large=2_000)
def one_hot(size: int) -> Job:
    tokens = [token for document in inputs.corpus(10_000) for token in document][:size]
    words = sorted(set(tokens))
    return Job(lambda: ws.one_hot(tokens, words))


@row("Cooccurrence.fit", unit="tokens", small=20_000, large=2_000_000)
def cooccurrence(tokens: int) -> Job:
    corpus = inputs.corpus(tokens)
    return Job(lambda: ws.Cooccurrence().fit(corpus))


@row("PPMI.fit", unit="tokens", small=200_000, large=8_000_000)
def ppmi(tokens: int) -> Job:
    corpus = inputs.corpus(tokens)
    return Job(lambda: ws.PPMI().fit(corpus).vectors_, note=inputs.english_scores)


@row("PPMI.fit, in a new process", unit="tokens", huge=80_000_000)
def ppmi_memory(tokens: int) -> Job:
    path = inputs.corpus_file(tokens)
    return Job(lambda: python("-c", inputs.FIT_FILE.format("ws.PPMI()"), path), note=gigabytes)
