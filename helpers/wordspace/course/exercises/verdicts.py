"""Judging what a check saw, and saying so in the learner's language."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wordspace.course.exercises.checking import Trace
from wordspace.course.exercises.forms import Form, agree, with_gaps, written
from wordspace.language import tr

OUTCOMES = {
    "passed": "Passed.",
    "partial": "Some parts are not passed.",
    "not-attempted": "Not attempted.",
    "unfinished": "Not finished. This is still missing:",
    "no-return": "Your function returns nothing. Is a `return` missing?",
    "wrong": "This is not the right value.",
    "wrong-shape": "This result is not of the shape or size that the task asks for.",
    "unusable": "The check cannot work with what your answer gave. Compare it with the task.",
    "renamed": "Your function's name is not the one that the check calls. Keep the given name.",
    "not-run": (
        "These names are not defined. Run the cells above, and keep their names. "
        "After a restart, every cell needs running again, your answers too."
    ),
    "short": "The result does not reach the bar.",
    "forbidden": "Your answer uses something that this exercise does not allow.",
    "error": "Your code raised an error.",
    "hidden": "It passes the notebook's checks, but fails on other inputs.",
    "timeout": "Your code ran past its time limit, or printed a million lines.",
    "out-of-memory": "Your code used more memory than it is allowed.",
    "crashed": "Your code made Python exit.",
    "not-a-choice": "Answer with the letter of one option, in quotes.",
    "not-a-number": "Answer with one number.",
    "not-a-shape": "Answer with a shape: whole numbers in round brackets, with commas between.",
    "recorded": "Answered. It is marked after you hand it in, so save the notebook.",
    "written": "A person marks this answer.",
}
MISSING = ("not-attempted", "unfinished")


@dataclass
class Key:
    """Fingerprints of what one check sees."""

    solution: list[str] = field(default_factory=list)
    stub: list[str] | None = None  # for a stub that runs, as in a bug hunt
    mistakes: dict[str, list[str | None]] = field(default_factory=dict)  # None where it is right
    parts: dict[str, "Key"] = field(default_factory=dict)
    forms: list[Form] = field(default_factory=list)  # of what the solution gives, use by use

    def __post_init__(self) -> None:
        _revive(self)


@dataclass(frozen=True)
class Verdict:
    outcome: str  # one of OUTCOMES
    mistake: str = ""
    detail: str = ""
    parts: dict[str, "Verdict"] = field(default_factory=dict)  # only if all outside them is right

    def __post_init__(self) -> None:
        _revive(self)

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def message(self, messages: Mapping[str, str], lang: str) -> str:
        named = self.mistake in messages and not self.parts  # each part tells its own
        return messages[self.mistake] if named else tr(OUTCOMES[self.outcome], lang)

    def earns(self, points: float, parts: Mapping[str, float]) -> float:
        """Of an exercise's `points`, some of which belong to its `parts`."""
        if self.outcome not in ("passed", "partial"):
            return 0
        won = {name for name, verdict in self.parts.items() if verdict.passed}
        return round(points - sum(worth for name, worth in parts.items() if name not in won), 6)


def _revive(whole: Any) -> None:
    """Parts that come from JSON are dicts."""
    for name, part in whole.parts.items():
        whole.parts[name] = type(whole)(**part) if isinstance(part, dict) else part


def figure(points: float) -> str:
    return f"{round(points, 6):.12g}"


def differences(trace: Trace, fingerprints: list[str]) -> list[int]:
    return [
        i
        for i, seen in enumerate(trace.seen)
        if i >= len(fingerprints) or not seen.matches(fingerprints[i])
    ]


def signature(trace: Trace) -> list[str]:
    return [*(seen.fingerprint() for seen in trace.seen), _ending(trace)]


def judge(trace: Trace, key: Key, messages: Mapping[str, str], lang: str = "en") -> Verdict:
    """The parts count only if everything outside them is right."""
    outside = _with_form(_judge(trace, key, messages), [(trace, key)], lang)
    if not trace.parts or not outside.passed:
        return outside
    pairs = {name: (part, key.parts.get(name, Key())) for name, part in trace.parts.items()}
    parts: dict[str, Verdict] = {}
    for name, pair in pairs.items():
        verdict = _judge(*pair, messages)
        # A part that reuses an earlier one's result has no call of its own to show.
        alike = [v for v in parts.values() if v.mistake and v.mistake == verdict.mistake]
        if alike and not verdict.detail:
            verdict = replace(verdict, detail=alike[0].detail)
        parts[name] = _with_form(verdict, [(trace, key), pair], lang)
    whole = of_parts(parts)
    untouched = all(_is_untouched(*pair) for pair in [(trace, key), *pairs.values()])
    return Verdict("not-attempted") if untouched and not whole.passed else whole


def of_parts(parts: dict[str, Verdict]) -> Verdict:
    if all(part.passed for part in parts.values()):
        return Verdict("passed", parts=parts)
    mistake = next((part.mistake for part in parts.values() if part.mistake), "")
    return Verdict("partial", mistake, parts=parts)


def with_hidden(visible: Verdict, hidden: Verdict) -> Verdict:
    """Both checks together. Of the hidden one, nothing is told but the name of a mistake."""

    def veiled(verdict: Verdict) -> Verdict:
        stopped = verdict.outcome in ("timeout", "out-of-memory", "crashed")
        return Verdict(verdict.outcome if stopped or verdict.passed else "hidden", verdict.mistake)

    if not (hidden.passed or hidden.parts):
        return veiled(hidden)
    parts = dict(visible.parts)
    for name, part in hidden.parts.items():
        if name not in parts or (parts[name].passed and not part.passed):
            parts[name] = veiled(part)
    return of_parts(parts) if parts else visible


def _judge(trace: Trace, key: Key, messages: Mapping[str, str]) -> Verdict:
    wrong, measures = differences(trace, key.solution), ", ".join(trace.measures)
    if not wrong and trace.end == "finished" and len(trace.seen) == len(key.solution):
        return Verdict("passed", detail=measures)
    if trace.end == "stopped":
        return Verdict(trace.cause)
    if trace.end == "unreadable":
        return Verdict(trace.cause, detail=trace.origin)
    if _behaves_like(trace, key.stub) or (trace.end == "unanswered" and not trace.begun):
        return Verdict("not-attempted")
    if not wrong and trace.end == "unanswered":
        return Verdict("unfinished", detail=trace.cause)
    named = trace.cause if trace.end in ("failed", "short") and trace.cause in messages else ""
    match = _likeliest(trace, key, named)
    if trace.silent and not match:
        return Verdict("no-return", detail=trace.silent)
    mistake, first = (match.name, match.first) if match else (named, None)
    if not mistake and wrong:
        first = wrong[0]
    if trace.end == "raised" and first == len(trace.seen) - 1:
        return Verdict("error", mistake, f"{trace.origin}\n{trace.cause}")
    if first is None and trace.end == "short":
        return Verdict("short", mistake, measures)
    if first is None and trace.is_stuck:  # its error is about the check's code, not the learner's
        return Verdict("unusable", detail=trace.origin)
    if first is None:
        cause = "" if mistake else trace.cause
        return Verdict("wrong", mistake, f"{trace.origin}\n{cause}".strip())
    seen = trace.seen[first]
    shaped = first < len(key.solution) and seen.has_shape_of(key.solution[first])
    return Verdict("wrong" if shaped or seen.has_gap else "wrong-shape", mistake, seen.origin)


def _with_form(verdict: Verdict, checks: list[tuple[Trace, Key]], lang: str) -> Verdict:
    """Adds what form a result had, if the solution's has another.

    `checks` ends with the one that was judged. A part also uses the results of the whole.
    """
    if verdict.outcome not in ("wrong", "wrong-shape", "short", "unusable"):
        return verdict
    for trace, key in checks:
        for (origin, form), wanted in zip(trace.returned, key.forms, strict=False):
            if agree(with_gaps(form), wanted, sizes=True):
                continue
            is_compared = verdict.outcome == "wrong-shape" and origin == verdict.detail
            if is_compared or not agree(with_gaps(form), wanted, sizes=False):
                told = [
                    origin,
                    tr("Its form: {}", lang).format(written(form, lang)),
                    tr("The form wanted: {}", lang).format(written(wanted, lang)),
                ]
                # A bar's mistake is a guess from a score, which the wrong form explains better.
                mistake = "" if verdict.outcome == "short" else verdict.mistake
                return Verdict("wrong-shape", mistake, "\n".join(told))
            break  # after another size, the check may have asked other things
    return replace(verdict, detail=verdict.detail or checks[0][0].origin)


def _is_untouched(trace: Trace, key: Key) -> bool:
    return _behaves_like(trace, key.stub) or not (trace.begun or trace.end in ("raised", "stopped"))


def _behaves_like(trace: Trace, stub: list[str] | None) -> bool:
    if not stub:
        return False
    *fingerprints, end = stub
    same_end = len(trace.seen) == len(fingerprints) and end == _ending(trace)
    return same_end and not differences(trace, fingerprints)


class _Match(NamedTuple):
    """A mistake that agrees with a trace. Of two, the greater is the likelier."""

    values_explained: int
    named_by_check: bool
    brevity: int
    name: str
    first: int  # the first place where it shows


def _likeliest(trace: Trace, key: Key, named: str) -> _Match | None:
    matches = []
    for name, fingerprints in key.mistakes.items():
        marked = {i: mark for i, mark in enumerate(fingerprints[: len(trace.seen)]) if mark}
        if marked and all(trace.seen[i].matches(mark) for i, mark in marked.items()):
            brevity = -len(fingerprints)
            matches.append(_Match(len(marked), name == named, brevity, name, first=min(marked)))
    return max(matches, default=None)


def _ending(trace: Trace) -> str:
    return f"{trace.end} {trace.cause.partition(':')[0]}"
