"""The one way in which the library compiles a function with numba."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import config, njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, and release the interpreter's lock while running.

    The machine code is kept for the next process, unless no cache folder can be written.
    """
    usual = config.CACHE_DIR
    parent = usual or Path(inspect.getfile(function)).parent / "__pycache__"
    config.CACHE_DIR = str(Path(parent, _source_hash(function)))
    try:
        return njit(function, cache=True, nogil=True, **options)
    except RuntimeError:  # numba's "no locator available"
        return njit(function, nogil=True, **options)
    finally:
        config.CACHE_DIR = usual


def _source_hash(function: Callable[..., Any]) -> str:
    """Of the function's file and those of ours that it imports from. numba watches only one."""
    ours = ("wordspace.", function.__module__)
    used = [function, *function.__globals__.values()]
    modules = {inspect.getmodule(x) for x in used if _home(x).startswith(ours)}
    sources = sorted(Path(inspect.getfile(module)).read_bytes() for module in modules if module)
    return hashlib.sha256(b"".join(sources)).hexdigest()[:8]


def _home(thing: object) -> str:
    return getattr(thing, "__module__", None) or ""
