"""Keeping a tokenized corpus on disk, so that it is tokenized once."""

import gc
import hashlib
import json
import sys
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordspace.datasets.store import cache_folder, manifest
from wordspace.support.writing import replacing
from wordspace.text.ids import BREAK
from wordspace.text.numbered import Numbered

Documents = list[list[str]]

_KEPT = 3  # copies of each corpus, since one account may have several versions of wordspace


def prepared(name: str, make: Callable[[], Documents]) -> Documents:
    """What `make` gives. A copy that cannot be read is made again, and none need be written."""
    path = cache_folder() / "prepared" / f"{name}-{_fingerprint()}.npz"
    try:
        with path.open("rb") as file, np.load(file) as stored:  # no pickles; checksums are checked
            return _documents(Numbered(stored["ids"], json.loads(stored["words"].tobytes())))
    except (OSError, EOFError, ValueError, LookupError, zipfile.BadZipFile):
        text = Numbered.read(make())
    with suppress(OSError):
        _keep(name, path, text)
    return _documents(text)


def _keep(name: str, path: Path, text: Numbered) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        np.savez(file, ids=text.ids, words=np.frombuffer(json.dumps(text.words).encode(), np.uint8))
    copies = sorted(path.parent.glob(f"{name}-*.npz"), key=lambda copy: copy.stat().st_mtime)
    for copy in copies[:-_KEPT]:
        copy.unlink()


def _documents(text: Numbered) -> Documents:
    """One string object a word, not one a token, which saves most of the memory."""
    words = np.array(list(map(sys.intern, text.words)), dtype=object)
    breaks = np.flatnonzero(text.ids == BREAK).tolist()
    collecting = gc.isenabled()
    gc.disable()  # it would walk the growing corpus again and again, for over half of the time
    try:
        return [words.take(text.ids[start + 1 : end]).tolist() for start, end in pairwise(breaks)]
    finally:
        if collecting:
            gc.enable()


@cache
def _fingerprint() -> str:
    """Of all that a corpus depends on: its files' hashes, our code, and the libraries."""
    package = Path(__file__).parents[1]
    code = sorted([*package.glob("datasets/*.py"), *package.glob("text/*.py")])
    libraries = [version(name) for name in ("numpy", "opencc", "regex", "rjieba")]
    digest = hashlib.sha256(repr([manifest(), libraries, unicodedata.unidata_version]).encode())
    for file in code:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
