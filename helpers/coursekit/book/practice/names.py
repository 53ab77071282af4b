"""Which names a cell reads, sets and imports. The browser's Python uses this too."""

import ast
import symtable
import sys
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_IN_BROWSER = {"numpy", *sys.stdlib_module_names}


class Names(NamedTuple):
    reads: set[str]  # global names, also from inside its functions
    sets: set[str]


def names_of(code: str) -> Names:
    """Code that is not Python has none; running it says why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(code, "<cell>", "exec")
    except (SyntaxError, ValueError):
        return Names(set(), set())
    symbols = top.get_symbols()
    sets = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    return Names(set(_reads(top)), sets)


def _reads(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_type() == "module"):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _reads(inner)


def foreign_imports(tree: ast.AST) -> list[str]:
    """The packages that it imports, and that a browser does not have."""
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return [top for module in modules if (top := module.partition(".")[0]) not in _IN_BROWSER]
