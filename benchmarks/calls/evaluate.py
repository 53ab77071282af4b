"""Scoring vectors and predictions."""

from functools import cache
from typing import Any

import numpy as np
from scipy.stats import bootstrap
from sklearn.linear_model import LogisticRegression

import wordspace as ws
from calls import inputs
from calls.rows import Job, row
from calls.vectors import both


@row("evaluate.word_similarity", "gensim", "pairs", small=30, large=999)
def word_similarity(size: int) -> Job:
    (ours, peer), pairs = both(15_000), ws.datasets.word_pairs("simlex999")[:size]
    path = inputs.lines_file(f"pairs-{size}.txt", (f"{a} {b} {rating}" for a, b, rating in pairs))
    return Job(
        lambda: ws.evaluate.word_similarity(ours, ws.read_word_pairs(path)),
        lambda: peer.evaluate_word_pairs(str(path), delimiter=" "),
    )


@row("evaluate.analogy_accuracy", "gensim", "questions", small=20, large=2_000)
def analogy_accuracy(size: int) -> Job:
    ours, peer = both(15_000)
    questions = np.random.default_rng(0).permutation(ours.words)[: 4 * size].reshape(-1, 4)
    path = inputs.lines_file(f"analogies-{size}.txt", [": all", *map(" ".join, questions)])
    return Job(
        lambda: ws.evaluate.analogy_accuracy(ours, ws.read_analogies(path)),
        lambda: peer.evaluate_word_analogies(str(path)),
    )


@row("evaluate.analogy_answers", unit="questions", small=20, large=2_000)
def analogy_answers(size: int) -> Job:
    vectors, questions = inputs.vectors(15_000), ws.datasets.analogies()[-size:]
    return Job(lambda: ws.evaluate.analogy_answers(vectors, questions))


@row("evaluate.development_and_test", unit="questions", small=20, large=19_000)
def split(size: int) -> Job:
    questions = ws.datasets.analogies()[:size]
    return Job(lambda: ws.evaluate.development_and_test(questions))


@row("evaluate.association", unit="words a set", small=8)
def association(size: int) -> Job:
    vectors = inputs.vectors(15_000)
    A, B = (vectors.words[n : 2 * size : 2] for n in range(2))
    return Job(lambda: ws.evaluate.association(vectors, "film", A, B))


@row("evaluate.tag_agreement", unit="words", small=100, large=5_000)
def tag_agreement(size: int) -> Job:
    vectors = inputs.vectors(15_000)
    tags = {word: word[0] for word in vectors.words[:size]}
    return Job(lambda: ws.evaluate.tag_agreement(vectors, tags))


@row("evaluate.association_test", unit="words a set", small=8, large=100)
def association_test(size: int) -> Job:
    vectors = inputs.vectors(15_000)
    X, Y, A, B = (vectors.words[n : 4 * size : 4] for n in range(4))
    return Job(lambda: ws.evaluate.association_test(vectors, X, Y, A, B))


def labelled(size: int) -> tuple[Any, ...]:
    reviews = ws.datasets.reviews("en").take(range(2 * size))
    rows = ws.TfIdf().fit_transform(reviews.texts)
    return rows[:size], reviews.labels[:size], rows[size:], reviews.labels[size:]


@row("evaluate.classify", "scikit-learn", "reviews", small=100, large=2_000)
def classify(size: int) -> Job:
    data = labelled(size)
    return Job(
        lambda: ws.evaluate.classify(*data),
        lambda: LogisticRegression().fit(*data[:2]).score(*data[2:]),
    )


@row("evaluate.learning_curve", unit="reviews", small=100)
def learning_curve(size: int) -> Job:
    train, labels, test, answers = labelled(size)
    return Job(lambda: ws.evaluate.learning_curve(train, labels, test, answers, [size]))


@row("evaluate.interval", "SciPy", "items", small=100, large=10_000)
def interval(size: int) -> Job:
    values = np.random.default_rng(0).random(size)
    return Job(
        lambda: ws.evaluate.interval(values),
        lambda: bootstrap((values,), np.mean, n_resamples=2000, method="percentile"),
    )


@row("evaluate.gap", "SciPy", "items", small=100, large=2_000)
def gap(size: int) -> Job:
    first, second = np.random.default_rng(0).random((2, size))
    return Job(
        lambda: ws.evaluate.gap(first, second),
        lambda: bootstrap((first - second,), np.mean, n_resamples=2000, method="percentile"),
    )


@row("evaluate.ranks, of 5 methods", unit="items", small=100, large=2_000)
def ranks(size: int) -> Job:
    results = dict(zip("abcde", np.random.default_rng(0).random((5, size)), strict=True))
    return Job(lambda: ws.evaluate.ranks(results))


@row("evaluate.retrieval", unit="queries", small=10, large=10_000)
def retrieval(size: int) -> Job:
    rankings = np.random.default_rng(0).random((size, 20)).argsort().tolist()
    return Job(lambda: ws.evaluate.retrieval(rankings, [0] * size))


@row("evaluate.segmentation_score", unit="tokens", small=1_000, large=300_000)
def segmentation_score(tokens: int) -> Job:
    gold = inputs.corpus(tokens, "zh")
    characters = [list("".join(words)) for words in gold]
    return Job(lambda: ws.evaluate.segmentation_score(characters, gold))


@row("evaluate.Scoreboard.for_course, add, table", small="5% of the English corpus")
def scoreboard(_: str) -> Job:
    def score() -> Any:
        board = ws.evaluate.Scoreboard.for_course("en", share=0.05, many=500, test_size=500)
        board.add("random", inputs.vectors(15_000))
        return board.table()

    return Job(score)


@cache
def small_board() -> Any:
    board = ws.evaluate.Scoreboard.for_course("en", share=0.01, many=100, test_size=200)
    return board.add("one", inputs.vectors(5_000)).add("two", inputs.vectors(15_000))


@row("evaluate.Scoreboard.choose, fit", large="1% of the English corpus")
def contest(_: str) -> Job:
    board, model = small_board(), ws.Word2Vec(epochs=1)
    return Job(lambda: board.fit("two", model.set_params(**board.choose(model, window=[2, 5]))))


@row("evaluate.Scoreboard.word_scores, learning_curve", large="1% of the English corpus")
def without_a_row(_: str) -> Job:
    board, vectors = small_board(), inputs.vectors(5_000)
    return Job(lambda: (board.word_scores(vectors), board.learning_curve(vectors, [100])))


@row("evaluate.Scoreboard.gap, ranks, behind_best", small="2 methods")
def comparisons(_: str) -> Job:
    board = small_board()
    return Job(lambda: (board.gap("one", "two"), board.ranks(), board.behind_best("few labels")))
