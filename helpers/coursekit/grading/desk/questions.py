"""What the page shows: the answers to read, and their marks as overrides.csv has them now."""

from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit import CourseError
from coursekit.exercises.source import Exercise, Sheet
from coursekit.grading.desk.rows import Rows
from coursekit.grading.gradebook import Gradebook
from coursekit.grading.overrides import Decision
from coursekit.grading.records import digest
from coursekit.grading.reports import questions, task_of
from coursekit.grading.results import STATUSES
from coursekit.grading.standings import Standing, authors
from coursekit.grading.tables import number
from wordspace.language import tr

Json = dict[str, Any]


def _maths(tex: str, options: dict[str, Any]) -> str:
    return f'<span class="tex{" display" * options["display_mode"]}">{escape(tex)}</span>'


def _image(renderer: Any, tokens: Any, at: int, *rest: Any) -> str:
    """Colab puts a pasted photo in the text. Attachments are shown apart. Nothing is fetched."""
    address = tokens[at].attrs["src"]
    if address.startswith("data:image/"):
        return renderer.image(tokens, at, *rest)
    return "" if address.startswith("attachment:") else f"<code>![]({escape(address)})</code>"


# HTML and links stay as they were typed.
_INERT = MarkdownIt("js-default", {"breaks": True}).disable(["link", "autolink", "reference"])
_INERT.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
_INERT.add_render_rule("image", _image)


class Desk:
    def __init__(self, book: Gradebook, sheet: Sheet, lang: str) -> None:
        self._book, self._sheet, self.lang, self.name = book, sheet, lang, sheet.name
        self._rows = Rows(book.folder.path, book.people(), sheet, book.folder.state["exercises"])
        self._questions = list(questions(authors(book.standings()), sheet))
        self._answers = {
            (own.person.id, question["exercise"].name)
            for question in self._questions
            for own in question["standings"]
        }
        if not self._answers:
            raise CourseError(f"No answer in {book.folder.path} needs a person to read it.")

    def headings(self) -> list[str]:
        return [f"{each['number']}. {each['exercise'].title}" for each in self._questions]

    def question(self, place: int) -> Json:
        exercise, standings = (self._questions[place][key] for key in ("exercise", "standings"))
        # In an order that tells no name, and puts nobody last in every question.
        shuffled = sorted(standings, key=lambda own: digest([own.person.id, exercise.name]))
        return {
            "name": exercise.name,
            "points": exercise.settings.points,
            "task": _INERT.render(task_of(exercise)),
            "model": _INERT.render(task_of(exercise, solution=True)),
            "answers": [self._answer(own, exercise) for own in shuffled],
        }

    def marks(self) -> Json:
        """By exercise and student. `lost` are those given here that the file no longer has."""
        decisions = self._rows.read()
        marks: Json = {name: {} for _, name in self._answers}
        for student, name in self._answers:
            if decision := decisions.get(student, {}).get(name):
                marks[name][student] = self._mark(student, name, decision)
        return {"marks": marks, "lost": len(list(self._lost(marks)))}

    def decide(self, student: str, name: str, points: str, comment: str) -> Json:
        if (student, name) not in self._answers:
            raise CourseError(f"There is no answer to {name} by {student}. Reload the page.")
        if points.strip() and number(points) is None:
            raise CourseError(f"{points!r} is not a number of points.")
        self._rows.write(student, name, number(points), comment)
        return self.marks()

    def restore(self) -> Json:
        for answer in list(self._lost(self.marks()["marks"])):
            self._rows.write(*answer, *self._rows.given[answer])
        return self.marks()

    def _lost(self, marks: Json) -> Iterator[tuple[str, str]]:
        here = (answer for answer in self._rows.given if answer in self._answers)
        return ((student, name) for student, name in here if student not in marks[name])

    def _mark(self, student: str, name: str, decision: Decision) -> Json:
        return vars(decision) | {"typed": not self._rows.is_ours(student, name, decision)}

    def _answer(self, own: Standing, exercise: Exercise) -> Json:
        name, (work, _) = exercise.name, self._book.work_of(own.record)
        mark, line = own.result.marks[name], own.lines[name]
        flags = [STATUSES[mark.held]] if mark.held and not exercise.settings.written else []
        flags += ["This answer has changed since it was marked."] if line.is_stale else []
        flags = [tr(flag, self.lang) for flag in flags]
        if values := work.draw.get(name):
            listed = ", ".join(f"{key} = {value}" for key, value in values.items())
            flags.append(tr("This student's own values: {}", self.lang).format(listed))
        return {
            "student": own.person.id,
            "who": f"{own.person.name} {own.person.id}".strip(),
            "prose": _INERT.render("\n\n".join(work.prose.get(name, []))),
            "pictures": [*work.photos.get(name, []), *work.plots.get(name, [])],
            "code": mark.code,
            "output": mark.output,
            "automatic": line.automatic,
            "flags": flags,
        }
