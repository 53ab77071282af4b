"""The pages: each student's feedback, the summary of the class, and the answers to mark."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from statistics import mean, median
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit.exercises.questions import lettered
from coursekit.exercises.source import Exercise, Sheet, varied
from coursekit.grading.likeness import alike
from coursekit.grading.names import use_option
from coursekit.grading.overrides import as_cell
from coursekit.grading.records import Record, Version
from coursekit.grading.results import STATUSES, page_name
from coursekit.grading.standings import Standing, authors
from coursekit.grading.tables import to_csv
from coursekit.slides.fonts import repertoire, subset
from coursekit.source.pictures import data_url
from coursekit.source.tags import tags
from wordspace.course.exercises.verdicts import figure
from wordspace.language import tr
from wordspace.support.locations import chinese_font

_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_MOST_GLYPHS = 1000  # or one student's output could swell every page


def _maths(tex: str, options: dict[str, Any]) -> str:
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors have no common base, and the source is better than no page
        return f"<code>{escape(tex)}</code>"


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True, renderer=_maths)
_PAGES = Environment(
    loader=PackageLoader("coursekit.grading"), autoescape=True, undefined=StrictUndefined
)
_PAGES.filters["number"] = lambda value: "–" if value is None else figure(value)
_PAGES.filters["link"] = lambda student: quote(page_name(student))
_PAGES.filters["markdown"] = cache(lambda text: Markup(_MARKDOWN.render(text)))  # the source's only


def pages(
    standings: list[Standing], sheets: dict[str, Sheet], lang: str, notices: list[str]
) -> dict[str, bytes]:
    """`lang` is the lecturer's language. Feedback is in that of each student's notebook."""
    sheet = sheets.get(lang, sheets["en"])
    to_read = list(questions(authors(standings), sheet))
    summary = _summary(standings, sheet, lang) | {"notices": notices, "questions": to_read}
    texts = {"summary.html": _render("summary.html", sheet, lang, summary)}
    if to_read:
        texts["answers.html"] = _render("answers.html", sheet, lang, {"questions": to_read})
    for own in (*standings, *(own for own in authors(standings) if own.person.group_number)):
        read_as = own.result.lang if own.result.marks else lang
        edition = _as_given(sheets.get(read_as, sheets["en"]), own)
        texts[page_name(own.person.id)] = _render("feedback.html", edition, read_as, {"own": own})
    used = Counter(char for text in texts.values() for char in sorted(set(_CHINESE.findall(text))))
    face = _chinese_face({char for char, _ in used.most_common(_MOST_GLYPHS)}) if used else ""
    return {
        name: text.replace("</style>", f"{face * bool(_CHINESE.search(text))}</style>", 1).encode(
            errors="replace"
        )
        for name, text in texts.items()
    }


def feedback_notebook(own: Standing, sheets: dict[str, Sheet]) -> bytes:
    """The page as one cell of text. The tasks stay Markdown, for Jupyter to set their formulas."""
    tasks = []

    def set_aside(task: str) -> Markup:
        tasks.append(task)
        return Markup("<!--task-->")

    lang = own.result.lang if own.result.lang in sheets else "en"
    page = _render(
        "feedback.html", _as_given(sheets[lang], own), lang, {"own": own, "task": set_aside}
    )
    body = page.partition("<body>")[2].rpartition("</body>")[0].strip()
    # On one line and without its signs, nothing that a person typed is taken for Markdown or maths.
    body = re.sub(r"[\r\n`\\]", lambda found: f"&#{ord(found[0])};", body)
    body = body.replace("$", "<span>&#36;</span>")
    body = re.sub('class="(words|comment)"', 'style="white-space: pre-wrap"', body)
    first, *rest = body.split("<!--task-->")
    text = first + "".join(
        f"\n\n{task}\n\n{after}" for task, after in zip(tasks, rest, strict=True)
    )
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # or Jupyter asks
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": text}
    return json.dumps(
        {"cells": [cell], "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    ).encode()


def _as_given(sheet: Sheet, own: Standing) -> Sheet:
    return varied(sheet, own.result.draw) if own.result.draw else sheet


def _chinese_face(characters: set[str]) -> str:
    """For a reader with no Chinese font. Cutting one down is slow, so the pages share a cut."""
    font = subset(chinese_font(), characters & repertoire(chinese_font()))
    return f'@font-face {{ font-family: "Deck Chinese"; src: url({data_url("font/woff", font)}); }}'


def _summary(standings: list[Standing], sheet: Sheet, lang: str) -> dict[str, Any]:
    exercises, faults, groups = [], Counter[tuple[str, str]](), []
    for number, exercise in enumerate(sheet.exercises, 1):
        title, name, settings = f"{number}. {exercise.title}", exercise.name, exercise.settings
        graded = [own for own in standings if own.result.marks]
        scored = [(o.lines[name].points, o.result.marks[name].verdict) for o in graded]
        kinds = Counter(
            "right" if points == settings.points else "partly" if points else verdict.outcome
            for points, verdict in scored
            if points is not None
        )
        counts = [kinds.pop("right", 0), kinds.pop("partly", 0), kinds.pop("not-attempted", 0)]
        if kinds.total() or any(counts):
            exercises.append((title, *counts[:2], kinds.total(), counts[2]))
        for _, verdict in scored:
            told = {
                part.message(settings.messages, lang)
                for part in verdict.parts.values() or [verdict]
                if part.outcome not in ("passed", "not-attempted", "written")
            }
            faults.update((title, message) for message in sorted(told))
        groups += [(title, group) for group in _alike(authors(graded), exercise, sheet)]
    totals = [own.total for own in standings if own.total is not None]
    return {
        "standings": sorted(standings, key=lambda own: own.urgency),
        "earned": _earned,
        "use_option": use_option,
        "scored": len(totals),
        "averages": (round(mean(totals), 2), round(median(totals), 2)) if totals else None,
        "exercises": sorted(exercises, key=lambda row: row[1] / sum(row[1:])),
        "faults": faults.most_common(),
        "groups": groups,
    }


def _earned(version: Version, record: Record, sheet: Sheet) -> float | None:
    """Its automatic marks, if it was graded by today's source."""
    if not (version.result and version.result.marks and version.basis == record.basis):
        return None
    marks = [(version.result.marks[e.name], e.settings) for e in sheet.exercises]
    return sum(mark.verdict.earns(rules.points, rules.part_points) for mark, rules in marks)


def _alike(graded: list[Standing], exercise: Exercise, sheet: Sheet) -> Iterator[list[Any]]:
    is_code = not exercise.settings.written
    marks = {own.person.id: own.result.marks[exercise.name] for own in graded}
    answers = {student: mark.code if is_code else mark.prose for student, mark in marks.items()}
    answers = {student: text for student, text in answers.items() if text}
    ours = [*(cell.source for cell in exercise.cells), *sheet.given]
    people = {own.person.id: own.person for own in graded}
    for group in alike(answers, ours, is_code=is_code):
        yield [(people[student], answers[student]) for student in group]


def questions(standings: list[Standing], sheet: Sheet) -> Iterator[dict[str, Any]]:
    """Every answer to a written question, and any other that is held or has words beside it."""
    for number, exercise in enumerate(sheet.exercises, 1):
        name = exercise.name
        marks = [(own, own.result.marks[name]) for own in standings if own.result.marks]
        shown = [own for own, mark in marks if exercise.settings.written or mark.held or mark.prose]
        waiting = [own for own in shown if own.lines[name].points is None]
        rows = [(as_cell(own.person.id), name, "", "") for own in waiting]
        if shown:
            yield {
                "number": number,
                "exercise": exercise,
                "standings": sorted(shown, key=lambda own: own.lines[name].points is not None),
                "waiting": len(waiting),
                "rows": rows,
                "csv": to_csv(rows, encoding="utf-8").decode(),
            }


def task_of(exercise: Exercise, *, solution: bool = False) -> str:
    """The task from its heading on, or else the model answer."""
    start = next(i for i, cell in enumerate(exercise.cells) if cell is exercise.heading)
    cells = [cell for cell in exercise.cells[start:] if cell.cell_type == "markdown"]
    text = "\n\n".join(cell.source for cell in cells if ("solution" in tags(cell)) == solution)
    if exercise.settings.question and not solution:
        text += f"\n\n{lettered(exercise.settings.question.options)}"
    return text if solution else text.partition("\n")[2]


def _render(page: str, sheet: Sheet, lang: str, values: dict[str, Any]) -> str:
    shared = {"sheet": sheet, "lang": lang, "statuses": STATUSES, "prose": task_of}
    shared["task"] = _PAGES.filters["markdown"]
    return _PAGES.get_template(page).render(shared | values, tr=partial(tr, lang=lang))
