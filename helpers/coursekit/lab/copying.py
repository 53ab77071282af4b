"""The learner's own copy of the course."""

import hashlib
import json
import warnings
from pathlib import Path

from nbformat.reader import reads
from nbformat.sign import NotebookNotary

from coursekit import CourseError
from coursekit.files import remove_empty_folders, replace_file
from coursekit.lab.handout import LISTING, Handout
from wordspace.support.locations import NOTEBOOKS

RECORD = ".wordspace-copy.json"  # the SHA-256 of each notebook as it was copied here


def copy_course(folder: Path, handout: Handout) -> list[Path]:
    """Copy in the lessons that are missing, and update those that the learner has not changed.

    What the course no longer hands out is removed, unless the learner has changed it.
    Returns the changed files that were kept although the course has a newer version.
    """
    files, place = handout.files, folder.resolve()
    originals = {NOTEBOOKS, *(handout.origin / name.parts[0] for name in [*files, Path("source")])}
    if place == handout.origin or any(map(place.is_relative_to, originals)):
        raise CourseError(f"{folder} holds the course's originals. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    bases, outdated, ours = _read_record(folder / RECORD), [], []
    for name in [name for name in map(Path, bases) if name not in files]:
        _withdraw(folder, name, bases.pop(name.as_posix()))
    for name, content in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        newest, base = _digest(content), bases.get(name.as_posix())
        present = _digest(copy.read_bytes()) if copy.exists() else None
        if present in (None, base, newest):
            replace_file(copy, content)
            bases[name.as_posix()] = newest
            ours += [content] if name.suffix == ".ipynb" else []
        elif base != newest:
            outdated.append(copy)
    replace_file(folder / RECORD, json.dumps(bases, indent=1).encode())
    if handout.is_built_in:
        (folder / LISTING).unlink(missing_ok=True)
    else:
        replace_file(folder / LISTING, handout.listing())
    _trust(ours)
    return outdated


def _withdraw(folder: Path, name: Path, base: str) -> None:
    copy = folder / name
    if not (copy.resolve().is_relative_to(folder.resolve()) and copy.is_file()):
        return
    if _digest(copy.read_bytes()) == base:
        copy.unlink()
        remove_empty_folders(copy, folder)
    else:
        warnings.warn(f"Kept your {copy}, which the course no longer hands out.", stacklevel=3)


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        warnings.warn(
            f"{path} was empty or damaged, and is written again. "
            "Each notebook that differs from the course's is kept as yours.",
            stacklevel=3,
        )
        return {}


def _trust(notebooks: list[bytes]) -> None:
    """Jupyter runs the saved explorables only of a signed notebook. We sign only our own text."""
    notary = NotebookNotary()
    try:
        for content in notebooks:
            notary.sign(reads(content.decode()))
    finally:
        notary.store.close()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
