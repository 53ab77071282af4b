import warnings

import numpy as np
import pytest
from scipy import stats

import wordspace as ws
from wordspace import evaluate
from wordspace.evaluate.resampling import Outcomes


def test_the_interval_of_a_mean_is_the_textbooks():
    found = evaluate.interval([True] * 700 + [False] * 300)
    half = 1.96 * (0.7 * 0.3 / 1000) ** 0.5
    assert found == pytest.approx((0.7, 0.7 - half, 0.7 + half), abs=0.003)
    assert repr(evaluate.Interval(0.5, -1e-9, 1)) == "0.500 [0.000, 1.000]"


def test_pairing_finds_a_gap_that_two_separate_intervals_hide():
    worse = np.arange(400) < 200
    better = np.arange(400) < 210
    assert evaluate.interval(better).low < evaluate.interval(worse).value
    assert evaluate.gap(better, worse).low > 0
    assert evaluate.gap(worse, better).excludes_zero
    assert evaluate.gap(better, better) == (0, 0, 0)


def test_equal_methods_are_separated_about_one_time_in_twenty():
    trials = np.random.default_rng(0).normal(size=(60, 2, 40))
    assert 1 <= sum(evaluate.gap(*trial).excludes_zero for trial in trials) <= 8


def test_a_gap_between_correlations_agrees_with_scipys_bootstrap():
    rng = np.random.default_rng(0)
    words, truth = [f"w{i}" for i in range(120)], rng.normal(size=(120, 4))
    exact, good, poor = (
        ws.WordVectors(words, truth + noise * rng.normal(size=truth.shape))
        for noise in (0, 0.4, 0.9)
    )
    asked = list(zip(words[::2], words[1::2], strict=True))
    pairs = [(a, b, round(exact.similarity(a, b), 1)) for a, b in asked]
    expected = stats.bootstrap(
        [[v.similarity(a, b) for a, b in asked] for v in (good, poor)] + [[p[2] for p in pairs]],
        lambda a, b, r: stats.spearmanr(a, r).statistic - stats.spearmanr(b, r).statistic,
        paired=True,
        method="percentile",
        n_resamples=500,
        rng=rng,
    ).confidence_interval
    found = evaluate.gap(*(evaluate.word_similarity(v, pairs) for v in (good, poor)))
    assert found[1:] == pytest.approx(expected, abs=0.04)


def test_asking_for_the_same_answer_again_adds_no_certainty():
    rng = np.random.default_rng(0)
    vectors = ws.WordVectors(list("abcdefgh"), rng.normal(size=(8, 3)))
    questions = [rng.choice(vectors.words, 4, replace=False).tolist() for _ in range(60)]
    once, often = (evaluate.analogy_accuracy(vectors, questions * n) for n in (1, 20))
    assert evaluate.interval(once).high > once.value
    assert evaluate.interval(often) == pytest.approx(evaluate.interval(once))


def test_training_sets_that_disagree_widen_the_interval():
    runs = np.repeat([[1.0], [0.0]] * 5, 500, axis=1)
    found = evaluate.interval(evaluate.Score("accuracy", 0.5, 500, 500, Outcomes(range(500), runs)))
    assert found == pytest.approx((0.5, 0.2, 0.8), abs=0.01)


def test_only_separated_results_get_different_ranks():
    items = np.arange(200)
    results = {"best": items < 150, "close": (items > 11) & (items < 160), "poor": items < 90}
    assert evaluate.ranks(results) == {"best": 1, "close": 1, "poor": 3}


def test_results_that_cannot_be_paired_are_refused():
    vectors = ws.WordVectors(list("abcd"), [[1, 0], [1, 1], [0, 1], [3, 1]])
    pairs = [("a", "b", 1), ("a", "c", 2), ("a", "d", 3)]
    first, second = (evaluate.word_similarity(vectors, p) for p in (pairs[:2], pairs[1:]))
    for arguments in ((first, second), ([1, 0], [1, 0, 1])):
        with pytest.raises(ValueError, match="different items"):
            evaluate.gap(*arguments)
    for bad in ([], [1, np.nan], 0.5):
        with pytest.raises(ValueError, match="one finite number"):
            evaluate.interval(bad)
    with pytest.raises(ValueError, match="no items"):
        evaluate.interval(evaluate.word_similarity(vectors, [("x", "y", 1)]))


def test_an_items_words_decide_its_side():
    pairs = [(f"a{i}", f"b{i}", i) for i in range(900)]
    development, test = evaluate.development_and_test(pairs)
    assert sorted(development + test) == sorted(pairs)
    assert 250 < len(development) < 350
    assert not evaluate.development_and_test((b.upper(), a, 0) for a, b, _ in test)[0]
    questions = [("a", "b", f"c{i}", f"d{i % 30}") for i in range(300)]
    seen, unseen = ({q[3] for q in side} for side in evaluate.development_and_test(questions))
    assert seen and unseen and not seen & unseen
    with pytest.raises(ValueError, match="An item is"):
        evaluate.development_and_test(["word"])


@pytest.mark.parametrize("seed", range(6))
def test_redraws_are_those_of_the_plain_bootstrap(seed):
    rng = np.random.default_rng(seed)
    n, runs = rng.integers(2, 40), 1 + seed % 3
    values, ratings = rng.integers(5, size=(runs, n)) / 4, rng.integers(4, size=n) / 2
    items = np.arange(n) // (1 + seed % 2)
    groups = items[-1] + 1

    rng, means = np.random.default_rng(0), []
    for _ in range(20):
        drawn = rng.integers(runs, size=(100, runs)), rng.integers(groups, size=(100, groups))
        for rows, chosen in zip(*drawn, strict=True):
            means.append(values[rows][:, np.nonzero(chosen[:, None] == items)[1]].mean())
    np.testing.assert_allclose(Outcomes(items.tolist(), values).redrawn, means, 0, 1e-12)

    drawn = np.random.default_rng(0).integers(n, size=(2000, n))
    ranked = [stats.rankdata(side[drawn], axis=1) for side in (values[0], ratings)]
    with warnings.catch_warnings(action="ignore"):  # of a redraw that is all ties
        expected = np.nan_to_num(stats.pearsonr(*ranked, axis=1).statistic)
    np.testing.assert_allclose(Outcomes(range(n), values[0], ratings).redrawn, expected, 0, 1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_cosines_taken_together_are_those_taken_one_by_one(seed):
    rng = np.random.default_rng(seed)
    words = [f"w{i}" for i in range(30)]
    vectors = ws.WordVectors(words, rng.normal(size=(30, 2 + seed**3)).round(seed % 2 * 6))
    pairs = [(*rng.choice(words, 2).tolist(), rng.integers(5)) for _ in range(200)]
    cosines = [vectors.similarity(a, b) for a, b, _ in pairs]
    score = evaluate.word_similarity(vectors, pairs)
    assert score.outcomes.values == pytest.approx(cosines, abs=1e-15)
    expected = stats.spearmanr(score.outcomes.values, [rating for *_, rating in pairs]).statistic
    assert score.value == pytest.approx(expected, abs=1e-12)
    near = [vectors.similarity("w0", word) for word in words]
    leaning = evaluate.association(vectors, "w0", words[:9], words[9:])
    assert leaning == pytest.approx(np.mean(near[:9]) - np.mean(near[9:]), abs=1e-12)


def test_lists_and_scores_have_the_same_gap():
    lists = np.random.default_rng(0).random((2, 50))
    scores = [evaluate.Score("mean", v.mean(), 50, 50, Outcomes(range(50), v)) for v in lists]
    assert evaluate.gap(*lists) == pytest.approx(evaluate.gap(*scores), abs=2e-12)
