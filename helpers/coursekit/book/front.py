"""The front page: the course's own if it has one, and without the lessons that it leaves out."""

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from coursekit.book.cells import explorable, notebook_body
from coursekit.source import folder
from coursekit.source.blocks import Block
from coursekit.source.course import OUR_TITLE, Course
from coursekit.source.languages import SOURCES, Language
from coursekit.source.pictures import embed_pictures
from coursekit.source.text import read_text

FRONT = SOURCES / "front" / folder.LESSON
_PLAY = "play"  # the block that introduces the explorable


def front_body(
    course: Course, lang: Language, lessons: Collection[str], playable: NotebookNode | None
) -> BeautifulSoup:
    own = course.sources / FRONT.relative_to(SOURCES)
    source = own if own.is_file() else FRONT
    if folder.is_in_folder(source):
        cells, play = folder.edition_cells(source, lang.code), _text_of(_PLAY, source, lang.code)
    else:  # plain Markdown, for every edition
        cells, play = [new_markdown_cell(read_text(source))], None
    embed_pictures(cells, source, lang.code)
    html = []
    for cell in cells:
        shown = str(notebook_body(NotebookNode(cells=[cell]), source.parent, lang))
        html += (
            [shown] if cell.source != play else [shown, explorable(playable)] if playable else []
        )
    body = BeautifulSoup("".join(html), "html.parser")
    _leave_out_others(body, lessons)
    ours, title = _text_of("opening", FRONT, lang.code) or "", course.title(lang.code)
    if title != OUR_TITLE and body.h1 and ours.startswith(f"# {body.h1.get_text()}\n"):
        body.h1.string = title
    return body


def _text_of(name: str, source: Path, lang: str) -> str | None:
    english = {part.name: part for part in folder.parts_of(source) if isinstance(part, Block)}
    blocks = english | folder.translation_of(source, lang)
    return blocks[name].text.strip() if name in english else None


def _leave_out_others(body: BeautifulSoup, lessons: Collection[str]) -> None:
    """A row that begins with a link to another lesson goes, as does such a link on its own."""
    for link in body.select("a[href]"):
        target = urlsplit(str(link["href"]))
        path = Path(target.path)
        if target.scheme or path.suffix != ".ipynb" or path.stem in lessons:
            continue
        holder = link.find_parent(["td", "p", "li"])
        if holder and _words(holder) == _words(link):
            is_first = holder.name == "td" and not holder.find_previous_sibling()
            if gone := holder.parent if is_first else None if holder.name == "td" else holder:
                gone.extract()
    for table in body.select("table:not(:has(td))"):
        before, after = table.find_previous_sibling(), table.find_next_sibling()
        if before and before.name == "h2" and (not after or after.name == "h2"):
            before.extract()
        table.extract()


def _words(tag: Tag) -> list[str]:
    return re.findall(r"\w+", tag.get_text())
