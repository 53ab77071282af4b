"""Hybrid search with encoders that need no download."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import wordspace as ws

DOCUMENTS = ["green tea leaf", "hot tea", "", "strong coffee bean", "hot coffee"]
IDS = list("abcde")
VECTORS = ws.WordVectors(["tea", "matcha", "coffee"], [[1, 0], [1, 0.1], [0, 1]])


def letters(texts):
    return [[1 + text.count(letter) for letter in "aeot"] for text in texts]


@pytest.mark.parametrize(
    "dense",
    [
        ws.LSA(dim=2),
        VECTORS,
        ws.MeanVectors(VECTORS),
        TfidfVectorizer(),
        make_pipeline(ws.TfIdf(), TruncatedSVD(2, random_state=0)),
        letters,
    ],
)
def test_anything_that_encodes(dense):
    index = clone(ws.Hybrid(dense=dense)).fit(iter(DOCUMENTS), ids=IDS)
    green, nothing = index.search_many(["green tea", " "])
    assert (green[0][0], nothing, index.search_many([])) == ("a", [], [])
    assert "c" not in dict(green)
    assert [word for word, _ in index.keywords_.explain("green tea", green[0])] == ["green", "tea"]
    assert not hasattr(dense, "vocabulary_")


def test_the_score_is_the_sum_of_both_in_standard_deviations():
    index = pickle.loads(pickle.dumps(ws.Hybrid(dense=VECTORS).fit(DOCUMENTS)))
    words = ws.BM25().fit(DOCUMENTS).scores("hot matcha")
    cosines = np.array([1, 1, 0, 0.1, 0.1])
    expected = words / words.std() + cosines / cosines.std()
    np.testing.assert_allclose(index.scores("hot matcha"), expected, 1e-5)


@pytest.mark.parametrize("dense", ["a/model", ws.LSA, ws.Word2Vec(), 3])
def test_what_does_not_encode_is_explained(dense):
    with pytest.raises(TypeError, match="something that encodes"):
        ws.Hybrid(dense=dense).fit(DOCUMENTS)


def test_a_function_must_give_a_row_for_each_text():
    with pytest.raises(ValueError, match=r"For 5 texts this one gave the shape \(2,\)"):
        ws.Hybrid(dense=lambda text: [1, 2]).fit(DOCUMENTS)
