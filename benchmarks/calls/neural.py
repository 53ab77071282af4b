"""Training word vectors and the NNLM. A note gives WordSim-353 and analogy accuracy."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import gensim.models

import wordspace as ws
from calls import inputs
from calls.rows import Job, command, gigabytes, python, row

THREADS = 2
SHARED: dict[str, Any] = {"window": 5, "sample": 1e-3, "min_count": 5, "epochs": 5}
TOKENS: dict[str, Any] = {"small": 20_000, "large": 1_000_000, "huge": 8_000_000}


def from_file(model: Any, path: Path) -> Any:
    with path.open(encoding="utf-8") as lines:
        return model.set_params(threads=THREADS, tokenizer=str.split).fit(lines)


def gensim_from_file(kind: Any, path: Path, **settings: int) -> Any:
    """`corpus_file` is gensim's fastest mode."""
    return kind(corpus_file=str(path), workers=THREADS, **SHARED, **settings)


def table(model: Any) -> ws.WordVectors:
    if hasattr(model, "wv"):
        return ws.WordVectors(model.wv.index_to_key, model.wv.vectors)
    return model.vectors_


def scores(model: Any) -> str:
    return inputs.english_scores(table(model))


def word2vec(architecture: Any, output: Any, tokens: int) -> Job:
    path, hs = inputs.corpus_file(tokens), int(output == "hierarchical")
    variant = {"sg": int(architecture == "skipgram"), "hs": hs, "negative": 0 if hs else 5}
    return Job(
        lambda: from_file(ws.Word2Vec(architecture, output, **SHARED), path),
        lambda: gensim_from_file(gensim.models.Word2Vec, path, **variant),
        scores,
    )


for architecture in ("skipgram", "cbow"):
    for output in ("negative", "hierarchical"):
        register = row(f"Word2Vec.fit, {architecture}, {output}", "gensim", "tokens", **TOKENS)
        register(partial(word2vec, architecture, output))


@row("Word2Vec.fit, going on with the second half", "gensim", "tokens", small=20_000, large=400_000)
def going_on(tokens: int) -> Job:
    first, whole = inputs.corpus_file(tokens // 2), inputs.corpus(tokens)
    more = whole[len(inputs.corpus(tokens // 2)) :]
    second = inputs.lines_file(f"more-{tokens}.txt", map(" ".join, more))
    ours = from_file(ws.Word2Vec(**SHARED), first).vectors_
    peer = gensim_from_file(gensim.models.Word2Vec, first, sg=1)

    def go_on() -> Any:
        peer.build_vocab(corpus_file=str(second), update=True)
        peer.train(corpus_file=str(second), total_words=sum(map(len, more)), epochs=peer.epochs)
        return peer

    return Job(lambda: from_file(ws.Word2Vec(init=ours, **SHARED), second), go_on, scores)


def rare_words(model: Any) -> str:
    """The usual scores, then Rare Words with a vector for every word."""
    if not ws.datasets.is_available("rare_words"):
        return scores(model)
    pairs = ws.datasets.word_pairs("rare_words")
    words = sorted({word.lower() for pair in pairs for word in pair[:2]})
    peer = hasattr(model, "wv")
    vectors = ws.WordVectors(words, model.wv[words]) if peer else model.vectors_for(words)
    return f"{scores(model)}, Rare Words {ws.evaluate.word_similarity(vectors, pairs).value:.3f}"


@row("FastText.fit", "gensim", "tokens", **TOKENS)
def fasttext(tokens: int) -> Job:
    path = inputs.corpus_file(tokens)
    return Job(
        lambda: from_file(ws.FastText(**SHARED), path),
        lambda: gensim_from_file(gensim.models.FastText, path, sg=1),
        rare_words,
    )


@cache
def small_fasttexts() -> tuple[Any, Any]:
    path = inputs.corpus_file(20_000)
    return from_file(ws.FastText(**SHARED), path), gensim_from_file(gensim.models.FastText, path)


@row("FastText.vectors_for", "gensim", "unseen words", small=1, large=5_000)
def unseen_words(size: int) -> Job:
    words = [f"{word}q" for word in inputs.vectors(5_000).words[:size]]
    ours, peer = small_fasttexts()
    return Job(lambda: ours.vectors_for(words), lambda: peer.wv[words])


@row("FastText.vector", "gensim", small="an unseen word")
def unseen_word(_: str) -> Job:
    ours, peer = small_fasttexts()
    return Job(lambda: ours.vector("govermnent"), lambda: peer.wv["govermnent"])


@row("GloVe.fit", unit="tokens", **TOKENS)
def glove(tokens: int) -> Job:
    path = inputs.corpus_file(tokens)
    return Job(lambda: from_file(ws.GloVe(epochs=10), path), note=scores)


@row("Word2Vec.fit, in a new process", unit="tokens", huge=80_000_000)
def word2vec_scale(tokens: int) -> Job:
    model = "ws.Word2Vec(window=5, sample=1e-3, epochs=5, threads=2)"
    path = inputs.corpus_file(tokens)
    return Job(lambda: python("-c", inputs.FIT_FILE.format(model), path), note=gigabytes)


@row("Word2Vec.fit, 0.8 GB of input and output vectors", unit="words", large=1_000_000)
def word2vec_memory(words: int) -> Job:
    lines = (" ".join(f"w{n + i}" for i in range(20)) for n in range(0, words, 20))
    path = inputs.lines_file(f"distinct-{words}.txt", lines)
    code = inputs.FIT_FILE.format("ws.Word2Vec(window=5, min_count=1, epochs=1)")
    return Job(lambda: python("-Wignore", "-c", code, path), note=gigabytes)


@row("NNLM.fit, one epoch", unit="tokens", small=2_000, large=50_000)
def nnlm(tokens: int) -> Job:
    corpus = inputs.corpus(tokens)
    return Job(lambda: ws.NNLM(max_words=2_000, epochs=1).fit(corpus))


@row("NNLM.perplexity", unit="tokens", small=2_000, large=50_000)
def nnlm_perplexity(tokens: int) -> Job:
    model = ws.NNLM(max_words=2_000, epochs=1).fit(inputs.corpus(10_000))
    corpus = inputs.corpus(tokens)
    return Job(lambda: model.perplexity(corpus))


@row("wordspace train", unit="reviews", large=1_000)
def train(size: int) -> Job:
    return command("train", inputs.reviews_file(size), "-o", inputs.folder() / "trained.bin")
