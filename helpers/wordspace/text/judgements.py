"""A user's own test sets: rated word pairs and analogy questions."""

import csv
import re
from pathlib import Path

from wordspace.text.files import LARGEST_LIST, NAME_THE_ENCODING, FilePath, stream_lines
from wordspace.text.spelling import normalize

Rows = list[tuple[int, list[str]]]  # each with its line number

_DELIMITERS = "\t;,，| "
_HEAD = 100  # the lines in which to look for the delimiter and a header
_LONGEST_LINE = 1000
# What a header may call each column that we need.
_WORD_NAMES = [rf"\D+{n}|((word|term)[ _]?)?{letter}" for n, letter in enumerate("abcd", start=1)]
_PAIR_NAMES = [*_WORD_NAMES[:2], r".*(score|rating|sim|human|mean|gold|分|相似|相关).*"]
# A comma is a decimal point, except that 1,250 could be a thousand and more.
_RATING = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+)(e[-+]?\d\d?)?")


def read_word_pairs(path: FilePath, *, encoding: str = "utf-8") -> list[tuple[str, str, float]]:
    """A word, a word and a rating on each line, for `evaluate.word_similarity`.

    path, encoding: the file, and its encoding, such as "gbk".
    """
    pairs = []
    for number, (a, b, cell) in _rows(path, encoding, "two words and a rating", _PAIR_NAMES):
        rating = normalize(cell).replace("−", "-")
        if not _RATING.fullmatch(rating):
            raise ValueError(
                f"{path}, line {number}: {cell[:30]!r} is not a rating such as 7.25. "
                "If the line is a header or a note, start it with #."
            )
        pairs.append((a, b, float(rating.replace(",", "."))))
    return pairs


def read_analogies(path: FilePath, *, encoding: str = "utf-8") -> list[tuple[str, ...]]:
    """Four words on each line, a : b :: c : d, for `evaluate.analogy_accuracy`.

    path, encoding: the file, and its encoding, such as "gbk".
    """
    return [tuple(row) for _, row in _rows(path, encoding, "four words", _WORD_NAMES)]


def _rows(path: FilePath, encoding: str, expected: str, names: list[str]) -> Rows:
    """The numbered rows below any header. Notes start with #, and section names with a colon."""
    stream = stream_lines(Path(path).expanduser(), encoding, NAME_THE_ENCODING, LARGEST_LIST)
    lines = [
        (number, line.rstrip())
        for number, line in enumerate(stream, start=1)
        if line.strip() and not line.lstrip('" \t').startswith(("#", ":", "："))
    ]
    if overlong := [number for number, line in lines if len(line) > _LONGEST_LINE]:
        raise ValueError(f"{path}, line {overlong[0]}: far too long to be {expected}.")
    width = len(names)
    delimiter = max(
        _DELIMITERS, key=lambda d: sum(len(_split(line, d)) >= width for _, line in lines[:_HEAD])
    )
    rows = [(number, cells) for number, line in lines if (cells := _split(line, delimiter))]
    rows = _below_header(rows, names)
    if not rows:
        raise ValueError(f"{path} has no lines of {expected}.")
    for number, cells in rows:
        if len(cells) != width or not all(cells):
            raise ValueError(
                f"{path}, line {number}: expected {expected}, and found {cells[: width + 1]}. "
                "If the line is a title or a note, start it with #."
            )
    return rows


def _below_header(rows: Rows, names: list[str]) -> Rows:
    """A header picks the columns and their order, and what stands above it is a title."""
    for start, (_, header) in enumerate(rows[:_HEAD]):
        cells = list(map(normalize, header))
        found = [[i for i, cell in enumerate(cells) if re.fullmatch(name, cell)] for name in names]
        if all(len(places) == 1 for places in found):
            return [
                # A row that is too long stays as it is, to be refused.
                (n, row if len(row) > len(header) else [row[i] for [i] in found if i < len(row)])
                for n, row in rows[start:]
                if row != header
            ]
        if len(cells) == len(names) and all(cells):  # this is data, so there is no header
            break
    return rows


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    unpadded = line.rstrip(delimiter + " ")  # spreadsheets pad rows with empty cells
    [cells] = csv.reader([unpadded], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells] if any(cells) else []
