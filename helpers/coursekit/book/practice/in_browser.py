"""What the worker of an exercise page runs: given cells, an answer, and the notebooks' checker."""

import ast
import io
import json
import linecache
import pickle
import sys
import traceback
import zipfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

from coursekit.book.practice.names import names_of

_MOST_PRINTED = 20_000  # characters from one run
_GIVEN = "<given>"


def run_cell(code: str, namespace: dict[str, Any], name: str) -> None:
    """As in a notebook, the value of its last line is shown."""
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    body = ast.parse(code, name).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), name, "exec"), namespace)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), name, "eval"), namespace)
        if value is not None and not code.rstrip().endswith(";"):
            print(repr(value))


class _Printed(io.TextIOBase):
    """Passes text on at once, so that a run that has to be stopped has shown how far it came."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell, self._room = tell, _MOST_PRINTED

    def write(self, text: str) -> int:
        if text and self._room > 0:
            self._tell(text[: self._room] + "\n…\n" * (len(text) >= self._room))
            self._room -= len(text)
        return len(text)


class Sheet:
    """`tell` takes what an answer prints."""

    def __init__(self, given: bytes, packed: str, tell: Callable[[str], object]) -> None:
        display = sys.modules["IPython.display"] = ModuleType("IPython.display")
        vars(display)["display"] = None  # the checker imports it, and shows nothing here
        self._archive, self._packed, self._tell = zipfile.ZipFile(io.BytesIO(given)), packed, tell
        self._cells = json.loads(self._archive.read("cells.json"))
        self._given: dict[str, Any] = {"__name__": "__main__"}
        self._before: dict[str, dict[str, Any]] = {}  # the given names at each answer's place
        self._done = 0

    def run(self, name: str, answers: str) -> str:
        """The verdict on one of the answers, which come by name. Both are JSON."""
        from wordspace.course.exercises.learner import Exercises

        # A copy, so that nothing is left of an answer that has since been changed.
        namespace = dict(self._given_before(name))
        cells = self._needed(name, json.loads(answers))
        namespace["_ih"] = [cell["source"] for cell in self._cells if "source" in cell]
        namespace["_ih"] += cells.values()
        printed: Any = _Printed(self._tell)
        for other, code in cells.items():
            out = printed if other == name else io.StringIO()
            with redirect_stdout(out), redirect_stderr(out):
                error = _error_of(code, namespace, f"<{other}>")
            if error and other != name:
                printed.write(f"{error}\n")
        with redirect_stdout(printed), redirect_stderr(printed):
            verdict = told(Exercises(namespace, self._packed), name)
        # As in a notebook, what was defined before the error counts.
        if error and not verdict["earned"]:
            verdict = {"outcome": "error", "earned": 0, "text": f"✗ {error}"}
        elif error:
            self._tell(f"{error}\n")
        return json.dumps(verdict)

    def _given_before(self, name: str) -> dict[str, Any]:
        while name not in self._before:
            cell = self._cells[self._done]
            if "answer" in cell:
                self._before[cell["answer"]] = dict(self._given)
            else:
                if values := self._archive.read(f"{self._done}.pickle"):
                    self._given.update(pickle.loads(values))
                with redirect_stdout(io.StringIO()):
                    run_cell(cell["code"], self._given, _GIVEN)
            self._done += 1
        return self._before[name]

    def _needed(self, name: str, answers: dict[str, str]) -> dict[str, str]:
        """The answer, after the earlier ones that it uses. Another's endless loop is no matter."""
        order = [cell["answer"] for cell in self._cells if "answer" in cell]
        needed, wanted = [name], names_of(answers[name]).reads
        for other in reversed(order[: order.index(name)]):
            reads, sets = names_of(answers.get(other, ""))
            if sets & (wanted - self._before[name].keys() - names_of(answers[name]).sets):
                needed.insert(0, other)
                wanted = (wanted - sets) | reads
        return {other: answers[other] for other in needed}


def told(exercises: Any, name: str) -> dict[str, Any]:
    """What the checker says of an answer, as a page shows and keeps it."""
    from wordspace.course.exercises import learner

    shown: list[str] = []
    vars(learner)["display"] = lambda data, raw: shown.append(data["text/plain"])
    exercises.check(name)
    verdict, task = exercises._verdicts[name], exercises._tasks[name]
    earned = verdict.earns(task["points"], {n: p["points"] for n, p in task["parts"].items()})
    return {"outcome": verdict.outcome, "earned": earned, "text": shown[0]}


def _error_of(code: str, namespace: dict[str, Any], name: str) -> str:
    """The error that ends the cell, if any, and then the lines of the answer that led to it."""
    try:
        run_cell(code, namespace, name)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == name]
        *place, message = traceback.format_exception_only(error)
        return "".join([message, *traceback.format_list(frames[-4:]), *place]).rstrip()
    return ""
