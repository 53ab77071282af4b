"""Writing a file so that neither an interruption nor a later run loses anything."""

import hashlib
from contextlib import suppress
from pathlib import Path

from coursekit import CourseError
from wordspace.support.writing import replacing


def replace_file(path: Path, content: bytes) -> None:
    """A file that has this content already is left alone, so its folder may be read-only."""
    if not (path.is_file() and path.read_bytes() == content):
        with replacing(path) as file:
            file.write(content)


def replace_own_file(
    path: Path, content: bytes, *, force: bool = False, root: Path | None = None
) -> None:
    """Replace only what we wrote and nobody has changed since, such as a handout with no notes."""
    stamp = _stamp(path, root or path.parent)
    ours = {_digest(content), stamp.read_bytes() if stamp.is_file() else b""}
    if path.is_file() and _digest(path.read_bytes()) not in ours and not force:
        raise refuse_to_replace(path)
    for folder in (path.parent, stamp.parent):
        folder.mkdir(parents=True, exist_ok=True)
    replace_file(path, content)
    replace_file(stamp, _digest(content))


def own_files(root: Path) -> list[str]:
    """The relative names of all that `replace_own_file` has written under this root."""
    stamps = root / ".wordspace"
    return sorted(
        p.relative_to(stamps).with_suffix("").as_posix() for p in stamps.rglob("*.sha256")
    )


def remove_own_file(path: Path, *, force: bool, root: Path) -> None:
    """Remove it, and the folders that this leaves empty, unless somebody has changed it."""
    stamp = _stamp(path, root)
    if path.is_file() and _digest(path.read_bytes()) != stamp.read_bytes() and not force:
        raise refuse_to_replace(path)
    for file in (path, stamp):
        file.unlink(missing_ok=True)
        remove_empty_folders(file, root)


def remove_empty_folders(removed: Path, root: Path) -> None:
    with suppress(OSError):  # a folder holds something else
        for folder in removed.relative_to(root).parents[:-1]:
            (root / folder).rmdir()


def refuse_to_replace(path: Path) -> CourseError:
    return CourseError(
        f"{path} has changes that would be lost. Rename it to keep them, or pass --force."
    )


def _stamp(path: Path, root: Path) -> Path:
    return root / ".wordspace" / f"{path.relative_to(root)}.sha256"


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
