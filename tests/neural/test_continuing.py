"""Word2Vec(init=...)."""

import numpy as np
import pytest
from sklearn.base import clone

import wordspace as ws


def sentences(*topics):
    rng = np.random.default_rng(0)
    return [rng.choice(topic.split(), 8).tolist() for _ in range(150) for topic in topics]


@pytest.fixture(scope="module")
def old():
    text = sentences("a1 a2 a3 a4", "b1 b2 b3 b4", "c1 c2 c3 c4")
    return ws.Word2Vec(dim=10, epochs=10).fit(text).vectors_


@pytest.mark.parametrize(
    "variant", [("skipgram",), ("cbow",), ("skipgram", "hierarchical"), ("skipgram", "softmax")]
)
def test_new_words_join_the_old_space(old, variant):
    model = clone(ws.Word2Vec(*variant, init=old, epochs=5))
    new = model.fit(sentences("a1 a2 a9", "b1 b2 b9")).vectors_
    assert new.words[: len(old)] == old.words
    assert set(new.words[len(old) :]) == {"a9", "b9"}
    absent = new.subset(["a3", "b3", "c3"])
    assert absent.matrix.tolist() == old.subset(absent).matrix.tolist()
    assert [absent.most_similar(new[word], 1)[0][0] for word in ("a9", "b9")] == ["a3", "b3"]
    assert new["a1"].tolist() != old["a1"].tolist()


def test_min_count_applies_to_new_words_only(old):
    text = [*sentences("a1 a2"), ["c1", "a1", "rare"], ["c2"]]
    new = ws.Word2Vec(init=old, epochs=5).fit(text).vectors_
    assert new.words == old.words
    assert new["c1"].tolist() != old["c1"].tolist()
    assert new["c2"].tolist() == old["c2"].tolist()  # it had no context, and keeps its vector
    assert (new.vocabulary.counts - old.vocabulary.counts).sum() == 150 * 8 + 3


def test_a_wrong_init_is_explained(old):
    with pytest.raises(ValueError, match="dim=30, but init has 10"):
        ws.Word2Vec(init=old, dim=30).fit(sentences("a b"))
    with pytest.raises(TypeError, match=r"model\.vectors_"):
        ws.Word2Vec(init=ws.Word2Vec()).fit(sentences("a b"))


@pytest.mark.parametrize("as_document", [" ".join, list])
def test_an_old_word_is_trained_however_it_is_spelt(old, as_document):
    cased = ws.WordVectors(["Paris", "New_York", *old.words[2:]], old.matrix)
    tokenizer = ws.Tokenizer(user_words=["new york"])
    text = map(as_document, sentences("paris new_york b1", "c1 c2"))
    new = ws.Word2Vec(init=cased, epochs=5, tokenizer=tokenizer).fit(text).vectors_
    assert new.words[:2] == ["Paris", "New_York"]
    assert not {"paris", "new_york"} & set(new.words)
    assert (new.matrix[:2] != cased.matrix[:2]).all()


def test_spellings_that_token_lists_keep_apart_stay_apart(old):
    new = ws.Word2Vec(init=old, epochs=5).fit(sentences("a1 A1 a2", "B1 b2")).vectors_
    assert new.words == [*old.words, "A1"]
