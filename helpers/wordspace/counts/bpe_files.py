"""GPT-2's files for a byte-pair encoding, merges.txt and vocab.json."""

import json
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from wordspace.counts.bpe_kernels import Numbers
from wordspace.datasets.pretrained import damaged, model_file, model_folder, model_settings
from wordspace.support.writing import replacing
from wordspace.text.files import FilePath

# The files spell a printable byte as its Latin-1 character, and the others from U+0100 upwards.
_UNPRINTABLE = [*range(33), *range(127, 161), 173]
_TO_LETTERS = [256 + _UNPRINTABLE.index(b) if b in _UNPRINTABLE else b for b in range(256)]
_TO_BYTES = [*range(256), *_UNPRINTABLE]
_UNNUMBERED = "vocab.json does not number all its bytes and tokens"


def read_bpe(model: FilePath) -> tuple[list[bytes], Numbers, Numbers]:
    """Each id's bytes, each byte's id, and a row for each merge: left, right and their result."""
    folder = model_folder(model)
    if folder is None or (folder / "config.json").exists():
        kind = model_settings(model, "config.json").get("model_type")
        if kind not in ("gpt2", "roberta"):
            raise ValueError(f"{model} is a {kind} model. BPE cuts text only as GPT-2 does.")
    ids, path = model_settings(model, "vocab.json"), model_file(model, "merges.txt")
    try:
        vocabulary = _bytes(sorted(ids, key=ids.get))
        merges: list[int] = []
        for line in path.read_text(encoding="utf-8-sig").splitlines():
            if (pair := line.split()) and not line.startswith("#version"):
                left, right = pair
                merges += ids[left], ids[right], ids[left + right]
        byte_ids = np.array([ids[letter] for letter in _letters(bytes(range(256)))])
    except (ValueError, AttributeError) as error:
        raise damaged(path, error) from None
    except KeyError:
        raise damaged(path, _UNNUMBERED) from None
    if sorted(ids.values()) != list(range(len(ids))):
        raise damaged(path, _UNNUMBERED)
    return vocabulary, byte_ids.astype(np.int64), np.array(merges, np.int64).reshape(-1, 3)


def write_bpe(folder: Path, vocabulary: list[bytes], merges: Numbers) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokens = list(map(_letters, vocabulary))
    ids = {token: i for i, token in enumerate(tokens)}
    pairs = zip(*merges.T[:2].tolist(), strict=True)
    lines = [f"{tokens[left]} {tokens[right]}\n" for left, right in pairs]
    with replacing(folder / "vocab.json") as first, replacing(folder / "merges.txt") as second:
        first.write(json.dumps(ids, ensure_ascii=False).encode())
        second.write("".join(["#version: 0.2\n", *lines]).encode())


def _letters(token: bytes) -> str:
    return token.decode("latin-1").translate(_TO_LETTERS)


def _bytes(tokens: list[str]) -> list[bytes]:
    joined = "".join(tokens).translate(_TO_BYTES).encode("latin-1")
    return [joined[start:end] for start, end in pairwise(accumulate(map(len, tokens), initial=0))]
