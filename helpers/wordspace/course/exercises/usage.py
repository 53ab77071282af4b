"""Which library names an answer depends on, read from the cells that were run.

Nothing is executed, so the grader can do this in its own process. Code that the answer does not
depend on, such as a comparison with the library, is not counted.
"""

import ast
import builtins
import warnings
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field

from wordspace.course.exercises.differences import FINITE_DIFFERENCES, constants, has_quotient

Dotted = tuple[str, ...]  # ("numpy", "linalg", "norm"), or ("", "backward") on an unknown object
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FILLING = {"append", "extend", "insert", "add", "update", "setdefault"}
_WRAPPING_MAGICS = {"time", "capture", "prun"}


@dataclass
class _Binding:
    alias: Dotted = ()  # what an imported or given name stands for
    uses: set[Dotted] = field(default_factory=set)
    bodies: list[ast.AST] = field(default_factory=list)  # these look their names up when called


class Usage:
    """`given` is the sheet's own code, which may use anything."""

    def __init__(self, cells: Iterable[str], given: Iterable[str]) -> None:
        self._names: dict[str, _Binding] = {}
        self._stars: list[Dotted] = []
        self._numbers: dict[str, float] = {}
        sheets_own = [statement for cell in given for statement in statements(cell)]
        self._imported: dict[str, _Binding] = {}
        for statement in sheets_own:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._import(statement, self._imported)
        ours = set(map(ast.dump, sheets_own))
        for statement in (statement for cell in cells for statement in statements(cell)):
            self._bind(statement, is_given=ast.dump(statement) in ours, is_certain=True)

    def of(self, names: Iterable[str]) -> set[Dotted]:
        seen: set[str] = set()
        return {path for name in names for path in self._behind(name, seen)}

    def resolve(self, dotted: str) -> str:
        """`ws.TfIdf` as `wordspace.TfIdf`, by the imports of the given code."""
        root, *rest = dotted.split(".")
        if not rest:  # a bare name covers itself, from wherever it comes
            return self._imported.get(root, _Binding((root,))).alias[-1]
        return ".".join(
            [*(self._imported[root].alias if root in self._imported else [root]), *rest]
        )

    def _bind(self, node: ast.AST, *, is_given: bool, is_certain: bool) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._import(node, self._names)
            return
        if not isinstance(node, _DEFINITIONS) and hasattr(node, "body"):  # if, for, with, try
            if isinstance(node, ast.For) and not is_given:
                self._bind(ast.Assign([node.target], node.iter), is_given=False, is_certain=True)
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.stmt | ast.excepthandler | ast.withitem):
                    self._bind(child, is_given=is_given, is_certain=False)
            return
        if isinstance(node, ast.Assign | ast.AnnAssign):
            self._numbers = constants(node, self._numbers)
        replaced, changed = targets(node)
        value = getattr(node, "value", None)
        if is_given:
            self._names |= {name: _Binding(alias=(name,)) for name in replaced}
            return
        if isinstance(node, _DEFINITIONS) or isinstance(value, ast.Lambda):
            new = _Binding(bodies=[node])
        elif isinstance(node, ast.Assign) and (path := self._path(node.value, self._names))[0]:
            new = _Binding(alias=path)
        else:
            new = _Binding(uses=set(self._uses(node, set())))
        for name in replaced | changed:
            old = self._names.get(name, _Binding())
            if is_certain and name not in changed:
                old = _Binding()
            alias, other = (old.alias, new.alias) if name in changed else (new.alias, old.alias)
            uses = old.uses | new.uses | ({other} if other else set())
            self._names[name] = _Binding(alias, uses, old.bodies + new.bodies)

    def _import(
        self, node: ast.Import | ast.ImportFrom, names: MutableMapping[str, _Binding]
    ) -> None:
        module = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
        for entry in node.names:
            path = (*module, *entry.name.split("."))
            if entry.name == "*":
                self._stars.append(path[:-1])
            elif entry.asname or module:
                names[entry.asname or entry.name] = _Binding(alias=path)
            else:
                names[path[0]] = _Binding(alias=path[:1])

    def _behind(self, name: str, seen: set[str], *, is_whole: bool = True) -> Iterator[Dotted]:
        if name not in self._names:
            yield from ((*star, name) for star in self._stars if not hasattr(builtins, name))
            return
        binding = self._names[name]
        if binding.alias and is_whole:
            yield binding.alias
        if name not in seen:
            seen.add(name)
            yield from binding.uses
            for body in binding.bodies:
                yield from self._uses(body, seen)

    def _uses(self, tree: ast.AST, seen: set[str]) -> Iterator[Dotted]:
        own = {name: _Binding() for name in _local_names(tree)}
        names, inner = ChainMap(own, self._names), set()
        for node in ast.walk(tree):
            match node:
                case ast.Import() | ast.ImportFrom():
                    self._import(node, own)
                case ast.Assign([ast.Name(name)], value) if name in own:
                    if (path := self._path(value, names))[0]:
                        own[name] = _Binding(alias=path)
        for node in ast.walk(tree):  # outer nodes come first, so a dotted name is taken whole
            if isinstance(getattr(node, "ctx", None), ast.Store):
                continue
            if node not in inner and (path := self._path(node, names)) != ("",):
                yield path
            if step := _attribute(node):
                inner.add(step[0])
            if isinstance(node, ast.Name) and node.id not in own:
                yield from self._behind(node.id, seen, is_whole=False)
        if has_quotient(tree, self._numbers):
            yield (FINITE_DIFFERENCES,)

    def _path(self, node: ast.AST, names: Mapping[str, _Binding]) -> Dotted:
        if step := _attribute(node):
            return (*self._path(step[0], names), step[1])
        match node:
            case ast.Name(name) if name in names:
                return names[name].alias or ("",)
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ):
                return tuple(module.split("."))
        return ("",)


def statements(cell: str) -> Iterator[ast.stmt]:
    """IPython has turned a magic such as %time into a call, whose last argument is the code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(cell).body
    except (SyntaxError, ValueError):
        return
    for statement in body:
        match statement:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                    [ast.Constant(magic), *_, ast.Constant(str(code))],
                )
            ) if magic in _WRAPPING_MAGICS:
                yield from statements(code)
            case _:
                yield statement


def _attribute(node: ast.AST) -> tuple[ast.expr, str] | None:
    match node:
        case ast.Attribute(owner, name):
            return owner, name
        case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
            return owner, name
    return None


def targets(statement: ast.AST) -> tuple[set[str], set[str]]:
    """The names that a statement sets anew, and those whose value it changes."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}, set()
    replaced, changed = set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()):
                replaced.add(name)
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                changed.add(_root(owner))
            case ast.AugAssign(owner):
                changed.add(_root(owner))
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _FILLING:
                changed.add(_root(owner))
    return replaced - _local_names(statement), changed


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _local_names(tree: ast.AST) -> set[str]:
    scopes: list[ast.AST] = [tree] if isinstance(tree, _DEFINITIONS) else []
    scopes += [node.target for node in ast.walk(tree) if isinstance(node, ast.comprehension)]
    names = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for node in (node for scope in scopes for node in ast.walk(scope)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, _DEFINITIONS) and node is not tree:
            names.add(node.name)
    shared = (node.names for node in ast.walk(tree) if isinstance(node, ast.Global))
    return names.difference(*shared)
