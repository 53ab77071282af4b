"""The data files that go out with a course's exercise notebooks."""

from pathlib import Path

from coursekit.exercises.data_files import handed_out
from coursekit.exercises.source import read_sheet
from coursekit.source.course import Course
from coursekit.source.languages import ORIGINAL


def files_beside(course: Course, notebooks: list[Path]) -> dict[Path, bytes]:
    """By their paths within a student's copy, as the `notebooks` are."""
    files: dict[Path, bytes] = {}
    for name in (name for name in notebooks if name.parts[0] in ("exercises", "solutions")):
        lang = name.parts[1] if name.parts[2:] else ORIGINAL
        sheet = read_sheet(course.sources / name.stem / "exercises.md", lang)
        files |= {name.parent / own: path.read_bytes() for own, path in handed_out(sheet).items()}
    return files
