"""A user's own documents, from a file or a folder."""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, overload

from wordspace.language import tr
from wordspace.text.files import (
    WORKBOOKS,
    FilePath,
    format_of,
    require_encoding,
    require_plain,
    require_present,
    require_size,
    stream_lines,
)
from wordspace.text.headers import Column, Record, list_names
from wordspace.text.json_records import read_json
from wordspace.text.named import Named
from wordspace.text.tables import read_table

_TEXT = {"", ".txt", ".text", ".md", ".rst"}
_TABLE = {".csv", ".tsv"}
_JSON = {".jsonl", ".ndjson", ".json"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
# Chinese is wrapped in the middle of a word, with no space to stand for the break.
_CHINESE_WRAP = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff5e])\n(?=[\u3001-\u9fff\uff01-\uff5e])")

Kind = TypeVar("Kind", str, list[str])


@dataclass(frozen=True)
class Documents(Generic[Kind]):
    """Reads its files afresh on each pass, holding one document at a time.

    `read_documents` makes one, and explains its settings.
    """

    path: Path
    files: tuple[Path, ...]
    column: Column | None
    encoding: str
    pretokenized: bool
    id_column: Column | None = None
    paragraphs: bool = False
    whole_files: bool = False
    # Each is called once a whole pass ends, with these documents and a count of their lengths.
    when_read: list[Callable[[Any, Counter[int]], None]] = field(
        default_factory=list, compare=False
    )

    @property
    def unit(self) -> str:
        """What one document is: "row", "paragraph", "file" or "line"."""
        if self.column is not None or _is_table(self.files[0]):
            return "row"
        if self.whole_files:
            return "file"
        return "paragraph" if self.paragraphs else "line" if self.files[0] == self.path else "file"

    def __iter__(self) -> Iterator[Kind]:
        return map(itemgetter(1), self.records())

    def named(self) -> Iterator[Named]:
        """Each document after its id or, if it has none, its place: "line 3" or "a/b.txt"."""
        return (Named(own_id or place, document) for place, document, own_id in self.records())

    def records(self) -> Iterator[tuple[str, Kind, str]]:
        """Each document between its place and its cell of `id_column`, which may be ""."""
        lengths = defaultdict[int, int](int)  # twice as quick as a Counter
        blank: list[str] = []
        unit = self.unit
        for file in self.files:
            inner = "" if file == self.path else file.relative_to(self.path).as_posix()
            for place, text, own_id in self._read(file):
                where = f"{inner}, {place}" if inner and place else inner or place or file.name
                if text := text.strip():
                    document: Any = text.split() if self.pretokenized else text
                    lengths[len(document)] += 1
                    yield where, document, own_id.strip()
                elif unit != "line":  # in a text file, a blank line is only spacing
                    blank.append(where)
        if not lengths:
            raise ValueError(tr("{} holds no text.").format(self.path))
        if blank:
            warnings.warn(
                f"Left out {len(blank):,} {unit}{'s' * (len(blank) > 1)} with no text in "
                f"{self.path}: {'; '.join(blank[:3])}{'; ...' * (len(blank) > 3)}. Positions count "
                f"only the {unit}s that were kept, so find a document by its name or id.",
                stacklevel=1,
            )
        while self.when_read:
            self.when_read.pop()(self, Counter(lengths))

    def unbroken(self) -> "Documents[Kind]":
        """The same text, but a book or a Markdown file is one document, headings and all."""
        is_prose = self.paragraphs or format_of(self.files[0]) in {".md", ".markdown", ".rst"}
        return replace(self, whole_files=is_prose, pretokenized=False)

    def _read(self, file: Path) -> Iterator[Record]:
        column = "text" if self.column is None else self.column
        if (suffix := format_of(file)) in _JSON:
            return read_json(file, column, self.id_column, self.encoding)
        if suffix in WORKBOOKS:
            from wordspace.text.workbooks import read_workbook  # openpyxl is slow to import

            return read_workbook(file, column, self.id_column)
        if self.unit == "row":
            return read_table(file, column, self.id_column, self.encoding)
        lines = stream_lines(file, self.encoding)
        if self.unit == "file":
            return iter([("", "".join(lines), "")])
        if self.unit == "paragraph":
            return _paragraphs(lines, self.pretokenized)
        return ((f"line {number}", line, "") for number, line in enumerate(lines, start=1))

    def __repr__(self) -> str:
        return f"<Documents in {self.path}>"


@overload
def read_documents(
    path: FilePath,
    *,
    column: Column | None = ...,
    encoding: str = ...,
    pretokenized: Literal[False] = ...,
    id_column: Column | None = ...,
    paragraphs: bool = ...,
) -> Documents[str]: ...
@overload
def read_documents(
    path: FilePath,
    *,
    column: Column | None = ...,
    encoding: str = ...,
    pretokenized: bool,
    id_column: Column | None = ...,
    paragraphs: bool = ...,
) -> Documents[str] | Documents[list[str]]: ...
def read_documents(
    path: FilePath,
    *,
    column: Column | None = None,
    encoding: str = "utf-8",
    pretokenized: bool = False,
    id_column: Column | None = None,
    paragraphs: bool = False,
) -> Documents[str] | Documents[list[str]]:
    """A corpus that is streamed from disk and can be read many times.

    Blank documents are skipped; where they are rows or files, a warning says which.

    path: a text file (a document a line), a folder (a document a file), or a CSV, TSV, Excel or
        JSON file (a document a row). Any file may also end in .gz, .bz2 or .xz.
    column: the name of the text column, by default "text"; or, if there is no header, its
        number, counting from 1.
    encoding: such as "gbk" or "utf-16". It is never guessed.
    pretokenized: split at whitespace into token lists, which are then used as they are.
    id_column: the column whose values `named()` gives in place of line numbers.
    paragraphs: in text files, a document ends at a blank line, as in a hard-wrapped book.

    >>> _ = Path("notes.csv").write_text("id,text\\n7,green tea\\n9,hot tea", encoding="utf-8")
    >>> list(read_documents("notes.csv"))
    ['green tea', 'hot tea']
    >>> dict(read_documents("notes.csv", id_column="id").named())
    {'7': 'green tea', '9': 'hot tea'}
    """
    require_encoding(encoding)
    if path == "":  # Path would take this for the current folder
        raise ValueError("The path is empty. Give a file or a folder.")
    path = Path(path).expanduser()
    if not path.is_dir() and format_of(path) not in WORKBOOKS:
        require_plain(path)
    require_present(path)
    files = _choose(path, column) if path.is_dir() else [path]
    require_size(path, sum(file.stat().st_size for file in files))
    documents = Documents[str](
        path, tuple(files), column, encoding, pretokenized, id_column, paragraphs
    )
    if id_column is not None and documents.unit != "row":
        raise ValueError(f"{path} is not a table, so it has no id column {id_column!r}.")
    if paragraphs and documents.unit == "row":
        raise ValueError(f"{path} is a table: a document is a row, and cannot be a paragraph.")
    return documents


def _is_table(file: Path) -> bool:
    return format_of(file) in _TABLE | _JSON | WORKBOOKS


def _paragraphs(lines: Iterator[str], pretokenized: bool) -> Iterator[Record]:
    numbered = enumerate(map(str.strip, lines), start=1)
    for has_text, group in groupby(numbered, key=lambda item: bool(item[1])):
        if has_text:
            numbers, parts = zip(*group, strict=True)
            text = "\n".join(parts)
            unwrapped = text if pretokenized else _CHINESE_WRAP.sub("", text)
            yield f"line {numbers[0]}", unwrapped.replace("\n", " "), ""


def _choose(folder: Path, column: Column | None) -> list[Path]:
    """The folder's text files or, if it has none or a column is named, its tables."""
    names = sorted(_walk(folder), key=lambda path: path.parts)  # Windows paths sort without case
    files = [path for path in names if path.is_file()]
    texts = [file for file in files if format_of(file) in _TEXT or format_of(file)[1:].isdigit()]
    tables = list(filter(_is_table, files))
    chosen = (texts or tables) if column is None else (tables or texts)
    if not chosen:
        raise ValueError(f"{folder} has no .txt, .md, .csv, .tsv, .xlsx or .jsonl file.")
    if others := sorted(set(names) - set(chosen)):
        warnings.warn(
            f"Reading {len(chosen):,} of the {len(names):,} files in {folder}. Left out: "
            f"{list_names(path.name for path in others[:3])}{', ...' * (len(others) > 3)}",
            stacklevel=3,
        )
    return chosen


def _walk(folder: Path) -> Iterator[Path]:
    """Everything under a folder but hidden files. Unlike rglob, it fails on an unreadable part."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(folder / entry.name)
            else:
                yield folder / entry.name
