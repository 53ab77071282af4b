"""Questions to a table of word vectors, of 100 dimensions."""

from functools import cache
from typing import Any

from gensim.models import KeyedVectors

import wordspace as ws
from calls import inputs
from calls.rows import Job, row

WORDS: dict[str, Any] = {"unit": "words", "small": 5_000, "large": 200_000}


@cache
def both(size: int) -> tuple[ws.WordVectors, KeyedVectors]:
    ours, peer = inputs.vectors(size), KeyedVectors(100)
    peer.add_vectors(ours.words, ours.matrix)
    ours.most_similar("film"), peer.most_similar("film")  # the first query measures the rows
    return ours, peer


@row("most_similar, 50 queries", "gensim", **WORDS)
def most_similar(size: int) -> Job:
    ours, peer = both(size)
    words = ours.words[:50]
    return Job(
        lambda: [ours.most_similar(word) for word in words],
        lambda: [peer.most_similar(word) for word in words],
    )


@row("most_similar, the first 10 queries", "gensim", **WORDS)
def first_queries(size: int) -> Job:
    ours, peer = both(size)
    words = ours.words[:10]

    def afresh() -> Any:
        vectors = ws.WordVectors.adopt(ours.vocabulary, ours.matrix)  # as `load` and `fit` do
        return [vectors.most_similar(word) for word in words]

    def peer_afresh() -> Any:
        peer.norms = None
        return [peer.most_similar(word) for word in words]

    return Job(afresh, peer_afresh)


@row("most_similar(positive, negative)", "gensim", **WORDS)
def positive_negative(size: int) -> Job:
    ours, peer = both(size)
    terms: dict[str, Any] = {"positive": ["good", "worse"], "negative": ["bad"]}
    return Job(lambda: ours.most_similar(**terms), lambda: peer.most_similar(**terms))


@row("analogy", "gensim", **WORDS)
def analogy(size: int) -> Job:
    ours, peer = both(size)
    return Job(
        lambda: ours.analogy("bad", "worse", "good"),
        lambda: peer.most_similar(["good", "worse"], ["bad"]),
    )


@row("analogy, 3CosMul", "gensim", **WORDS)
def analogy_mul(size: int) -> Job:
    ours, peer = both(size)
    return Job(
        lambda: ours.analogy("bad", "worse", "good", rule="mul"),
        lambda: peer.most_similar_cosmul(["good", "worse"], ["bad"]),
    )


@row("similarity", "gensim", "pairs", small=1, large=4_000)
def similarity(size: int) -> Job:
    ours, peer = both(5_000)
    words = ours.words[:size]
    return Job(
        lambda: [ours.similarity("film", word) for word in words],
        lambda: [peer.similarity("film", word) for word in words],
    )


@row("subset", "gensim", "words", small=100, large=20_000)
def subset(size: int) -> Job:
    ours, peer = both(200_000)
    words = ours.words[:size]
    return Job(lambda: ours.subset(words), lambda: peer.vectors_for_all(words))


@row("MeanVectors.transform", "gensim", "tokens", small=1_000, large=200_000)
def mean(tokens: int) -> Job:
    (ours, peer), corpus = both(200_000), list(filter(None, inputs.corpus(tokens)))
    model = ws.MeanVectors(ours).fit([])
    return Job(
        lambda: model.transform(corpus),
        lambda: [peer.get_mean_vector(document, pre_normalize=False) for document in corpus],
    )


@row("to_torch", **WORDS)
def to_torch(size: int) -> Job:
    return Job(inputs.vectors(size).to_torch)


@row("save_projector", unit="words", small=100, large=20_000)
def save_projector(size: int) -> Job:
    vectors = inputs.vectors(size)
    return Job(lambda: vectors.save_projector(inputs.folder() / "projector"))
