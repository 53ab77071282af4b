"""Turning an exercise page into one that takes answers."""

import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode

from coursekit.book.cells import fold, notebook_body
from coursekit.book.pages import Page
from coursekit.book.practice.preparing import FILE, PROGRAM, TOO_MUCH
from coursekit.book.practice.publishing import MODEL, TEXT
from coursekit.book.practice.questions import KINDS, options_html, question_data
from coursekit.book.practice.runtime import Runtime, digest
from coursekit.book.practice.sheets import SavedSheet, Task
from coursekit.book.practice.words import page_words
from coursekit.exercises.notebooks import to_bytes
from coursekit.slides.markup import printed_block
from coursekit.source.languages import Language
from wordspace.course.exercises.verdicts import OUTCOMES
from wordspace.language import catalogue

_STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("editor", "question", "python", "notebook", "exercise", "sheet")
_TOOLBAR = '<div class="worksheet"></div>'


def shared_files(runtime: Runtime) -> dict[str, bytes]:
    return runtime.files | {f"static/practice/{p.name}": p.read_bytes() for p in _STATIC.iterdir()}


def furnish(
    page: Page, pages: list[Page], lang: Language, runtime: Runtime, root: str
) -> dict[str, bytes]:
    """Give the page a new body, and return the files that it loads."""
    sheet = SavedSheet(page.origin)
    # Nothing else decides whether a solution stands beside its exercise.
    has_solutions = any(p.kind == "solutions" and p.lesson == page.lesson for p in pages)
    files, listing = {}, None
    if not has_solutions:
        sheet.notebook.cells = [c for c in sheet.notebook.cells if not c.id.startswith("model-")]
        page.notebook = to_bytes(sheet.notebook)
    if runtime.files:
        given = sheet.for_browser()
        files[name := f"media/{digest(given)}.zip"] = given
        listing = runtime.listing() | {"given": [name, len(given)]}
    text = json.dumps(_about(sheet, lang) | {"files": listing}, ensure_ascii=False)
    script = f"window.sheet = {text};\n".encode()
    files[name := f"media/{digest(script)}.js"] = script
    scripts = [name, *(f"static/practice/{script}.js" for script in _SCRIPTS)]
    scripts[:0] = [runtime.names["editor"]] if runtime.files else []
    html = [
        *_pieces(sheet, page.origin.parent, lang, has_solutions=has_solutions),
        f'<link rel="stylesheet" href="{root}static/practice/sheet.css">',
        *(f'<script src="{root}{script}" defer></script>' for script in scripts),
    ]
    page.body = BeautifulSoup("".join(html), "html.parser")
    return files


def _pieces(
    sheet: SavedSheet, folder: Path, lang: Language, *, has_solutions: bool
) -> Iterator[str]:
    def shown(*cells: NotebookNode) -> str:
        return str(notebook_body(NotebookNode(cells=cells), folder, lang))

    cells = sheet.notebook.cells
    lettered = {f"terms-{task.name}" for task in sheet.tasks.values() if task.kind == "choice"}
    last_cells = {}  # of each exercise: its solution comes after its hints
    for cell in cells:
        if (parts := cell.id.partition("-"))[0] in ("answer", "hints"):
            last_cells[parts[2]] = cell.id
    for cell in cells:
        name = cell.id.partition("-")[2]
        if task := sheet.task_of(cell):
            blank = f'<div class="blank">{shown(cell)}</div>' if task.kind == "code" else ""
            options = options_html(task, folder) if task.kind == "choice" else ""
            yield _needs(task, lang)
            yield f'<div class="exercise" data-name="{name}">{blank}{options}</div>'
        elif cell.id.startswith("model-") or cell.id in lettered:
            continue  # the one stands with the solutions, and the other has become buttons
        elif cell.id == "how-to":
            yield _how_to(lang) + _TOOLBAR
        elif cell.id.startswith("prompt-"):
            yield shown(cell).replace("<h2", f'<h2 data-exercise="{name}"', 1)
        else:
            yield shown(cell)
        if (step := sheet.steps.get(cell.id)) and step.printed:
            # It may be the outcome of a prediction.
            yield fold("answer outcome", lang.say("Show the output"), printed_block(step.printed))
        elif step and step.printed is None and "print(" in cell.source:
            yield _aside(lang.say("To see this output, run the cell in the notebook."))
        if has_solutions and last_cells.get(name) == cell.id and sheet.tasks[name].solution:
            is_written = sheet.tasks[name].kind == "written"
            model, solution = lang.say("Compare with the model answer"), lang.say("Solution")
            caption = model if is_written else solution
            yield fold("answer solution", caption, shown(*sheet.tasks[name].solution))
    yield _TOOLBAR


def _aside(text: str, attributes: str = "") -> str:
    return f'<p class="aside"{attributes}>{escape(text)}</p>'


def _how_to(lang: Language) -> str:
    first = lang.say(
        "Answer on this page. The given code runs by itself, and your answers stay in this browser."
    )
    keys = lang.say(
        "In code, Shift+Enter runs and Tab indents. To move on, press Escape, then Tab."
    )
    return _aside(first) + _aside(keys, ' id="editor-keys"')


def _needs(task: Task, lang: Language) -> str:
    if not task.needs or task.kind != "code":
        return ""
    names = {
        MODEL: lang.say("a pretrained model"),
        TEXT: lang.say("text that may not be published"),
        TOO_MUCH: lang.say("more data than a page should load"),
        FILE: lang.say("a file"),
        PROGRAM: lang.say("the course's library"),
    }
    what = names.get(task.needs, task.needs)
    text = lang.say("This exercise needs the notebook, because it uses {}.", what)
    advice = lang.say("You can write it here, and download your answers to run it.")
    return f'<p class="needs">{escape(text)} {escape(advice)}</p>'


def _about(sheet: SavedSheet, lang: Language) -> dict[str, Any]:
    about = sheet.notebook.metadata.wordspace
    exercises = [
        {
            "name": task.name,
            "title": task.packed["title"],
            "points": task.packed["points"],
            "kind": task.kind,
            "blank": task.blank.source if task.kind == "code" else "",
            "needs": task.needs,
            "edition": task.edition,
            "question": question_data(task, about.lang) if task.kind in KINDS else None,
        }
        for task in sheet.tasks.values()
    ]
    messages = [text for task in sheet.tasks.values() for text in task.packed["messages"].values()]
    messages += [catalogue(about.lang).get(text, "") for text in OUTCOMES.values()]
    return {
        "name": about.sheet,
        "lang": about.lang,
        "words": page_words(lang),
        "exercises": exercises,
        "notebook": json.loads(nbformat.writes(sheet.notebook)),
        "packed": sheet.packed,
        # The spare font is cut to the characters that the scripts hold.
        "glyphs": "".join(sorted(set("".join(messages)))),
    }
