"""What cells define, which tells a renamed or unrun answer from one that was not attempted."""

import ast
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from types import CodeType
from typing import Any

from wordspace.course.exercises.usage import statements, targets
from wordspace.course.exercises.verdicts import Verdict


def defined(cells: Iterable[str]) -> set[str]:
    names = set()
    for statement in (statement for cell in cells for statement in statements(cell)):
        names |= targets(statement)[0]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            names |= {(entry.asname or entry.name).split(".")[0] for entry in statement.names}
    return names


def find_renamed(
    cells: Collection[str], stub: str, functions: Iterable[str], ours: Collection[str]
) -> Verdict | None:
    """A function of these cells that has the parameters, or nearly the name, of one they lack.

    `ours` holds the names that the sheet itself gives.
    """
    theirs, asked, present = _parameters(cells), _parameters([stub]), defined(cells)
    others = [name for name in theirs if name not in ours and name not in asked]
    for wanted in (name for name in functions if name not in present):
        alike = [name for name in others if theirs[name] == asked.get(wanted)]
        if found := get_close_matches(wanted, others, n=1, cutoff=0.7) or alike:
            return Verdict("renamed", detail=f"{found[-1]} ≠ {wanted}")
    return None


def is_stub(function: Any, name: str, stub: str) -> bool:
    """Whether it is still the function that the stub defines."""

    def body(code: Any) -> list[Any]:
        return [getattr(code, part, None) for part in ("co_code", "co_consts", "co_names")]

    codes = compile(stub, "<stub>", "exec").co_consts
    originals = [body(c) for c in codes if isinstance(c, CodeType) and c.co_name == name]
    return body(getattr(function, "__code__", None)) in originals


def _parameters(cells: Iterable[str]) -> dict[str, list[str]]:
    return {
        node.name: [argument.arg for argument in node.args.args]
        for cell in cells
        for node in statements(cell)
        if isinstance(node, ast.FunctionDef)
    }
