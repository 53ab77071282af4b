"""A choice, a number or a shape, as the stub, solution and check of an ordinary exercise."""

import ast
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from coursekit.exercises.tables import positive, require, switch
from wordspace.language import LANGUAGES, tr

EXACT = 1e-12  # which forgives only the rounding of floats
_KINDS = {"option": "choice", "number": "number", "shape": "shape"}
_HOW_TO_TYPE = {
    "choice": "Replace the dots with your letter, in quotes.",
    "number": "Replace the dots with a number.",
    "shape": "Replace the dots with a shape: its sizes, in round brackets.",
}


@dataclass(frozen=True)
class Question:
    kind: str  # "choice", "number" or "shape"
    variable: str
    right: str  # an expression
    options: list[str]
    tol: float

    def stub(self, lang: str) -> str:
        return f"# {tr(_HOW_TO_TYPE[self.kind], lang)}\n{self.answer('...')}"

    def answer(self, expression: str) -> str:
        return f"{self.variable} = {expression}"

    @property
    def reading(self) -> str:
        """Code that reads the answer, and judges only its form."""
        count = f", {len(self.options)}" if self.options else ""
        return f"as_{self.kind}({self.variable}{count})"

    @property
    def check(self) -> str:
        return f"same({self.reading}, tol={self.tol})"


def lettered(options: list[str]) -> str:
    return "\n\n".join(f"**{ascii_uppercase[i]}.** {option}" for i, option in enumerate(options))


def is_question(table: dict[str, Any]) -> bool:
    return bool(table.keys() & _KINDS)


def read_question(table: dict[str, Any], lang: str) -> tuple[Question, list[dict[str, Any]]]:
    """The question, and its mistakes as an ordinary exercise lists them."""
    key, *others = sorted(table.keys() & _KINDS)
    if unfit := {*others, *table.keys() & {"part", "written", "helpers"}}:
        raise ValueError(f"a question with {key!r} cannot have {min(unfit)!r} too")
    if "tol" in table and key != "number":
        raise ValueError("only a question with `number` has a `tol`")
    variable = f"answer_{table['name'].replace('-', '_')}"
    if key == "option":
        return _choice(table, variable, lang)
    tol = positive({"tol": EXACT} | table, "tol")
    question = Question(key, variable, _expression(table, key), [], tol)
    mistakes = []
    for mistake in table.get("mistake", []):
        require(mistake, {"name", "value", lang}, set(LANGUAGES))
        code = question.answer(_expression(mistake, "value"))
        mistakes.append({"name": mistake["name"], lang: mistake[lang], "code": code})
    return question, mistakes


def _choice(
    table: dict[str, Any], variable: str, lang: str
) -> tuple[Question, list[dict[str, Any]]]:
    options, why = table["option"], "why" if lang == "en" else f"why_{lang}"
    for option in options:
        require(option, {lang}, {"right", "why", *LANGUAGES, *(f"why_{x}" for x in LANGUAGES)})
    if not 2 <= len(options) <= len(ascii_uppercase) or "mistake" in table:
        raise ValueError("a choice has 2 to 26 [[option]], and no [[mistake]]")
    by_letter = dict(zip(ascii_uppercase, options, strict=False))
    right = [letter for letter, option in by_letter.items() if switch(option, "right")]
    if len(right) != 1 or "why" in by_letter[right[0]]:
        raise ValueError("exactly one [[option]] has `right = true`, and that one has no `why`")
    question = Question("choice", variable, f'"{right[0]}"', [o[lang] for o in options], EXACT)
    mistakes = []
    for letter, option in by_letter.items():
        if why in option:
            name, code = f"option-{letter.lower()}", question.answer(f'"{letter}"')
            mistakes.append({"name": name, lang: option[why], "code": code})
        elif letter not in right and not table.get("exam"):
            raise ValueError(f"the wrong option {letter} needs a `{why}`")
    return question, mistakes


def _expression(table: dict[str, Any], key: str) -> str:
    try:
        ast.parse(text := str(table[key]).strip(), mode="eval")
    except SyntaxError:
        raise ValueError(f"{key} = {table[key]!r} is not a Python expression") from None
    return text
