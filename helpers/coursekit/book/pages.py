"""Which pages one edition of the book has, and what stands on each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.book.cells import notebook_body
from coursekit.book.front import front_body
from coursekit.book.reference import reference_body
from coursekit.build.lesson import saved_lesson
from coursekit.exercises.build import KINDS
from coursekit.slides.markup import prose
from coursekit.slides.outputs import is_explorable
from coursekit.source.course import OUR_TITLE, Course
from coursekit.source.editions import languages_of
from coursekit.source.folder import EXERCISES, is_in_folder
from coursekit.source.languages import ORIGINAL, Language
from coursekit.source.lessons import code_cells
from coursekit.source.paths import edition_folder, name_of, notebook_path, with_appendices
from coursekit.source.text import read_text
from wordspace.support.locations import DOCS

BILINGUAL = ("glossary", "formulas")
# A lecturer's book has these pages of the manual, and none on teaching, grading or writing lessons.
_FOR_STUDENTS = (
    *BILINGUAL,
    "setup",
    "data",
    "choosing",
    "own-text",
    "library",
    "pretrained",
    "formats",
)
_FRONT_EXPLORABLE = "atlas"


@dataclass
class Page:
    name: str  # its address within an edition, without .html
    kind: str  # lesson, appendix, exercises, solutions, front, look-up or manual
    body: BeautifulSoup
    origin: Path  # the file that it shows, which other pages link to and its own links start from
    lesson: str = ""
    is_english: bool = False  # whatever the edition
    headings: list[str] = field(default_factory=list)  # in English, if it is a translated manual
    notebook: bytes = b""  # to download, where that is not its origin as it stands
    title: str = field(init=False)

    def __post_init__(self) -> None:
        heading = self.body.find("h1")
        self.title = heading.get_text().strip() if heading else self.name


def edition_of(source: Path, lang: Language) -> str:
    """A lesson that is not translated yet stands in English."""
    return lang.code if lang.code in languages_of(source) else ORIGINAL


def edition_pages(lessons: list[Path], lang: Language, course: Course) -> list[Page]:
    pages: list[Page] = []
    playable: dict[str, NotebookNode] = {}
    for source in with_appendices(lessons):
        code, name = edition_of(source, lang), name_of(source)
        notebook, kind = saved_lesson(source, code), "lesson" if source in lessons else "appendix"
        body = notebook_body(notebook, source.parent, lang)
        address = name if kind == "lesson" else f"{kind}/{name}"
        pages.append(Page(address, kind, body, notebook_path(source, code), name, code == ORIGINAL))
        outputs = filter(is_explorable, (o for c in code_cells(notebook) for o in c.outputs))
        playable = {o.metadata.wordspace.explorable: o for o in outputs} | playable
        if kind == "lesson":
            pages += _sheets(source, lang, course)
    names = [name_of(source) for source in lessons]
    body = front_body(course, lang, names, playable.get(_FRONT_EXPLORABLE))
    front = Page("index", "front", body, edition_folder(course.folder, lang.code) / "index")
    return [front, *pages, *_manual(lang, course)]


def _sheets(lesson: Path, lang: Language, course: Course) -> Iterator[Page]:
    name, source = name_of(lesson), lesson.with_name(EXERCISES)
    is_written = is_in_folder(lesson) and source.is_file()
    code = edition_of(source if is_written else lesson, lang)
    for kind in KINDS if course.shows_solutions(name) else ["exercises"]:
        if (path := notebook_path(lesson, code, kind)).is_file():
            body = notebook_body(nbformat.read(path, as_version=4), lesson.parent, lang)
            yield Page(f"{kind}/{name}", kind, body, path, name, code == ORIGINAL)
        elif is_written:
            raise CourseError(f"{path} is missing. Run `{course.build_command}` first.")


def _manual(lang: Language, course: Course) -> Iterator[Page]:
    is_whole = course.is_built_in and course.title(lang.code) == OUR_TITLE
    for path in (
        path for path in sorted(DOCS.glob("*.md")) if is_whole or path.stem in _FOR_STUDENTS
    ):
        body = prose(read_text(path), DOCS, local_links=True)
        if path.stem in BILINGUAL:
            yield Page(path.stem, "look-up", body, path)
        elif (translation := DOCS / lang.code / path.name).is_file():
            translated = prose(read_text(translation), translation.parent, local_links=True)
            english = [heading.get_text().strip() for heading in body.select("h1, h2, h3")]
            yield Page(f"manual/{path.stem}", "manual", translated, translation, headings=english)
        else:
            yield Page(f"manual/{path.stem}", "manual", body, path, is_english=True)
    body = BeautifulSoup(reference_body(), "html.parser")
    yield Page("reference", "look-up", body, DOCS / "reference", is_english=True)
