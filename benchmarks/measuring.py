"""What the benchmarks share. They need Linux or macOS."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    gigabytes: float
    output: str


def run_measured(command: Sequence[object], env: Mapping[str, str] | None = None) -> Run:
    """Wall time, and the peak resident memory of the largest process that a command starts."""
    if sys.platform == "win32":
        sys.exit("Measuring memory needs Linux or macOS.")
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(time.perf_counter() - began, usage.ru_maxrss * unit / 1e9, output)


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.{1 if seconds * scale < 100 else 0}f} {unit}"


def mean_and_range(values: Sequence[float]) -> str:
    return f"{sum(values) / len(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(table(header, rows), flush=True)
