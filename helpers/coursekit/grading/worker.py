"""The process that holds a student's code. It answers questions and judges nothing.

Whatever it says is untrusted: the student's code can replace any part of it.
"""

import io
import json
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from coursekit.grading.cells import run_cell
from coursekit.grading.snapshots import run_and_keep
from wordspace.course.exercises.checking import respond

MOST_OUTPUT = 2000  # characters that are kept
MOST_LINES = 1_000_000  # printed by one cell or call, after which it is taken to be endless
MOST_PROCESSES = 32  # threads count too


class _Beginning(io.StringIO):
    """Keeps the first of what is printed."""

    def __init__(self, give_up: Callable[[], None]) -> None:
        super().__init__()
        self._room, self._lines, self._give_up = MOST_OUTPUT, 0, give_up

    def write(self, text: str) -> int:
        if self._room:
            self._room -= super().write(text[: self._room])
        self._lines += text.count("\n")
        if self._lines > MOST_LINES:
            self._give_up()
        return len(text)


def _limit(gigabytes: float, confined: bool) -> None:
    if sys.platform != "linux":
        return
    import resource

    # Reserved memory exceeds what is used. The grader watches the latter, over all processes.
    limits = {resource.RLIMIT_DATA: int(gigabytes * 2e9), resource.RLIMIT_CORE: 0}
    if confined:  # outside, this would count the lecturer's own processes
        limits |= {resource.RLIMIT_NPROC: MOST_PROCESSES, resource.RLIMIT_NOFILE: 128}
        limits[resource.RLIMIT_FSIZE] = 200_000_000
    for kind, most in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
    Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")  # first to be killed


def _answer(question: tuple[Any, ...], module: ModuleType, saved: dict[str, Any]) -> Any:
    names = vars(module)
    match question:
        case ("run", code):
            return run_cell(module, code)
        case ("keep", code):
            return run_and_keep(module, code)
        case ("load", snapshot):
            names.update(pickle.loads(snapshot))
        case ("ask", name, arguments):
            return respond(names, name, arguments)
        case ("save", label):
            saved[label] = dict(names)
        case ("restore", label):
            names.update(saved[label])
    return ""


def main(gigabytes: float, confined: bool) -> None:
    _limit(gigabytes, confined)
    warnings.simplefilter("ignore")
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["exercises"] = SimpleNamespace(check=lambda name: None, total=lambda: None)
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    own_id = os.getpid()

    def reply(content: Any) -> None:
        if os.getpid() != own_id:  # the student's code forked, and this is the copy
            os._exit(0)
        replies.write(json.dumps(content).encode() + b"\n")
        replies.flush()

    def give_up() -> None:
        reply("timeout")
        os._exit(0)

    saved: dict[str, Any] = {}
    while questions.peek(1):
        with redirect_stdout(printed := _Beginning(give_up)), redirect_stderr(printed):
            answer = _answer(pickle.load(questions), module, saved)
        reply([answer, printed.getvalue()])
    os._exit(0)  # without waiting for the student's threads


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2] == "True")
