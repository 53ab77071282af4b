"""Subwords and pretrained encoders. Rows whose downloads cannot be had are skipped."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from tokenizers import ByteLevelBPETokenizer

import wordspace as ws
from calls import inputs
from calls.rows import Job, row
from wordspace.datasets.pretrained import ENGLISH_ENCODER, GPT2, model_file


@cache
def downloaded() -> bool:
    return not ws.datasets.missing_downloads()


@cache
def peer_encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENGLISH_ENCODER, device="cpu")


@row("BPE.fit", "tokenizers", "reviews", small=300, large=5_000, huge="all addresses and")
def learn(size: int | str) -> Job:
    texts = (
        inputs.reviews(size)
        if isinstance(size, int)
        else inputs.reviews(10**6) + inputs.paragraphs()
    )

    def peer() -> None:
        ByteLevelBPETokenizer().train_from_iterator(texts, 8000, show_progress=False)

    return Job(lambda: ws.BPE(8000).fit(texts), peer)


@row("BPE.load, encode", "tokenizers", "reviews", small=100, large=2_000)
def encode(size: int) -> Job | None:
    """Loading is timed too, so that neither side starts with words remembered."""
    if not downloaded():
        return None
    texts = inputs.reviews(size)
    files = [str(model_file(GPT2, name)) for name in ("vocab.json", "merges.txt")]
    return Job(
        lambda: list(map(ws.BPE.load(GPT2).encode, texts)),
        lambda: [encoding.ids for encoding in ByteLevelBPETokenizer(*files).encode_batch(texts)],
    )


@row("BPE.decode", "tokenizers", "reviews", small=10, large=500)
def decode(size: int) -> Job | None:
    if not downloaded():
        return None
    ours = ws.BPE.load(GPT2)
    peer = ByteLevelBPETokenizer(*(str(model_file(GPT2, f)) for f in ("vocab.json", "merges.txt")))
    ids = ours.encode(" ".join(inputs.reviews(size)))
    return Job(lambda: ours.decode(ids), lambda: peer.decode(ids))


@row("BPE.save", "tokenizers", "tokens", small=500, large=8_000)
def save(size: int) -> Job:
    ours, peer, folder = ws.BPE(size), ByteLevelBPETokenizer(), inputs.folder() / "bpe"
    ours.fit(inputs.reviews(300))
    peer.train_from_iterator(inputs.reviews(300), size, show_progress=False)
    folder.mkdir(exist_ok=True)
    return Job(lambda: ours.save(folder), lambda: peer.save_model(str(folder), "peer"))


@row("Bert.load", "transformers", small="MiniLM")
def load_bert(_: str) -> Job | None:
    if not downloaded():
        return None
    from transformers import AutoModel, AutoTokenizer

    peer_encoder()  # it downloads the tokenizer's other files
    folder = model_file(ENGLISH_ENCODER, "config.json").parent
    return Job(
        lambda: ws.Bert.load(folder),
        lambda: (AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)),
    )


@row("Bert.tokens, states", "transformers", "words", small=10, large=200)
def states(size: int) -> Job | None:
    if not downloaded():
        return None
    import torch

    text = " ".join(" ".join(inputs.paragraphs()[:50]).split()[:size])
    ours, model, cut = (
        ws.Bert.load(ENGLISH_ENCODER),
        peer_encoder()[0].auto_model,
        peer_encoder().tokenizer,
    )

    @torch.no_grad()
    def peer() -> Any:
        ids = cut(text, return_tensors="pt")
        return ids.tokens(), model(**ids, output_hidden_states=True).hidden_states

    return Job(lambda: (ours.tokens(text), ours.states(text)), peer)


def transform(make: Callable[[str], Any], size: int) -> Job | None:
    """No text is past the limit, so both sides read every token. The static table is ready."""
    if not downloaded():
        return None
    texts = [text for text in ws.datasets.xquad("en").paragraphs if len(text) < 900][:size]
    ours, peer = make(ENGLISH_ENCODER).fit(texts[:1]), peer_encoder()
    if isinstance(ours, ws.StaticEncoder):
        ours.fit(texts)
    return Job(lambda: ours.transform(texts), lambda: peer.encode(texts))


for encoder in (ws.SentenceEncoder, ws.StaticEncoder):
    name = f"{encoder.__name__}.transform"
    row(name, "sentence-transformers", "paragraphs", small=4, large=40)(partial(transform, encoder))


@row("SentenceEncoder.search_many", "sentence-transformers", "questions", small=1, large=300)
def search(size: int) -> Job | None:
    if not downloaded():
        return None
    import torch
    from sentence_transformers.util import semantic_search

    paragraphs, questions, _ = ws.datasets.xquad("en")
    ours, peer = ws.SentenceEncoder(ENGLISH_ENCODER).fit(paragraphs[:10]), peer_encoder()
    windows = torch.from_numpy(ours.windows_)
    return Job(
        lambda: ours.search_many(questions[:size]),
        lambda: semantic_search(peer.encode(questions[:size]), windows),
    )


@row("SentenceEncoder.fit, search, scores", "sentence-transformers", "paragraphs", small=8)
def first_search(size: int) -> Job | None:
    if not downloaded():
        return None
    texts = [text for text in ws.datasets.xquad("en").paragraphs if len(text) < 900][:size]
    peer, query = peer_encoder(), "Who won the game?"

    def ours() -> Any:
        model = ws.SentenceEncoder(ENGLISH_ENCODER).fit(texts)
        return model.search(query), model.scores(query)

    def theirs() -> Any:
        rows = peer.encode(texts)
        return np.argsort(rows @ -peer.encode(query)), rows @ peer.encode(query)

    return Job(ours, theirs)


@row("SentenceEncoder.distil", "sentence-transformers", "words", small=10, large=500)
def distil(size: int) -> Job | None:
    if not downloaded():
        return None
    ours, peer = ws.SentenceEncoder(ENGLISH_ENCODER), peer_encoder()
    words = inputs.vectors(5_000).words[:size]
    return Job(lambda: ours.distil(words), lambda: peer.encode(words))


@row("Hybrid.fit, search, search_many, scores", unit="paragraphs", small=8)
def both_ways(size: int) -> Job | None:
    if not downloaded():
        return None
    paragraphs, questions, _ = ws.datasets.xquad("en")

    def ask() -> Any:
        model = ws.Hybrid(dense=ws.SentenceEncoder(ENGLISH_ENCODER)).fit(paragraphs[:size])
        first = questions[0]
        return model.search(first), model.search_many(questions[:size]), model.scores(first)

    return Job(ask)
