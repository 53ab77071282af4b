"""Writing a file whole or not at all, so that a failure or an interruption spares the old one."""

import errno
import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ABANDONED_AFTER = 24 * 3600  # seconds in which nothing was added to a draft
_drafts: set[Path] = set()  # of the saves in progress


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
        with _removed_if_terminated(draft):
            with _open_draft(draft) as file:
                if target.exists():
                    shutil.copymode(target, draft if draft.exists() else _by_number(file))
                yield file
                file.flush()
                os.fsync(file.fileno())
                if not draft.exists():  # any src_dir_fd makes Python ask Linux to follow the link
                    os.link(_by_number(file), draft, src_dir_fd=file.fileno())
            draft.replace(target)
    except OSError as error:
        if error.errno and (error.filename2 or error.filename) in (None, str(draft), str(target)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def _open_draft(draft: Path) -> BinaryIO:
    """Linux can keep a file nameless until it is whole, so that even `kill -9` leaves nothing.

    Elsewhere such a kill leaves the draft, and a later save in that folder clears it away.
    """
    if (nameless := getattr(os, "O_TMPFILE", None)) and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # not every file system can
            return os.fdopen(os.open(draft.parent, nameless | os.O_WRONLY, 0o666), "wb")
    for other in draft.parent.glob(".wordspace-*.part"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_AFTER:
                other.unlink()
    return draft.open("xb")


def _by_number(file: BinaryIO) -> str:
    return f"/proc/self/fd/{file.fileno()}"


@contextmanager
def _removed_if_terminated(draft: Path) -> Iterator[None]:
    """These signals end Python without running `finally`. A program's own handlers are kept."""

    def remove_and_end(number: int, frame: object) -> None:
        for unfinished in list(_drafts):
            with suppress(OSError):
                unfinished.unlink()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [s for s in signal.Signals if may_handle and s.name in ("SIGTERM", "SIGHUP")]
    unhandled = [number for number in fatal if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, remove_and_end)
    _drafts.add(draft)
    try:
        yield
    finally:
        _drafts.remove(draft)
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def _is_device(path: Path) -> bool:
    """A pipe or the null device has no content to protect, and must never be replaced."""
    return path.exists() and not path.is_file()
