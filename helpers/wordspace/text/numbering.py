"""Numbering the tokens of much text at once, with no Python string for each of them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

END = "\n"  # the token after each document; a Tokenizer gives no token that holds whitespace

_BATCH = 2**22  # bytes
_FEW = 2**15  # bytes; below this, a string for each token is quicker
_SEPARATOR = f" {END} ".encode()
_BLANKS = np.uint64(int.from_bytes(b" " * 8))
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], dtype=np.uint64)


def at_whitespace(text: str) -> bytes:
    """The tokens of `str.split` in UTF-8, between spaces. No other whitespace is printable."""
    text = text.strip()
    return (text if text.isprintable() else " ".join(text.split())).encode("utf-8", "surrogatepass")


def batches(documents: Iterable[bytes]) -> Iterator[bytes]:
    """Documents whose tokens stand between spaces, laid end to end."""
    batch = bytearray(b" ")
    for document in documents:
        batch += document
        batch += _SEPARATOR
        if len(batch) > _BATCH:
            yield bytes(batch)
            del batch[1:]
    if len(batch) > 1:
        yield bytes(batch)


def number_tokens(batch: bytes, numbers: dict[str, int]) -> NDArray[np.int32]:
    """Each token's number. `numbers` must give a new word the next one."""
    if len(batch) < _FEW:
        tokens = filter(None, batch.decode("utf-8", "surrogatepass").split(" "))
        return np.fromiter(map(numbers.__getitem__, tokens), np.int32)
    in_token = np.frombuffer(batch, np.uint8) != ord(" ")
    starts, ends = (np.flatnonzero(in_token[1:] != in_token[:-1]) + 1).reshape(-1, 2).T
    codes = _codes(batch + b" " * 8, starts, ends, rounds=2)
    places = np.empty(codes.max() + 1, dtype=np.intp)
    places[codes] = np.arange(len(codes))  # any place of a word will do
    words = _cut(batch, starts[places], ends[places]).decode("utf-8", "surrogatepass").split(" ")
    return np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)).take(codes)


def _codes(batch: bytes, starts: Places, ends: Places, rounds: int) -> Places:
    """The same code for the same bytes, counting up in order of first appearance.

    Up to 8 bytes are their own 64-bit key, in which blanks become 0, so no token's byte does.
    A longer token's key is a 0 byte, then the codes of its first 8 bytes and of the rest.
    """
    from pandas import factorize

    if not rounds:
        return factorize(np.array(_cut(batch, starts, ends).split(b" "), object))[0][: len(starts)]
    windows, lengths = np.ndarray(len(batch) - 8, "<u8", batch, strides=(1,)), ends - starts
    keys = (windows[starts] ^ _BLANKS) & _FIRST_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    heads, tails = factorize(keys[long])[0], _codes(batch, starts[long] + 8, ends[long], rounds - 1)
    keys[long] = (heads * len(long) + tails) << 8
    return factorize(keys, size_hint=len(keys) // 16)[0]  # words repeat; a small table is quick


def _cut(batch: bytes, starts: Places, ends: Places) -> bytes:
    """These tokens, with one space between them."""
    sizes = ends - starts + 1
    shifts = (ends + 1 - sizes.cumsum()).repeat(sizes)
    return np.frombuffer(batch, np.uint8).take(shifts + np.arange(len(shifts)))[:-1].tobytes()
