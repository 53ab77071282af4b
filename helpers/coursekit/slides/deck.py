"""From a source to its deck, by way of the saved outputs."""

from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.build.lesson import with_current_outputs
from coursekit.files import replace_own_file
from coursekit.slides.outline import Include, Slide, outline
from coursekit.slides.outputs import named_cell
from coursekit.slides.page import page
from coursekit.source.course import Course
from coursekit.source.editions import (
    course_for,
    edition_cells,
    language_of,
    languages_of,
    place_in,
)
from coursekit.source.folder import is_in_folder
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.paths import name_of
from coursekit.source.pictures import embed_pictures
from coursekit.source.tags import CLAIM, tags


def make_deck(
    source: Path,
    folder: Path,
    lang: str = "en",
    *,
    force: bool = False,
    course: Course | None = None,
) -> Path:
    """Write the deck into the folder. The lesson is run only if its outputs are out of date."""
    unrun = read_source(source, lang)
    try:
        _check_names(source, lang, unrun)  # before a long run
        html = deck_html(source, lang, with_current_outputs(source, lang), course)
    except CourseError as error:
        place = "" if name_of(source) in str(error) else f"{name_of(source)} ({lang}): "
        raise CourseError(f"{place}{error}") from None
    deck = folder / deck_name(source, lang)
    replace_own_file(deck, html.encode(), force=force)
    return deck


def deck_html(source: Path, lang: str, lesson: NotebookNode, course: Course | None = None) -> str:
    """`lesson` is the edition's notebook with its outputs. `course` gives the name and logo."""
    slides, course = slides_of(source, lang, lesson), course or course_for(source)
    _check_names(source, lang, lesson)
    return page(slides, code_cells(lesson), source.parent, language_of(source, lang), course)


def slides_of(source: Path, lang: str, lesson: NotebookNode) -> list[Slide]:
    ran = iter(code_cells(lesson))
    cells = [cell for cell in edition_cells(source, lang) if CLAIM not in tags(cell)]
    if is_in_folder(source) and any("slides" in tags(cell) for cell in cells):
        cells = [cell for cell in cells if "slides" in tags(cell)]  # they have their own notes
    embed_pictures(deepcopy(cells), source, lang)  # only to name the line of a missing one
    has_prose = any(cell.cell_type == "markdown" for cell in cells)
    if not cells or (not has_prose and languages_of(source) != [lang]):
        raise CourseError("there is no prose in this language to make slides from.")
    return outline([next(ran) if c.cell_type == "code" else c for c in cells], name_of(source))


def deck_name(source: Path, lang: str) -> str:
    """All editions can share a folder."""
    return f"{name_of(source)}.html" if lang == "en" else f"{name_of(source)}.{lang}.html"


def _check_names(source: Path, lang: str, lesson: NotebookNode) -> None:
    code = code_cells(lesson)
    for slide in slides_of(source, lang, lesson):
        for part in slide.parts:
            if isinstance(part.content, Include) and part.content.kind != "listing":
                try:
                    named_cell(part.content.name, code)
                except CourseError as error:
                    written = f"{{{{{part.content.kind} {part.content.name}"
                    advice = "If you removed the cell, remove this line or its slide too."
                    problem = f"{slide.mistake(error)} {advice}"
                    raise place_in(source, lang, written).mistake(problem) from None
