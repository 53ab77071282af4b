"""The learner's own copy of the course."""

import hashlib
import json
import warnings
from pathlib import Path

from nbformat.reader import reads
from nbformat.sign import NotebookNotary

from coursekit import CourseError
from coursekit.files import own_files, remove_empty_folders, replace_file
from coursekit.source.course import Course
from coursekit.source.handing_out import handed_out, notebook_names
from wordspace.support.locations import NOTEBOOKS

RECORD = ".wordspace-copy.json"  # the SHA-256 of each notebook as it was copied here


def copy_course(folder: Path, course: Course) -> list[Path]:
    """Copy in the lessons that are missing, and update those that the learner has not changed.

    What the course no longer hands out is removed, unless the learner has changed it.
    Returns the changed files that were kept although the course has a newer version.
    """
    names, place = notebook_names(course), folder.resolve()
    originals = {course.sources, NOTEBOOKS, *(course.folder / name.parts[0] for name in names)}
    if place == course.folder or any(map(place.is_relative_to, originals)):
        raise CourseError(f"{folder} holds the course's originals. Choose another folder.")
    files = {name: handed_out(course, name, names) for name in names}
    for sheets in {name.parent for name in names if name.parts[0] in ("exercises", "solutions")}:
        data = (sheets / name for name in own_files(course.folder / sheets))
        files |= {name: (course.folder / name).read_bytes() for name in data}
    folder.mkdir(parents=True, exist_ok=True)
    bases, outdated, ours = _read_record(folder / RECORD), [], []
    for name in [name for name in map(Path, bases) if name not in files]:
        if _remove_unchanged(folder, name, bases[name.as_posix()]):
            del bases[name.as_posix()]
    for name, content in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        newest, base = _digest(content), bases.get(name.as_posix())
        present = _digest(copy.read_bytes()) if copy.exists() else None
        if present in (None, base, newest):
            replace_file(copy, content)
            bases[name.as_posix()] = newest
            ours += [content] if name in names else []
        elif base != newest:
            outdated.append(copy)
    replace_file(folder / RECORD, json.dumps(bases, indent=1).encode())
    _trust(ours)
    return outdated


def _remove_unchanged(folder: Path, name: Path, base: str) -> bool:
    copy = folder / name
    is_inside = copy.resolve().is_relative_to(folder.resolve())
    if not (is_inside and copy.is_file() and _digest(copy.read_bytes()) == base):
        return False
    copy.unlink()
    remove_empty_folders(copy, folder)
    return True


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
