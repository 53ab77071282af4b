"""Finding what a translation lacks, and what has gone stale since the English changed."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from coursekit.files import replace_file
from coursekit.source.blocks import MARKER, Block
from coursekit.source.folder import USES, edition_cells, labels_of, parts_of, translation_of
from coursekit.source.tags import require_known
from coursekit.source.text import place_of, read_text


def outdated(folder: Path, lang: str) -> list[str]:
    """A line for each block, label and comment that is missing, stale or unused."""
    sources = _sources(folder)
    labels, found = labels_of(sources[0], lang), []
    for source in sources:
        edition_cells(source, lang, labels)
        translation = translation_of(source, lang)
        written = {part.name for part in parts_of(source) if isinstance(part, Block)}
        for words in (block for block in translation.values() if block.name not in written):
            found.append(f"{words.place}: the English of {words.name} is gone. Remove this block")
        found += _lacking(_blocks(source, lang), translation, lang)
    for (kind, english), place in labels.asked.items():
        if kind != "examples" and english not in labels.tables[kind]:
            key = json.dumps(english, ensure_ascii=False)
            found.append(f"{place}: [{kind}] of {lang}/labels.toml lacks {key}")
    for kind, table in labels.tables.items():
        used = [english for asked, english in labels.asked if asked == kind]
        for english in (english for english in table if english not in used):
            assert labels.path
            place = place_of(english, labels.path)
            # A misspelt one would leave the English example in place. Any other lost its cell.
            if kind == "examples" and get_close_matches(english, set(used) - table.keys()):
                require_known([english], used, "example", place, "If not, remove this line.")
            found.append(f"{place}: no code has {english!r}")
    return found


def _lacking(english: dict[str, Block], translation: dict[str, Block], lang: str) -> Iterator[str]:
    for block in english.values():
        if not (words := translation.get(block.name)):
            if _has_words(block):
                yield f"{block.place}: the block {block.name} has no {lang} translation"
        elif words.made_from != block.digest:
            yield f"{words.place}: the English of {block.name} has changed"


def _has_words(block: Block) -> bool:
    """An exercise's settings have some only in their hints, options, parts and mistakes."""
    text = block.text.strip()
    return not (text.startswith("```toml") and text.endswith("```")) or "[[" in text


def accept(folder: Path, lang: str) -> None:
    """Record that each translated block says what today's English does."""
    for source in _sources(folder):
        if translation_of(source, lang):
            path = folder / lang / source.name
            replace_file(path, _stamped(read_text(path), _blocks(source, lang)).encode())


def _stamped(text: str, english: dict[str, Block]) -> str:
    def stamp(marker: re.Match[str]) -> str:
        block = english.get(marker[1])
        return f"<!-- block {block.name} {block.digest} -->" if block else marker[0]

    return MARKER.sub(stamp, text)


def _sources(folder: Path) -> list[Path]:
    return [folder / use for use in USES if (folder / use).is_file()]


def _blocks(source: Path, lang: str) -> dict[str, Block]:
    parts = parts_of(source)
    return {p.name: p for p in parts if isinstance(p, Block) and p.only in (None, lang)}
