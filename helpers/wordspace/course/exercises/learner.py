"""The `exercises` object of a notebook, which checks answers and adds up the score."""

import base64
import json
import re
import zlib
from functools import partial
from html import escape
from typing import Any

from IPython.display import display

from wordspace.course.exercises import FORMAT
from wordspace.course.exercises.checking import Examination, respond
from wordspace.course.exercises.definitions import defined, find_renamed, is_stub
from wordspace.course.exercises.shortcuts import find_shortcut
from wordspace.course.exercises.usage import Usage
from wordspace.course.exercises.verdicts import MISSING, Key, Verdict, figure, judge
from wordspace.language import tr

_STYLES = {
    "passed": ("✓", "#2e9e5b"),
    "partial": ("◐", "#d99a1f"),
    "unfinished": ("◐", "#d99a1f"),
    "not-attempted": ("○", "#8a8a8a"),
    "not-run": ("○", "#8a8a8a"),
    "not-checked": ("○", "#8a8a8a"),
    "written": ("✎", "#8a8a8a"),
    "recorded": ("✎", "#8a8a8a"),
}
_NOTES = {
    "written": "marked by a person",
    "recorded": "marked after you hand it in",
    "not-run": "its cells need running",
    "not-checked": "not checked yet",
}
_WAITING, _MARKED_LATER = {"not-run", "not-checked"}, {"written", "recorded"}
_NO_SCORE = (
    "No score yet. Run each answer's cell and its check. "
    "After a restart, they all need running again."
)
_LEFT_OUT = "An exercise counts once its answer's cell and its check have been run."
_UNKNOWN_NAME = re.compile(r"NameError: name '(\w+)' is not defined")
_WRONG = ("✗", "#d9534f")
_MOST_PACKED_BYTES = 20_000_000
_ADDED_IN_FORMAT_2 = {"parts": {}, "forbid": [], "allow": [], "written": False}
_ADDED_IN_FORMAT_3: dict[str, Any] = {
    "options": [],
    "tol": None,
    "values": {},
    "stub": "",
    "exam": False,
}


def pack(checks: dict[str, Any]) -> str:
    """Packed, the checks take little room and their messages spoil nothing. It is no secret."""
    text = json.dumps({"format": FORMAT, **checks}, ensure_ascii=False)
    return base64.encodebytes(zlib.compress(text.encode(), 9)).decode()


def unpack(packed: str) -> dict[str, Any]:
    text = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_PACKED_BYTES)
    checks = json.loads(text)
    if checks["format"] > FORMAT:
        raise ValueError("These exercises were made by a newer wordspace. Upgrade yours.")
    tasks = {}
    for name, task in checks["tasks"].items():
        kind = "written" if task.get("written") else "code"
        tasks[name] = {"kind": kind} | _ADDED_IN_FORMAT_2 | _ADDED_IN_FORMAT_3 | task
    return {"given": []} | checks | {"tasks": tasks}


class Exercises:
    def __init__(self, namespace: dict[str, Any], packed: str) -> None:
        checks = unpack(packed)
        self._namespace, self._lang, self._tasks = namespace, checks["lang"], checks["tasks"]
        self._given = checks["given"]
        self._verdicts: dict[str, Verdict] = {}

    def check(self, name: str) -> None:
        """Say whether one exercise is passed, not attempted, or wrong and how."""
        task = self._tasks[name]
        self._verdicts.pop(name, None)  # an interrupted check must not leave an old pass
        verdict = self._verdicts[name] = self._shortcut(task) or self._examine(task)
        sign, colour = _STYLES.get(verdict.outcome, _WRONG)
        lines = [verdict.detail]
        if verdict.parts or verdict.passed:
            lines += [self._part_line(task, part, verdict) for part in task["parts"]]
        message = verdict.message(task["messages"], self._lang)
        _show(f"{sign} {message}", "\n".join(filter(None, lines)), colour)

    def total(self) -> None:
        """Add up the points, by the latest check of each exercise."""
        lines, score, outcomes = [], 0.0, set()
        for name, task in self._tasks.items():
            verdict = self._latest(name)
            parts = {part: about["points"] for part, about in task["parts"].items()}
            earned = verdict.earns(task["points"], parts)
            sign, _ = _STYLES.get(verdict.outcome, _WRONG)
            shown = "?" if verdict.outcome in _MARKED_LATER else figure(earned)
            line = f"{sign} {shown:>2} / {figure(task['points']):<2} {task['title']}"
            note = _NOTES.get(verdict.outcome)
            lines.append(f"{line}  ({tr(note, self._lang)})" if note else line)
            score += earned
            outcomes.add(verdict.outcome)
        most = sum(task["points"] for task in self._tasks.values())
        message = tr("Score: {} of {}", self._lang).format(figure(score), figure(most))
        if outcomes & _WAITING and outcomes <= {*_WAITING, "written"}:
            message = tr(_NO_SCORE, self._lang)
        elif outcomes & _WAITING:
            lines.append(tr(_LEFT_OUT, self._lang))
        elif "recorded" in outcomes and all(
            t["exam"] or t["written"] for t in self._tasks.values()
        ):
            message = tr("Your answers are marked after you hand them in.", self._lang)
        _, colour = _STYLES["passed" if outcomes <= {"passed", *_MARKED_LATER} else "not-attempted"]
        _show(message, "\n".join(lines), colour)

    def _latest(self, name: str) -> Verdict:
        task = self._tasks[name]
        if task["written"]:
            return Verdict("written")
        waiting = Verdict("not-run" if self._undefined(task) else "not-checked")
        return self._verdicts.get(name, waiting)

    def _undefined(self, task: dict[str, Any]) -> list[str]:
        return [n for n in (*task["functions"], *task["variables"]) if n not in self._namespace]

    def _shortcut(self, task: dict[str, Any]) -> Verdict | None:
        if not task["forbid"]:
            return None
        usage = Usage(self._namespace.get("_ih", []), self._given)  # IPython's list of inputs
        answers = [*task["functions"], *task["variables"]]
        return find_shortcut(usage, answers, task["forbid"], task["allow"], self._lang)

    def _examine(self, task: dict[str, Any]) -> Verdict:
        ask = partial(respond, self._namespace)
        examination = Examination(self._namespace, task["functions"], task["variables"], ask)
        trace = examination.run(task["check"])
        verdict = judge(trace, Key(**task["key"]), task["messages"], self._lang)
        if task["exam"] and verdict.passed:
            verdict = self._record(task)
        if verdict.passed:
            return verdict
        causes = " ".join(each.cause for each in (trace, *trace.parts.values()))
        unrun = {*_UNKNOWN_NAME.findall(causes)} & defined(self._given) - self._namespace.keys()
        if verdict.outcome in MISSING:
            if renamed := self._renamed(task):
                return renamed
            if verdict.outcome == "not-attempted":
                unrun.update(self._undefined(task))
        return Verdict("not-run", detail=", ".join(sorted(unrun))) if unrun else verdict

    def _record(self, task: dict[str, Any]) -> Verdict:
        """An exam's answer is only looked for."""
        values = {n: self._namespace.get(n, ...) for n in (*task["functions"], *task["variables"])}
        blank = [
            n for n, value in values.items() if value is ... or is_stub(value, n, task["stub"])
        ]
        if len(blank) == len(values):
            return Verdict("not-attempted")
        # A function that is as it was may be the sound one of a bug hunt.
        missing = [name for name in blank if values[name] is ...]
        return Verdict("unfinished", detail=", ".join(missing)) if missing else Verdict("recorded")

    def _renamed(self, task: dict[str, Any]) -> Verdict | None:
        """In the cell that was run last, checks aside."""
        cells = [c for c in self._namespace.get("_ih", []) if not c.startswith("exercises.")]
        ours = defined(self._given).union(*(each["functions"] for each in self._tasks.values()))
        return find_renamed(cells[-1:], task["stub"], task["functions"], ours)

    def _part_line(self, task: dict[str, Any], name: str, whole: Verdict) -> str:
        label, points = task["parts"][name]["label"], figure(task["parts"][name]["points"])
        if not (part := whole.parts.get(name)):
            return f"○ ? / {points}  {label}  ({tr('checked only in grading', self._lang)})"
        if part.passed:
            return f"✓ {points} / {points}  {label}" + (f"  ({part.detail})" if part.detail else "")
        sign, _ = _STYLES.get(part.outcome, _WRONG)
        told = [part.message(task["messages"], self._lang), *part.detail.splitlines()]
        return "\n    ".join([f"{sign} 0 / {points}  {label}", *told])


def _show(message: str, detail: str, colour: str) -> None:
    below = f'<pre style="margin:.4em 0 0;white-space:pre-wrap">{escape(detail)}</pre>'
    html = (
        f'<div style="border-left:4px solid {colour};background:{colour}1a;padding:.5em .8em">'
        f"<b>{escape(message)}</b>{below if detail else ''}</div>"
    )
    display({"text/plain": f"{message}\n{detail}".strip(), "text/html": html}, raw=True)
