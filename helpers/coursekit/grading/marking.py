"""Marking one student's work. The checks run here, and the student's code in a `Session`."""

import base64
import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from coursekit import CourseError
from coursekit.exercises.data_files import handed_out
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import Exercise
from coursekit.grading.cells import tells_of_lack
from coursekit.grading.confinement import Confinement
from coursekit.grading.process import PATIENCE, Stopped
from coursekit.grading.results import Mark, Result, well_formed
from coursekit.grading.session import Session
from coursekit.grading.versions import differing
from coursekit.grading.work import Work
from wordspace.course.exercises.checking import Examination, Trace
from wordspace.course.exercises.definitions import defined, find_renamed
from wordspace.course.exercises.shortcuts import find_shortcut
from wordspace.course.exercises.usage import Usage
from wordspace.course.exercises.verdicts import MISSING, Verdict, judge, with_hidden

Snapshots = Mapping[str, bytes]  # by the code of a given cell

_GIVEN_SECONDS = 120
_MOST_STOPS = 3  # among the cells of one exercise
_MOST_SHOWN = 20_000  # characters of a student's code, and of its output, in the feedback
_FAILED_IMPORT = re.compile(r"^(ModuleNotFound|Import)Error:", re.MULTILINE)
_UNKNOWN_NAME = re.compile(r"^NameError:", re.MULTILINE)


def rehearse(reference: Reference, confinement: Confinement) -> Snapshots:
    """Run the source first as a student's, so that its faults or the machine's cost no marks."""
    sheet, snapshots = reference.sheet, {}
    remedy = "It may need more `seconds` or --memory, or a file that is not in `files`."
    with closing(Session(replace(confinement, files=handed_out(sheet)))) as session:
        for code in sheet.given:
            try:
                session.begin(_GIVEN_SECONDS)
                error, snapshot = session.request("keep", code)
            except Stopped as stop:
                error, snapshot = str(stop), ""
            if error:
                raise CourseError(
                    f"Nothing was graded, because given code in {sheet.name} fails here. {remedy}\n"
                    f"{code}\n{error}"
                )
            if snapshot and sheet.given.count(code) == 1:
                snapshots[code] = base64.b64decode(snapshot)
    coded = [exercise for exercise in sheet.exercises if not exercise.settings.written]
    solved = Work("en", {exercise.name: [exercise.solution] for exercise in coded}, set())
    marks = mark("", solved, reference, confinement, snapshots).marks
    for exercise in coded:
        if not (verdict := marks[exercise.name].verdict).passed:
            fault = next((part for part in verdict.parts.values() if not part.passed), verdict)
            raise CourseError(
                f"Nothing was graded, because the solution of {exercise.name} in {sheet.name} "
                f"fails here ({fault.mistake or fault.outcome}). {remedy}\n{fault.detail}".strip()
            )
    return snapshots


def mark(
    student: str,
    work: Work,
    reference: Reference,
    confinement: Confinement,
    snapshots: Snapshots | None = None,
) -> Result:
    reference = reference.varied(work.draw)
    snapshots = {
        code: s for code, s in (snapshots or {}).items() if code not in reference.anew.given
    }
    exercises = reference.sheet.exercises
    marks = {exercise.name: Mark(Verdict("not-attempted")) for exercise in exercises}
    with closing(Session(replace(confinement, files=handed_out(reference.sheet)))) as session:
        if work.cells:
            with reference.at_work():
                marks = _Marking(session, reference, work, snapshots).marks()
    unlike = differing(work, reference)
    for exercise in exercises:
        name, own = exercise.name, marks[exercise.name]
        own = replace(own, prose="\n\n".join(work.prose.get(name, []))[:_MOST_SHOWN])
        # An answer in words may have been typed anywhere, so only no words at all are a blank.
        if exercise.settings.written and (work.prose or own.code):
            own = replace(own, verdict=Verdict("written"), held="needs-marking")
        elif name in unlike and not own.verdict.passed and (work.cells or work.prose):
            own = replace(own, held="other-version")
        if name in work.foreign and (work.cells or work.prose):
            own = replace(own, held="other-copy")
        marks[name] = own
    attempted = any(own.verdict.outcome != "not-attempted" for own in marks.values())
    status = session.stops[0] if session.stops else "ok" if attempted else "blank"
    return Result(student, status, lang=work.lang, marks=marks, draw=work.draw)


class _Marking:
    def __init__(
        self, session: Session, reference: Reference, work: Work, snapshots: Snapshots
    ) -> None:
        self._session, self._reference, self._work = session, reference, work
        self._snapshots = snapshots
        self._examinations: dict[str, Examination] = {}
        self._history: list[str] = []  # the cells that have run
        self._given_error = ""
        self._has_lacked = False  # whether a cell has failed for want of a package, file or input
        self._hindered: set[str] = set()  # the exercises which that may have cost marks
        # Of the check that is running:
        self._seconds, self._restoring, self._has_begun = 0.0, "", False

    def marks(self) -> dict[str, Mark]:
        exercises = self._reference.sheet.exercises
        marks = {exercise.name: self._first(exercise) for exercise in exercises}
        coded = [exercise for exercise in exercises if not exercise.settings.written]
        for exercise in coded:
            # The answer may stand further down, in a cell of the student's own.
            if (own := marks[exercise.name]).verdict.outcome in MISSING:
                marks[exercise.name] = replace(own, verdict=self._second(exercise))
        # Hidden checks come last, and no text from the student's process is kept after them.
        # Otherwise an answer could store their inputs and print them into its own feedback.
        for exercise in coded:
            own = marks[exercise.name]
            if exercise.hidden and (own.verdict.passed or own.verdict.parts):
                own = replace(own, verdict=with_hidden(own.verdict, self._hidden(exercise)))
            if exercise.name in self._hindered and own.verdict.outcome != "forbidden":
                own = replace(own, held=own.held or "could-not-run")
            marks[exercise.name] = replace(own, held="") if own.verdict.passed else own
        return marks

    def _first(self, exercise: Exercise) -> Mark:
        """Run an exercise's cells and its visible check."""
        for code in [*exercise.given, *[exercise.stub] * (exercise.name in self._work.stubs)]:
            self._run_given(code)
        self._session.take_printed()
        cells = self._work.cells.get(exercise.name, [])
        output, fault = self._run_cells(cells, exercise)
        code = "\n\n".join(cells)[:_MOST_SHOWN]
        if exercise.settings.written:
            return Mark(Verdict("not-attempted"), code, output[:_MOST_SHOWN])
        verdict = self._visible(exercise)
        if fault and verdict.outcome in MISSING:
            verdict = fault
            self._note_errors(exercise, fault.detail)
            output = output.replace(f"{fault.detail}\n", "") if fault.detail else output
        output = self._given_error + output + self._session.take_printed()
        held = "given-failed" if self._given_error else ""
        return Mark(verdict, code, output[:_MOST_SHOWN], held=held)

    def _second(self, exercise: Exercise) -> Verdict:
        if (verdict := self._visible(exercise)).outcome not in MISSING:
            return verdict
        sheet, cells = self._reference.sheet, self._work.cells.get(exercise.name, [])
        ours = defined(sheet.given).union(*(other.functions for other in sheet.exercises))
        as_python = list(map(TransformerManager().transform_cell, cells))
        return find_renamed(as_python, exercise.stub, exercise.functions, ours) or verdict

    def _run_given(self, code: str) -> None:
        kind = "load" if code in self._snapshots else "run"
        self._history.append(code)
        try:
            error = self._session.step(kind, self._snapshots.get(code, code), _GIVEN_SECONDS)
        except Stopped as stop:
            error = str(stop)
        if error and code in self._reference.sheet.given:
            self._given_error = f"{error}\n"

    def _run_cells(self, cells: list[str], exercise: Exercise) -> tuple[str, Verdict | None]:
        """What the cells printed, and the last thing that went wrong in them."""
        output, fault, stops, spent, seconds = "", None, 0, 0.0, exercise.settings.seconds
        for code in cells:
            if stops == _MOST_STOPS or spent > PATIENCE * seconds:
                self._session.stops.append("timeout")
                return output, fault or Verdict("timeout")
            self._session.begin(seconds)  # so that starting Python again is not counted
            began = time.monotonic()
            try:
                error = self._session.step("run", code, seconds)
            except Stopped as stop:
                fault, stops = Verdict(str(stop)), stops + 1
                continue
            self._history.append(code)
            spent += time.monotonic() - began
            output += self._session.take_printed() + (f"{error}\n" if error else "")
            if error and not error.startswith("NotImplementedError"):
                fault = Verdict("error", detail=error)
            self._has_lacked |= tells_of_lack(error)
            # A failed import alone does no harm. If the answer needs it, a NameError follows.
            self._note_errors(exercise, _FAILED_IMPORT.sub("", error))
        return output, fault

    def _note_errors(self, exercise: Exercise, errors: str) -> None:
        if tells_of_lack(errors) or (self._has_lacked and _UNKNOWN_NAME.search(errors)):
            self._hindered.add(exercise.name)

    def _visible(self, exercise: Exercise) -> Verdict:
        settings, reference = exercise.settings, self._reference
        if settings.forbid:
            as_python = map(TransformerManager().transform_cell, self._history)
            usage, lang = Usage(as_python, reference.sheet.given), self._work.lang
            if found := find_shortcut(
                usage, exercise.answers, settings.forbid, settings.allow, lang
            ):
                return found
        given = reference.given[exercise.name]
        examination = Examination(given, exercise.functions, exercise.variables, self._ask)
        self._examinations[exercise.name] = examination
        try:
            self._session.step("save", exercise.name, settings.seconds)
        except Stopped as stop:
            return Verdict(str(stop))
        trace = self._run_check(exercise, exercise.check, restoring="")
        verdict = judge(trace, reference.keys(exercise)[0], settings.messages, self._work.lang)
        if not exercise.has_only_hidden_check:
            return verdict
        self._session.take_printed()
        parts = {name: replace(part, detail="") for name, part in verdict.parts.items()}
        return replace(verdict, detail="", parts=parts)

    def _hidden(self, exercise: Exercise) -> Verdict:
        # Later cells may have reused its names.
        trace = self._run_check(exercise, exercise.hidden, restoring=exercise.name)
        return judge(trace, self._reference.keys(exercise)[1], exercise.settings.messages)

    def _run_check(self, exercise: Exercise, check: str, restoring: str) -> Trace:
        self._seconds, self._restoring = exercise.settings.seconds, restoring
        self._has_begun = False
        trace = self._examinations[exercise.name].run(check)
        for part in (trace, *trace.parts.values()):
            part.cause = well_formed(part.cause)
            if part.end == "raised":
                self._note_errors(exercise, part.cause)
        return trace

    def _ask(self, name: str, arguments: bytes | None) -> Any:
        """A part that had to be stopped leaves the next one a new process, and a new clock."""
        if not (self._has_begun and self._session.is_running):
            self._has_begun = True
            self._session.begin(self._seconds)
            if self._restoring:
                self._session.request("restore", self._restoring)
        return self._session.ask(name, arguments)
