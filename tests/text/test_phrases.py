import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline

import wordspace as ws

CITY = [f"We{n} like{n} New York. Stop. Go w{n}" for n in range(20)]


def assert_as_gensim(gensim, documents, **settings):
    ours = ws.Phrases(**settings).fit(documents)
    theirs = gensim.models.Phrases(documents, **settings)
    assert ours.phrases_ == pytest.approx(theirs.export_phrases())
    assert ours.transform(documents) == [theirs[document] for document in documents]
    return ours


def test_news_is_joined_as_gensim_joins_it(gensim):
    stories = [ws.tokenize(story) for story in ws.read_documents(ws.datasets.sample_file())]
    found = assert_as_gensim(gensim, stories).phrases_
    assert "new_york" in found
    assert list(found.values()) == sorted(found.values(), reverse=True)


@given(st.lists(st.lists(st.sampled_from("abc"))))
def test_overlapping_pairs_are_joined_as_gensim_joins_them(gensim, documents):
    assert_as_gensim(gensim, [["a"], *documents], min_count=1, threshold=0.11)


def test_no_phrase_crosses_a_sentence_end():
    phrases = ws.Phrases(threshold=1)
    assert phrases.fit_transform(iter(CITY))[0] == ["we0", "like0", "new_york", "stop", "go", "w0"]
    assert list(phrases.phrases_) == ["new_york"]
    assert pickle.loads(pickle.dumps(phrases)).transform(["It is new. York too"]) == [
        ["it", "is", "new", "york", "too"]
    ]


def test_a_phrase_has_one_spelling_from_text_to_file_and_back(tmp_path):
    pipeline = make_pipeline(ws.Phrases(threshold=1), ws.LSA(dim=2)).fit(CITY)
    pipeline[-1].vectors_.save(tmp_path / "v.txt")
    vectors = ws.WordVectors.load(tmp_path / "v.txt")
    assert ws.tokenize("New York", user_words=["new york"]) == ["new_york"]
    np.testing.assert_array_equal(vectors["New York"], vectors["new_york"])
    assert vectors.vocabulary.join_phrases(["new", "new", "york"]) == ["new", "new_york"]


@pytest.mark.parametrize(
    ("settings", "corpus", "message"),
    [
        ({"min_count": 0}, CITY, "min_count"),
        ({"threshold": -1}, CITY, "threshold"),
        ({}, [], "empty"),
    ],
)
def test_bad_input(settings, corpus, message):
    with pytest.raises(ValueError, match=message):
        ws.Phrases(**settings).fit(corpus)


@pytest.mark.parametrize("stem", [None, "english"])
@pytest.mark.parametrize("between", ["and", "as well as"])
def test_only_words_that_stood_side_by_side_are_joined(stem, between):
    tokenizer = ws.Tokenizer(stop_words=["and", "as well as", "in"], stem=stem)
    texts = [f"w{n} salt {between} pepper in New York v{n}" for n in range(20)]
    phrases = ws.Phrases(threshold=1, tokenizer=tokenizer).fit(texts)
    assert list(phrases.phrases_) == ["new_york"]
    assert phrases.transform([f"new {between} york, New York"]) == [["new", "york", "new_york"]]


def test_a_stop_word_parts_token_lists_and_mean_vectors_too():
    tokenizer = ws.Tokenizer(stop_words=["and"])
    lists = [[f"w{n}", "salt", "AND", "pepper"] for n in range(20)]
    assert ws.Phrases(threshold=0.1, tokenizer=tokenizer).fit(lists).phrases_ == {}
    vectors = ws.WordVectors(["salt", "pepper", "salt_pepper"], np.eye(3))
    means = vectors.average(["salt and pepper", "salt pepper"], tokenizer)
    assert means.tolist() == [[0.5, 0.5, 0], [0, 0, 1]]
