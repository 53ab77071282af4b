"""One file of a lesson's folder: named blocks of prose, and the code cells between them."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursekit.source.one_file import read_options
from coursekit.source.tags import CODE_TAGS, PROSE_TAGS, require_known
from coursekit.source.text import Chunk, Place, chunks

MARKER = re.compile(r"(?m)^<!-- block ([\w-]+)((?: +[^\s>]+)*?) *-->[ \t]*$")
_HASH = re.compile(r"[0-9a-f]{6}")
_OPTIONS = {"name", "tags", "alt", "only", "slideshow"}


@dataclass
class Block:
    name: str
    place: Place  # of its marker
    flags: list[str] = field(default_factory=list)
    only: str | None = None
    made_from: str | None = None  # in a translation, the hash of its English
    text: str = ""

    @property
    def digest(self) -> str:
        return digest_of(self.text)


def digest_of(english: str) -> str:
    """Wrapping the lines anew makes no translation stale."""
    return hashlib.sha256(" ".join(english.split()).encode()).hexdigest()[:6]


@dataclass
class Code:
    text: str
    place: Place  # of its opening fence
    options: dict[str, Any]

    @property
    def only(self) -> str | None:
        return self.options.get("only")


def read_blocks(path: Path, *, code: bool = True) -> list[Block | Code]:
    """Without `code`, as in slides and translations, a python fence is part of the prose."""
    parts: list[Block | Code] = []
    names: set[tuple[type, str]] = set()
    for chunk in chunks(path):
        if chunk.fence is None and re.match(r"\s*<!--\s*(block\b|#)", chunk.text):
            parts.append(block := _block(chunk))
            _require_new(Block, block.name, names, chunk.place)
        elif code and (chunk.fence or "").partition(" ")[0] == "python":
            parts.append(cell := _code(chunk))
            if "name" in cell.options:
                _require_new(Code, cell.options["name"], names, chunk.place)
        elif parts and isinstance(parts[-1], Block):
            parts[-1].text += f"\n{chunk.text}"
        elif chunk.text.strip():
            raise chunk.place.mistake("this prose needs a line <!-- block NAME --> before it.")
    return parts


def _block(chunk: Chunk) -> Block:
    if not (marker := MARKER.fullmatch(chunk.text)):
        raise chunk.place.mistake("write <!-- block NAME --> alone on the line.")
    block = Block(marker[1], chunk.place)
    for word in marker[2].split():
        if _HASH.fullmatch(word):
            block.made_from = word
        elif word.startswith("only="):
            block.only = word.removeprefix("only=")
        else:
            require_known([word], PROSE_TAGS, "flag", chunk.place)
            block.flags.append(word)
    return block


def _code(chunk: Chunk) -> Code:
    options = read_options(str(chunk.fence).removeprefix("python"), chunk.place)
    require_known(options, _OPTIONS, "option", chunk.place)
    require_known(options.get("tags", []), CODE_TAGS, "tag", chunk.place)
    return Code("\n".join(chunk.text.split("\n")[1:-1]), chunk.place, options)


def _require_new(kind: type, name: str, names: set[tuple[type, str]], place: Place) -> None:
    if (kind, name) in names:
        raise place.mistake(f"the name {name!r} is used earlier in this file.")
    names.add((kind, name))
