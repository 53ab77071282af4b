"""The students' copy of a sheet, or a copy for each student."""

from collections.abc import Mapping
from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.data_files import handed_out
from coursekit.exercises.notebooks import Owner, notebook, to_bytes
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import Sheet, read_sheet
from coursekit.files import replace_file
from coursekit.grading.copies import open_register, register_path, save_register
from coursekit.grading.results import file_name
from coursekit.grading.rosters import read_roster
from coursekit.grading.rosters.base import Terms
from coursekit.source.editions import languages_of
from wordspace.support.progress import progress


def assign(source: Path, folder: Path, lang: str = "en", *, force: bool = False) -> list[Path]:
    """Write a notebook with the visible checks, and no solution, hidden check or link.

    The data files that it needs go beside it. Returns what was written, the notebook first.
    """
    contents = _copy(Reference(_sheet(source, lang)), folder)
    _require_free(contents, force)
    _write(contents)
    return list(contents)[::-1]


def assign_each(
    source: Path,
    folder: Path,
    roster: Path,
    lang: str = "en",
    *,
    seed: str = "",
    column: str = "",
    force: bool = False,
) -> tuple[list[Path], Path]:
    """Write a folder for each student, with their own numbers.

    Returns the notebooks, and the file that keeps the seed.
    """
    sheet = _sheet(source, lang)
    if not any(exercise.settings.vary for exercise in sheet.exercises):
        raise CourseError(f"No exercise of {sheet.name} has a [vary] table. Leave out --roster.")
    if (kept := register_path(sheet)).resolve().is_relative_to(folder.resolve()):
        raise CourseError(f"{folder} holds the source, and would hold the seed. Choose another.")
    terms = Terms(sheet.name, sheet.points, column)
    if not (entries := read_roster(roster.name, roster.read_bytes(), terms).entries):
        raise CourseError(f"{roster} lists no student.")
    register, reference, notebooks = open_register(kept, seed), Reference(sheet), []
    contents: dict[Path, bytes] = {}
    for entry in progress("Assigning", entries, total=len(entries), unit=" students"):
        copy = register.issue(entry, sheet)
        label = copy.student if copy.name in ("", copy.student) else f"{copy.student} {copy.name}"
        own = reference.varied(copy.draw)
        contents |= _copy(own, folder / file_name(label), Owner(copy.student, label))
        notebooks.append(next(reversed(contents)))
    _require_free(contents, force)
    save_register(kept, register)  # first, so that no copy is ever without its seed
    _write(contents)
    return notebooks, kept


def _sheet(source: Path, lang: str) -> Sheet:
    if lang not in languages_of(source):
        raise CourseError(f"{source.name} has no cell tagged {lang!r}, so no such edition.")
    return read_sheet(source, lang)


def _copy(reference: Reference, folder: Path, owner: Owner | None = None) -> dict[Path, bytes]:
    sheet = reference.sheet
    contents = {folder / name: path.read_bytes() for name, path in handed_out(sheet).items()}
    built = notebook(sheet, reference.visible_keys(), owner=owner)
    return contents | {folder / f"{sheet.name}.ipynb": to_bytes(built)}


def _require_free(contents: Mapping[Path, bytes], force: bool) -> None:
    for target, content in contents.items():
        if target.exists() and target.read_bytes() != content and not force:
            raise CourseError(
                f"{target} exists and differs. Choose another folder, or pass --force."
            )


def _write(contents: Mapping[Path, bytes]) -> None:
    for target, content in contents.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, content)
