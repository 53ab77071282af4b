"""A sheet as a notebook, to be answered or with its solutions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.exercises.questions import lettered
from coursekit.exercises.source import ROLES, Exercise, Sheet
from coursekit.source.lessons import KERNEL
from coursekit.source.tags import tags
from wordspace.course.exercises import FORMAT
from wordspace.course.exercises.learner import pack
from wordspace.course.exercises.shortcuts import METHODS
from wordspace.course.exercises.verdicts import Key, figure
from wordspace.language import tr

_HOW_TO = (
    "Run the cells in order. Write each answer in place of `...` or `raise NotImplementedError`, "
    "run it, and then run the check below it. The last cell adds up your score, out of {}. "
    "The next cell holds the checks: run it, but do not edit it."
)
WRITE_HERE = "*Double-click this cell, and write your answer in it.*"
_SETUP = '''# {}
from wordspace.course.exercises.learner import Exercises

exercises = Exercises(globals(), """
{}""")'''


class Owner(NamedTuple):
    """The student for whom a copy's values were drawn."""

    id: str
    label: str


def notebook(
    sheet: Sheet,
    keys: Mapping[str, Key],
    *,
    solved: bool = False,
    models: bool = False,
    owner: Owner | None = None,
) -> NotebookNode:
    """`keys` holds the key of each exercise's visible check.

    With `models`, each written question has its model answer, folded.
    """
    cells = []
    for number, exercise in enumerate(sheet.exercises, 1):
        section = list(exercise_cells(exercise, number, sheet.lang, solved=solved, models=models))
        if number == 1:
            start = [cell.id for cell in section].index(f"prompt-{exercise.name}")
            text = tr(_HOW_TO, sheet.lang).format(figure(sheet.points))
            how_to = new_markdown_cell(text, id="how-to")
            section[start:start] = [
                *_dedication(owner, sheet.lang),
                how_to,
                _setup(sheet, keys, owner),
            ]
        cells += section
    cells += [_copy(cell, f"ending-{i}") for i, cell in enumerate(sheet.ending)]
    cells.append(new_markdown_cell(f"## {tr('Your score', sheet.lang)}", id="score"))
    cells.append(_code("exercises.total()", "total"))
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "wordspace": {"format": FORMAT, "sheet": sheet.name, "lang": sheet.lang},
    }
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def exercise_cells(
    exercise: Exercise, number: int, lang: str, *, solved: bool = False, models: bool = False
) -> Iterator[NotebookNode]:
    name, points = exercise.name, exercise.settings.points
    for i, cell in enumerate(exercise.cells):
        if cell is exercise.heading:
            text = cell.source.partition("\n")[2]
            worth = _worth(points, lang).replace(" ", "\N{NO-BREAK SPACE}")
            heading = f"## {number}. {exercise.title} · {worth}"
            yield new_markdown_cell(f"{heading}\n{text}", id=f"prompt-{name}")
        elif "stub" in tags(cell):
            if rules := terms(exercise, lang):
                yield new_markdown_cell(rules, id=f"terms-{name}")
            yield _code(exercise.solution if solved else exercise.stub, f"answer-{name}")
            yield _code(f'exercises.check("{name}")', f"check-{name}")
            yield from [] if solved else _hints(exercise, lang)
        elif not tags(cell) & ROLES or (solved and cell in exercise.explanation):
            yield _copy(cell, f"given-{name}-{i}")
    if exercise.settings.written and not solved:
        answer = f"answer-{name}"
        yield new_markdown_cell(tr(WRITE_HERE, lang), id=answer, metadata=_marked(answer))
        yield from _hints(exercise, lang)
        if models and exercise.explanation and not exercise.settings.exam:
            caption = tr("When you have written yours, compare it with a model answer", lang)
            model = "\n\n".join(cell.source for cell in exercise.explanation)
            text = f"<details><summary>{caption}</summary>\n\n{model}\n\n</details>"
            yield new_markdown_cell(text, id=f"model-{name}")


def terms(exercise: Exercise, lang: str) -> str:
    """Markdown for a choice's options, what each part is worth, and what the answer may not use."""
    settings = exercise.settings
    parts = [f"- **{_worth(p.points, lang)}** · {p.label}" for p in settings.parts.values()]
    options = settings.question.options if settings.question else []
    paragraphs = [lettered(options), "\n".join(parts)]
    for text, words in (("Do not use: {}.", settings.forbid), ("You may use: {}.", settings.allow)):
        names = [tr(METHODS[word][0], lang) if word in METHODS else f"`{word}`" for word in words]
        paragraphs += [tr(text, lang).format(", ".join(names))] if names else []
    return "\n\n".join(filter(None, paragraphs))


def to_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode(errors="replace")


def _task(exercise: Exercise, number: int, key: Key) -> dict[str, Any]:
    settings, question = exercise.settings, exercise.settings.question
    return {
        "title": f"{number}. {exercise.title}",
        "kind": settings.kind,
        "points": settings.points,
        "options": question.options if question else [],
        "tol": question.tol if question else None,
        "values": exercise.values,
        "stub": exercise.stub,
        "functions": exercise.functions,
        "variables": exercise.variables,
        "check": exercise.open_check,
        "messages": {} if settings.exam else settings.messages,
        "parts": {name: asdict(part) for name, part in settings.parts.items()},
        "forbid": settings.forbid,
        "allow": settings.allow,
        "written": settings.written,
        "exam": settings.exam,
        "key": asdict(Key() if settings.exam else key),
    }


def _dedication(owner: Owner | None, lang: str) -> Iterator[NotebookNode]:
    if owner:
        # As character references, a name's signs are neither Markdown, HTML nor mathematics.
        name = re.sub(r"[^\w ]|_", lambda sign: f"&#{ord(sign[0])};", owner.label)
        text = tr("This copy has its own numbers, for {}. Hand in no other copy.", lang)
        yield new_markdown_cell(text.format(name), id="owner")


def _setup(sheet: Sheet, keys: Mapping[str, Key], owner: Owner | None) -> NotebookNode:
    tasks = {e.name: _task(e, number, keys[e.name]) for number, e in enumerate(sheet.exercises, 1)}
    comment = tr("Run this cell to load the checks.", sheet.lang)
    checks = {"lang": sheet.lang, "tasks": tasks, "given": sheet.given}
    packed = pack(checks | {"owner": owner.id} if owner else checks)
    cell = _code(_SETUP.format(comment, packed), "setup")
    cell.metadata["editable"] = False
    cell.metadata["jupyter"] = {"source_hidden": True}
    return cell


def _worth(points: float, lang: str) -> str:
    return tr("1 point", lang) if points == 1 else tr("{} points", lang).format(figure(points))


def _hints(exercise: Exercise, lang: str) -> Iterator[NotebookNode]:
    """Each is folded inside the one before, so they open one at a time, with no kernel."""
    hints = exercise.settings.hints
    opened = [
        f"<details><summary>{tr('Hint {} of {}', lang).format(n, len(hints))}</summary>\n\n{hint}"
        for n, hint in enumerate(hints, 1)
    ]
    if hints:
        text = "\n\n".join([*opened, "</details>" * len(hints)])
        yield new_markdown_cell(text, id=f"hints-{exercise.name}")


def _copy(cell: NotebookNode, name: str) -> NotebookNode:
    if cell.cell_type == "code":
        return _code(cell.source, name)
    return new_markdown_cell(cell.source, id=name)


def _code(source: str, name: str) -> NotebookNode:
    return new_code_cell(source, id=name, metadata=_marked(name))


def _marked(name: str) -> dict[str, dict[str, str]]:
    """A cell that is cut and pasted gets a new id, but keeps its metadata."""
    return {"wordspace": {"id": name}}
