"""Commands, each in a new process. On a small input their time is that of their imports.

A peer is the short script that one would write instead.
"""

from functools import cache
from pathlib import Path
from typing import Any

from calls import inputs
from calls.rows import Job, command, row

LINES = """
import sys
texts = open(sys.argv[1], encoding="utf-8").read().splitlines()
"""
BM25S = f"""{LINES}
import bm25s
index = bm25s.BM25()
index.index(bm25s.tokenize(texts, stopwords=None, show_progress=False), show_progress=False)
query = bm25s.tokenize(sys.argv[2], stopwords=None, return_ids=False, show_progress=False)
"""
TFIDF = f"""{LINES}
from sklearn.feature_extraction.text import TfidfVectorizer
model = TfidfVectorizer(sublinear_tf=True)
rows = model.fit_transform(texts)
"""
VECTORS = """
import sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=True, limit={limit})
"""
ALL_VECTORS = VECTORS.format(limit=None)
REVIEWS: dict[str, Any] = {"unit": "reviews", "small": 10, "large": 5_000}


@cache
def vector_file(size: int) -> Path:
    inputs.vectors(size).save(path := inputs.folder() / f"command-{size}.bin")
    return path


@row("wordspace --help", small="")
def help_page(_: str) -> Job:
    return command("--help")


@row("wordspace keywords", "scikit-learn", **REVIEWS)
def keywords(size: int) -> Job:
    peer = f"""{TFIDF}
words = model.get_feature_names_out()
for start, end in zip(rows.indptr, rows.indptr[1:]):
    print(*words[rows.indices[start:end][rows.data[start:end].argsort()[:-11:-1]]])
"""
    return command("keywords", inputs.reviews_file(size), peer=peer)


@row("wordspace search", "bm25s", **REVIEWS)
def search(size: int) -> Job:
    peer = f"{BM25S}print(index.retrieve(query, texts, k=10, show_progress=False))"
    return command("search", inputs.reviews_file(size), "a film about the sea", peer=peer)


@row("wordspace similar", "scikit-learn", **REVIEWS)
def similar(size: int) -> Job:
    peer = f"""{TFIDF}
from sklearn.neighbors import NearestNeighbors
print(NearestNeighbors(radius=0.2, metric="cosine").fit(rows).radius_neighbors())
"""
    return command("similar", inputs.reviews_file(size), peer=peer)


@row("wordspace perplexity", "nltk", **REVIEWS)
def perplexity(size: int) -> Job:
    """nltk's Kneser-Ney reads the whole table for each token, so it gets only the small input."""
    peer = """
import sys
from nltk import trigrams, wordpunct_tokenize
from nltk.lm import KneserNeyInterpolated
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
train, test = (
    [wordpunct_tokenize(line.lower()) for line in open(path, encoding="utf-8")]
    for path in sys.argv[1:]
)
model = KneserNeyInterpolated(3)
model.fit(*padded_everygram_pipeline(3, train))
print(model.perplexity([gram for line in test for gram in trigrams(pad_both_ends(line, 3))]))
"""
    files = inputs.reviews_file(size), inputs.reviews_file(10)
    return command("perplexity", *files, peer=peer if size == REVIEWS["small"] else "")


@row("wordspace train --epochs 5", "gensim", "reviews", small=100, large=1_000)
def train(size: int) -> Job:
    """Both sides have the window and the sub-sampling of gensim's defaults, and two threads."""
    peer = f"""{LINES}
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
model = Word2Vec(list(map(simple_preprocess, texts)), sg=1, workers=2)
model.wv.save_word2vec_format(sys.argv[3], binary=True)
"""
    settings = ["--epochs=5", "--window=5", "--sample=1e-3", "--min-count=5", "--threads=2"]
    output = inputs.folder() / "five-epochs.bin"
    return command("train", inputs.reviews_file(size), "-o", output, *settings, peer=peer)


@row("wordspace neighbours", "gensim", "words", small=5_000, large=200_000)
def neighbours(size: int) -> Job:
    peer = f"{ALL_VECTORS}print(vectors.most_similar(sys.argv[2]))"
    return command("neighbours", vector_file(size), "film", peer=peer)


@row("wordspace analogy", "gensim", "words", small=5_000)
def analogy(size: int) -> Job:
    peer = f"{ALL_VECTORS}print(vectors.most_similar(sys.argv[3:], sys.argv[2:3]))"
    return command("analogy", vector_file(size), "bad", "worse", "good", peer=peer)


@row("wordspace evaluate", "gensim", "words", large=15_000)
def evaluate(size: int) -> Job:
    peer = f"""{ALL_VECTORS}
from gensim.test.utils import datapath
for name in ("wordsim353.tsv", "simlex999.txt"):
    print(vectors.evaluate_word_pairs(datapath(name)))
print(vectors.evaluate_word_analogies(datapath("questions-words.txt"))[0])
"""
    sets = ["--set=wordsim353", "--set=simlex999", "--set=google"]
    return command("evaluate", vector_file(size), *sets, peer=peer)


@row("wordspace plot", "gensim, scikit-learn", "words", small=5_000)
def plot(size: int) -> Job:
    peer = f"""{VECTORS.format(limit=100)}
import matplotlib.pyplot as plt
from sklearn.decomposition import PCA
points = PCA(2).fit_transform(vectors.get_normed_vectors())
plt.figure(figsize=(10.4, 8), dpi=150)
plt.scatter(*points.T)
for word, point in zip(vectors.index_to_key, points):
    plt.annotate(word, point)
plt.savefig(sys.argv[3])
"""
    return command("plot", vector_file(size), "-o", inputs.folder() / "map.png", peer=peer)
