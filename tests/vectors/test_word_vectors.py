import pickle

import numpy as np
import pytest

import wordspace as ws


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


def test_very_long_and_very_short_vectors_have_their_true_cosines():
    vectors = ws.WordVectors(["long", "short", "plain"], [[3e30, 4e30], [4e-30, 3e-30], [1, 0]])
    assert dict(vectors.most_similar("long")) == pytest.approx({"short": 0.96, "plain": 0.6})
    assert dict(vectors.most_similar("short")) == pytest.approx({"long": 0.96, "plain": 0.8})
