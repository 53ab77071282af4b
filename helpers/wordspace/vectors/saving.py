"""Writing vectors for other programs: word2vec's two formats, and the projector's TSV."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from wordspace.support.arrays import Floats
from wordspace.support.escapes import printable, spreadsheet_text
from wordspace.support.progress import progress
from wordspace.support.writing import replacing
from wordspace.text.files import compressing, format_of
from wordspace.vectors.reading import LONGEST_ROW, MOST_DIMENSIONS

# Readers split at ASCII whitespace, and UTF-8 has no code for half a surrogate pair.
_STORABLE = re.compile(r"[^ \t\n\r\v\f\ud800-\udfff]+")
_BATCH = 200  # rows in one write


def require_storable(dim: int) -> None:
    if dim > MOST_DIMENSIONS:
        raise ValueError(f"A vector file has at most {MOST_DIMENSIONS:,} dimensions.")


def write_vectors(path: Path, words: Sequence[str], matrix: Floats) -> None:
    require_storable(matrix.shape[1])
    for word in words:
        if not _STORABLE.fullmatch(word) or len(word) > LONGEST_ROW // 8:
            raise ValueError(
                f"A vector file cannot hold the word {word[:60]!r}: a word there is one short run "
                "of whole characters with no space. Spell a phrase as new_york, or leave it out."
            )
    if format_of(path) == ".bin":
        as_bytes = np.ascontiguousarray(matrix, "<f4").view(f"V{4 * matrix.shape[1]}").ravel()
        rows: Iterator[bytes] = chain.from_iterable(
            as_bytes[first : first + _BATCH].tolist() for first in range(0, len(words), _BATCH)
        )
    else:
        rows = _as_text(matrix, " ")
    with replacing(path) as raw, compressing(path, raw) as file:
        file.write(b"%d %d\n" % matrix.shape)
        spelt = map(str.encode, progress("Saving", words, unit=" words"))
        lines = map(b" ".join, zip(spelt, rows, strict=True))
        while batch := list(islice(lines, _BATCH)):
            file.write(b"\n".join([*batch, b""]))


def write_projector(folder: Path, words: Sequence[str], matrix: Floats) -> None:
    """The projector expects no header over one column, and would skip a label that looks blank."""
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "metadata.tsv") as labels, replacing(folder / "vectors.tsv") as values:
        labels.writelines(f"{_label(word)}\n".encode() for word in words)
        labels.flush()  # a full disk must show before either file is replaced
        rows = progress("Saving", _as_text(matrix, "\t"), len(words), unit=" words")
        values.writelines(row + b"\n" for row in rows)


def _label(word: str) -> str:
    return spreadsheet_text(printable(word) if word.strip(" ") else repr(word))


def _as_text(matrix: Floats, separator: str) -> Iterator[bytes]:
    """Nine significant digits give back any float32 exactly."""
    template = separator.join(["%.9g"] * matrix.shape[1]).encode("ascii")
    return (template % tuple(row.tolist()) for row in matrix)
