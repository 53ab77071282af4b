import pickle
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.text import numbering
from wordspace.text.corpus import tokens_of
from wordspace.text.ids import BREAK
from wordspace.text.numbered import Numbered, encode


def test_strings_are_documents_of_words():
    assert ws.build_vocabulary(["green tea", "hot tea"]).words == ("tea", "green", "hot")


@pytest.mark.parametrize(
    "corpus",
    ["green tea", b"tea", Path("tea.txt"), {"a": "tea"}, pd.DataFrame({"text": ["tea"]}), None],
)
def test_what_is_not_a_list_of_documents_is_refused(corpus):
    with pytest.raises(TypeError, match=r"\['green tea', 'hot tea'\]"):
        ws.build_vocabulary(corpus)


@pytest.mark.parametrize(
    "document", [None, float("nan"), b"tea", [1, 2], [["tea"]], ["a", None], {"a": 2}]
)
def test_a_bad_document_is_refused(document):
    with pytest.raises(TypeError, match="A document is a string or a"):
        ws.build_vocabulary(["green tea", document])


@pytest.mark.parametrize("documents", [["b a c", "d d"], ["d c", "b d a"]])
def test_ties_at_the_cut_off_go_in_unicode_order(documents):
    assert ws.build_vocabulary(documents, max_words=3).words == ("d", "a", "b")


def test_token_lists_are_kept_as_written_less_stop_words():
    tokenizer = ws.Tokenizer(stop_words=["the"])
    assert ws.build_vocabulary([["The", "Tea", "!"]], tokenizer=tokenizer).words == ("!", "Tea")


@pytest.mark.parametrize("tokenizer", [str.lower, "char"])
def test_a_bad_tokenizer_is_named(tokenizer):
    with pytest.raises(TypeError, match="tokenizer must turn a string into a list"):
        ws.build_vocabulary(["green tea"], tokenizer=tokenizer)


@pytest.mark.parametrize("words", [{"tea": 1, "green": 0}, [], "tea"])
def test_a_given_vocabulary_must_be_a_list(words):
    with pytest.raises((TypeError, ValueError), match="list of words"):
        ws.BagOfWords(vocabulary=words).fit(["green tea"])


def test_any_function_can_tokenize():
    assert ws.build_vocabulary(["A-b c"], tokenizer=str.split).words == ("A-b", "c")


@given(st.lists(st.lists(st.sampled_from("abcdef"))), st.integers(1, 3))
def test_encoding_equals_a_naive_one(documents, min_count):
    documents = [*documents, ["a"] * 3]
    counts = Counter(token for document in documents for token in document)
    ids, vocabulary = encode(iter(documents), min_count)
    kept = {word: count for word, count in counts.items() if count >= min_count}
    assert dict(zip(vocabulary, vocabulary.counts, strict=True)) == kept
    expected = [BREAK]
    for document in documents:
        expected += [vocabulary[token] for token in document if token in kept] + [BREAK]
    assert ids.tolist() == expected


def test_a_corpus_longer_than_one_piece_is_whole():
    ids, vocabulary = encode([["a", "b", "a"] * 100_000, ["rare"], ["b"]], min_count=2)
    assert vocabulary.counts.tolist() == [200_000, 100_001]
    assert ids.tolist() == [BREAK, *[0, 1, 0] * 100_000, BREAK, BREAK, 1, BREAK]


def test_a_word_is_found_as_typed_before_it_is_normalised():
    vocabulary = ws.Vocabulary(["Apple", "apple", "gpu"])
    assert [vocabulary[word] for word in ("Apple", "APPLE", "ＧＰＵ")] == [0, 1, 2]


def test_any_word_survives_pickling():
    first = ws.Vocabulary(["", '"', "a\nb", "\0", "绿茶", "\ud83d\ude00", "😀"], range(7))
    copy = pickle.loads(pickle.dumps(first))
    assert (copy.words, copy.ids, copy.counts.tolist()) == (first.words, first.ids, [*range(7)])


def test_str_split_cuts_at_every_kind_of_space():
    texts = [f"a{space}b" for space in filter(str.isspace, map(chr, range(sys.maxunicode)))]
    assert ws.build_vocabulary(texts, tokenizer=str.split).words == ("a", "b")


def test_a_repeated_word_is_refused():
    with pytest.raises(ValueError, match="'tea' is listed 2 times"):
        ws.Vocabulary(["tea", "hot", "tea"])


def test_a_table_s_one_column_is_its_texts():
    table = pd.DataFrame({"text": ["green tea", "hot tea"]})
    assert ws.build_vocabulary(table[["text"]].to_numpy()).words == ("tea", "green", "hot")


@pytest.mark.parametrize(
    "rows",
    [
        [["green tea"], ["hot tea"]],
        [("我爱喝绿茶，你呢",), ("我也爱喝。",)],
        pd.DataFrame({"id": ["a", "b"], "text": ["the tea is too hot"] * 2}).to_numpy(),
    ],
)
def test_rows_of_a_table_are_not_taken_for_tokens(rows):
    with pytest.raises(TypeError, match="look like a table's rows"):
        ws.build_vocabulary(rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [("Thai", "ฉันชอบดื่มชาเขียวทุกวัน"), ("Japanese", "私は毎日おいしいお茶をたくさん飲みます")],
)
def test_a_script_that_is_not_segmented_gets_a_warning(name, text):
    with pytest.warns(UserWarning, match=f"mostly {name}"):
        ws.build_vocabulary([text])
    assert ws.build_vocabulary([text], tokenizer=ws.Tokenizer("char"))
    assert ws.build_vocabulary([[text]])


def test_a_phrase_is_found_with_a_space():
    assert ws.Vocabulary(["tea", "new_york"])["New York"] == 1


PIECES = [
    "a",
    "B",
    "abcdefgh",
    "é",
    "绿茶",
    "c++",
    "1",
    ",",
    "'",
    " ",
    "\n",
    "\0",
    "\u3000",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize(
    "tokenizer", [None, ws.Tokenizer(user_words=["a b"]), ws.Tokenizer(stop_words=["a"]), str.split]
)
@given(st.lists(TEXTS | st.just(["a", "\n"])), st.sampled_from([0, 40]))
def test_numbering_in_bulk_equals_numbering_each_token(tokenizer, documents, few):
    with patch.multiple(numbering, _FEW=few, _BATCH=60):
        bulk = Numbered.read(documents, tokenizer)
    plain = Numbered.read([tokens_of(document, tokenizer) for document in documents])
    assert (bulk.words, bulk.ids.tolist()) == (plain.words, plain.ids.tolist())
