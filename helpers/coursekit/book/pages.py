"""Which pages one edition of the book has, and what stands on each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.book.cells import explorable, notebook_body
from coursekit.book.reference import reference_body
from coursekit.build.lesson import restore_outputs
from coursekit.slides.markup import prose
from coursekit.slides.outputs import is_explorable
from coursekit.source import folder
from coursekit.source.editions import languages_of
from coursekit.source.languages import ORIGINAL, SOURCES, Language
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.paths import edition_folder, name_of, notebook_path, with_appendices
from coursekit.source.text import read_text
from wordspace.support.locations import DOCS, NOTEBOOKS

FRONT = SOURCES / "front" / folder.LESSON
BILINGUAL = ("glossary", "formulas")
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


def saved_lesson(source: Path, lang: str) -> NotebookNode:
    """Today's prose with the saved outputs."""
    notebook = read_source(source, lang)
    if code_cells(notebook) and not restore_outputs(notebook, notebook_path(source, lang)):
        raise CourseError(
            f"The saved outputs of {name_of(source)} ({lang}) are not those of its code. "
            "Run `wordspace build --if-changed` first."
        )
    return notebook


def edition_of(source: Path, lang: Language) -> str:
    """A lesson that is not translated yet stands in English."""
    return lang.code if lang.code in languages_of(source) else ORIGINAL


def edition_pages(lessons: list[Path], lang: Language) -> list[Page]:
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
            pages += _sheets(source, code, lang)
    return [_front(lang, playable.get(_FRONT_EXPLORABLE)), *pages, *_manual(lang)]


def _sheets(source: Path, code: str, lang: Language) -> Iterator[Page]:
    for kind in ("exercises", "solutions"):
        if (path := notebook_path(source, code, kind)).is_file():
            body = notebook_body(nbformat.read(path, as_version=4), source.parent, lang)
            name = name_of(source)
            yield Page(f"{kind}/{name}", kind, body, path, name, code == ORIGINAL)


def _front(lang: Language, playable: NotebookNode | None) -> Page:
    opening, playing, *rest = (
        str(prose(cell.source, FRONT.parent, local_links=True))
        for cell in folder.edition_cells(FRONT, edition_of(FRONT, lang))
    )
    middle = [playing, explorable(playable)] if playable else []
    body = BeautifulSoup("".join([opening, *middle, *rest]), "html.parser")
    return Page("index", "front", body, edition_folder(NOTEBOOKS, lang.code) / "index")


def _manual(lang: Language) -> Iterator[Page]:
    for path in sorted(DOCS.glob("*.md")):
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
