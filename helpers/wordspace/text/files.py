"""Opening a file, compressed or not, and reading it as lines."""

import bz2
import errno
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from wordspace.language import tr, tr_name

FilePath = str | os.PathLike[str]

LARGEST_TEXT = 10**10  # bytes; English Wikipedia aside, corpora are far smaller
LARGEST_LIST = 2 * 10**8  # bytes, for files that are held in memory whole
LONGEST_LINE = 25 * 10**7  # characters; text8 is one line of 100 million

SAVE_AS_UTF8 = "Save it as UTF-8."
NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding, such as --encoding gbk or --encoding utf-16 "
    '(in Python, encoding="gbk").'
)

# Each takes an open file and a mode. Without a name or a time, gzip writes the same bytes twice.
_COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_NOT_PLAIN = {
    "a workbook. Export it as CSV": WORKBOOKS,
    "markup, whose tags would become words. Export it as text or CSV": {
        ".html", ".htm", ".xhtml", ".mhtml", ".xml", ".svg", ".rtf", ".ipynb",
    },
    "an archive. Unpack it": {".zip", ".tar", ".tgz", ".7z", ".rar", ".zst"},
    "not plain text. Export it as text or CSV": {
        ".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".odp", ".wps", ".pages", ".numbers",
        ".key", ".epub", ".mobi", ".parquet", ".feather", ".arrow", ".sqlite", ".db", ".pkl",
        ".pickle", ".npy", ".npz", ".png", ".jpg", ".jpeg",
    },
}  # fmt: skip


def format_of(path: Path) -> str:
    """The suffix that names a file's format: ".csv" for both notes.csv and Notes.CSV.gz."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSORS else path.name).suffix.lower()


def compressing(path: Path, file: BinaryIO, mode: str = "wb") -> AbstractContextManager[BinaryIO]:
    """An open file, seen through the compression that its name ends in, if any."""
    compressor = _COMPRESSORS.get(path.suffix.lower())
    return compressor(file, mode) if compressor else nullcontext(file)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """A file's content, decompressed if its name ends in .gz, .bz2 or .xz."""
    require_present(path)
    try:
        with path.open("rb") as raw, compressing(path, raw, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None) or path.suffix.lower() not in _COMPRESSORS:
            raise
        raise ValueError(f"{path} is damaged or is not a {path.suffix} file: {error}.") from None


def require_present(path: Path) -> None:
    """The system's own message would be in English, whatever the reader's language."""
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, tr("No such file or directory"), str(path))


def require_plain(path: Path) -> None:
    suffix = format_of(path)
    for kind, suffixes in _NOT_PLAIN.items():
        if suffix in suffixes:
            raise ValueError(tr("{} is {}.").format(path, tr_name(kind)))


def require_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding. Try utf-8, gbk or utf-16.") from None


def require_size(path: Path, size: int, largest: int = LARGEST_TEXT) -> None:
    if size > largest:
        raise ValueError(f"{path} is over the limit of {largest // 10**6:,} MB. Use a part of it.")


def stream_lines(
    path: Path, encoding: str, remedy: str = NAME_THE_ENCODING, largest: int = LARGEST_TEXT
) -> Iterator[str]:
    """Every line, one at a time, with any kind of line end as \\n and no byte-order mark."""
    require_encoding(encoding)
    require_plain(path)
    require_present(path)
    require_size(path, path.stat().st_size, largest)
    number, size, remedy = 0, 0, tr_name(remedy)
    with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding=encoding) as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise ValueError(
                        f"{path}, line {number}: over the limit of {LONGEST_LINE:,} characters. "
                        "Break it into lines."
                    )
                if "\0" in line:
                    fault = tr("{} is not {} text: line {} holds a zero byte.")
                    raise ValueError(f"{fault.format(path, encoding.upper(), number)} {remedy}")
                if (size := size + len(line)) > largest:  # a compressed file may expand any amount
                    require_size(path, size, largest)
                yield line.removeprefix("\ufeff")  # files joined end to end have one each
        except UnicodeError:
            where = tr(" (somewhere after line {:,})").format(number) if number else ""
            fault = tr("{} is not {}{}.").format(path, encoding.upper(), where)
            raise ValueError(f"{fault} {remedy}") from None


def read_lines(path: FilePath, encoding: str = "utf-8") -> list[str]:
    """The lines of a small file, stripped, without the blank ones."""
    lines = stream_lines(Path(path).expanduser(), encoding, SAVE_AS_UTF8, LARGEST_LIST)
    return [entry for line in lines if (entry := line.strip())]
