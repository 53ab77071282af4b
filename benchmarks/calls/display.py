"""Figures, drawn through to the bytes of a PNG."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

import wordspace as ws
from calls import inputs
from calls.evaluate import small_board
from calls.rows import Job, row
from wordspace.neural.huffman import HuffmanTree


def drawn(draw: Callable[[], Any]) -> Job:
    def render() -> None:
        plt.switch_backend("agg")
        draw()
        ws.display.sharp_png(plt.gcf())
        plt.close("all")

    return Job(render)


def words(size: int) -> list[str]:
    return inputs.vectors(5_000).words[:size]


@row("display.heatmap", unit="rows and columns", small=5, large=60)
def heatmap(size: int) -> Job:
    return drawn(lambda: ws.display.heatmap(np.eye(size), words(size), words(size)))


@row("display.bars", unit="bars", small=5, large=100)
def bars(size: int) -> Job:
    return drawn(lambda: ws.display.bars({word: len(word) for word in words(size)}))


@row("display.loss_curves", unit="steps", small=10, large=100_000)
def loss_curves(size: int) -> Job:
    return drawn(lambda: ws.display.loss_curves({"loss": np.geomspace(5, 1, size).tolist()}))


@row("display.word_map, PCA", unit="words", small=10, large=200)
def word_map(size: int) -> Job:
    return drawn(lambda: ws.display.word_map(inputs.vectors(5_000), words(size)))


@row("display.word_map, t-SNE", unit="words", small=100)
def tsne(size: int) -> Job:
    return drawn(lambda: ws.display.word_map(inputs.vectors(5_000), words(size), "tsne"))


@row("display.neighbour_table", unit="words", small=3, large=300)
def neighbour_table(size: int) -> Job:
    return Job(lambda: ws.display.neighbour_table(inputs.vectors(5_000), words(size)))


@row("display.sliding_window", unit="words", small=8)
def sliding_window(size: int) -> Job:
    return drawn(lambda: ws.display.sliding_window(words(size), window=2))


@row("display.row_lookup", unit="words", small=8)
def row_lookup(size: int) -> Job:
    return drawn(lambda: ws.display.row_lookup(np.eye(size), words(size), words(size)[0]))


@row("display.explore.ranking, of BM25", unit="settings", small=20)
def ranking(size: int) -> Job:
    texts = inputs.reviews(200)

    def search(b: float) -> list[tuple[str, float]]:
        return [(texts[n][:60], score) for n, score in ws.BM25(b=b).fit(texts).search("the sea")]

    return Job(lambda: ws.display.explore.ranking(search, b=np.linspace(0, 1, size).tolist()))


@row("display.explore.atlas", unit="words", small=100, large=1_000)
def atlas(size: int) -> Job:
    methods = {"English": {"vectors": inputs.vectors(5_000)}}
    return Job(lambda: ws.display.explore.atlas(methods, size=size))


@row("display.project, PCA", "scikit-learn", "words", small=10, large=5_000)
def project(size: int) -> Job:
    rows = inputs.vectors(5_000).matrix[:size]
    return Job(lambda: ws.display.project(rows), lambda: PCA(2).fit_transform(normalize(rows)))


@row("display.angle", unit="vectors", small=2)
def angle(_: int) -> Job:
    return drawn(lambda: ws.display.angle({"tea": [4, 1], "coffee": [1, 3]}))


@row("display.projection", unit="points", small=8)
def projection(size: int) -> Job:
    return drawn(lambda: ws.display.projection(inputs.vectors(5_000).matrix[:size, :2], [1, 1]))


@row("display.diagram", unit="boxes", small=5)
def diagram(size: int) -> Job:
    boxes = {word: ws.display.Box(word, n, n % 2) for n, word in enumerate(words(size))}
    return drawn(lambda: ws.display.diagram(boxes, pairwise(boxes)))


@row("display.huffman_tree", unit="words", small=12)
def huffman_tree(size: int) -> Job:
    tree = HuffmanTree(np.arange(size, 0, -1))
    return drawn(lambda: ws.display.huffman_tree(tree, words(size)))


@row("display.score_chart", small="2 methods")
def score_chart(_: str) -> Job:
    return drawn(lambda: ws.display.score_chart(small_board()))


@row("display.interval_table", unit="rows and columns", small=5)
def interval_table(size: int) -> Job:
    cells = dict.fromkeys(words(size), ws.evaluate.Interval(0.5, 0.4, 0.6))
    return Job(lambda: ws.display.interval_table(dict.fromkeys(words(size), cells)))


def printing(call: Callable[[], Any]) -> Job:
    """Outside a notebook, what would be displayed is printed."""

    def quietly() -> None:
        with redirect_stdout(io.StringIO()):
            call()

    return Job(quietly)


@row("show, display.show", small="a class")
def show(_: str) -> Job:
    return printing(lambda: ws.show(ws.TfIdf))


@row("display.play", small="a slider")
def play(_: str) -> Job:
    plt.switch_backend("agg")
    return printing(lambda: ws.display.play(lambda n: plt.plot(range(n)), n=range(2, 9)))


@row("display.explore.vectors", unit="documents", small=2)
def explore_vectors(_: int) -> Job:
    return Job(lambda: ws.display.explore.vectors({"menu": [4, 1], "news": [1, 3]}, words(2)))


@row("display.explore.neighbours", unit="settings", small=10)
def explore_neighbours(size: int) -> Job:
    def cut(dim: int) -> ws.WordVectors:
        return ws.WordVectors(words(5_000), inputs.vectors(5_000).matrix[:, :dim])

    return Job(lambda: ws.display.explore.neighbours(cut, words(5), dim=range(2, 2 + size)))


@row("display.explore.next_word", unit="sentences", small=5)
def explore_next_word(size: int) -> Job:
    sentences = [document[:8] for document in inputs.corpus(10_000)[:size]]
    models = {"bigram": ws.NgramModel(2).fit(sentences).prob}
    return Job(lambda: ws.display.explore.next_word(models, sentences, sentences[0][0]))


@row("display.explore.training", unit="steps", small=60)
def explore_training(size: int) -> Job:
    table = inputs.vectors(5_000).matrix[:6, :3].copy()

    def step(word: int) -> float:
        table[word] *= -1
        return 1.0

    examples = [n % 6 for n in range(size)]
    return Job(lambda: ws.display.explore.training(step, examples, {"C": table}, words(6)))


@row("display.explore.attention", unit="tokens", small=20)
def explore_attention(size: int) -> Job:
    weights = np.random.default_rng(0).dirichlet([1] * size, (6, 12, size))
    return Job(lambda: ws.display.explore.attention({"text": (words(size), weights)}))


@row("display.explore.huffman", unit="words", small=16)
def explore_huffman(size: int) -> Job:
    codes = {word: f"{n:04b}" for n, word in enumerate(words(size))}
    return Job(lambda: ws.display.explore.huffman(codes, dict.fromkeys(codes, 1)))


@row("display.explore.merges", unit="characters", small=100)
def explore_merges(size: int) -> Job:
    tokenizers = {"reviews": ws.BPE().fit(inputs.reviews(300))}
    return Job(lambda: ws.display.explore.merges(tokenizers, inputs.reviews(1)[0][:size]))
