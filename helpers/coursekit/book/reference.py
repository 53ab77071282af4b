"""The library's public names, with their signatures and docstrings."""

import inspect
import re
from collections.abc import Iterator
from functools import cache
from html import escape
from types import ModuleType
from typing import Any

import wordspace
from coursekit.slides.markup import anchor_of, code_block


@cache
def reference_body() -> str:
    entries = "".join(_module(wordspace, "ws"))
    names = re.findall(r"<h3>(.+?)</h3>", entries)
    links = " ".join(f'<a href="#{anchor_of(name)}">{name}</a>' for name in names)
    return f'<h1>Library reference</h1><p class="names">{links}</p>{entries}'


def _module(module: ModuleType, prefix: str) -> Iterator[str]:
    names = getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]
    members = {f"{prefix}.{name}": getattr(module, name) for name in sorted(names, key=str.lower)}
    yield f"<h2>{prefix}</h2>{_described(module)}"
    for name, member in members.items():
        if callable(member):
            yield f"<h3>{name}</h3>{_entry(name, member)}"
            for part, method in _methods(member) if inspect.isclass(member) else []:
                yield f'<div class="method">{_entry(f".{part}", method)}</div>'
    for name, member in members.items():
        if inspect.ismodule(member):
            yield from _module(member, name)


def _methods(kind: type) -> Iterator[tuple[str, Any]]:
    """Those that we wrote, and not those that every scikit-learn model inherits."""
    for name, member in inspect.getmembers(kind):
        code = getattr(member, "fget", None) or getattr(member, "func", member)
        ours = str(getattr(code, "__module__", "")).startswith(wordspace.__name__)
        if ours and not name.startswith("_") and inspect.isroutine(code):
            yield name, member


def _entry(name: str, member: Any) -> str:
    try:
        parameters = [p for p in inspect.signature(member).parameters.values() if p.name != "self"]
    except (TypeError, ValueError):  # a property
        return code_block(name) + _described(member)
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return code_block(re.sub(r"<[^<>]*>", "…", f"{name}{bare}")) + _described(member)


def _described(member: Any) -> str:
    paragraphs = filter(None, inspect.cleandoc(member.__doc__ or "").split("\n\n"))
    return "".join(code_block(p) if p.startswith(">>>") else _paragraph(p) for p in paragraphs)


def _paragraph(text: str) -> str:
    html = f"<p>{escape(text)}</p>"
    html = re.sub(r"(?<=\.)\n(?=[a-z_][\w, ]*: )", "<br>\n", html)  # each setting begins a line
    return re.sub(r"`(.+?)`", r"<code>\1</code>", html)
