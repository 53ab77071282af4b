"""Choices, numbers and shapes, which a page judges with no Python."""

from html import escape
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from coursekit.book.practice.sheets import Task
from coursekit.slides.markup import prose
from wordspace.course.exercises.verdicts import Verdict

KINDS = ("choice", "number", "shape")
_SIGNS = {"passed": "✓", "not-attempted": "○", "recorded": "✎"}
_FAULTS = ("wrong", "wrong-shape", "not-a-choice", "not-a-number", "not-a-shape")


def options_html(task: Task, folder: Path) -> str:
    labels = []
    for letter, option in zip(ascii_uppercase, task.packed["options"], strict=False):
        text = prose(f"**{letter}.** {option}", folder, local_links=True)
        for paragraph in text.find_all("p"):
            paragraph.unwrap()
        radio = f'<input type="radio" name="{task.name}" value="{letter}" autocomplete="off">'
        labels.append(f"<label>{radio}<span>{text}</span></label>")
    return f'<fieldset aria-label="{escape(task.packed["title"])}">{"".join(labels)}</fieldset>'


def question_data(task: Task, lang: str) -> dict[str, Any]:
    """Hashes alone, as in the notebook. An exam's question has none."""
    key, [variable] = task.packed["key"], task.packed["variables"]
    signs = _SIGNS | dict.fromkeys(_FAULTS, "✗")
    return {
        "variable": variable,
        "salt": f"{variable} 0",
        "tol": task.packed["tol"],
        "solution": next(iter(key["solution"]), None),
        "mistakes": {name: marks[0] for name, marks in key["mistakes"].items() if marks},
        "outcomes": {o: f"{sign} {Verdict(o).message({}, lang)}" for o, sign in signs.items()},
    }
