"""A sheet's given cells as the browser gets them, prepared once and then kept in the cache."""

import base64
import json
import os
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit import CourseError
from coursekit.book.practice import preparing
from coursekit.book.practice.fetching import book_cache
from coursekit.book.practice.preparing import Step
from coursekit.book.practice.runtime import digest
from coursekit.build.records import library_digest
from coursekit.files import replace_file

_PATIENCE = 600  # seconds
_PREPARERS = ("preparing.py", "publishing.py", "names.py", "in_browser.py")
_KEPT = 3  # copies of each sheet, since one account may have several courses


def prepared_steps(sheet: str, cells: list[str]) -> list[Step]:
    """`sheet` names them in the cache, and in an error."""
    code = [Path(__file__).with_name(name).read_bytes() for name in _PREPARERS]
    key = digest(b"".join([json.dumps([cells, library_digest()]).encode(), *code]))
    path = book_cache() / "given" / sheet / f"{key}.json"
    with suppress(OSError, ValueError, TypeError):
        return [Step(**step) for step in json.loads(path.read_bytes())]
    made = _prepare(sheet, cells)
    with suppress(OSError):  # the cache may be read-only
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, made)
        for old in sorted(path.parent.glob("*.json"), key=lambda p: p.stat().st_mtime)[:-_KEPT]:
            old.unlink()
    return [Step(**step) for step in json.loads(made)]


def values_of(step: Step) -> bytes:
    return zlib.decompress(base64.b64decode(step.values)) if step.values else b""


def _prepare(sheet: str, cells: list[str]) -> bytes:
    """In an empty folder: the terms of a lecturer's own files are unknown, so none is read."""
    settings = {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "WORDSPACE_DATA": _data_folder()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        result = Path(folder, ".steps.json")
        try:
            subprocess.run(
                [sys.executable, "-m", preparing.__name__, result],
                input=json.dumps(cells).encode(),
                cwd=folder,
                env=os.environ | settings,
                capture_output=True,
                timeout=_PATIENCE,
                check=True,
            )
        except subprocess.SubprocessError as error:
            said = (getattr(error, "stderr", b"") or b"").decode(errors="replace").strip()
            raise CourseError(f"The given code of {sheet} did not finish: {said[-300:]}") from None
        return result.read_bytes()


def _data_folder() -> str:
    return str(book_cache().parent.resolve())
