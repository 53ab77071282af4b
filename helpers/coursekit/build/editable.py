"""A lecturer's own copy of the course's sources."""

from collections.abc import Iterator
from pathlib import Path

from coursekit import CourseError
from coursekit.build.lesson import code_of
from coursekit.build.records import is_current, write_record
from coursekit.exercises.build import KINDS
from coursekit.files import replace_file
from coursekit.source import course
from coursekit.source.editions import languages_of
from coursekit.source.languages import FILE, SOURCES
from coursekit.source.paths import name_of, notebook_path, with_appendices
from wordspace.support.locations import NOTEBOOKS


def copy_sources(lessons: list[Path], folder: Path) -> Iterator[Path]:
    """With their saved outputs, so that a changed slide runs nothing. Yields each lesson's copy.

    A file that is there already is its owner's, and is left as it is.
    """
    if folder.resolve().is_relative_to(NOTEBOOKS):
        raise CourseError(f"{folder} holds the course's originals. Choose another folder.")
    for path in (SOURCES / FILE, SOURCES / course.FILE):
        _copy(path, folder)
    for path in sorted(SOURCES.glob("front/**/*.md")):
        _copy(path, folder, up_to=b"<!-- block clone")  # how to start our course, and not theirs
    for lesson in lessons:
        if not lesson.is_relative_to(SOURCES):
            raise CourseError(f"{lesson} is not one of the course's lessons.")
        for source in with_appendices([lesson]):
            for lang in languages_of(source):
                saved, code = notebook_path(source, lang), code_of(source, lang)
                copy = folder / saved.relative_to(NOTEBOOKS)
                if _copy(saved, folder) and is_current(saved, code):
                    write_record(copy, code)
        sheets = [path for kind in KINDS for path in (NOTEBOOKS / kind).rglob("*.ipynb")]
        for path in [path for path in sheets if path.stem == name_of(lesson)]:
            _copy(path, folder)
        for path in sorted(lesson.parent.rglob("*.*")):
            _copy(path, folder)
        yield folder / lesson.parent.relative_to(NOTEBOOKS)


def _copy(original: Path, folder: Path, up_to: bytes = b"") -> bool:
    copy = folder / original.relative_to(NOTEBOOKS)
    if copy.exists() or not original.is_file():
        return False
    copy.parent.mkdir(parents=True, exist_ok=True)
    content = original.read_bytes()
    replace_file(copy, content.partition(up_to)[0] if up_to else content)
    return True
