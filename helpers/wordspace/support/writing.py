"""Writing a file whole or not at all, so that a failure or an interruption spares the old one."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ABANDONED_AFTER = 24 * 3600  # seconds in which nothing was added to a draft


def require_writable(path: Path) -> None:
    """Fail now, not after the long work whose result would have nowhere to go."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a folder; give the name of a file", str(path))
    folder = Path(os.path.realpath(path)).parent
    if not folder.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(path.parent))
    needed = [path] if _is_device(path) else [folder, path] if path.exists() else [folder]
    if not all(os.access(part, os.W_OK) for part in needed):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if os.name == "nt" and path.is_file():
        try:
            path.replace(path)  # refused, as a save would be, while any program has the file open
        except PermissionError:
            reason = "Is open in another program, or protected; close it or choose another name"
            raise PermissionError(errno.EACCES, reason, str(path)) from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, and its permissions, if the block ends well."""
    require_writable(path)
    if _is_device(path):
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".wordspace-{secrets.token_hex(8)}.part")
    try:
        _clear_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and (error.filename2 or error.filename) in (None, str(draft), str(target)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def _clear_abandoned_drafts(folder: Path) -> None:
    """A process that is killed while it saves leaves its draft behind."""
    for draft in folder.glob(".wordspace-*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def _is_device(path: Path) -> bool:
    """A pipe or the null device has no content to protect, and must never be replaced."""
    return path.exists() and not path.is_file()
