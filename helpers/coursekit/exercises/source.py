"""Reading an exercise source. docs/exercises.md describes the format."""

import ast
import re
import tomllib
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit import CourseError
from coursekit.exercises.checks import require_sound
from coursekit.exercises.questions import is_question
from coursekit.exercises.settings import Settings, read_settings
from coursekit.exercises.varying import Draw, Values, filled, read_vary, require_places
from coursekit.source.editions import edition_cells
from coursekit.source.folder import EXERCISES, is_in_folder
from coursekit.source.languages import SOURCES
from coursekit.source.paths import find_source, name_of
from coursekit.source.pictures import embed_pictures
from coursekit.source.tags import tags
from wordspace.language import LANGUAGES

ROLES = {"stub", "solution", "check", "hidden"}
_SETTINGS = re.compile(r"(?ms)^```toml[ \t]*\n(.*?)^```[ \t]*$")
_QUESTION = re.compile(r"(?ms)^```toml.*^(written *= *true|(number|shape|option) *=|\[\[option)")
_STUB_CELL = new_code_cell(metadata={"tags": ["stub"]})


@dataclass(frozen=True)
class Exercise:
    settings: Settings
    heading: NotebookNode
    cells: list[NotebookNode]  # from the end of the exercise before, the heading among them
    stub: str
    solution: str
    check: str
    hidden: str
    functions: list[str]
    variables: list[str]
    values: Values  # of its [vary]

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def title(self) -> str:
        return self.heading.source.splitlines()[0].removeprefix("## ").strip()

    @property
    def given(self) -> list[str]:
        return [c.source for c in self.cells if c.cell_type == "code" and not tags(c) & ROLES]

    @property
    def answers(self) -> list[str]:
        return [*self.functions, *self.variables]

    @property
    def open_check(self) -> str:
        """What the learner's notebook holds. An exam's judges nothing but an answer's form."""
        if not self.settings.exam:
            return self.check
        return self.settings.question.reading if self.settings.question else ""

    @property
    def has_only_hidden_check(self) -> bool:
        """As an exam may. It then stands as `check`."""
        return {"check", "hidden"} & set().union(*map(tags, self.cells)) == {"hidden"}

    @property
    def explanation(self) -> list[NotebookNode]:
        return [c for c in self.cells if c.cell_type == "markdown" and "solution" in tags(c)]


@dataclass(frozen=True)
class Sheet:
    """One lesson's exercises in one language."""

    source: Path
    lang: str
    exercises: list[Exercise]
    ending: list[NotebookNode]
    template: list[NotebookNode]  # the source's cells, before any value is put in

    @property
    def name(self) -> str:
        return name_of(self.source)

    @property
    def points(self) -> float:
        return sum(exercise.settings.points for exercise in self.exercises)

    @property
    def given(self) -> list[str]:
        return [code for exercise in self.exercises for code in exercise.given]


def exercises_of(source: Path) -> Path:
    """The exercise source of a lesson's folder. Any other file stands for itself."""
    return source.with_name(EXERCISES) if is_in_folder(source) else source


def find_sheet(lesson: str, sources: Path = SOURCES) -> Path:
    return exercises_of(find_source(lesson, sources))


def has_exercises(source: Path) -> bool:
    return source.exists() and any(
        tags(cell) & ROLES or _QUESTION.search(cell.source) for cell in edition_cells(source)
    )


def read_sheet(source: Path, lang: str = "en", *, needs_pictures: bool = True) -> Sheet:
    """With the first values of each [vary], which are the course's own."""
    embed_pictures(cells := edition_cells(source, lang), source, lang, required=needs_pictures)
    return varied(Sheet(source, lang, [], [], cells), {})


def varied(sheet: Sheet, draw: Draw) -> Sheet:
    """The same sheet with other values."""
    exercises: list[Exercise] = []
    cells: list[NotebookNode] = []
    values: Values = {}  # of the exercise before
    try:
        for cell in sheet.template:
            # A mistyped tag would put a solution into the students' copy.
            if unknown := tags(cell) - ROLES - set(LANGUAGES):
                raise ValueError(f"the tag {min(unknown)!r} is not one of {sorted(ROLES)}")
            if cell.cell_type != "markdown" or tags(cell) or not _SETTINGS.search(cell.source):
                cells.append(cell)
                continue
            before, toml, after = _SETTINGS.split(cell.source, maxsplit=1)
            exercises.append(_exercise([*cells, *_prose(before)], toml, sheet.lang, draw, values))
            cells, values = _prose(after), exercises[-1].values
        if not exercises or any(tags(cell) & ROLES for cell in cells):
            raise ValueError("an exercise needs a stub, a solution, a check and then a toml block")
    except (ValueError, SyntaxError) as error:
        raise CourseError(f"{sheet.source.name}, exercise {len(exercises) + 1}: {error}") from None
    if len({exercise.name for exercise in exercises}) < len(exercises):
        raise CourseError(f"{sheet.source.name}: two exercises have the same name")
    return replace(sheet, exercises=exercises, ending=_filled(cells, values))


def _prose(text: str) -> list[NotebookNode]:
    return [new_markdown_cell(text.strip())] if text.strip() else []


def _filled(cells: list[NotebookNode], values: Values) -> list[NotebookNode]:
    return [NotebookNode(cell, source=filled(cell.source, values)) for cell in cells]


def _exercise(
    cells: list[NotebookNode], toml: str, lang: str, draw: Draw, earlier: Values
) -> Exercise:
    table = tomllib.loads(toml)
    has_code = not (table.get("written") or is_question(table))
    prompt = list(takewhile(lambda c: ("stub" if has_code else "solution") not in tags(c), cells))
    headings = [
        i for i, c in enumerate(prompt) if c.cell_type == "markdown" and c.source.startswith("## ")
    ]
    if not headings:
        raise ValueError('its prompt must open with a heading, "## Title"')
    # What stands above the heading may show the truth of the prediction before.
    cells = [*_filled(cells[: headings[-1]], earlier), *cells[headings[-1] :]]
    vary, drawn = read_vary(table), draw.get(str(table.get("name")), {})
    require_places("\n".join([toml, *(cell.source for cell in cells)]), vary)
    values = {name: drawn.get(name, choices[0]) for name, choices in vary.items()}
    cells = _filled(cells, values)
    stub, solution, check, hidden = _roles(cells, has_code, is_exam=bool(table.get("exam")))
    settings = read_settings(filled(table, values), solution, lang)
    if question := settings.question:
        stub, solution, check = question.stub(lang), question.answer(question.right), question.check
        cells.insert(len(prompt), NotebookNode(_STUB_CELL, source=stub))
    statements = ast.parse(stub).body
    functions = [node.name for node in statements if isinstance(node, ast.FunctionDef)]
    variables = [
        name.id
        for node in statements
        if isinstance(node, ast.Assign) and set(ast.unparse(node.value)) <= set("(., )")
        for name in ast.walk(node)
        if isinstance(name, ast.Name)
    ]
    if not settings.written:
        require_sound(check, hidden, [*functions, *variables], settings)
    elif settings.parts or settings.messages or settings.forbid:
        raise ValueError("a written question has no part, mistake or forbid")
    heading = cells[headings[-1]]
    return Exercise(
        settings, heading, cells, stub, solution, check, hidden, functions, variables, values
    )


def _roles(cells: list[NotebookNode], has_code: bool, is_exam: bool) -> list[str]:
    """The stub, the solution, the check and the hidden check."""
    found = {
        role: [c.source for c in cells if c.cell_type == "code" and role in tags(c)]
        for role in ("stub", "solution", "check", "hidden")
    }
    if is_exam and has_code and not found["check"]:  # no check of an exam is handed out
        found |= {"check": found["hidden"], "hidden": []}
    for role, code in found.items():
        if code and not has_code:
            raise ValueError(
                f"a written question, choice, number or shape has no python cell tagged {role!r}"
            )
        if len(code) > 1 or (has_code and not code and role != "hidden"):
            raise ValueError(f"it has {len(code)} python cells tagged {role!r}, and needs one")
    return ["".join(code) for code in found.values()]
