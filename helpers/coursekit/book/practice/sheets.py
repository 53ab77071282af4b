"""What a sheet's saved notebooks say of each exercise, and whether a browser can run it."""

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from coursekit.book.practice.given import prepared_steps, values_of
from coursekit.book.practice.names import foreign_imports, names_of
from coursekit.book.practice.preparing import FILE, PROGRAM
from coursekit.book.practice.publishing import need_of
from coursekit.book.practice.runtime import digest, zipped
from coursekit.source.languages import ORIGINAL
from coursekit.source.paths import edition_folder
from wordspace.course.exercises.learner import unpack


@dataclass
class Task:
    name: str
    packed: dict[str, Any]  # as the checker knows it
    blank: NotebookNode  # the answer's cell
    solution: list[NotebookNode]  # the cells that only the solutions have
    needs: str = ""  # what a browser lacks for it
    edition: str = ""  # changes with anything that could change a verdict

    @property
    def kind(self) -> str:
        return self.packed["kind"]


class SavedSheet:
    def __init__(self, exercises: Path) -> None:
        self.notebook = nbformat.read(exercises, as_version=4)
        about = self.notebook.metadata.wordspace
        built = exercises.parents[1 if about.lang == ORIGINAL else 2]
        solutions = edition_folder(built / "solutions", about.lang) / exercises.name
        cells = {cell.id: cell for cell in self.notebook.cells}
        self.packed: str = cells["setup"].source.split('"""')[1]
        solved = nbformat.read(solutions, as_version=4).cells if solutions.is_file() else []
        self.tasks = {
            name: Task(name, task, cells[f"answer-{name}"], _solution(name, solved, cells))
            for name, task in unpack(self.packed)["tasks"].items()
        }
        given = {id: cell.source for id, cell in cells.items() if is_given(cell)}
        steps = prepared_steps(f"{about.sheet}-{about.lang}", [*given.values()])
        self.steps = dict(zip(given, steps, strict=True))
        self._find_needs()

    def task_of(self, cell: NotebookNode) -> Task | None:
        """If this is an answer's cell."""
        return next((task for task in self.tasks.values() if task.blank is cell), None)

    def for_browser(self) -> bytes:
        """The archive that `in_browser.Sheet` reads."""
        cells: list[dict[str, str]] = []
        files = {}
        for cell in self.notebook.cells:
            if step := self.steps.get(cell.id):
                files[f"{len(cells)}.pickle"] = values_of(step)
                cells.append({"source": cell.source, "code": step.code})
            elif task := self.task_of(cell):
                cells.append({"answer": task.name})
        return zipped(files | {"cells.json": json.dumps(cells).encode()})

    def _find_needs(self) -> None:
        given: dict[str, str] = {}
        unsolved: dict[str, str] = {}  # the names of earlier answers that cannot run
        code_so_far = ""
        for cell in self.notebook.cells:
            if step := self.steps.get(cell.id):
                given, code_so_far = step.lacking, code_so_far + cell.source
            elif task := self.task_of(cell):
                task.edition = digest(json.dumps([task.packed, code_so_far]).encode())
                answers = [c.source for c in (cell, *task.solution) if c.cell_type == "code"]
                code = "\n".join([*answers, task.packed["check"]])
                task.needs = _need(code, given | unsolved)
                if task.needs:
                    own = [*task.packed["functions"], *task.packed["variables"]]
                    unsolved |= dict.fromkeys(own, task.needs)


def is_given(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and cell.id.startswith(("given-", "ending-"))


def _solution(
    name: str, solved: list[NotebookNode], blank: dict[str, NotebookNode]
) -> list[NotebookNode]:
    explains = re.compile(rf"given-{re.escape(name)}-\d+").fullmatch
    return [c for c in solved if c.id == f"answer-{name}" or (explains(c.id) and c.id not in blank)]


def _need(code: str, lacking: dict[str, str]) -> str:
    reads, sets = names_of(code)
    needs = [PROGRAM if p == "wordspace" else need_of(p) for p in foreign_imports(ast.parse(code))]
    needs += [lacking[name] for name in sorted(reads - sets) if name in lacking]
    needs += [FILE] * ("open" in reads - sets)
    # The library is the vaguest reason, so any other is given first.
    return min(needs, key=lambda need: need == PROGRAM, default="")
