"""Finding sources, and where their notebooks belong.

A source is named by a file: a folder's lesson.md, exercises.md or appendix.md, or one on its own.
"""

from pathlib import Path

from coursekit import CourseError
from coursekit.source.course import LESSON_FOLDERS, Course
from coursekit.source.folder import APPENDIX, EXERCISES, LESSON, SLIDES, is_in_folder
from coursekit.source.languages import ORIGINAL, SOURCES


def all_sources(sources: Path = SOURCES) -> list[Path]:
    return sorted(sources.glob(f"{LESSON_FOLDERS}/{LESSON}"))


def with_appendices(lessons: list[Path]) -> list[Path]:
    found = []
    for lesson in lessons:
        appendix = lesson.with_name(APPENDIX)
        has_one = lesson.name == LESSON and is_in_folder(lesson) and appendix.is_file()
        found += [lesson, appendix] if has_one else [lesson]
    return found


def lessons_of(course: Course) -> list[Path]:
    return [course.sources / name / LESSON for name in course.lessons]


def find_source(lesson: str, sources: Path = SOURCES) -> Path:
    """The source for a number such as "2" or "02", a name such as "02_tfidf", or a path."""
    for source in all_sources(sources):
        if lesson.zfill(2) in (source.parent.name[:2], source.parent.name):
            return source
    path = Path(lesson).expanduser().resolve()
    if path.name == SLIDES and is_in_folder(path):
        path = path.parent
    for source in (path, path / LESSON, path / EXERCISES):
        if source.is_file() and source.suffix in (".md", ".py"):
            return source
    numbers = ", ".join(source.parent.name[:2] for source in all_sources(sources))
    raise CourseError(
        f"There is no lesson {lesson!r}. Give one of {numbers}, a lesson's folder, "
        "or a jupytext .md or .py file."
    )


def name_of(source: Path) -> str:
    """What its notebooks and its deck are called."""
    return source.parent.name if is_in_folder(source) else source.stem


def course_of(source: Path) -> list[Path]:
    """The lessons that it is one of, if it is in a numbered folder under source/."""
    lessons = all_sources(source.parents[1]) if source.parent.parent.name == SOURCES.name else []
    return lessons if is_in_folder(source) and source.with_name(LESSON) in lessons else []


def built_folder(source: Path) -> Path:
    """A course's notebooks stand above source/. Any other stands beside its folder or file."""
    return source.parents[2 if course_of(source) else 1 if is_in_folder(source) else 0]


def edition_folder(folder: Path, lang: str) -> Path:
    return folder if lang == ORIGINAL else folder / lang


def notebook_path(source: Path, lang: str = ORIGINAL, kind: str = "") -> Path:
    """`kind` is "exercises" or "solutions" for those notebooks."""
    if source.name == APPENDIX and is_in_folder(source):
        kind = "appendix"
    return edition_folder(built_folder(source) / kind, lang) / f"{name_of(source)}.ipynb"
