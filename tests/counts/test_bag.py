from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.counts.bag import count_matrix


def test_the_jane_and_bob_example():
    columns = ["jane", "wants", "to", "go", "shenzhen", "bob", "shanghai"]
    texts = ["Jane wants to go to Shenzhen.", "Bob wants to go to Shanghai."]
    rows = ws.BagOfWords(vocabulary=columns).fit_transform(texts).toarray()
    assert rows.tolist() == [[1, 1, 2, 1, 1, 0, 0], [0, 1, 2, 1, 0, 1, 1]]
    assert ws.one_hot(texts[0], ws.Vocabulary(columns)).sum(axis=0).tolist() == rows[0].tolist()


def test_the_john_and_mary_example():
    texts = [
        "John likes to watch movies. Mary likes too",
        "John also likes to watch football games.",
    ]
    in_order = ["john likes", "likes to", "to watch", "watch movies", "mary likes", "likes too"]
    in_order += ["john also", "also likes", "watch football", "football games"]
    bag = ws.BagOfWords(ngram_range=(2, 2))
    rows = bag.fit_transform(texts).toarray()
    assert list(bag.get_feature_names_out()) == sorted(in_order)
    assert [rows[0, bag.vocabulary_[gram]] for gram in in_order] == [1] * 6 + [0] * 4


@given(st.lists(st.lists(st.sampled_from("abc"))), st.integers(1, 3), st.integers(0, 2))
def test_counts_equal_a_naive_count(documents, low, extra):
    documents = [*documents, list("abc")]
    bag = ws.BagOfWords(ngram_range=(low, low + extra))
    rows = bag.fit_transform(documents).toarray()
    for document, row in zip(documents, rows, strict=True):
        naive = Counter(
            " ".join(document[i:j])
            for i in range(len(document))
            for j in range(i + low, min(i + low + extra, len(document)) + 1)
        )
        assert Counter(dict(zip(bag.get_feature_names_out(), row, strict=True))) == naive


def test_new_documents_keep_their_rows_and_ignore_unknown_words():
    bag = ws.BagOfWords(min_count=2).fit(["green tea", "hot tea"])
    assert bag.transform(["coffee", "", "Tea tea green"]).toarray().tolist() == [[0], [0], [2]]


def test_cosine_takes_sparse_rows():
    rows = ws.BagOfWords().fit_transform(["green tea", "hot tea"])
    assert ws.cosine(rows[0], rows[[1]]) == pytest.approx(0.5)


def test_character_ngrams():
    bag = ws.BagOfWords(ngram_range=(2, 2), tokenizer=ws.Tokenizer("char")).fit(["绿茶好。喝"])
    assert list(bag.get_feature_names_out()) == ["绿 茶", "茶 好"]


@pytest.mark.parametrize("ngram_range", [(2, 1), (0, 1), 2, (1, 2, 3)])
def test_a_bad_range_is_named(ngram_range):
    with pytest.raises(ValueError, match="ngram_range must be"):
        ws.BagOfWords(ngram_range=ngram_range).fit(["green tea"])


def test_a_given_vocabulary_is_normalised_when_the_text_is():
    bag = ws.BagOfWords(vocabulary=["Jane", "wants", "ＧＰＵ"])
    assert bag.fit_transform(["Jane wants gpu"]).toarray().tolist() == [[1, 1, 1]]
    assert bag.fit_transform([["Jane", "jane", "wants"]]).toarray().tolist() == [[1, 1, 0]]


def test_counts_are_right_across_blocks_with_empty_and_very_long_documents():
    rng = np.random.default_rng(0)
    lengths = [0, 3, 250_000, 0, *rng.integers(400, size=600), 120_000, 0]
    documents = [rng.integers(10, size=length) for length in lengths]
    bag = ws.BagOfWords().fit([list("0123456789")])
    counts = bag.transform(document.astype(str).tolist() for document in documents)
    assert counts.toarray().tolist() == [np.bincount(d, minlength=10).tolist() for d in documents]
    assert bag.transform([]).shape == (0, 10)


@pytest.mark.parametrize("size", [2**29 - 1, 2**29, 2**31 - 1])
def test_counts_are_right_on_both_sides_of_32_bits(size):
    last = size - 1
    counts = count_matrix(np.array([-1, last, -1, -1, last, 0, last, -1], np.int32), size).tocoo()
    cells = [*zip(counts.row, counts.col, counts.data, strict=True)]
    assert cells == [(0, last, 1), (2, 0, 1), (2, last, 2)]


def test_a_token_spelt_like_a_bigram_shares_its_column():
    bag = ws.BagOfWords(ngram_range=(1, 2), min_count=2)
    assert bag.fit_transform([["new york"], [], ["new", "york"]]).toarray().tolist() == [
        [1],
        [0],
        [1],
    ]


def test_ngrams_of_strings_with_no_words_or_too_few():
    bag = ws.BagOfWords(ngram_range=(2, 10**9)).fit(["", "Hot tea. Tea!", "。"])
    assert bag.vocabulary_.words == ("hot tea",)
    assert bag.transform([" ", "hot", "Hot tea. Hot tea"]).toarray().tolist() == [[0], [0], [2]]
    assert bag.transform([]).shape == (0, 1)


@pytest.mark.parametrize("text", ["", "milk", "Hot tea. Tea, hot tea", ["Tea", "tea"]])
def test_a_document_has_the_same_row_alone_as_among_others(text):
    bag = ws.BagOfWords(ngram_range=(1, 2)).fit(["hot tea", "tea hot"])
    alone, among = bag.transform([text]), bag.transform([text, "tea"])
    assert (alone.dtype, alone.toarray().tolist()) == (among.dtype, among.toarray()[:1].tolist())
