"""Running a sheet's given cells, in a process of its own, for what a browser cannot make.

A cell that uses only the standard library and NumPy goes to the browser as code. Of any other,
the browser gets the plain values that it made. No solution is ever run here.
"""

import ast
import base64
import io
import json
import pickle
import sys
import zlib
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import numpy as np

from coursekit.book.practice.in_browser import run_cell
from coursekit.book.practice.names import foreign_imports, names_of
from coursekit.book.practice.publishing import Refused, need_of, refuse_the_rest

MOST_BYTES = 3_000_000  # of one sheet's values, compressed
TOO_MUCH, FILE, PROGRAM = "more data than a page should load", "a file", "the course's library"
_PLAIN_MODULES = {"builtins", "collections", "copyreg", "fractions", "numpy", "random", "re"}
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


@dataclass
class Step:
    """What the browser does for one given cell: it takes the values, and then runs the code."""

    values: str = ""  # a dict, pickled, compressed and in base64
    code: str = ""
    printed: str | None = None  # None if the cell could not run
    lacking: dict[str, str] = field(default_factory=dict)  # so far: by name, what it would need


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        is_named = isinstance(value, type | FunctionType | BuiltinFunctionType | MethodType)
        module = (value if is_named else type(value)).__module__ or "builtins"
        if module.partition(".")[0] not in _PLAIN_MODULES:
            raise pickle.PicklingError(module)
        # The browser's NumPy counts and repeats only with its own 32-bit integers.
        is_wide = type(value) is np.ndarray and value.dtype == np.int64
        if is_wide and np.array_equal(narrow := value.astype(np.int32), value):
            return narrow.__reduce__()
        return NotImplemented


def _pickled(value: Any) -> bytes | None:
    with suppress(pickle.PicklingError, TypeError, AttributeError):
        _PlainPickler(buffer := io.BytesIO(), 4).dump(value)
        return buffer.getvalue()
    return None


class _Preparation:
    def __init__(self) -> None:
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        self._lacking: dict[str, str] = {}  # what the browser does not have
        self._unmade: dict[str, str] = {}  # and of those, what this process does not have either
        self._room = MOST_BYTES

    def step(self, code: str) -> Step:
        step, (reads, sets) = Step(), names_of(code)
        is_portable = not self._need(code) and "open" not in reads
        before = {} if is_portable else self._plain(reads - self._lacking.keys())
        step.printed, failure = self._run(code)
        if is_portable and not failure:
            step.code = code
            self._lacking = {name: why for name, why in self._lacking.items() if name not in sets}
        else:
            self._lacking |= dict.fromkeys(sets, failure or PROGRAM)
            if not failure:
                self._restore(sets - self._namespace.keys())  # deleted
                after = self._plain(sets | before.keys())
                self._publish(step, [name for name in after if after[name] != before.get(name)])
                self._restore([name for name in after if after[name] == before.get(name)])
            step.code = self._definitions(code)
        if failure:  # the imports and definitions that stood alone still serve later cells
            with suppress(Exception):
                exec(step.code, self._namespace)
        self._unmade = {
            name: why
            for name, why in self._lacking.items()
            if (failure if name in sets else name in self._unmade)
        }
        step.lacking = dict(self._lacking)
        return step

    def _run(self, code: str) -> tuple[str | None, str]:
        """What it printed, or else what it would need."""
        reads, sets = names_of(code)
        if unmade := sorted((reads - sets) & self._unmade.keys()):
            return None, self._unmade[unmade[0]]
        try:
            with redirect_stdout(printed := io.StringIO()):
                run_cell(code, self._namespace, "<given>")
        except Refused as refusal:
            return None, str(refusal)
        except OSError:
            return None, FILE
        except Exception:  # such as IPython's own `display`
            return None, self._need(code) or PROGRAM
        return printed.getvalue(), ""

    def _need(self, code: str) -> str:
        packages = foreign_imports(ast.parse(code))
        lacking = sorted(names_of(code).reads & self._lacking.keys())
        return next(iter([*map(need_of, packages), *map(self._lacking.get, lacking)]), None) or ""

    def _plain(self, names: set[str]) -> dict[str, bytes]:
        present = sorted(names & self._namespace.keys())
        return {name: data for name in present if (data := _pickled(self._namespace[name]))}

    def _publish(self, step: Step, names: list[str]) -> None:
        data = zlib.compress(_pickled({name: self._namespace[name] for name in names}) or b"")
        if len(data) > self._room:
            self._lacking |= dict.fromkeys(names, TOO_MUCH)
        elif names:
            self._room -= len(data)
            step.values = base64.b64encode(data).decode()
            self._restore(names)

    def _restore(self, names: list[str] | set[str]) -> None:
        for name in names:
            self._lacking.pop(name, None)

    def _definitions(self, code: str) -> str:
        """The cell's imports and functions that need nothing which the browser lacks."""
        kept = []
        for node in ast.parse(code).body:
            statement = ast.unparse(node)
            is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
            if not (is_lambda or isinstance(node, _DEFINITIONS)):
                continue
            sets = names_of(statement).sets
            self._restore(sets)  # a function may call itself
            if need := self._need(statement):
                self._lacking |= dict.fromkeys(sets, PROGRAM if need == "wordspace" else need)
            else:
                kept.append(statement)
        return "\n".join(kept)


if __name__ == "__main__":
    refuse_the_rest()
    preparation = _Preparation()
    steps = [asdict(preparation.step(code)) for code in json.load(sys.stdin)]
    Path(sys.argv[1]).write_text(json.dumps(steps), encoding="utf-8")
