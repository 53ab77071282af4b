"""A lecturer's own files, such as menu.csv, which lie beside the source."""

import ast
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from coursekit import CourseError
from coursekit.exercises.source import Sheet


def handed_out(sheet: Sheet) -> dict[str, Path]:
    """By relative name: those that a student's notebook names, and those listed in `files`."""
    code = [part for e in sheet.exercises for part in (*e.given, e.stub, e.open_check)]
    files = _existing(sheet, _strings(code))
    for exercise in sheet.exercises:
        for name in exercise.settings.files:
            if not (found := _existing(sheet, [name])):
                raise CourseError(
                    f"{sheet.source.name}, exercise {exercise.name}: there is no file {name!r} "
                    f"in {sheet.source.parent}."
                )
            files |= found
    return files


def for_checks(sheet: Sheet) -> dict[str, Path]:
    """Those, and the files that only a hidden check names."""
    checks = (check for e in sheet.exercises for check in (e.check, e.hidden))
    return handed_out(sheet) | _existing(sheet, _strings(checks))


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


def _strings(cells: Iterable[str]) -> Iterator[str]:
    for cell in cells:
        with suppress(SyntaxError):  # which running the cell reports
            for node in ast.walk(ast.parse(cell)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def _existing(sheet: Sheet, names: Iterable[str]) -> dict[str, Path]:
    files = {}
    for name in map(PurePosixPath, names):
        path = sheet.source.parent / name
        with suppress(OSError, ValueError):  # most strings are not names at all
            inside = not name.is_absolute() and ".." not in name.parts
            if inside and path.is_file() and not path.samefile(sheet.source):
                files[str(name)] = path
    return files
