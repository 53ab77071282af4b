"""What a slide takes from the lesson's code cells: figures, printed text, tables and listings."""

import base64
import re
import textwrap
from difflib import get_close_matches
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.slides.markup import code_block, printed_block, prose
from coursekit.slides.outline import Include
from coursekit.source.pictures import data_url

_MOST_PRINTED_LINES = 40  # of an output that no slide asked for by name
_DEFINITION = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)


def named_cell(name: str, cells: list[NotebookNode]) -> NotebookNode:
    found = [cell for cell in cells if cell.metadata.get("name") == name]
    if len(found) > 1:
        raise CourseError(f"{len(found)} code cells are named “{name}”. Rename all but one.")
    if not found:
        names = [str(cell.metadata.name) for cell in cells if "name" in cell.metadata]
        raise CourseError(f'no code cell has name="{name}".{_hint(name, names)}')
    return found[0]


def included(include: Include, cells: list[NotebookNode], folder: Path) -> str:
    """The HTML for an include, from code cells that have their outputs."""
    if include.kind == "listing":
        return code_block(_listing(include.name, cells))
    cell = named_cell(include.name, cells)
    if include.kind == "code":
        lines = _chosen(cell.source.splitlines(), include, "line")
        return code_block(textwrap.dedent("\n".join(lines)))
    if include.kind == "explorable":
        shown = [output.data["text/html"] for output in cell.outputs if is_explorable(output)]
        return f'<div class="explorable">{_chosen(shown, include, "explorable")[0]}</div>'
    if include.kind == "figure":
        figures = [html for output in cell.outputs if (html := _figure(output))]
        alt = f'alt="{escape(cell.metadata.get("alt", ""))}"'
        return _chosen(figures, include, "figure")[0].replace('alt=""', alt, 1)
    rest = [output for output in cell.outputs if not (_figure(output) or _source(output))]
    texts = [html for output in rest if (html := _text(output, folder))]
    return "".join(_chosen(texts, include, "printed output"))


def everything(cell: NotebookNode, folder: Path) -> str:
    """All that a cell showed, for a deck that is made from the prose."""
    return "".join(as_html(output, folder, _MOST_PRINTED_LINES) for output in cell.outputs)


def as_html(output: NotebookNode, folder: Path, most_lines: int | None = None) -> str:
    listing = _source(output)
    return _figure(output) or (listing and code_block(listing)) or _text(output, folder, most_lines)


def is_explorable(output: NotebookNode) -> bool:
    return "explorable" in output.get("metadata", {}).get("wordspace", {})


def _chosen(items: list[str], include: Include, noun: str) -> list[str]:
    if not items:
        raise CourseError(f"the cell “{include.name}” has no {noun}.")
    ends = [int(end) for end in include.which.split("-") if end] or [1, len(items)]
    if not 1 <= ends[0] <= ends[-1] <= len(items):
        raise CourseError(
            f"the cell “{include.name}” has no {noun} {include.which}, only 1 to {len(items)}."
        )
    return items[ends[0] - 1 : ends[-1]]


def _listing(name: str, cells: list[NotebookNode]) -> str:
    shown: dict[str, set[str]] = {}
    for cell in cells:
        if "." in name and name not in cell.source:
            continue
        for output in cell.outputs:
            for source in re.split(r"\n\n\n(?=\S)", _source(output)):
                if match := _DEFINITION.search(source):
                    shown.setdefault(match[1], set()).add(source.rstrip())
    found = shown.get(name.rpartition(".")[2], set())
    if len(found) > 1:
        raise CourseError(f"{len(found)} listings are called “{name}”. Write Class.{name}.")
    if not found:
        raise CourseError(f"no ws.show in the lesson prints “{name}”.{_hint(name, list(shown))}")
    return found.pop()


def _hint(name: str, names: list[str]) -> str:
    return "".join(f" Did you mean “{close}”?" for close in get_close_matches(name, names, 1))


def _source(output: NotebookNode) -> str:
    """The code that ws.show printed, if this output is a listing."""
    data = output.get("data", {})
    return data["text/plain"] if re.match("`{3,}python\n", data.get("text/markdown", "")) else ""


def _figure(output: NotebookNode) -> str:
    for kind in ("image/svg+xml", "image/png", "image/jpeg"):
        if saved := output.get("data", {}).get(kind):
            content = saved.encode() if "svg" in kind else base64.b64decode(saved)
            sizes = output.metadata.get(kind, {})  # in pixels, as shown in a notebook
            width, text = (escape(str(sizes.get(key, ""))) for key in ("width", "smallest_text"))
            known = f'data-width="{width}" data-text="{text}"'
            image = f'<img alt="" {known} src="{data_url(kind, content)}">'
            return f'<figure class="drawn">{image}</figure>'
    return ""


def _text(output: NotebookNode, folder: Path, most_lines: int | None = None) -> str:
    data = output.get("data", {})
    if is_explorable(output):
        return ""
    if table := _table(data.get("text/html", "")):
        return table
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return str(prose(markdown, folder))
    text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
    if not text.strip() or (data and re.fullmatch(r"\[?<[A-Za-z][^\n]*>\]?", text)):
        return ""  # such as <Axes: >, which a plotting call leaves behind
    lines = text.strip("\n").split("\n")
    kept = lines[:most_lines]
    return printed_block("\n".join(kept if kept == lines else [*kept, "…"]))


def _table(html: str) -> str:
    """The table's shape and text alone, since its cells may hold anybody's words."""
    table = BeautifulSoup(html, "html.parser").find("table")
    if not table:
        return ""
    for cell in table.select("th, td, caption"):
        cell.string = cell.get_text()
    for tag in [table, *table.find_all(True)]:
        tag.attrs = {name: tag[name] for name in ("colspan", "rowspan") if name in tag.attrs}
        if tag.name not in ("table", "caption", "thead", "tbody", "tr", "th", "td"):
            tag.extract()
    table["class"] = "printed"
    return str(table)
