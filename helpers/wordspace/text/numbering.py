"""Numbering the tokens of much text at once, with no Python string for each of them.

The plain way is `[numbers[token] for token in text.split()]`, and `number_tokens` gives the same
result. Making and hashing millions of small strings takes most of a count model's time, so:

1. The text stays one run of bytes, and NumPy finds where each token starts and ends.
2. A token's first 8 bytes are read as one 64-bit integer, and equal integers are found together.
   Longer tokens go through this again with their next 8 bytes.
3. Only one copy of each distinct token becomes a string, and is looked up in `numbers`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

END = "\n"  # the token after each document; a Tokenizer gives no token that holds whitespace

_BATCH = 2**22  # bytes
_FEW = 2**15  # bytes; below this, a string for each token is quicker
_SEPARATOR = f" {END} ".encode()
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio (Knuth)
_BLANKS = np.uint64(int.from_bytes(b" " * 8))
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], dtype=np.uint64)


def at_whitespace(text: str) -> bytes:
    """The tokens of `str.split` in UTF-8, between spaces."""
    text = text.strip()
    # The only whitespace that counts as printable is the space, so such text needs no splitting.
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
    first = _first_of_tokens(batch + b" " * 8, starts, ends, rounds=2)
    new = np.flatnonzero(first == np.arange(len(first)))
    words = _cut(batch, starts[new], ends[new]).decode("utf-8", "surrogatepass").split(" ")
    found = np.empty(len(first), np.int32)
    found[new] = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
    return found.take(first)


def _first_of_tokens(batch: bytes, starts: Places, ends: Places, rounds: int) -> Places:
    """For each token, which token is the first with the same bytes.

    A token of up to 8 bytes is its own 64-bit key, filled up with zeros. Its bytes are first XORed
    with a space; no token holds one, so none of them becomes zero. A longer token's key is made of
    two answers, one for its first 8 bytes and one for the rest. Its first byte is zero, which keeps
    it apart from the short keys. After `rounds` such steps, the rest is compared as plain bytes.
    """
    if not rounds:  # few tokens are this long
        seen: dict[bytes, int] = {}
        tokens = _cut(batch, starts, ends).split(b" ")
        return np.fromiter(map(seen.setdefault, tokens, range(len(starts))), np.intp)
    # windows[i] is the 8 bytes from position i on, read as one number.
    windows, lengths = np.ndarray(len(batch) - 8, "<u8", batch, strides=(1,)), ends - starts
    keys = (windows[starts] ^ _BLANKS) & _FIRST_BYTES.take(lengths, mode="clip")
    long = np.flatnonzero(lengths > 8)
    tails = _first_of_tokens(batch, starts[long] + 8, ends[long], rounds - 1)
    keys[long] = (_first_of_keys(keys[long]) * len(long) + tails) << 8
    return _first_of_keys(keys)


def _first_of_keys(keys: NDArray[np.uint64]) -> Places:
    """For each key, where it first appears. A hash table finds most, and a sort the rest."""
    bits = max(len(keys) // 4, 1).bit_length()
    slots = (keys * _SCRAMBLE >> np.uint64(64 - bits)).astype(np.intp)
    table = np.full(2**bits, len(keys))
    np.minimum.at(table, slots, np.arange(len(keys)))
    first = table.take(slots)
    clashed = np.flatnonzero(keys.take(first) != keys)  # another key had the slot before them
    _, earliest, which = np.unique(keys[clashed], return_index=True, return_inverse=True)
    first[clashed] = clashed[earliest[which]]
    return first


def _cut(batch: bytes, starts: Places, ends: Places) -> bytes:
    """These tokens, with one space between them."""
    sizes = ends - starts + 1
    shifts = (ends + 1 - sizes.cumsum()).repeat(sizes)
    return np.frombuffer(batch, np.uint8).take(shifts + np.arange(len(shifts)))[:-1].tobytes()
