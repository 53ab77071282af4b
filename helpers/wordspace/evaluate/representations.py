"""The course's ways of turning a text into a row, by name."""

from typing import Any

from wordspace.counts.bag import BagOfWords
from wordspace.counts.lsa import LSA
from wordspace.counts.ppmi import PPMI
from wordspace.counts.tfidf import TfIdf
from wordspace.neural.fasttext import FastText
from wordspace.neural.glove import GloVe
from wordspace.neural.word2vec import Word2Vec
from wordspace.support.checks import require_choice
from wordspace.text.corpus import Splitter
from wordspace.vectors.mean import MeanVectors

# From the simplest to the dearest.
USUAL = ("counts", "tfidf", "bigrams", "lsa", "ppmi", "glove", "skipgram", "fasttext")
PRETRAINED = ("static", "dense")


def representation(name: str, texts: int, tokenizer: Splitter | None, seed: int) -> Any:
    """A transformer with its default settings, but for what a corpus of few `texts` needs."""
    require_choice(USUAL + PRETRAINED, method=name)
    if name in PRETRAINED:
        from wordspace.pretrained.encoders import SentenceEncoder, StaticEncoder  # these load torch

        return SentenceEncoder() if name == "dense" else StaticEncoder()
    dim = min(100, texts // 4)
    words: dict[str, Any] = {"dim": dim, "min_count": 5 if texts >= 1000 else 2, "seed": seed}
    models: dict[str, Any] = {
        "counts": BagOfWords(),
        "tfidf": TfIdf(tf="sublinear"),
        "bigrams": TfIdf(tf="sublinear", ngram_range=(1, 2)),
        "lsa": LSA(dim=dim, seed=seed),
        "ppmi": MeanVectors(PPMI(**words)),
        "glove": MeanVectors(GloVe(**words)),
        "skipgram": MeanVectors(Word2Vec(**words)),
        "fasttext": MeanVectors(FastText(**words)),
    }
    return models[name].set_params(tokenizer=tokenizer)
