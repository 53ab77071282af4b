"""Finding a document's headings, and the text that stands under each."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_PLAIN = 7  # the level of a heading that has no marks: below all six of Markdown's
_MOST_PLAIN = 3  # short lines in a row that can be a title; more are a list or a poem
# One short line that does not end like a sentence. Chinese says as much in fewer characters.
_SHORT_LINE = re.compile(r"(?:[^\n\u4e00-\u9fff]{1,60}|[^\n]{1,25})(?<=[\w)）》])")


class Section(NamedTuple):
    heading: str  # its own and those above it, a line each; or ""
    text: str


class _Block(NamedTuple):
    start: int  # lines, counted from 0
    end: int
    level: int  # 0 if it is no heading


def sections(document: str) -> Iterator[Section]:
    """A heading that has nothing under it comes as a section's text, so that it is not lost."""
    lines = re.split(r"\r\n?|\n", document)
    headings = [block for block in _blocks(lines) if block.level]
    if not headings or headings[0].start:
        yield Section("", "\n".join(lines[: headings[0].start if headings else None]).strip())
    above: dict[int, str] = {}
    for heading, after in pairwise([*headings, _Block(len(lines), len(lines), 0)]):
        above = {level: title for level, title in above.items() if level < heading.level}
        parents = "\n".join(above.values())
        above[heading.level] = "\n".join(
            filter(None, map(str.strip, lines[heading.start : heading.end]))
        )
        if text := "\n".join(lines[heading.end : after.start]).strip():
            yield Section("\n".join(above.values()), text)
        elif after.level <= heading.level:
            yield Section(parents, above[heading.level])


def _blocks(lines: list[str]) -> Iterator[_Block]:
    """Markdown's headings or, if there are none, short lines that stand alone above some text."""
    if len(lines) == 1:
        return
    tokens = [t for t in _parser().parse("\n".join(lines)) if t.map and not t.level]
    spans = [(token.tag, token.map[0], token.map[1]) for token in tokens if token.map]
    if marked := [_Block(a, b, int(tag[1])) for tag, a, b in spans if re.fullmatch(r"h\d", tag)]:
        yield from marked
        return

    def is_short(span: tuple[str, int, int]) -> bool:
        tag, start, end = span
        return tag != "code" and bool(_SHORT_LINE.fullmatch("\n".join(lines[start:end]).strip()))

    for short, group in groupby(spans, is_short):
        run = list(group)
        if short and len(run) <= _MOST_PLAIN and run[-1] != spans[-1]:
            yield _Block(run[0][1], run[-1][2], _PLAIN)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt().disable("inline")  # only the blocks are wanted
