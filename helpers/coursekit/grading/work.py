"""Picking a student's own code and words out of a submission, exercise by exercise."""

import re
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from coursekit.exercises.notebooks import notebook
from coursekit.exercises.source import Sheet, varied
from coursekit.exercises.varying import Draw
from coursekit.grading.handins import Cell, Handin, tidy
from coursekit.grading.results import Ungradable, well_formed
from coursekit.source.hosted import INSTALL_CELL
from wordspace.course.exercises.learner import unpack
from wordspace.course.exercises.verdicts import Key

_PACKED_CHECKS = re.compile(r'(?s)exercises = Exercises\(globals\(\), """([\w+/=\s]*)"""\)')
_OUR_PROSE = re.compile(r"(prompt|given|terms|hints|model|ending)-.+|owner|how-to|links|score")
_OF_EXERCISE = re.compile(r"(?:prompt|terms|answer|check|hints|model)-(.+)|given-(.+)-\d+")


@dataclass(frozen=True)
class Work:
    lang: str
    cells: dict[str, list[str]]  # by exercise: the code cells that the student wrote or changed
    stubs: set[str]  # the exercises whose stub is still there, untouched
    prose: dict[str, list[str]] = field(default_factory=dict)  # likewise, what is not code
    tasks: dict[str, Any] | None = None  # the checks that the copy holds
    other_prompts: set[str] = field(default_factory=set)  # exercises whose prompt is not in it
    has_others: bool = False  # whether it answers exercises that the source does not have
    owner: str = ""  # for whom the copy says that it was made
    stated: Draw = field(default_factory=dict)  # the values that it says it has
    draw: Draw = field(default_factory=dict)  # those that its student was given
    foreign: set[str] = field(default_factory=set)  # the exercises where it may have another's
    photos: dict[str, list[str]] = field(default_factory=dict)  # by exercise, as data URLs
    plots: dict[str, list[str]] = field(default_factory=dict)  # likewise, saved under their code

    def answer(self, name: str) -> str:
        parts = (self.cells, self.prose, self.photos)
        return "\n\n".join(text for part in parts for text in part.get(name, []))


class Reader:
    """It knows the cells of every edition of the students' copy."""

    def __init__(self, sheets: dict[str, Sheet]) -> None:
        self._sheets, self._exercises = sheets, sheets["en"].exercises
        self._places: dict[str, set[str]] = defaultdict(set)  # the exercises of each cell's text
        self._texts: dict[str, set[str]] = defaultdict(set)  # by the cell's id
        self._stubs = {tidy(e.stub): e.name for s in sheets.values() for e in s.exercises if e.stub}
        self._readers: dict[str, Reader] = {}  # of copies with other values
        for sheet in sheets.values():
            for cell in notebook(sheet, {e.name: Key() for e in sheet.exercises}).cells:
                self._texts[cell.id].add(tidy(cell.source))
                self._places[tidy(cell.source)].add(self._exercise_of(cell.id))

    def work(self, handins: list[Handin]) -> tuple[Work, str]:
        """The one version of the exercises among a student's files, and the name of its file."""
        faults = [(h.fault, h.note) for h in handins if h.fault not in ("", "no-notebook")]
        notebooks = [handin for handin in handins if not handin.fault]
        found = [(self._read(h), h.name) for h in notebooks if self._is_ours(h)]
        # A blank copy beside the answered one, or a second copy of it, leaves no doubt.
        versions = [(work, name) for work, name in found if work.cells or work.prose] or found[:1]
        if len({repr((work.cells, work.prose)) for work, _ in versions}) > 1:
            raise Ungradable("several-files", "; ".join(name for _, name in versions))
        # But a file that cannot be read may be the one that was meant.
        if versions and faults:
            raise Ungradable("several-files", f"{versions[0][1]}; {faults[0][1]}")
        if versions:
            return versions[0]
        faults += [("wrong-lesson", f"{h.name}: {h.sheet}".rstrip(": ")) for h in notebooks]
        raise Ungradable(*[*faults, ("no-notebook", "; ".join(h.name for h in handins[:10]))][0])

    def _is_ours(self, handin: Handin) -> bool:
        if handin.sheet:
            return handin.sheet == self._sheets["en"].name
        ids = {cell.id for cell in handin.cells}
        words = {w for cell in handin.cells if cell.is_code for w in re.findall(r"\w+", cell.text)}
        coded = [exercise for exercise in self._exercises if exercise.answers]
        present = sum(f"check-{e.name}" in ids or set(e.answers) <= words for e in coded)
        has_answer_cell = any(f"answer-{exercise.name}" in ids for exercise in self._exercises)
        return has_answer_cell or 2 * present >= max(len(coded), 1)

    def _read(self, handin: Handin) -> Work:
        """By the values that the copy states, so that its given cells are known as ours."""
        checks, reader = _checks(handin.cells), self
        stated = self._stated(checks.get("tasks", {}))
        if any(stated.get(e.name, e.values) != e.values for e in self._exercises):
            if (key := repr([handin.lang, stated])) not in self._readers:
                editions = {"en", handin.lang} & self._sheets.keys()
                self._readers[key] = Reader({e: varied(self._sheets[e], stated) for e in editions})
            reader = self._readers[key]
        work, owner = reader._sort_cells(handin), well_formed(str(checks.get("owner", ""))[:200])
        return replace(work, tasks=checks.get("tasks"), owner=owner, stated=stated)

    def _stated(self, tasks: dict[str, Any]) -> Draw:
        """A value goes into code, so it is taken from the source, and never from the copy."""
        draw = {}
        for exercise in (e for e in self._exercises if e.settings.vary):
            if isinstance(values := tasks.get(exercise.name, {}).get("values"), dict):
                draw[exercise.name] = {
                    name: choices[choices.index(values[name])]
                    for name, choices in exercise.settings.vary.items()
                    if values.get(name) in choices
                }
        return draw

    def _sort_cells(self, handin: Handin) -> Work:
        """A cell that we do not know belongs to the same exercise as the one above it."""
        code, prose, untouched = defaultdict(list), defaultdict(list), set()
        section = self._exercises[0]
        by_name = {exercise.name: exercise for exercise in self._exercises}
        photos: dict[str, list[str]] = defaultdict(list)
        plots: dict[str, list[str]] = defaultdict(list)
        for place, cell in enumerate(handin.cells):
            places = self._places.get(cell.text, set())
            name = self._exercise_of(cell.id) or (min(places) if len(places) == 1 else "")
            section = by_name.get(name, section)
            own = INSTALL_CELL.sub("", _PACKED_CHECKS.sub("", cell.text))
            is_code = cell.is_code or (cell.id == f"answer-{section.name}" and section.answers)
            for picture in [] if places else (p for n, p in handin.pictures if n == place):
                (plots if cell.is_code else photos)[section.name].append(picture)
            if cell.text in self._stubs:
                untouched.add(self._stubs[cell.text])
            elif places:
                continue
            elif is_code and _does_something(own):
                code[section.name].append(own)
            elif (not is_code or section.settings.written) and (words := self._own_words(cell)):
                prose[section.name].append(words)
        lang = handin.lang if handin.lang in self._sheets else "en"
        other_prompts = self._other_prompts(handin.cells)
        has_others = any(
            cell.id.startswith("answer-") and cell.id not in self._texts for cell in handin.cells
        )
        work = Work(lang, dict(code), untouched, dict(prose), None, other_prompts, has_others)
        return replace(work, photos=dict(photos), plots=dict(plots))

    def _own_words(self, cell: Cell) -> str:
        """Of one of our cells, what was typed at its end."""
        for ours in self._texts.get(cell.id, ()):
            if cell.text.startswith(ours):
                return cell.text.removeprefix(ours).strip()
        return "" if _OUR_PROSE.fullmatch(cell.id) or cell.id == "setup" else cell.text

    def _other_prompts(self, cells: list[Cell]) -> set[str]:
        def unnumbered(text: str) -> str:
            return re.sub(r"\A## \d+\. (.*) · .*", r"\1", text)

        present = {unnumbered(cell.text) for cell in cells}
        prompts = {e.name: self._texts[f"prompt-{e.name}"] for e in self._exercises}
        return {name for name, texts in prompts.items() if not present & {*map(unnumbered, texts)}}

    def _exercise_of(self, cell_id: str) -> str:
        found = _OF_EXERCISE.fullmatch(cell_id)
        return (found[1] or found[2]) if found else ""


def _checks(cells: list[Cell]) -> dict[str, Any]:
    found = next(filter(None, (_PACKED_CHECKS.search(cell.text) for cell in cells)), None)
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, zlib.error):
        return unpack(found[1]) if found else {}
    return {}


def _does_something(code: str) -> bool:
    ours = ("#", "exercises.", "from wordspace.course.exercises.learner import Exercises")
    return any(line.strip() and not line.startswith(ours) for line in code.splitlines())
