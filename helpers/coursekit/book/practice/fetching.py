"""Getting Pyodide, NumPy and CodeMirror through npm and pip, as this machine has set them up."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit import CourseError
from coursekit.files import replace_file
from wordspace.datasets.store import cache_folder

PINS = tomllib.loads(Path(__file__).with_name("runtime.toml").read_text(encoding="utf-8"))
# The Python and the binary interface of the pinned Pyodide.
_FOR_PYODIDE = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
_PATIENCE = 300  # seconds


class NoRuntimeError(CourseError):
    """A package is not in the cache, and could not be fetched."""


def book_cache() -> Path:
    return cache_folder() / "book"


def archives() -> dict[str, bytes]:
    """Each pinned package's archive, by its name and version. Only the first call fetches."""
    return _cached(PINS["npm"], _npm_pack) | _cached(PINS["pypi"], _pip_download)


def _cached(pins: dict[str, str], command: Callable[[list[str]], list[str]]) -> dict[str, bytes]:
    folder = book_cache() / "packages"
    found = _by_hash(folder)
    if missing := [name for name, sha256 in pins.items() if sha256 not in found]:
        fetched = _fetch(command(missing))
        folder.mkdir(parents=True, exist_ok=True)
        for name in missing:
            if pins[name] not in fetched:
                raise NoRuntimeError(f"{name} is not the expected file: its SHA-256 differs.")
            replace_file(folder / pins[name], fetched[pins[name]])
        found |= fetched
    return {name: found[sha256] for name, sha256 in pins.items()}


def _by_hash(folder: Path) -> dict[str, bytes]:
    contents = (path.read_bytes() for path in folder.glob("[!.]*") if path.is_file())
    return {hashlib.sha256(content).hexdigest(): content for content in contents}


def _fetch(command: list[str]) -> dict[str, bytes]:
    client = "pip" if command[0] == sys.executable else "npm"
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            raise NoRuntimeError(f"{client} did not finish in {_PATIENCE} seconds.") from None
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").split())[:300]
            raise NoRuntimeError(f"{client} could not fetch them ({said}).")
        return _by_hash(Path(folder))


def _npm_pack(names: list[str]) -> list[str]:
    if not (npm := shutil.which("npm")):
        raise NoRuntimeError(
            "npm is not installed. It comes with Node.js (on Windows: winget install "
            "OpenJS.NodeJS.LTS)."
        )
    return [npm, "pack", "--ignore-scripts", "--loglevel=error", "--fetch-retries=0", *names]


def _pip_download(names: list[str]) -> list[str]:
    options = ["--no-deps", "--only-binary=:all:", "--retries=1", *_FOR_PYODIDE]
    return [sys.executable, "-m", "pip", "download", *options, *names]
