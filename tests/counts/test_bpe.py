import pickle
from collections import Counter
from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from tokenizers import ByteLevelBPETokenizer

import wordspace as ws
from wordspace.counts.bpe import PIECE, merge_steps
from wordspace.datasets.pretrained import GPT2, model_file
from wordspace.datasets.store import DataError

AWKWARD = [
    "",
    "  two  spaces \n\n\tand a tab \r\n ",
    "I'M sure they'll've 3.14's ½ Ⅷ e\u0301",
    "我爱北京天安门，ＧＰＵ　很贵。",
    "👩‍👩‍👧 🇨🇳 ❤️ \0\0 \x1c \x85\xa0\u2028\u180e\ufeff",
    "a" * 1001,
]


@pytest.fixture(scope="module")
def bpe():
    return ws.BPE(600).fit(ws.datasets.toy("en").texts + ws.datasets.toy("zh").texts)


def plain_merges(texts):
    pieces = Counter(tuple(piece.encode()) for text in texts for piece in PIECE.findall(text))
    tokens, merges = [bytes([byte]) for byte in range(256)], []
    while True:
        pairs = Counter()
        for piece, count in pieces.items():
            for pair in pairwise(piece):
                pairs[pair] += count
        best = min(pairs, key=lambda pair: (-pairs[pair], pair), default=None)
        if pairs[best] < 2:
            return merges
        old, new = "".join(map(chr, best)), chr(len(tokens))
        pieces = {
            tuple(map(ord, "".join(map(chr, piece)).replace(old, new))): count
            for piece, count in pieces.items()
        }
        merges.append((tokens[best[0]], tokens[best[1]]))
        tokens.append(b"".join(merges[-1]))


@given(st.lists(st.text("aab  \n\0's茶\x1c", min_size=1, max_size=80), min_size=1, max_size=6))
def test_the_merges_are_the_plain_algorithm_s(texts):
    assert ws.BPE(10**12).fit(texts).merges_ == plain_merges(texts)


@given(st.text(st.characters(exclude_categories=())) | st.sampled_from([*AWKWARD, "\ud83d!"]))
def test_any_string_comes_back(bpe, text):
    assert bpe.decode(bpe.encode(text)) == text


@pytest.mark.slow
def test_gpt2_gives_the_ids_of_tokenizers(need_model):
    files = need_model(GPT2, "vocab.json", "merges.txt", "config.json")[:2]
    ours, theirs = ws.BPE.load(GPT2), ByteLevelBPETokenizer(*map(str, files))
    texts = [*AWKWARD, *ws.datasets.lee().documents, *ws.datasets.reviews("zh").texts[:300]]
    for text in texts:
        assert ours.encode(text) == theirs.encode(text).ids


def test_saved_files_serve_us_and_tokenizers(bpe, tmp_path):
    bpe.save(tmp_path / "new")
    files = (str(model_file(tmp_path / "new", name)) for name in ("vocab.json", "merges.txt"))
    loaded, theirs = ws.BPE.load(tmp_path / "new"), ByteLevelBPETokenizer(*files)
    for text in (*AWKWARD, *ws.datasets.toy("zh").texts):
        assert bpe.encode(text) == loaded.encode(text) == theirs.encode(text).ids


@pytest.mark.parametrize(
    ("name", "content", "error", "message"),
    [
        ("merges.txt", "a b c", DataError, "cannot be read"),
        ("merges.txt", "zq zq", DataError, "does not number"),
        ("vocab.json", "{", DataError, "vocab.json cannot be read"),
        ("config.json", '{"model_type": "qwen2"}', ValueError, "is a qwen2 model"),
    ],
)
def test_wrong_files_are_refused(bpe, tmp_path, name, content, error, message):
    bpe.save(tmp_path)
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(error, match=message):
        ws.BPE.load(tmp_path)


def test_it_is_a_tokenizer_that_survives_cloning_and_pickling():
    bpe = ws.BPE().fit(["low lower lowest", "low lower lowest"])
    assert bpe("low lowers\n茶") == ["low", "▁lower", "s", r"\n", r"\xe8", r"\x8c", r"\xb6"]
    model = pickle.loads(pickle.dumps(clone(ws.BM25(tokenizer=bpe)))).fit(["a lowest", "a lower"])
    assert model.search("the lowers")[0][0] == 1


def test_bad_input_is_explained(bpe):
    assert len(bpe.vocabulary_) <= 600 and bpe.decode([0xE8]) == "\ufffd"
    with pytest.raises(ValueError, match="An id is from 0"):
        bpe.decode([-1])
    with pytest.raises(TypeError, match="one string"):
        bpe.encode(["tea"])
    with pytest.raises(ValueError, match="size must be a whole number, 256"):
        ws.BPE(100).fit(["tea"])
    with pytest.raises(ValueError, match="corpus is empty"):
        ws.BPE().fit([""])
    with pytest.raises(NotFittedError):
        ws.BPE().encode("tea")


def test_a_pair_that_has_become_rarer_is_merged_if_it_still_occurs_twice():
    texts = ["abc"] + ["ab"] * 4 + ["bc"] * 2  # merging ab takes bc from 3 to 2
    assert ws.BPE().fit(texts).merges_ == [(b"a", b"b"), (b"b", b"c")]
    assert ws.BPE().fit(texts[:-1]).merges_ == [(b"a", b"b")]


@pytest.mark.parametrize(
    ("settings", "added", "message"),
    [
        ({}, [], None),
        ({"lowercase": True}, [], "lower case"),
        ({"unicode_normalizer": "nfkc"}, [], "normalises"),
        ({"add_prefix_space": True}, [], "a space before"),
        ({"dropout": 0.5}, [], "other rules"),
        ({}, ["green tea"], "added words"),
    ],
)
def test_a_tokenizer_json_gives_the_same_ids_or_a_refusal(bpe, tmp_path, settings, added, message):
    bpe.save(tmp_path)
    files = (str(tmp_path / name) for name in ("vocab.json", "merges.txt"))
    theirs = ByteLevelBPETokenizer(*files, **settings)
    theirs.add_tokens(added)
    theirs.add_special_tokens(["<end>"])
    theirs.save(str(tmp_path / "tokenizer.json"))
    if message:
        with pytest.raises(ValueError, match=message):
            ws.BPE.load(tmp_path)
    else:
        assert ws.BPE.load(tmp_path).encode("The Team") == theirs.encode("The Team").ids


@given(st.lists(st.text("aab 茶", min_size=1, max_size=60), min_size=1, max_size=4))
def test_the_steps_are_the_merges_applied_one_after_another(texts):
    bpe, text = ws.BPE(10**6).fit(texts), "".join(texts)
    pieces = [[bytes([byte]) for byte in piece.encode()] for piece in PIECE.findall(text)]
    expected = [(None, list(chain(*pieces)))]
    for rank, (left, right) in enumerate(bpe.merges_):
        for piece in pieces:
            for i in range(len(piece)):
                if piece[i : i + 2] == [left, right]:
                    piece[i : i + 2] = [left + right]
        if (tokens := list(chain(*pieces))) != expected[-1][1]:
            expected.append((rank, tokens))
    assert list(merge_steps(bpe, text)) == expected
    assert [bpe.vocabulary_[i] for i in bpe.encode(text)] == expected[-1][1]


def test_fitting_again_forgets_the_first_text():
    bpe = ws.BPE().fit(["ab", "ab"])
    assert (bpe.merges_, bpe("abcd")) == ([(b"a", b"b")], ["ab", "c", "d"])
    bpe.fit(["cd", "cd"])
    assert (bpe.merges_, bpe("abcd")) == ([(b"c", b"d")], ["a", "b", "cd"])
