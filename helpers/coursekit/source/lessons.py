"""Reading a lesson's source as a notebook."""

import hashlib
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit.source.editions import edition_cells
from coursekit.source.hosted import HOSTED, install_cells
from coursekit.source.languages import ORIGINAL
from coursekit.source.links import link_line
from coursekit.source.paging import mark_pages
from coursekit.source.paths import course_of
from coursekit.source.pictures import embed_pictures
from coursekit.source.tags import CLAIM, tags

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def read_source(source: Path, lang: str = ORIGINAL, *, claims: bool = False) -> NotebookNode:
    """One edition's notebook, not yet run. A learner's has no claims."""
    cells = [cell for cell in edition_cells(source, lang) if "slides" not in tags(cell)]
    for cell in cells:
        if "folded" in tags(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
    mark_pages([cell for cell in cells if CLAIM not in tags(cell)])
    embed_pictures(cells, source, lang)
    if course_of(source):
        links, unseen = link_line(source, lang), {"slideshow": {"slide_type": "skip"}}
        first, last = (nbformat.v4.new_markdown_cell(links, metadata=unseen) for _ in range(2))
        cells = [first, *install_cells(source, lang), *cells, last]
    _number(cells)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    kept = [cell for cell in cells if claims or CLAIM not in tags(cell)]
    return nbformat.v4.new_notebook(cells=kept, metadata=metadata)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The lesson's own."""
    return [c for c in notebook.cells if c.cell_type == "code" and HOSTED not in tags(c)]


def _number(cells: list[NotebookNode]) -> None:
    """A cell's id comes from its text, so edits elsewhere leave it alone."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
