"""Time many calls once warm, to find one that has become slow. Worst ratio first."""

import os
import sys

# These select slow BLAS kernels, which would handicap the peers. They are read when NumPy loads.
if os.environ.keys() & (_BLAS := {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"}):
    os.execve(
        sys.executable, sys.orig_argv, {k: v for k, v in os.environ.items() if k not in _BLAS}
    )

import argparse
import importlib
import math
import pkgutil
import platform
import time
import traceback

import calls
from calls.rows import ROWS, SIZES, Row, Timing, gigabytes, measure
from cpuinfo import get_cpu_info
from measuring import duration, table

HEADER = ["Call", "Input", "Ours", "Peer", "Its time", "Ratio", "Ours / the peer's"]


def ratio(timing: Timing) -> float:
    ours, *peer = timing.seconds
    return peer[0] / ours if peer else math.inf


def cells(row: Row, size: str, timing: Timing) -> list[str]:
    amount, (ours, *peer) = row.inputs[size], timing.seconds
    described = f"{amount:,} {row.unit}" if isinstance(amount, int) else f"{amount} {row.unit}"
    versus = [row.peer, duration(peer[0]), f"{ratio(timing):.2f}"] if peer else ["", "", ""]
    return [row.call, described.strip(), duration(ours), *versus, " / ".join(timing.notes)]


def cpu_time() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="an area, or part of a call's name")
    parser.add_argument("--size", choices=SIZES, action="append", help="default: small and large")
    parser.add_argument("--runs", type=int, default=1, help="time each side at least this often")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    return parser.parse_args()


def main() -> None:
    arguments, began = parse_arguments(), time.perf_counter()
    for module in pkgutil.iter_modules(calls.__path__, "calls."):
        importlib.import_module(module.name)
    chosen = [
        (row, size)
        for row in ROWS
        if any(text == row.area or text in row.call for text in arguments.only or [""])
        for size in SIZES
        if size in row.inputs and size in (arguments.size or SIZES[:2])
    ]
    if not chosen:
        sys.exit(f"No row matches. The areas are {', '.join(sorted({r.area for r in ROWS}))}.")
    results, failed = [], []
    for row, size in chosen:
        started = time.perf_counter()
        try:
            if not (job := row.prepare(row.inputs[size])):
                continue
            if size == "small" and job.note is not gigabytes:  # warm up, unless a new process
                for side in filter(None, (job.ours, job.peer)):
                    side()
            timing = measure(job, cpu_time if arguments.cpu else time.perf_counter, arguments.runs)
        except Exception:  # the other rows are still worth having
            traceback.print_exc()
            failed.append(row.call)
            continue
        results.append((ratio(timing), -timing.seconds[0], cells(row, size, timing)))
        spent = time.perf_counter() - started
        print(f"[{spent:5.1f} s]", *results[-1][-1], sep="  ", file=sys.stderr)
    text = (
        f"{get_cpu_info().get('brand_raw', platform.machine())}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}. "
        f"The run took {time.perf_counter() - began:.0f} seconds.\n\n"
        f"{table(HEADER, (line for *_, line in sorted(results)))}\n"
    )
    print(text)
    if failed:
        sys.exit(f"These rows failed, and are not in the table: {', '.join(failed)}")


if __name__ == "__main__":
    main()
