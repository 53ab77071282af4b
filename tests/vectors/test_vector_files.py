"""Vector files as other programs write them, and as they get damaged."""

import bz2
import gzip
import pickle
import struct
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import wordspace as ws
from wordspace.vectors import reading

NAMES = ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz", "v.txt.bz2", "v.bin.xz"]
WORDS = ["茶", "茶\u3000", "\u3000", "a\u00a0b", "\u00a0", "x\u2028\x85y", "Tea", "tea", "12", "#"]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 3)).astype(np.float32)
MATRIX[0] = np.frombuffer(b" \n \n" * 3, "<f4")  # a binary row may hold the separators' bytes
TEA, HOT = "茶 ".encode() + struct.pack("<2f", 1, 0.5), b"hot " + struct.pack("<2f", -2, 0)


@pytest.fixture
def load(tmp_path):
    def write_and_load(name, content, limit=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        vectors = ws.WordVectors.load(str(tmp_path / name), limit=limit)
        return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True))

    return write_and_load


@pytest.mark.parametrize("name", NAMES)
def test_gensim_reads_ours_and_we_read_gensim_s(gensim, tmp_path, name):
    path, binary = str(tmp_path / name), ".bin" in name
    ws.WordVectors(WORDS, MATRIX).save(path)
    theirs = gensim.models.KeyedVectors.load_word2vec_format(path, binary=binary)
    assert theirs.index_to_key == WORDS
    np.testing.assert_array_equal(theirs.vectors, MATRIX)
    Path(path).unlink()
    theirs.save_word2vec_format(path, binary=binary)
    ours = ws.WordVectors.load(path)
    assert ours.words == WORDS
    np.testing.assert_array_equal(ours.matrix, MATRIX)
    assert ws.WordVectors.load(path, limit=2).words == WORDS[:2]


@pytest.mark.parametrize("name", ["test_glove.txt", "toy-model.vec", "euclidean_vectors.bin"])
def test_files_from_glove_fasttext_and_word2vec_load_as_in_gensim(gensim, name):
    path = gensim.test.utils.datapath(name)
    how = {"binary": name.endswith(".bin"), "no_header": "glove" in name}
    theirs = gensim.models.KeyedVectors.load_word2vec_format(path, **how)
    ours = ws.WordVectors.load(path)
    assert ours.words == theirs.index_to_key
    np.testing.assert_array_equal(ours.matrix, theirs.vectors)


@pytest.mark.parametrize("name", NAMES[:2])
@given(
    words=st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters=" \t\n\r\v\f"), min_size=1),
        min_size=2, max_size=2, unique=True,
    ),
    matrix=arrays("f4", (2, 3), elements={"allow_nan": False, "allow_infinity": False}),
)  # fmt: skip
def test_any_words_and_values_come_back_exactly(tmp_path_factory, name, words, matrix):
    ws.WordVectors(words, matrix).save(path := tmp_path_factory.getbasetemp() / name)
    loaded = ws.WordVectors.load(path)
    assert (loaded.words, loaded.matrix.tobytes()) == (words, matrix.tobytes())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", "2 2\n茶 1.000000 0.500000 \nhot -2.000000 0.000000 \n"),
        ("v.txt", "茶 1 0.5\nhot -2 0\n\n"),
        ("v.txt", "\ufeff2 2\r\n\r\n茶 1 5e-1\r\nhot -2 0"),
        ("v.txt", "\ufeff茶\t1\t.5\r\nhot  -2  0\r\n"),
        ("v.txt", "1 2\n茶 1 0.5\nhot -2 0\n"),  # GloVe's header leaves out its last row
        ("v.bin", b"2 2\n" + TEA + b"\n" + HOT + b"\n"),
        ("V.BIN", b"2 2\n" + TEA + HOT),
        ("v.bin", b"1 2\n" + TEA + HOT),
    ],
)
def test_every_variant_loads(load, name, content):
    assert load(name, content) == {"茶": [1, 0.5], "hot": [-2, 0]}


def test_a_repeated_word_keeps_its_first_vector(load):
    with pytest.warns(UserWarning, match="repeats 1 of its words, such as 'a'"):
        assert load("v.txt", "4 1\na 1\na 2\nb 3\nc 4\n", limit=2) == {"a": [1], "b": [3]}


def test_many_rows_beyond_the_header_are_loaded_with_a_warning(load):
    with pytest.warns(UserWarning, match="has 3 rows, though its header says 1"):
        assert len(load("v.txt", "1 1\na 1\nb 2\nc 3\n")) == 3


def test_a_limit_reads_no_further(load):
    assert load("v.txt", "900000000000 1\na 1\nb broken", limit=1) == {"a": [1]}
    assert load("v.txt", "a 1\n", limit=10**12) == {"a": [1]}
    with pytest.raises(ValueError, match="limit must be"):
        load("v.txt", "a 1\n", limit=0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", "2 2\na 1 2\nb 1\n", "line 3: found 1 values after the word, not 2"),
        ("v.txt", "a 1 2\nb 1 2\ngreen tea 1 2\n", "line 3: found 3 values"),
        ("v.txt", "a 1 2\n\nb 1,5 2\n", "line 3: not a number: '1,5'"),
        ("v.txt", "3 2\na 1 2\nb 1 2\n", "cut short: it ends after entry 2, and its header says 3"),
        ("v.txt", "a 1 2\n\nb nan 2\n", "line 3: 'b' holds NaN"),
        ("v.txt", "a 1 2\nb 1e99 2\n", "line 2: float too large"),
        ("v.txt", "a 1 2\n我们 1 2\n".encode("gbk"), "line 2: the word .* is not UTF-8"),
        ("vectors.tsv", "0.5\t1\t2\n-1e-3\t3\t4\n", "numbers where its words should be"),
        ("vectors.tsv", "1\t0\t0\n0\t1\t0\n0\t0\t1\n", "projector's vectors.tsv"),
        ("v.txt", bz2.compress(b"a 1 2"), "end its name with .bz2"),
        ("v.bin", b"2 2\n" + TEA + HOT[:-1], "entry 2: the file is cut short"),
        ("v.bin", b"3 2\n" + TEA + HOT, "cut short: it ends after entry 2"),
        ("v.bin", b"2 2\n" + HOT + TEA[1:], "entry 2: the word .* is not UTF-8"),
        ("v.bin", b"1 1\na " + struct.pack("<f", np.inf), "entry 1: 'a' holds NaN or infinity"),
        ("v.bin", "1 2\na 0.1 0.2\n", "is a text file, and .bin means binary"),
        ("v.w2v", b"2 2\n" + TEA + HOT, "binary format in a file named .bin"),
        ("v.bin", struct.pack("<2i", 793712314, 12), "a fastText model; use its .vec file"),
        ("v.bin", struct.pack("<4d", 1, 2, 3, 4), "does not start with its two sizes"),
        pytest.param("v.txt", gzip.compress(b"a 1"), "end its name with .gz", id="gzip"),
        pytest.param("v.txt.gz", gzip.compress(b"a 1\n")[:-9], "is damaged", id="cut gzip"),
        ("v.txt", "a 1".encode("utf-16"), "is UTF-16"),
        ("v.txt", "Green tea is hot\n", "line 1: not a number: 'tea'. Expected word2vec"),
        ("v.txt", "", "has no vector"),
        ("v.txt", "0 2\n", "holds no vectors"),
        ("v.bin", "1 999999999\n", "no vector of 1 to 100,000 numbers"),
    ],
)
def test_a_damaged_file_names_the_place(load, name, content, message):
    with pytest.raises(ValueError, match=message):
        load(name, content)


def test_a_file_too_large_for_memory_is_refused_from_its_header(load):
    with pytest.raises(MemoryError, match="--limit"):
        load("v.bin", "900000000000 300\n")


@pytest.mark.parametrize("name", NAMES[:2])
def test_an_endless_row_is_refused(load, name):
    with pytest.raises(ValueError, match=r"(line 2|entry 1):"):
        load(name, b"1 2\n" + b"a" * 3 * reading.LONGEST_ROW + b" 1 2\n")


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize("name", NAMES[:2])
def test_nothing_is_unpickled(load, tmp_path, name, protocol):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    with pytest.raises(ValueError, match="Expected word2vec"):
        load(name, pickle.dumps(Trap(), protocol))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("word", ["green tea", "a\tb", "a\n", "", "\ud83d"], ids=ascii)
@pytest.mark.parametrize("name", NAMES[:2])
def test_a_word_that_would_break_the_file_is_refused_before_writing(tmp_path, name, word):
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(ValueError, match="cannot hold the word") as error:
        ws.WordVectors(["hot", word], [[1], [2]]).save(tmp_path / name)
    assert repr(word) in str(error.value)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_large_file_is_loaded_in_place_and_stays_read_only(tmp_path):
    matrix = np.random.default_rng(0).random((8000, 1000), dtype=np.float32)
    ws.WordVectors(map(str, range(8000)), matrix).save(tmp_path / "v.bin")
    tracemalloc.start()
    try:
        loaded = ws.WordVectors.load(tmp_path / "v.bin")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.75 * matrix.nbytes
    assert np.array_equal(loaded.matrix, matrix)
    with pytest.raises(ValueError, match="WRITEABLE"):
        loaded.matrix.flags.writeable = True


@pytest.mark.parametrize(
    ("name", "content"),
    [("v.txt", b"\xe8\x8c 1 2\nhot -2 0\n"), ("v.bin", b"2 2\n" + TEA[:2] + TEA[3:] + HOT)],
)
def test_a_word_that_word2vec_c_cut_inside_a_character_is_left_out(load, name, content):
    with pytest.warns(UserWarning, match=r"1: the word is cut inside a character.* 1 in all"):
        assert load(name, content) == {"hot": [-2, 0]}


def test_whole_numbers_may_be_words(load):
    assert load("nodes.txt", "7 1 2\n12 3 4\n") == {"7": [1, 2], "12": [3, 4]}
