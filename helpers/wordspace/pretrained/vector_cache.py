"""Vectors kept on disk between runs, in one SQLite file that only its user can read.

A key is a hash of a model's weights and of the ids that it read. So an entry cannot go stale: a
changed text, prompt or model asks for another key. No text is stored.
"""

import os
import sqlite3
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
import platformdirs

from wordspace.support.arrays import Floats

LARGEST = 500 * 10**6  # bytes
_OVERHEAD = 400  # bytes that an entry takes besides its vector: key, time, indexes and slack
_SET_UP = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA page_size = 16384;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, used INTEGER, vector BLOB);
"""
_DROP_OLDEST = """
    DELETE FROM vectors WHERE rowid IN (
        SELECT rowid FROM (
            SELECT rowid, SUM(LENGTH(vector) + ?) OVER (ORDER BY used DESC, rowid DESC) AS size
            FROM vectors
        ) WHERE size > ?
    )
"""


def cache_file() -> Path:
    """Apart from the data cache, which a class may share and which graded code can read."""
    folder = os.environ.get("WORDSPACE_VECTOR_CACHE") or platformdirs.user_cache_dir(
        "wordspace-vectors", appauthor=False
    )
    return Path(folder).expanduser() / "vectors-1.sqlite"


class VectorCache:
    """Use it in a `with` block. If the file cannot be used, it warns once and holds nothing."""

    def __init__(self) -> None:
        self.path = cache_file()
        self._database: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        with self._giving_up_on_failure():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._database = sqlite3.connect(self.path, timeout=30)
            self._database.executescript(_SET_UP)
        return self

    def __exit__(self, *_: object) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def get(self, keys: Iterable[bytes], dim: int) -> dict[bytes, Floats]:
        """The vectors that are here. They count as just used."""
        found: dict[bytes, Floats] = {}
        if database := self._database:
            with self._giving_up_on_failure(), database:
                for key in keys:
                    row = database.execute("SELECT vector FROM vectors WHERE key = ?", [key])
                    if (stored := row.fetchone()) and len(stored[0]) == 4 * dim:
                        found[key] = np.frombuffer(stored[0], "<f4")
                now = time.time_ns()
                used = [(now, key) for key in found]
                database.executemany("UPDATE vectors SET used = ? WHERE key = ?", used)
        return found

    def put(self, vectors: Mapping[bytes, Floats]) -> None:
        """Store vectors. Past the limit, those that were used longest ago make room."""
        if database := self._database:
            rows = [(key, time.time_ns(), v.astype("<f4").tobytes()) for key, v in vectors.items()]
            with self._giving_up_on_failure(), database:
                database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
                size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                if database.execute(size).fetchone()[0] > LARGEST:
                    database.execute(_DROP_OLDEST, [_OVERHEAD, 0.8 * LARGEST])

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.__exit__()
            warnings.warn(
                f"Going on without the vector cache {self.path} ({error}). Delete it if it is "
                "damaged, or set WORDSPACE_VECTOR_CACHE to a folder that you can write to.",
                stacklevel=1,
            )
