"""A notebook as a page: answers wait for a prediction, and what can be skipped is folded."""

import re
from html import escape
from itertools import groupby
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from coursekit.slides.markup import code_block, prose
from coursekit.slides.outputs import as_html, is_explorable
from coursekit.source.languages import Language
from coursekit.source.tags import tags

_FOLD = re.compile(r"(<details>\s*<summary>.*?</summary>|</details>)")
_CHECKER = re.compile(r"setup|how-to|score|total|check-.*")  # ids of cells that need a kernel


def notebook_body(notebook: NotebookNode, folder: Path, lang: Language) -> BeautifulSoup:
    """The notebook's rows of links and its install cell have no use in the book."""
    cells = [c for c in notebook.cells if not (_CHECKER.fullmatch(c.id) or _is_for_jupyter(c))]
    html, folded = [], list[int]()  # the levels of the optional sections that are open
    for is_answer, run in groupby(cells, lambda cell: "answer" in tags(cell)):
        if is_answer:
            answer = "".join(_cell(cell, folder, lang) for cell in run)
            html.append(fold("answer", lang.say("I have predicted: show the answer"), answer))
            continue
        for cell in run:
            for piece in _sections(cell):
                level = len(piece.source) - len(piece.source.lstrip("#"))
                while folded and cell.cell_type == "markdown" and 0 < level <= folded[-1]:
                    html.append("</details>")
                    folded.pop()
                shown = _cell(piece, folder, lang)
                if "optional" in tags(cell):
                    folded.append(level)
                    shown = f'<details class="optional"><summary>{shown}</summary>'
                html.append(shown)
    return BeautifulSoup("".join(html) + "</details>" * len(folded), "html.parser")


def explorable(output: NotebookNode) -> str:
    """As text, which the site later moves to a file that loads when it is about to be seen."""
    return f'<div class="explorable" data-html="{escape(output.data["text/html"])}"></div>'


def _is_for_jupyter(cell: NotebookNode) -> bool:
    return cell.id == "links" or cell.metadata.get("slideshow", {}).get("slide_type") == "skip"


def _sections(cell: NotebookNode) -> list[NotebookNode]:
    """A heading in the middle of a cell ends an optional section too."""
    if cell.cell_type != "markdown" or "```" in cell.source:
        return [cell]
    pieces = re.split(r"\n+(?=#{1,6} )", cell.source)
    # What comes before a myth's own heading stays out of its box.
    plain = NotebookNode(cell.metadata, tags=[tag for tag in tags(cell) if tag != "predict"])
    before = [NotebookNode(cell, source=piece, metadata=plain) for piece in pieces[:-1]]
    return [*before, NotebookNode(cell, source=pieces[-1])]


def _cell(cell: NotebookNode, folder: Path, lang: Language) -> str:
    if cell.cell_type == "markdown":
        html = _markdown(cell.source, folder)
        boxes = " ".join(sorted(tags(cell) & {"predict", "question"}))
        return f'<div class="{boxes}">{html}</div>' if boxes else html
    code = code_block(cell.source)
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        code = fold("drawing", lang.say("Show the code"), code)
    alt = f'alt="{escape(cell.metadata.get("alt", ""))}"'
    outputs = "".join(
        explorable(output) if is_explorable(output) else as_html(output, folder)
        for output in cell.get("outputs", [])
    )
    outputs = outputs.replace('<img alt=""', f"<img {alt}")
    if "display.play(" in cell.source:
        outputs += f'<p class="aside">{escape(lang.say("In the notebook, you can type here."))}</p>'
    return f'<div class="cell">{code}{outputs}</div>'


def _markdown(text: str, folder: Path) -> str:
    """Folds, such as an exercise's hints, are kept. Only their captions' text is trusted."""
    html: list[str | BeautifulSoup] = []
    for piece in _FOLD.split(text):
        if piece.startswith("<details>"):
            caption = escape(BeautifulSoup(piece, "html.parser").get_text().strip())
            html.append(f'<details class="hint"><summary>{caption}</summary>')
        else:
            html.append(piece if piece == "</details>" else prose(piece, folder, local_links=True))
    return "".join(map(str, html))


def fold(kind: str, caption: str, html: str) -> str:
    return f'<details class="{kind}"><summary>{escape(caption)}</summary>{html}</details>'
