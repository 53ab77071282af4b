"""Running a check against an answer that may live in another process.

A check reaches the answer only through `ask`. So it runs alike in the learner's notebook, where
the answer is at hand, and in grading, where student code must never share its memory.
"""

import pickle
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import cloudpickle

from wordspace.course.exercises.crashes import LONGEST, describe_crash, describe_error
from wordspace.course.exercises.fingerprints import Seen, see
from wordspace.course.exercises.forms import Form, form_of
from wordspace.course.exercises.plain import NotPlain, decode, encode
from wordspace.course.exercises.typed import READERS, Unreadable

# Given a name, and pickled arguments if it is a function's, this returns what `respond` does.
Ask = Callable[[str, bytes | None], Any]
_MOST_FORMS = 12


class _Brief(reprlib.Repr):
    def repr_float(self, number: float, level: int) -> str:
        return repr(float(f"{number:.6g}"))


_brief = _Brief()
_brief.maxlist = _brief.maxtuple = _brief.maxdict = 8
_brief.maxlevel, _brief.maxother, _brief.maxstring = 3, 160, 60


class Interrupted(BaseException):
    """The answer was stopped. An `except Exception` in the check itself does not catch this."""


class _Ended(BaseException):
    """Raised with a trace's end and cause."""


@dataclass
class Trace:
    """What a check, or one part of it, saw.

    It ends as "finished", "unanswered", "raised", "failed", "short" (of a bar), "stopped" or
    "unreadable".
    """

    seen: list[Seen] = field(default_factory=list)
    end: str = "finished"
    cause: str = ""  # the names without an answer, the error, or the mistake that was named
    origin: str = ""  # the last use of the answer
    is_stuck: bool = False  # whether it failed because it could not use what the answer gave
    begun: bool = False  # whether anything was answered
    silent: str = ""  # the call of a function that has never returned anything
    measures: list[str] = field(default_factory=list)  # each figure beside its bar
    returned: list[tuple[str, Form]] = field(default_factory=list)  # the first uses of the answer
    parts: dict[str, "Trace"] = field(default_factory=dict)


def respond(namespace: Mapping[str, Any], name: str, arguments: bytes | None) -> list[Any]:
    """The answer's side of a question."""
    try:
        value = namespace.get(name, ...)
        if value is not ... and arguments is not None:
            args, kwargs = pickle.loads(arguments)
            value = value(*args, **kwargs)
        return _blank(name) if value is ... else ["value", encode(value)]
    except NotImplementedError:
        return _blank(name)
    except NotPlain as error:
        return ["opaque", error.kind]
    except (Exception, SystemExit) as error:
        return ["raised", describe_crash(error, namespace)]


class Examination(dict[str, Any]):
    """The globals of an exercise's checks: given names, ways to judge, and the answer's names."""

    def __init__(
        self, given: Mapping[str, Any], functions: list[str], variables: list[str], ask: Ask
    ) -> None:
        super().__init__({name: value for name, value in given.items() if name not in variables})
        self.update({name: partial(self._call, name) for name in functions})
        self["same"] = self._same
        self._variables, self._ask, self._trace = variables, ask, Trace()
        self._salt = " ".join([*functions, *variables])
        self._returning: set[str] = set()

    def run(self, check: str) -> Trace:
        for name in re.findall(r"\b(part|at_least|at_most)\(", check):  # else it may be a variable
            self[name] = getattr(self, f"_{name}")
        self.update({name: reader for name, reader in READERS.items() if name not in self})
        # A hidden check may judge only what the visible one fetched, and ask nothing itself.
        with self._recording(trace := Trace(begun=bool(self._returning))):
            exec(compile(check, "<check>", "exec", optimize=0), self)
        return trace

    @contextmanager
    def _recording(self, trace: Trace) -> Iterator[None]:
        outer, self._trace = self._trace, trace
        try:
            yield
        except _Ended as ended:
            trace.end, trace.cause = ended.args
        except Interrupted as stop:
            trace.end, trace.cause = "stopped", str(stop)
        except Unreadable as outcome:
            trace.end, trace.cause = "unreadable", str(outcome)
        except AssertionError as error:
            trace.end, trace.cause = "failed", str(error)
        except Exception as error:
            trace.end, trace.cause, trace.is_stuck = "failed", describe_error(error), True
        if trace.end == "raised":  # so that a mistake can be known by its error
            self._same({"raised": trace.cause.partition(":")[0]})
        self._trace = outer

    @contextmanager
    def _part(self, name: str) -> Iterator[None]:
        """Whatever goes wrong inside costs this part alone."""
        self._trace.parts[name] = Trace(silent=self._trace.silent)
        with self._recording(self._trace.parts[name]):
            yield

    def _at_least(self, value: float, bar: float, mistake: str = "") -> None:
        self._measure(value, "≥" if value >= bar else "<", bar, mistake)

    def _at_most(self, value: float, bar: float, mistake: str = "") -> None:
        self._measure(value, "≤" if value <= bar else ">", bar, mistake)

    def _measure(self, value: float, sign: str, bar: float, mistake: str) -> None:
        self._trace.measures.append(f"{float(value):.5g} {sign} {float(bar):.5g}")
        if sign in "<>":
            raise _Ended("short", mistake)

    def __missing__(self, name: str) -> Any:
        """A variable is fetched when needed, so a half-done answer is judged as far as it goes."""
        if name not in self._variables:
            raise KeyError(name)
        return self._fetch(name, None, name, "=")

    def _same(self, value: Any, tol: float = 1e-5) -> None:
        seen = self._trace.seen
        seen.append(see(value, tol, f"{self._salt} {len(seen)}", self._trace.origin))

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        shown = [*map(_show, args), *(f"{key}={_show(value)}" for key, value in kwargs.items())]
        arguments = cloudpickle.dumps((args, kwargs))
        return self._fetch(name, arguments, f"{name}({', '.join(shown)})", "→")

    def _fetch(self, name: str, arguments: bytes | None, question: str, sign: str) -> Any:
        trace = self._trace
        trace.origin = question
        match self._ask(name, arguments):
            case ["value", data]:
                value = decode(data)
                trace.origin, trace.begun = f"{question} {sign} {_show(value)}", True
                if len(trace.returned) < _MOST_FORMS:
                    trace.returned.append((trace.origin, form_of(value)))
                if value is not None:
                    self._returning.add(name)
                elif arguments is not None and not trace.silent:
                    trace.silent = trace.origin
                if name in self._returning and trace.silent.startswith(f"{name}("):
                    trace.silent = ""
                return value
            case ["raised", str(error)]:
                raise _Ended("raised", error[:LONGEST])
            case ["opaque", str(kind)]:
                trace.origin, trace.begun = f"{question} {sign} <{kind[:60]}>", True
                raise NotPlain(kind[:60])
        blank = [other for other in self._variables if self._ask(other, None) == _blank(other)]
        trace.begun |= len(blank) < len(self._variables)
        raise _Ended("unanswered", ", ".join(dict.fromkeys([name, *blank])))


def _blank(name: str) -> list[str]:
    return ["unanswered", name]


def _show(value: Any) -> str:
    return " ".join(_brief.repr(value).split())[:300]
