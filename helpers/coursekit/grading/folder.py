"""The output folder: one grader at a time, and nothing that a person changed is replaced."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from coursekit import CourseError
from coursekit.files import replace_file
from coursekit.grading.records import Record
from coursekit.grading.results import file_name

FORMAT = 3  # which added to format 2 the versions of a student's work that do not count
MARKER = "wordspace-grades.json"
EDITED = "edited"
OUTPUTS = ("grades.csv", "summary.html", "answers.html", "feedback", "feedback.zip", "records")
_RECORDS = "records/[!.]*.json"


class Folder:
    def __init__(self, path: Path, state: dict[str, Any]) -> None:
        self.path = path
        # The exercises that it has ever had, the digests of its outputs, and its roster.
        self.state: dict[str, Any] = {"exercises": [], "written": {}, "roster": None} | state

    def save_state(self) -> None:
        replace_file(self.path / MARKER, json.dumps(self.state, indent=1).encode())

    def records(self) -> dict[str, Record]:
        """By id, in lower case."""
        records = {}
        for path in sorted(self.path.glob(_RECORDS)):
            try:
                record = Record.from_bytes(path.read_bytes())
            except (ValueError, KeyError, TypeError):
                raise CourseError(
                    f"{path} is damaged. Delete it, and give that student's submission again."
                ) from None
            records[record.person.id.casefold()] = record
        return records

    def save(self, record: Record) -> None:
        (self.path / "records").mkdir(exist_ok=True)
        name = f"{file_name(record.person.id)}.json"
        replace_file(self.path / "records" / name, record.to_bytes())

    def require_closed(self, names: Iterable[str]) -> None:
        """Windows cannot move a file that a program holds open, so ask before any is moved."""
        for path in (self.path / name for name in names):
            try:
                path.rename(path)
            except FileNotFoundError:
                continue
            except PermissionError:
                raise CourseError(
                    f"{path} is open in another program, such as Excel, or may not be changed. "
                    "Close it, and run this again."
                ) from None

    def withdraw(self) -> list[Path]:
        """Take the outputs away, which works on a full disk too. Returns where edited ones went."""
        self.require_closed(self.state["written"])
        kept = [self._clear(name) for name in self.state["written"]]
        return [path for path in kept if path]

    def publish(self, outputs: Mapping[str, bytes]) -> list[Path]:
        self.require_closed(outputs)
        kept = [*self.withdraw(), *filter(None, map(self._clear, outputs))]
        self.state["written"] = {name: _digest(content) for name, content in outputs.items()}
        self.save_state()
        for name, content in outputs.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            replace_file(self.path / name, content)
        return kept

    def _clear(self, name: str) -> Path | None:
        path = self.path / name
        if not path.is_file():
            return None
        if _digest(path.read_bytes()) == self.state["written"].get(name):
            path.unlink()
            return None
        (self.path / EDITED).mkdir(exist_ok=True)
        places = (self.path / EDITED / f"{path.stem}-{n}{path.suffix}" for n in count(1))
        return path.rename(next(place for place in places if not place.exists()))


def recorded_students(path: Path) -> set[str]:
    """In lower case, without opening the folder."""
    return {record.stem.casefold() for record in path.glob(_RECORDS)}


@contextmanager
def open_folder(path: Path, sheet: str | None = None) -> Iterator[Folder]:
    """Make the folder, unless that would overwrite anything but this sheet's grades.

    With no sheet named, it must hold grades already.
    """
    _state(path, sheet)
    path.mkdir(mode=0o700, parents=True, exist_ok=True)  # other accounts may be students'
    try:
        lock = FileLock(path / ".lock", timeout=0).acquire()
    except Timeout:
        raise CourseError(
            f"Another `wordspace grade` or `mark` is at work in {path}. Wait until it ends."
        ) from None
    with lock:
        yield Folder(path, _state(path, sheet))


def _state(path: Path, sheet: str | None) -> dict[str, Any]:
    if not (path / MARKER).exists():
        if sheet is None:
            raise CourseError(f"{path} is no folder that `wordspace grade -o` has written.")
        if taken := [name for name in OUTPUTS if (path / name).exists()]:
            raise CourseError(f"{path} has a {taken[0]} that is not ours. Choose another folder.")
        return {"format": FORMAT, "sheet": sheet}
    try:
        state = json.loads((path / MARKER).read_bytes())
        is_newer, holds = state["format"] > FORMAT, state.get("sheet")
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            f"{path / MARKER} is damaged. Restore it, or grade into a new folder, with a copy "
            "of overrides.csv."
        ) from None
    if is_newer:
        raise CourseError(f"{path} was written by a newer wordspace. Upgrade yours.")
    if sheet not in (None, holds):
        raise CourseError(f"{path} holds the grades of {holds}. Choose another.")
    return state


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
