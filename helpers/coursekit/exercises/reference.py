"""Running a source's own solutions and wrong answers, to learn what its checks should see."""

import io
import math
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import finalize

from coursekit import CourseError
from coursekit.exercises.data_files import copy_files, for_checks
from coursekit.exercises.questions import EXACT
from coursekit.exercises.reach import Reach, reach
from coursekit.exercises.source import Exercise, Sheet, varied
from coursekit.exercises.varying import Draw
from wordspace.course.exercises.checking import Examination, Trace, respond
from wordspace.course.exercises.crashes import cell_name, describe_crash
from wordspace.course.exercises.shortcuts import find_shortcut
from wordspace.course.exercises.usage import Usage
from wordspace.course.exercises.verdicts import (
    Key,
    Verdict,
    differences,
    judge,
    signature,
    with_hidden,
)

_MOST_VISIBLE = 400  # values, since a notebook carries a hash of each
_LONG_TASK = 60  # seconds allowed, above which a solution is not run just to learn its form


class Reference:
    """A sheet whose given code and solutions have run, in this process."""

    def __init__(self, sheet: Sheet, base: "Reference | None" = None) -> None:
        """`base` is the same sheet with other values. What they do not reach is taken from it."""
        self.sheet, self._base = sheet, base
        self.anew: Reach = reach(base.sheet, sheet) if base else Reach(set(), set())
        self._folder: TemporaryDirectory[str] = base._folder if base else TemporaryDirectory()
        if not base:
            finalize(self, self._folder.cleanup)
            copy_files(for_checks(sheet), Path(self._folder.name))
        self.given: dict[str, dict[str, Any]] = {}  # what each exercise's checks may use
        self._before: dict[str, dict[str, Any]] = {}  # and its answer: earlier solutions too
        self._solved: dict[str, dict[str, Any]] = {}
        self._set_by: dict[tuple[str, int], dict[str, Any]] = {}  # each given cell of an exercise
        self._traces: dict[tuple[str, str], list[Trace]] = {}
        self._keys: dict[str, list[Key]] = {}
        given: dict[str, Any] = {"__name__": "__main__"}
        solved = dict(given)
        for exercise in sheet.exercises:
            name, old = exercise.name, dict(given)
            self._run_given(exercise, given)
            self.given[name] = dict(given)
            before = self._before[name] = solved | _changes(old, given)
            if shared := self._sharing(exercise):
                solved = before | _changes(shared._before[name], shared._solved[name])
            else:
                solved = self._run(exercise, "solution", exercise.solution, dict(before))
            self._solved[name] = solved
            if not base and (shortcut := self._shortcut(exercise, exercise.solution)):
                raise self._error(exercise, f"its solution uses the forbidden {shortcut.detail}")

    def varied(self, draw: Draw) -> "Reference":
        return Reference(varied(self.sheet, draw), self) if draw else self

    def visible_keys(self) -> dict[str, Key]:
        return {exercise.name: self.keys(exercise)[0] for exercise in self.sheet.exercises}

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Where the sheet's code runs: in silence, among copies of its files."""
        with (
            _without_windows(),
            chdir(self._folder.name),
            redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield

    def verdicts(self, exercise: Exercise, answer: str) -> tuple[Verdict, Verdict]:
        """What an answer is told in the notebook, and in grading."""
        if shortcut := self._shortcut(exercise, answer):
            return shortcut, shortcut
        pairs = zip(self.traces(exercise, answer), self.keys(exercise), strict=False)
        messages, lang = exercise.settings.messages, self.sheet.lang
        visible, *hidden = (judge(*pair, messages, lang) for pair in pairs)
        return visible, with_hidden(visible, *hidden) if hidden else visible

    def traces(self, exercise: Exercise, answer: str) -> list[Trace]:
        """What the visible check sees of an answer, and the hidden one if the first is content."""
        if shared := self._sharing(exercise):
            return shared.traces(exercise, answer)
        if (exercise.name, answer) not in self._traces:
            is_solution = answer == exercise.solution
            namespace = self._solved[exercise.name]
            if not is_solution:
                before = dict(self._before[exercise.name])
                namespace = self._run(exercise, "stub or wrong answer", answer, before)
            ask, given = partial(respond, namespace), self.given[exercise.name]
            examination = Examination(given, exercise.functions, exercise.variables, ask)
            with self.at_work():
                traces = [examination.run(exercise.check)]
                if traces[0].end == "finished" and (
                    is_solution or not differences(traces[0], self._right(exercise)[0].solution)
                ):
                    traces.append(examination.run(exercise.hidden))
            self._traces[exercise.name, answer] = traces
        return self._traces[exercise.name, answer]

    def keys(self, exercise: Exercise) -> list[Key]:
        """The keys of the visible check and of the hidden one."""
        if shared := self._sharing(exercise):
            return shared.keys(exercise)
        compares = re.search(r"\bsame\(", exercise.check + exercise.hidden)
        if not compares and (exercise.settings.written or exercise.settings.seconds > _LONG_TASK):
            return [Key(), Key()]
        if exercise.name not in self._keys and not compares:
            self._keys[exercise.name] = self._right(exercise)  # for the forms alone
        if exercise.name not in self._keys:
            keys = self._right(exercise)
            for key, stub in _side_by_side(keys[0], self.traces(exercise, exercise.stub)[0]):
                if stub.begun or stub.end != "unanswered":
                    key.stub = signature(stub)
            for name, answer in exercise.settings.wrong_answers.items():
                for pair in zip(keys, self.traces(exercise, answer), strict=False):
                    for key, trace in _side_by_side(*pair):
                        if wrong := differences(trace, key.solution):
                            key.mistakes[name] = [
                                seen.fingerprint() if i in wrong else None
                                for i, seen in enumerate(trace.seen)
                            ]
            self._keys[exercise.name] = keys
        return self._keys[exercise.name]

    def _sharing(self, exercise: Exercise) -> "Reference | None":
        return None if exercise.name in self.anew.exercises else self._base

    def _run_given(self, exercise: Exercise, given: dict[str, Any]) -> None:
        for i, code in enumerate(exercise.given):
            if self._base and code not in self.anew.given:
                given |= self._base._set_by[exercise.name, i]
                continue
            old = dict(given)
            self._run(exercise, "given code", code, given)
            self._set_by[exercise.name, i] = _changes(old, given)

    def _right(self, exercise: Exercise) -> list[Key]:
        traces = self.traces(exercise, exercise.solution)
        for trace in (part for whole in traces for part in (whole, *whole.parts.values())):
            if trace.end != "finished":
                fault = f"{trace.origin} ({trace.end}: {trace.cause}) {', '.join(trace.measures)}"
                raise self._error(exercise, f"the solution fails its own check, at {fault.strip()}")
        visible = [seen for part in (traces[0], *traces[0].parts.values()) for seen in part.seen]
        if sum(len(seen.leaves) for seen in visible) > _MOST_VISIBLE:
            raise self._error(exercise, f"the visible check compares over {_MOST_VISIBLE} values")
        if not (question := exercise.settings.question):
            return [_key(trace) for trace in traces]
        if question.kind == "number" and question.tol == EXACT:
            number = float(visible[0].leaves[0])
            if not math.isclose(number, round(number, 4), rel_tol=EXACT, abs_tol=EXACT):
                raise self._error(exercise, f"nobody will type {number} exactly. Give it a `tol`")
        return [replace(_key(trace), forms=[]) for trace in traces]  # a shape's would be a hint

    def _shortcut(self, exercise: Exercise, answer: str) -> Verdict | None:
        if not (settings := exercise.settings).forbid:
            return None
        earlier = takewhile(lambda other: other.name != exercise.name, self.sheet.exercises)
        cells = [code for other in earlier for code in (*other.given, other.solution)]
        usage = Usage([*cells, *exercise.given, answer], self.sheet.given)
        return find_shortcut(usage, exercise.answers, settings.forbid, settings.allow, "en")

    def _run(
        self, exercise: Exercise, part: str, code: str, namespace: dict[str, Any]
    ) -> dict[str, Any]:
        try:
            with self.at_work():
                exec(compile(code, cell_name(code), "exec"), namespace)
        except Exception as error:
            fault = f"its {part} raised {describe_crash(error, namespace)}"
            if isinstance(error, FileNotFoundError):
                fault += "\nPut the file beside the source, and list it in the exercise's `files`."
            raise self._error(exercise, fault) from None
        return namespace

    def _error(self, exercise: Exercise, fault: str) -> CourseError:
        return CourseError(f"{self.sheet.source.name}, exercise {exercise.name}: {fault}")


@contextmanager
def _without_windows() -> Iterator[None]:
    """Only for a while: a kernel that inherited this setting would show no figures."""
    before = os.environ.get("MPLBACKEND")
    os.environ["MPLBACKEND"] = "Agg"
    try:
        yield
    finally:
        del os.environ["MPLBACKEND"]
        os.environ.update({"MPLBACKEND": before} if before else {})


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if old.get(name, ...) is not value}


def _key(trace: Trace) -> Key:
    parts = {name: _key(part) for name, part in trace.parts.items()}
    forms = [form for _, form in trace.returned]
    return Key([seen.fingerprint() for seen in trace.seen], parts=parts, forms=forms)


def _side_by_side(key: Key, trace: Trace) -> list[tuple[Key, Trace]]:
    return [(key, trace), *((key.parts[name], part) for name, part in trace.parts.items())]
