"""What a row of the table is, and how it is timed."""

import gc
import math
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any, NamedTuple

SIZES = ("small", "large", "huge")  # huge inputs take minutes, and run only when asked for
_REPEATS = {200: 0.5, 3: 10}  # a job runs so many times, unless it has had so many seconds


class Job(NamedTuple):
    """`note` describes each side's result, off the clock: a score, an error, peak memory."""

    ours: Callable[[], Any]
    peer: Callable[[], Any] | None = None
    note: Callable[[Any], str] | None = None


Prepare = Callable[[Any], Job | None]


class Row(NamedTuple):
    call: str
    area: str
    peer: str
    unit: str
    inputs: dict[str, Any]
    prepare: Prepare


class Timing(NamedTuple):
    seconds: list[float]  # ours, then the peer's
    notes: list[str]


ROWS: list[Row] = []


def row(call: str, peer: str = "", unit: str = "", **inputs: Any) -> Callable[[Prepare], Prepare]:
    """Register a function from an input (small=, large=, huge=) to its job, or None to skip it.

    What the function does before it returns is off the clock.
    """
    if not inputs or inputs.keys() - SIZES:
        raise ValueError(f"{call}: name its inputs {', '.join(SIZES)}.")

    def register(prepare: Prepare) -> Prepare:
        module = (prepare.func if isinstance(prepare, partial) else prepare).__module__
        ROWS.append(Row(call, module.split(".")[-1], peer, unit, inputs, prepare))
        return prepare

    return register


def measure(job: Job, clock: Callable[[], float], runs: int) -> Timing:
    """Each side's median. The sides take turns, so a change in the machine's load hits both."""
    sides = [side for side in (job.ours, job.peer) if side]
    times: list[list[float]] = [[] for _ in sides]
    notes = []
    gc.collect()
    gc.freeze()  # the inputs of earlier rows must not slow this one's garbage collection
    wanted = {**_REPEATS, runs: math.inf}.items()
    while any(len(times[0]) < n and sum(map(sum, times)) < seconds for n, seconds in wanted):
        for side, taken in zip(sides, times, strict=True):
            began = clock()
            result = side()
            taken.append(clock() - began)
            if job.note and len(taken) == 1:
                notes.append(job.note(result))
            del result
    return Timing([median(taken) for taken in times], notes)


# A child starts with its parent's peak memory, so a small process stands in between.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def python(*arguments: object) -> float:
    """Run Python in a new process, and give its peak resident memory in GB."""
    watched = [sys.executable, "-S", "-c", _WATCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(watched, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(done.stderr)
    return int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e9


def gigabytes(peak: float) -> str:
    return f"{peak:.2f} GB"


def command(*arguments: object) -> Job:
    """A `wordspace` command, from the start of Python to its exit."""
    return Job(partial(python, "-m", "wordspace", *arguments), note=gigabytes)
