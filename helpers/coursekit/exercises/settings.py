"""The toml block that ends an exercise: its name, points, parts, hints and usual mistakes."""

import re
from dataclasses import dataclass, field
from typing import Any

from coursekit.exercises.questions import Question, is_question, read_question
from coursekit.exercises.tables import positive, require, strings, switch
from coursekit.exercises.varying import read_vary
from wordspace.language import LANGUAGES

_OPTIONAL = {"seconds", "helpers", "written", "files", "forbid", "allow", "hint", "mistake", "part"}
_OPTIONAL |= {"option", "number", "shape", "tol", "vary", "exam"}


@dataclass(frozen=True)
class Part:
    points: float
    label: str


@dataclass(frozen=True)
class Settings:
    name: str
    points: float
    seconds: float
    helpers: bool
    written: bool
    files: list[str]
    forbid: list[str]
    allow: list[str]
    parts: dict[str, Part]
    hints: list[str]
    messages: dict[str, str]  # by the mistake's name
    wrong_answers: dict[str, str]  # likewise
    # Grade folders hold a digest of the repr, so it must not change for an unchanged source.
    question: Question | None = field(repr=False)
    exam: bool = field(repr=False)
    vary: dict[str, list[Any]] = field(repr=False)

    @property
    def kind(self) -> str:
        return self.question.kind if self.question else "written" if self.written else "code"

    @property
    def part_points(self) -> dict[str, float]:
        return {name: part.points for name, part in self.parts.items()}


def read_settings(table: dict[str, Any], solution: str, lang: str) -> Settings:
    require(table, {"name", "points"}, _OPTIONAL)
    name = table["name"]
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", name):
        raise ValueError(
            f"the name {name!r} must start with a letter, and hold at most 40 lower-case letters, "
            "digits and hyphens"
        )
    for part in table.get("part", []):
        require(part, {"name", "points", lang}, set(LANGUAGES))
    parts = {p["name"]: Part(positive(p, "points"), p[lang]) for p in table.get("part", [])}
    if len(parts) < len(table.get("part", [])):
        raise ValueError("two of its parts have the same name")
    hints, mistakes = table.get("hint", []), table.get("mistake", [])
    question = None
    if is_question(table):
        question, mistakes = read_question(table, lang)
    elif "tol" in table:
        raise ValueError("only a question with `number` has a `tol`")
    for hint in hints:
        require(hint, {lang}, set(LANGUAGES))
    for mistake in mistakes:
        require(mistake, {"name", lang}, {"change", "code", *LANGUAGES})
    messages = {mistake["name"]: mistake[lang] for mistake in mistakes}
    if len(messages) < len(mistakes):
        raise ValueError("two of its mistakes have the same name")
    wrong_answers = {
        mistake["name"]: _wrong_answer(mistake, solution)
        for mistake in mistakes
        if mistake.keys() & {"change", "code"}
    }
    return Settings(
        name=name,
        points=positive(table, "points"),
        seconds=positive({"seconds": 10} | table, "seconds"),
        helpers=switch(table, "helpers"),
        written=switch(table, "written"),
        files=strings(table, "files", ".+"),
        forbid=strings(table, "forbid", r"\w+(\.\w+)*|finite-differences"),
        allow=strings(table, "allow", r"\w+(\.\w+)*"),
        parts=parts,
        hints=[hint[lang] for hint in hints],
        messages=messages,
        wrong_answers=wrong_answers,
        question=question,
        exam=switch(table, "exam"),
        vary=read_vary(table),
    )


def _wrong_answer(mistake: dict[str, Any], solution: str) -> str:
    change = mistake.get("change", [])
    if len(change) % 2:
        raise ValueError(f'the change of {mistake["name"]!r} must be pairs: ["old", "new"]')
    for old, new in zip(change[::2], change[1::2], strict=True):
        if (found := solution.count(old)) != 1:
            raise ValueError(
                f"{mistake['name']!r} changes {old!r}, which is in the solution {found} times"
            )
        solution = solution.replace(old, new)
    return f"{solution}\n{mistake.get('code', '')}".lstrip("\n")
