"""A source's cells in one language, whether it is a folder's file or stands alone."""

from pathlib import Path

from nbformat import NotebookNode

from coursekit.source import folder, one_file
from coursekit.source.blocks import Code
from coursekit.source.course import Course, course_in
from coursekit.source.languages import ORIGINAL, Language, language, languages
from coursekit.source.tags import tags
from coursekit.source.text import Place, place_of, read_text


def edition_cells(source: Path, lang: str = ORIGINAL) -> list[NotebookNode]:
    """With a lesson's claims among them, and its slides, which are prose tagged "slides"."""
    language_of(source, lang)
    if not folder.is_in_folder(source):
        return one_file.edition_cells(source, lang)
    slides = source.with_name(folder.SLIDES)
    files = [source, slides] if source.name == folder.LESSON and slides.is_file() else [source]
    return [cell for path in files for cell in folder.edition_cells(path, lang)]


def language_of(source: Path, lang: str) -> Language:
    return language(lang, _home(source))


def languages_of(source: Path) -> list[str]:
    """English, and each of its course's languages that the source has words in."""
    if folder.is_in_folder(source):
        used = {path.parent.name for path in source.parent.glob(f"*/{source.name}")}
    else:
        used = set().union(*map(tags, one_file.all_cells(source)))
    used &= set(course_for(source).languages)
    return [lang for lang in languages(_home(source)) if lang in used or lang == ORIGINAL]


def published_languages(source: Path) -> list[str]:
    """The editions that students get. English stands in for one that is not translated."""
    written = languages_of(source)
    wanted = (lang if lang in written else ORIGINAL for lang in course_for(source).languages)
    return list(dict.fromkeys(wanted))


def course_for(source: Path) -> Course:
    return course_in(_home(source))


def place_in(source: Path, lang: str, snippet: str) -> Place:
    """Where some text of an edition stands, in whichever of the author's files has it."""
    names = [source.name, folder.SLIDES] if folder.is_in_folder(source) else [source.name]
    files = (source.parent / edition / name for name in names for edition in (lang, ""))
    holders = (path for path in files if path.is_file() and snippet in read_text(path))
    return place_of(snippet, next(holders, source))


def place_of_code(source: Path, lang: str, index: int, code: str, line: int) -> Place:
    """Where a line of an edition's code cell stands. `index` counts the claims too."""
    if not folder.is_in_folder(source):
        written = code.replace(f'use_language("{lang}")', 'use_language("en")')
        return Place(source, place_of(written, source).line + line - 1)
    parts = [p for p in folder.parts_of(source) if isinstance(p, Code) and p.only in (None, lang)]
    is_alike = parts[index].text.count("\n") == code.count("\n")  # an example may be longer
    return Place(source, parts[index].place.line + (line if is_alike else 1))


def _home(source: Path) -> Path:
    """Where its course.toml and languages.toml would be."""
    return source.parents[1] if folder.is_in_folder(source) else source.parent
