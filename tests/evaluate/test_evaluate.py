import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

import wordspace as ws
from wordspace import evaluate

ROYALS = ws.WordVectors(
    ["man", "woman", "king", "queen"], [[1, 0, 0], [1, 0.2, 0], [1, 0, 1], [0.6, 0.6, 1]]
)
QUESTION = ("Man", "King", "Woman", "Queen")


def test_accuracy_always_comes_with_coverage():
    score = evaluate.analogy_accuracy(ROYALS, [QUESTION] + [("man", "king", "cat", "lion")] * 9)
    assert (score.value, score.coverage) == (1, 0.1)
    assert str(score) == "accuracy 1.000 on 1 of 10 (coverage 10%)"


def test_inputs_win_unless_excluded():
    assert evaluate.analogy_answers(ROYALS, [QUESTION], exclude_inputs=False) == ["king"]


def test_nothing_answerable_is_not_a_score_of_zero():
    for score in (
        evaluate.analogy_accuracy(ROYALS, [QUESTION], top_words=3),
        evaluate.word_similarity(ROYALS, [("cat", "lion", 5)]),
    ):
        assert math.isnan(score.value)
        assert score.coverage == 0


def test_an_empty_test_set_is_refused():
    with pytest.raises(ValueError, match="test set is empty"):
        evaluate.word_similarity(ROYALS, [])


@pytest.mark.parametrize("rule", ["add", "mul"])
def test_batched_answers_equal_single_ones(rule):
    rng = np.random.default_rng(0)
    vectors = ws.WordVectors([f"w{i}" for i in range(50)], rng.normal(size=(50, 6)))
    questions = [rng.choice(vectors.words, 4, replace=False).tolist() for _ in range(300)]
    expected = [vectors.analogy(a, b, c, top=1, rule=rule)[0][0] for a, b, c, _ in questions]
    assert evaluate.analogy_answers(vectors, questions, rule) == expected


def test_word_similarity_is_spearmans():
    pairs = [("man", "woman", "10"), ("man", "king", "2"), ("man", "queen", "3"), ("man", "cat", 0)]
    score = evaluate.word_similarity(ROYALS, pairs)
    assert (score.value, score.answered, score.total) == (pytest.approx(0.5), 3, 4)


def test_tag_agreement():
    score = evaluate.tag_agreement(ROYALS, {"man": "n", "woman": "n", "king": "v"}, neighbours=1)
    assert (score.value, score.coverage) == (pytest.approx(2 / 3), 0.75)


def test_segmentation():
    score = evaluate.segmentation_score([["研究生", "命", "的"]], [["研究", "生", "命", "的"]])
    assert score == pytest.approx((2 / 3, 2 / 4, 4 / 7))
    with pytest.raises(ValueError, match="different characters"):
        evaluate.segmentation_score([["绿茶"]], [["红茶"]])


def test_the_baseline_is_the_training_majority():
    result = evaluate.classify([[-5], [-4], [5]], list("aab"), [[-5], [5], [6], [7]], list("abbb"))
    assert (result.accuracy, result.baseline) == (1, 0.25)


def test_association():
    vectors = ws.WordVectors(list("abxy"), [[1, 0], [0, 1], [4, 3], [3, 4]])
    assert evaluate.association(vectors, "x", ["a"], ["b"]) == pytest.approx(0.2)
    score = evaluate.association_test(vectors, ["x", "unknown"], ["y"], ["a"], ["b"])
    assert (score.value, score.coverage) == (pytest.approx(2**0.5), 0.8)


@pytest.mark.parametrize("kind", [np.array, csr_matrix, partial(pd.DataFrame, columns=[*"abcde"])])
def test_the_length_of_the_rows_does_not_pick_the_winner(kind):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(500, 5))
    labels = np.where(rows[:, 0] + rng.normal(0, 0.3, 500) > 0.2, "a", "b")
    results = [
        evaluate.classify(kind(rows[:250] * by), labels[:250], kind(rows[250:] * by), labels[250:])
        for by in (1e-3, 1, 1e3)
    ]
    assert results[0].accuracy == results[1].accuracy == results[2].accuracy > 0.85
    assert pytest.approx(results[1].classifier.C * 1e6) == results[0].classifier.C
    fixed = evaluate.classify(rows[:250] / 1e3, labels[:250], rows[250:] / 1e3, labels[250:], C=1)
    assert fixed.accuracy == fixed.baseline


def test_the_penalty_is_chosen_for_the_features():
    """The label hides in a small difference between two columns, which a strong penalty misses."""
    rng = np.random.default_rng(0)
    shared, labels = rng.normal(size=400), rng.random(400) < 0.6
    rows = np.column_stack([shared, shared + 0.03 * labels])
    assert evaluate.classify(rows[:200], labels[:200], rows[200:], labels[200:]).accuracy == 1
