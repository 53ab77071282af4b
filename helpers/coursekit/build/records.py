"""What a notebook's outputs came from, so that they are kept for exactly as long as they hold."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import wordspace
from coursekit.files import replace_file
from wordspace.support.locations import DATA

_LIBRARY = Path(wordspace.__file__).resolve().parent
_NOT_FOR_LESSONS = {"__pycache__", "bundled", "cli", "course"}
_INSTALLED = [_LIBRARY.parent, Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()]


def record_path(notebook: Path) -> Path:
    return notebook.parent / ".wordspace" / f"{notebook.stem}.json"


def write_record(notebook: Path, code: list[str], loaded: Iterable[Path] = ()) -> None:
    """`code` includes the claims. Of the `loaded` modules, only an author's own are watched."""
    files = {path.resolve() for path in loaded if path.is_absolute()}
    own = [
        path
        for path in sorted(files)
        if "site-packages" not in path.parts and not any(map(path.is_relative_to, _INSTALLED))
    ]
    record_path(notebook).parent.mkdir(exist_ok=True)
    text = json.dumps(_record(code, map(str, own)), indent=1)
    replace_file(record_path(notebook), f"{text}\n".encode())


def is_current(notebook: Path, code: list[str]) -> bool:
    if notebook.is_relative_to(_LIBRARY):  # an installed course came with its library
        return True
    try:
        saved = json.loads(record_path(notebook).read_bytes())
        return saved == _record(code, saved["modules"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _record(code: list[str], modules: Iterable[str]) -> dict[str, object]:
    return {
        "code": _digest([json.dumps(code).encode()]),
        "library": library_digest(),
        "modules": {name: _digest(_contents([Path(name)])) for name in modules},
    }


@cache
def library_digest() -> str:
    """Its code and labels, and the manifest that pins the data."""
    names = sorted(path.relative_to(_LIBRARY).parts for path in _LIBRARY.rglob("*.*"))
    files = [
        _LIBRARY.joinpath(*parts)
        for parts in names
        if not _NOT_FOR_LESSONS & set(parts) and not parts[-1].startswith(".")
    ]
    return _digest(_contents([*files, DATA / "manifest.toml"]))


def _contents(files: list[Path]) -> list[bytes]:
    return [path.read_bytes() for path in files if path.is_file()]


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
