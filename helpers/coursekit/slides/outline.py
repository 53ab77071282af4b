"""Reading a source's slides: their headings, steps, columns and notes, before any is drawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.source.tags import tags

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_QUESTION_MARK = re.compile("[?\N{FULLWIDTH QUESTION MARK}]")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_BRACES = re.compile(r"\{\{ *[A-Za-z]+ [^{}]*\}\}")
_INCLUDE = re.compile(
    r"\{\{ *(?:(figure|output|explorable) +(\S+)(?: +(\d+))?|(listing) +(\S+)"
    r"|(code) +(\S+)(?: +(\d+(?:-\d+)?))?) *\}\}"
)


@dataclass(frozen=True)
class Include:
    """A line such as {{figure NAME 2}}."""

    kind: str
    name: str
    which: str = ""


@dataclass
class Part:
    """Markdown, an include, or a code cell that stands for all of its outputs."""

    content: str | Include | NotebookNode
    step: int = 0
    column: int = 0


@dataclass
class Slide:
    heading: str
    is_title: bool = False
    flows: bool = False  # what does not fit goes on to further slides
    notes: str = ""
    parts: list[Part] = field(default_factory=list)

    def answers(self, part: Part) -> bool:
        """Whether this part is a step that follows a question."""
        before = [
            p.content for p in self.parts if p.step < part.step and isinstance(p.content, str)
        ]
        return bool(part.step and _QUESTION_MARK.search(" ".join([self.heading, *before])))

    def mistake(self, problem: object) -> CourseError:
        return CourseError(f"slide “{self.heading}”: {problem}")


def outline(cells: list[NotebookNode], title: str) -> list[Slide]:
    """The slides that the source writes or, if it writes none, slides made from its prose."""
    if not any("slides" in tags(cell) for cell in cells):
        return _from_prose(cells, title)
    slides: list[Slide] = []
    prose: list[str] = []
    for cell in cells:
        if cell.cell_type == "markdown" and "slides" in tags(cell):
            slides += _written(cell.source, notes="\n\n".join(prose))
            prose.clear()
        elif cell.cell_type == "markdown":
            prose.append(cell.source)
    return slides


def _written(region: str, notes: str) -> list[Slide]:
    slides: list[Slide] = []
    step = column = 0
    in_notes = False
    for line, is_code in _lines(region.strip()):
        marker = "" if is_code else line.strip()
        if (heading := _HEADING.fullmatch(marker)) and len(heading[1]) <= 2:
            slides.append(Slide(heading[2], is_title=heading[1] == "#", notes=notes))
            step, column, in_notes = 0, 0, False
        elif not slides:
            raise CourseError(f"the slides that begin “{line[:40]}” need a ## heading first.")
        elif in_notes:
            slides[-1].notes += f"{line}\n"
        elif marker == "???":
            slides[-1].notes, in_notes = "", True
        elif marker == ". . .":
            step += 1
        elif marker == "|||":
            if column:
                raise slides[-1].mistake("there are two ||| lines, and room for two columns only.")
            column = 1
        elif _BRACES.search(re.sub(r"`.*?`|\$.*?\$", "", marker)):
            slides[-1].parts.append(Part(_include(marker, slides[-1]), step, column))
        else:
            _add_line(slides[-1], line, step, column)
    return slides


def _include(line: str, slide: Slide) -> Include:
    if match := _INCLUDE.fullmatch(line):
        return Include(*filter(None, match.groups()))
    raise slide.mistake(
        f"cannot read “{line}”. Alone on a line, write {{{{figure NAME}}}}, {{{{output NAME}}}}, "
        "{{explorable NAME}}, {{listing FUNCTION}} or {{code NAME 2-5}}."
    )


def _from_prose(cells: list[NotebookNode], title: str) -> list[Slide]:
    slides = [Slide(title, flows=True)]
    for cell in cells:
        if cell.cell_type == "code" and cell.outputs:
            slides[-1].parts.append(Part(cell))
        elif cell.cell_type == "markdown":
            for line, is_code in _lines(f"{cell.source}\n\n"):
                if is_code or not (heading := _HEADING.fullmatch(line.strip())):
                    _add_line(slides[-1], line)
                    continue
                if heading[1] == "#":
                    slides.append(Slide(heading[2], is_title=True))
                slides.append(Slide(heading[2], flows=True))
    slides = [slide for slide in slides if slide.is_title or slide.parts]
    return slides if slides and slides[0].is_title else [Slide(title, is_title=True), *slides]


def _add_line(slide: Slide, line: str, step: int = 0, column: int = 0) -> None:
    last = slide.parts[-1] if slide.parts else None
    if last and isinstance(last.content, str) and (last.step, last.column) == (step, column):
        last.content += f"\n{line}"
    elif line.strip():
        slide.parts.append(Part(line, step, column))


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in fenced code, where a # is a comment and not a heading."""
    fence = ""
    for line in markdown.splitlines():
        match = _FENCE.match(line)
        yield line, bool(fence or match)
        if match and not fence:
            fence = match[1]
        elif match and match[1].startswith(fence):
            fence = ""
