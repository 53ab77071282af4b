import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import wordspace as ws
from wordspace.neural.fasttext import character_ngrams

TOPICS = [
    ["government", "minister", "parliament", "election", "政府"],
    ["teapot", "kettle", "jasmine", "saucer", "绿茶"],
]
CORPUS = [np.random.default_rng(n).choice(TOPICS[n % 2], 8).tolist() for n in range(400)]


@pytest.fixture(scope="module")
def model():
    return ws.FastText(dim=10, epochs=10).fit(CORPUS)


def test_ngrams():
    assert character_ngrams("where", (3, 3)) == ["<wh", "whe", "her", "ere", "re>"]
    assert character_ngrams("tea") == ["<te", "tea", "ea>", "<tea", "tea>", "<tea>"]
    assert character_ngrams("绿茶") == ["绿", "茶", "<绿", "绿茶", "茶>"]
    assert len(character_ngrams("x" * 10**6)) < 500


@pytest.mark.parametrize(
    ("unseen", "topic"), [("govermnent", 0), ("ELECTIONS", 0), ("teapots", 1), ("红茶", 1)]
)
def test_an_unseen_word_lands_among_its_relatives(model, unseen, topic):
    assert unseen not in model.vectors_
    near = model.vectors_.most_similar(model.vector(unseen), top=5)
    assert {word for word, _ in near} == set(TOPICS[topic])


def test_an_unseen_word_is_the_sum_of_its_seen_ngrams_over_the_root_of_their_number():
    model = ws.FastText(dim=4, ngram_range=(1, 1), epochs=20).fit([["a", "b"] * 50])
    a, b = model.vector("aa") / 2**0.5, model.vector("bb") / 2**0.5
    assert {tuple(row.round(4)) for row in model.ngram_matrix_} == {
        tuple(a.round(4)),
        tuple(b.round(4)),
    }
    np.testing.assert_allclose(model.vector("abaz"), (2 * a + b) / 2, atol=1e-5)


def test_a_table_of_any_words(model):
    table = pickle.loads(pickle.dumps(model)).vectors_for(["Kettle", "kettles", "Kettle", "ж", ""])
    assert table.words == ["Kettle", "kettles", "ж", ""]
    assert table.matrix[0].tolist() == model.vectors_["kettle"].tolist()
    assert table.matrix.any(axis=1).tolist() == [True, True, False, False]


def test_only_the_buckets_in_use_take_memory(model):
    ngrams = {ngram for word in model.vocabulary_ for ngram in character_ngrams(word)}
    assert len(model.ngram_matrix_) == len(ngrams)
    assert len(ws.FastText(dim=4, buckets=7, epochs=5).fit(CORPUS).ngram_matrix_) == 7


@pytest.mark.parametrize(
    "setting", [{"buckets": 0}, *({"ngram_range": bad} for bad in (3, (0, 2), (4, 3), "ab"))]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ws.FastText(**setting).fit(CORPUS)


def test_asking_before_fitting():
    with pytest.raises(NotFittedError):
        ws.FastText().vector("tea")


def test_token_lists_share_ngrams_with_a_query_in_any_case():
    topics = [["BRCA1", "BRCA2", "tumour", "gene"], ["teapot", "kettle", "jasmine", "saucer"]]
    corpus = [np.random.default_rng(n).choice(topics[n % 2], 8).tolist() for n in range(400)]
    model = ws.FastText(dim=10, epochs=10).fit(corpus)
    near = model.vectors_.most_similar(model.vector("BRCA3"), top=4)
    assert {word for word, _ in near} == set(topics[0])
    assert model.vector("brca3").tolist() == model.vector("BRCA3").tolist()


def test_a_known_word_is_its_own_row_and_its_ngrams_over_the_root_of_their_number():
    class Watched(ws.FastText):
        def _word_vectors(self, vocabulary, V):
            self.own_rows = V[: len(vocabulary)].copy()
            return super()._word_vectors(vocabulary, V)

    model = Watched(dim=4, ngram_range=(1, 1), epochs=20).fit([["abc", "d"] * 50])
    for word, own in zip(model.vocabulary_, model.own_rows, strict=True):
        ngrams = sum(model.vector(letter * 2) / 2**0.5 for letter in word)
        expected = (own + ngrams) / (1 + len(word)) ** 0.5
        np.testing.assert_allclose(model.vectors_[word], expected, atol=1e-5)
