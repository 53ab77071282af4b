"""GPT-2's files for a byte-pair encoding, merges.txt and vocab.json."""

import json
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wordspace.counts.bpe_kernels import Numbers
from wordspace.datasets.pretrained import (
    GPT2,
    NoSuchFileError,
    damaged,
    model_file,
    model_settings,
)
from wordspace.support.writing import replacing
from wordspace.text.files import FilePath

# The files spell a printable byte as its Latin-1 character, and the others from U+0100 upwards.
_UNPRINTABLE = [*range(33), *range(127, 161), 173]
_TO_LETTERS = [256 + _UNPRINTABLE.index(b) if b in _UNPRINTABLE else b for b in range(256)]
_TO_BYTES = [*range(256), *_UNPRINTABLE]
_OTHER_RULES = ("dropout", "continuing_subword_prefix", "end_of_word_suffix", "ignore_merges")
_UNNUMBERED = "vocab.json does not number all its bytes and tokens"


def read_bpe(model: FilePath) -> tuple[list[bytes], Numbers, Numbers]:
    """Each id's bytes, each byte's id, and a row for each merge: left, right and their result."""
    _require_like_gpt2(model)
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


def _require_like_gpt2(model: FilePath) -> None:
    """A model's other files can ask for steps that would give other ids than ours."""
    kind = _settings(model, "config.json").get("model_type", "gpt2")
    if kind not in ("gpt2", "roberta"):
        raise ValueError(f"{model} is a {kind} model. BPE cuts text only as GPT-2 does.")
    if model == GPT2:  # its other files need not be downloaded
        return
    full, short = _settings(model, "tokenizer.json"), _settings(model, "tokenizer_config.json")
    cutter, merger = full.get("pre_tokenizer") or {}, full.get("model") or {}
    added = [*full.get("added_tokens", []), *short.get("added_tokens_decoder", {}).values()]
    differences = {
        "normalises text first, say to lower case": full.get("normalizer"),
        "cuts text into pieces by another rule": full
        and (cutter.get("type") != "ByteLevel" or not cutter.get("use_regex", True)),
        "puts a space before the text": any(s.get("add_prefix_space") for s in (cutter, short)),
        "merges by other rules": merger.get("type", "BPE") != "BPE"
        or any(map(merger.get, _OTHER_RULES)),
        "has added words": not all(token.get("special") for token in added),
    }
    for difference, is_there in differences.items():
        if is_there:
            raise ValueError(
                f"The tokenizer of {model} {difference}. BPE cuts text only as GPT-2 does; "
                "read this one with the tokenizers library."
            )


def _settings(model: FilePath, filename: str) -> Any:
    try:
        return model_settings(model, filename)
    except NoSuchFileError:
        return {}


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
