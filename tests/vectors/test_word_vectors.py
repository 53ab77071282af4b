import itertools
import pickle
import sys

import numpy as np
import pytest

import wordspace as ws
from wordspace.vectors import nearest
from wordspace.vectors.geometry import row_lengths, unit_rows
from wordspace.vectors.screen import Screen


@pytest.fixture
def royals():
    rows = [[1, 0, 0], [1, 0.2, 0], [1, 0, 1], [0.6, 0.6, 1]]
    return ws.WordVectors(["man", "woman", "king", "queen"], rows)


@pytest.mark.parametrize("rule", ["add", "mul"])
def test_analogy_excludes_its_inputs(royals, rule):
    assert [word for word, _ in royals.analogy("man", "king", "woman", rule=rule)] == ["queen"]
    assert royals.analogy("man", "king", "woman", rule=rule, exclude_inputs=False)[0][0] == "king"


def test_neighbours_are_ranked_by_cosine(royals):
    assert royals.most_similar("Man", top=2) == [
        ("woman", pytest.approx(1.04**-0.5)),
        ("king", pytest.approx(2**-0.5)),
    ]
    assert royals.most_similar([5, 0, 0], top=1) == [("man", 1.0)]
    assert royals.similarity("man", "king") == pytest.approx(2**-0.5)


def test_queries_agree_with_gensim(gensim):
    words, matrix = [f"w{i}" for i in range(200)], np.random.default_rng(0).normal(size=(200, 12))
    ours, theirs = ws.WordVectors(words, matrix), gensim.models.KeyedVectors(12)
    theirs.add_vectors(words, matrix)
    question = {"positive": ["w1", "w2"], "negative": ["w0"]}
    assert dict(ours.most_similar("w0")) == pytest.approx(dict(theirs.most_similar("w0")), abs=1e-6)
    assert dict(ours.analogy("w0", "w1", "w2")) == pytest.approx(
        dict(theirs.most_similar(**question)), abs=1e-6
    )
    # gensim's ε is 1e-6, and ours is the paper's 1e-3.
    assert dict(ours.analogy("w0", "w1", "w2", rule="mul")) == pytest.approx(
        dict(theirs.most_similar_cosmul(**question)), rel=0.01
    )


def test_ties_go_to_the_earlier_word():
    vectors = ws.WordVectors(list("abcde"), np.ones((5, 2)))
    assert [word for word, _ in vectors.most_similar("b", top=3)] == ["a", "c", "d"]


def test_an_unknown_word_gets_close_spellings(royals):
    with pytest.raises(KeyError, match=r"'quean' is not among.*Close spellings: queen"):
        royals.most_similar("quean")


def test_vectors_cannot_change_after_a_query():
    matrix = np.array([[1, 0], [1, 1]], dtype=np.float32)
    vectors = ws.WordVectors(["a", "b"], matrix)
    before = vectors.most_similar("a")
    matrix[1] = 0, 1
    vectors.words.reverse()
    for table in (vectors, pickle.loads(pickle.dumps(vectors))):
        for view in (table.matrix, table["a"], table.unit):
            with pytest.raises(ValueError, match="read-only"):
                view[0] = 9
        with pytest.raises(AttributeError):
            table.matrix = matrix
        assert table.most_similar("a") == before


def test_a_zero_vector_never_gives_nan():
    vectors = ws.WordVectors(["a", "zero"], [[1, 0], [0, 0]])
    assert vectors.most_similar("a") == [("zero", 0.0)]
    assert vectors.similarity("a", "zero") == 0
    with pytest.raises(ValueError, match="'zero' is zero"):
        vectors.most_similar("zero")


def test_average_and_subset(royals):
    np.testing.assert_allclose(royals.average(["Man, king, tea", "tea"]), [[1, 0, 0.5], [0, 0, 0]])
    assert royals.subset(["king", "man"]).matrix.tolist() == [[1, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [([[1.0]], "one row for each of the 2"), ([[1.0], [np.nan]], "'b' holds NaN")],
)
def test_a_bad_matrix_is_refused(matrix, message):
    with pytest.raises(ValueError, match=message):
        ws.WordVectors(["a", "b"], matrix)


@pytest.mark.parametrize(
    ("positive", "negative"), [(["w1", "w2"], ["w3"]), ("w4", []), ([], ["w5", "w6"])]
)
def test_positive_and_negative_equal_gensim_s(gensim, positive, negative):
    words, matrix = [f"w{n}" for n in range(2000)], np.random.default_rng(0).normal(size=(2000, 8))
    peer = gensim.models.KeyedVectors(8)
    peer.add_vectors(words, matrix)
    found = ws.WordVectors(words, matrix).most_similar(positive=positive, negative=negative)
    expected = peer.most_similar(positive, negative)
    assert found == [(word, pytest.approx(score, abs=1e-6)) for word, score in expected]


def test_a_query_with_no_direction_is_explained():
    vectors = ws.WordVectors(["a", "b"], [[1, 0], [1, 1]])
    with pytest.raises(ValueError, match="cancel out"):
        vectors.most_similar(positive=["a"], negative=[[2, 0]])
    with pytest.raises(ValueError, match=r"positive=\["):
        vectors.most_similar(["a", "b"])
    with pytest.raises(TypeError, match="Give a word"):
        vectors.most_similar()


def answers(vectors):
    found = []
    for top in (1, 10, 5000):
        found += [vectors.most_similar(word, top) for word in ("0", "8", "2999")]
        for rule, exclude in itertools.product(("add", "mul"), (True, False)):
            found += [vectors.analogy(*words, top, rule, exclude) for words in ("128", "757")]
    return found


@pytest.mark.parametrize("shift", [0, 5])  # 5 makes a narrow cone, so near ties abound
@pytest.mark.parametrize("dim", [3, 40, 130])
def test_a_large_table_gives_the_same_answers_before_and_after_it_is_screened(
    dim, shift, monkeypatch
):
    matrix = np.random.default_rng(0).standard_t(3, size=(3000, dim)) + shift
    matrix[7], matrix[9] = 0, matrix[8]
    vectors = ws.WordVectors(map(str, range(3000)), matrix)
    plain = answers(vectors)
    monkeypatch.setattr(nearest, "_LARGE", 0)
    monkeypatch.setattr(nearest, "_WIDE", 0)
    with monkeypatch.context() as without_numba:
        without_numba.delitem(sys.modules, "numba", raising=False)
        before = answers(vectors)
        assert vectors._nearest._screen is None
    monkeypatch.setattr(nearest, "_WORTH_NUMBA", 0)
    assert answers(vectors) == before
    assert vectors._nearest._screen.error > 0
    for found, expected in zip(before, plain, strict=True):
        scores = [score for _, score in found], [score for _, score in expected]
        np.testing.assert_allclose(*scores, atol=1e-6, rtol=1e-4 * (scores[1][0] > 1.001))


@pytest.mark.parametrize("dim", [33, 300, 300_000])
def test_a_screen_is_never_off_by_more_than_it_says(dim):
    matrix = np.random.default_rng(0).standard_t(2, size=(8, dim)).astype(np.float32)
    matrix[0], matrix[1], matrix[2], matrix[3] = 1, -1e25, 1e-25, np.arange(dim) == 5
    screen, unit = Screen(matrix, row_lengths(matrix)), unit_rows(matrix.astype(float))
    for direction in unit:
        rough = screen.cosines(direction.astype(np.float32))
        assert abs(rough - unit @ direction).max() <= screen.error


def test_very_long_and_very_short_vectors_have_their_true_cosines():
    vectors = ws.WordVectors(["long", "short", "plain"], [[3e30, 4e30], [4e-30, 3e-30], [1, 0]])
    assert dict(vectors.most_similar("long")) == pytest.approx({"short": 0.96, "plain": 0.6})
    assert dict(vectors.most_similar("short")) == pytest.approx({"long": 0.96, "plain": 0.8})
