"""Running a cell as a notebook would. IPython is slow to start, so it waits until it is needed."""

import ast
import codeop
import re
import traceback
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any

from wordspace.course.exercises.crashes import cell_name, describe_crash, describe_error

_OF_IPYTHON = re.compile(r"\b(display|get_ipython|IPython|await)\b")
# Errors for want of what a student's own computer had: a package, file, keyboard or network.
_LACK = re.compile(
    r"^(?:(?:ModuleNotFound|Import|Usage|CalledProcess|EOF|OS|FileNotFound|NotADirectory|Permission"
    r"|URL|Connection\w*|Data|Download|Unreachable|LocalEntryNotFound)Error|gaierror):",
    re.MULTILINE,
)
_MOST_ERRORS = 4
_lacking: set[ModuleType] = set()  # in which such an error has occurred


def tells_of_lack(errors: str) -> bool:
    return bool(_LACK.search(errors))


def run_cell(module: ModuleType, code: str) -> str:
    """Returns its errors, if any.

    Once something was lacking, a statement that fails no longer ends its cell: on the student's
    computer it worked, and the answer below it may not need it.
    """
    errors = []
    try:
        for statement in _statements(module, code):
            try:
                statement()
            except Exception as error:
                if tells_of_lack(describe_error(error)):
                    _lacking.add(module)
                if module not in _lacking or isinstance(error, MemoryError | SyntaxError):
                    raise
                errors.append(describe_error(error))
    except SyntaxError as error:
        error.filename = None
        *place, message = "".join(traceback.format_exception_only(error)).splitlines()
        errors.insert(0, "\n".join([f"{message} (line {error.lineno})", *place[1:]])[:400])
    except BaseException as error:
        errors.insert(0, describe_crash(error, vars(module)))
    return "\n".join(errors[:_MOST_ERRORS])


def _statements(module: ModuleType, code: str) -> Iterator[Callable[[], object]]:
    if _OF_IPYTHON.search(code) or not (tree := _parsed(code)):  # it may hold a magic, like %time
        shell = _shell(module)
        tree = _parsed(shell.transform_cell(code))
        parts = list(map(ast.unparse, tree.body)) if tree else [code]
        for place, part in enumerate(parts, 1):
            yield partial(_run_in_shell, shell, part, is_shown=place == len(parts))
        return
    name = cell_name(code)
    compiler: Any = codeop.Compile()  # which remembers a `from __future__` import
    for node in tree.body:
        if node is tree.body[-1] and isinstance(node, ast.Expr):
            yield partial(exec, compiler(ast.Interactive([node]), name, "single"), vars(module))
        else:
            yield partial(exec, compiler(ast.Module([node], []), name, "exec"), vars(module))


def _parsed(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None


def _run_in_shell(shell: Any, code: str, *, is_shown: bool) -> None:
    shell.run_cell(code, silent=not is_shown).raise_error()


@cache
def _shell(module: ModuleType) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def _do_nothing(self, *args: Any, **kwargs: Any) -> None:
            """There is no window to draw in, and an error is reported once, without colours."""

        enable_gui = showtraceback = showsyntaxerror = showindentationerror = _do_nothing

    own = dict(vars(module))  # starting it sets names such as `exit` and `open`
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, user_module=module)
    vars(module).update(own)
    return shell
