"""Sorting a download's files by student."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from coursekit import CourseError
from coursekit.grading.files import File, open_files
from coursekit.grading.handins import Handin, read_handin
from coursekit.grading.platforms import Person, identify, is_receipt
from coursekit.grading.results import Ungradable, well_formed

_MOST_OTHER_FILES = 10  # whose names are kept
# What browsers, platforms, Jupyter and file managers add to the name of a copy.
_COPY = r"(?:[ _-]*(?:\(\d+\)|-\d\d?|copy ?\d*|副本))*"


@dataclass(frozen=True)
class Submission:
    person: Person
    handins: list[Handin]
    origin: str  # tells one folder or zip from another
    attempts: tuple[int, int] = (1, 1)  # which one this is, and of how many


@dataclass(frozen=True)
class Naming:
    """What helps to tell a student's name from any other."""

    sheet: str = ""
    data_files: Collection[str] = ()  # that were handed out with it
    students: Collection[str] = ()  # the ids that are known already, in lower case
    encoding: str = "utf-8"  # of the names in a zip that does not state its own
    plain: bool = False  # whether no name is a platform's

    def is_nobodys(self, stem: str) -> bool:
        """Whether a notebook still has the name that it was handed out with, or Jupyter gave."""
        given = rf"(?:copy of )?(?:{re.escape(self.sheet)}|untitled\d*){_COPY}"
        return bool(re.fullmatch(given, stem, re.IGNORECASE))


def read_downloads(paths: Sequence[Path], naming: Naming) -> list[tuple[Path, list[Submission]]]:
    """In the order given. Each student's attempts follow one another, the earliest first."""
    stems = {path: _loose_notebooks(path, naming) for path in paths}
    owners = _own_folders(stems, naming)
    together = defaultdict(list)  # notebooks of one student's folder that were given one by one
    for path in stems:
        together[_folder(path) if _folder(path) in owners else path].append(path)
    return [
        (place, _read(place, parts, place in owners, naming)) for place, parts in together.items()
    ]


def _folder(path: Path) -> Path:
    path = path.resolve() if path.name in ("", "..") else path.absolute()
    return path.parent if path.suffix.lower() == ".ipynb" and not path.is_dir() else path


def _loose_notebooks(path: Path, naming: Naming) -> list[str]:
    """Their stems. A place that has notebooks in folders, or a platform's names, gives none."""
    with open_files(path, naming.encoding) as files:
        notebooks = [file for file in files if file.is_notebook]
        if not notebooks:
            raise CourseError(f"{path} holds no STUDENT.ipynb or STUDENT/NAME.ipynb.")
        if any(file.parts[1:] for file in notebooks) or _people(files, naming):
            return []
        return [PurePath(file.name).stem for file in notebooks]


def _own_folders(stems: dict[Path, list[str]], naming: Naming) -> set[Path]:
    """The folders and zips that are one student's each, as with `class/*/quiz.ipynb`."""
    inside: dict[Path, list[str]] = defaultdict(list)
    for path, own in stems.items():
        inside[_folder(path)] += [stem.casefold() for stem in own]
    single = {
        folder: own[0]
        for folder, own in inside.items()
        if len(own) == 1 and own[0] not in naming.students
    }
    repeats = Counter(single.values())
    sure = {folder for folder, stem in single.items() if repeats[stem] > 1}
    sure |= {folder for folder, own in inside.items() if own and all(map(naming.is_nobodys, own))}
    if not naming.plain:
        named = {folder: identify([folder.name], {}).get(folder.name) for folder in inside}
        sure |= {f for f, person in named.items() if person and person.platform == "moodle"}
    classes = {folder.parent for folder in sure}
    return sure | {
        folder
        for folder, own in inside.items()
        if folder.parent in classes and (folder in single or any(map(naming.is_nobodys, own)))
    }


def _read(place: Path, paths: list[Path], is_own: bool, naming: Naming) -> list[Submission]:
    origin = hashlib.sha256(bytes(place.resolve())).hexdigest()[:16]
    with ExitStack() as stack:
        files = [
            file
            for path in paths
            for file in stack.enter_context(open_files(path, naming.encoding))
        ]
        if is_own:
            owner = place.name if place.is_dir() else place.stem
            files = [replace(file, parts=(owner, *file.parts)) for file in files]
        else:
            files = _unwrapped(files, not place.is_dir(), naming)
        students = defaultdict(list)
        for person, file in _owned(files, naming):
            # Names that differ only in case would share a feedback file on Windows and macOS.
            students[person.id.casefold()].append((person, file))
        return [each for key in sorted(students) for each in _attempts(students[key], origin)]


def _unwrapped(files: list[File], is_archive: bool, naming: Naming) -> list[File]:
    """Zipping a class's folder puts everything inside one more, which is no student's."""
    if len({file.parts[0] for file in files}) > 1 or _people(files, naming):
        return files
    inside = [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
    notebooks = [file for file in inside if file.is_notebook]
    named = [file for file in notebooks if not naming.is_nobodys(PurePath(file.name).stem)]
    is_class = len(named) > 1 or any(file.parts[1:] for file in notebooks)
    is_class |= any(PurePath(file.name).stem.casefold() in naming.students for file in named)
    is_class &= files[0].parts[0].casefold() not in naming.students
    return inside if _people(inside, naming) or (is_archive and is_class) else files


def _owned(files: list[File], naming: Naming) -> Iterator[tuple[Person, File]]:
    files = [file for file in files if file.parts[1:] or file.name not in naming.data_files]
    people = _people(files, naming)
    for file in sorted(files, key=lambda file: file.parts):
        name = top = well_formed(file.parts[0])
        if len(file.parts) == 1 and not file.is_folder:
            name = name.rpartition(".")[0] or name
        yield people.get(top) or Person(unicodedata.normalize("NFC", name).strip() or "_"), file


def _people(files: list[File], naming: Naming) -> dict[str, Person]:
    if naming.plain:
        return {}
    receipts = {}
    for file in files:
        with suppress(Ungradable):
            if len(file.parts) == 1 and is_receipt(file.name):
                receipts[file.name] = file.read()[:500].decode("utf-8-sig", errors="replace")
    return identify(sorted({well_formed(file.parts[0]) for file in files}), receipts)


def _attempts(owned: list[tuple[Person, File]], origin: str) -> Iterator[Submission]:
    dates = sorted({owner.attempt for owner, _ in owned})
    for number, date in enumerate(dates, 1):
        pairs = [(owner, file) for owner, file in owned if owner.attempt == date]
        person, _ = max(pairs, key=lambda pair: pair[1].is_notebook)
        others = [file for _, file in pairs if not file.is_notebook][:_MOST_OTHER_FILES]
        files = [*(file for _, file in pairs if file.is_notebook), *others]
        yield Submission(person, list(map(read_handin, files)), origin, (number, len(dates)))
