"""Time the jobs that people wait for, each in a new process, beside the script to write instead."""

import argparse
import math
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cpuinfo import get_cpu_info
from jobs import commands, library
from jobs.job import PRELUDE, Job, Program
from measuring import duration, run_measured, table

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "performance.md"
IN_PAGE = re.compile(r"(?<=<!-- waits -->\n).*(?=<!-- /waits -->)", re.DOTALL)
HEADER = ["Job", "Ours", "Script", "Its time", "Ratio", "Ratio, calls alone", "Slowest call", "GB"]
ROUNDS, PATIENCE = 3, 5  # a job runs so many times, unless it has had so many seconds
# These select slow BLAS kernels, which would handicap the peers.
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if not k.startswith(("OPENBLAS_C", "OPENBLAS_L"))
}
WARM_UP = """import wordspace as ws
texts = lines('reviews-200.txt')
for model in ws.Word2Vec(epochs=20), ws.BPE(300), ws.PPMI(): model.fit(texts)
list(map(ws.BM25().fit(texts).search, texts)), ws.BM25().fit(texts).search_many(texts)
list(map(ws.WordVectors.load('vectors-200000.bin').most_similar, ['film'] * 3))
"""


class Timing(NamedTuple):
    whole: float  # seconds, from the start of Python to its exit
    calls: float  # the calls that the job names. A command is one call.
    slowest: float
    gigabytes: float


class Runner(NamedTuple):
    """Runs programs on the code of one checkout."""

    checkout: Path
    cpu: bool

    def run(self, program: Program, **variables: str) -> Timing:
        clock = "process_time" if self.cpu else "perf_counter"
        if isinstance(program, str):
            arguments = ["-c", PRELUDE.format(clock=clock) + program]
        else:
            arguments = ["-m", "wordspace", *program]
        own = {"PYTHONPATH": str(self.checkout / "helpers"), "WORDSPACE_PROGRESS": "0"}
        used = sum(os.times()[2:4])  # by the children
        run = run_measured([sys.executable, *arguments], ENVIRONMENT | own | variables)
        whole = sum(os.times()[2:4]) - used if self.cpu else run.seconds
        found = re.search(r"^calls (\S+) (\S+)$", run.output, re.MULTILINE)
        calls, slowest = map(float, found.groups()) if found else (math.nan, whole)
        return Timing(whole, calls, slowest, run.gigabytes)

    def run_job(self, job: Job) -> Timing:
        if not job.empty:
            return self.run(job.ours)
        with tempfile.TemporaryDirectory(dir=".") as cache:
            if job.prepare:
                shutil.copytree(self._cache_after(job), cache, dirs_exist_ok=True)
            return self.run(job.ours, **{job.empty: str(Path(cache).resolve())})

    def _cache_after(self, job: Job) -> Path:
        folder = Path(f"cache-{hash((self.checkout, *job.prepare))}").resolve()
        if not folder.exists():
            folder.mkdir()
            self.run(job.prepare, **{job.empty: str(folder)})
        return folder


def measure(job: Job, now: Runner, before: Runner | None) -> list[str]:
    """The sides take turns, so that a change in the machine's load hits both."""
    rounds: list[list[Timing]] = []
    while len(rounds) < ROUNDS and sum(t.whole for r in rounds for t in r[:2]) < PATIENCE:
        rounds.append([now.run_job(job), now.run(job.peer)])
        if before and not job.new:
            rounds[-1].append(before.run_job(job))
    ours, peer, *old = (
        Timing(*map(median, zip(*side, strict=True)))._replace(slowest=max(t.slowest for t in side))
        for side in zip(*rounds, strict=True)
    )
    earlier = [*ratios(old[0], peer), duration(old[0].slowest)] if old else ["", "", ""]
    return [
        *(job.name, duration(ours.whole), job.peer_name, duration(peer.whole), *ratios(ours, peer)),
        f"{duration(ours.slowest)} / {duration(peer.slowest)}",
        f"{ours.gigabytes:.2f} / {peer.gigabytes:.2f}",
        *(earlier if before else []),
    ]


def ratios(ours: Timing, peer: Timing) -> list[str]:
    both = peer.whole / ours.whole, peer.calls / ours.calls
    return ["" if math.isnan(ratio) else f"{ratio:.2f}" for ratio in both]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="part of a job's name")
    parser.add_argument("--before", type=Path, metavar="CHECKOUT", help="also time this code")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--write", action="store_true", help=f"into docs/{PAGE.name}")
    arguments = parser.parse_args()
    if arguments.write and (arguments.only or arguments.cpu):
        parser.error("--write takes a whole run, in wall time.")
    if arguments.before and not (arguments.before / "helpers" / "wordspace").is_dir():
        parser.error(f"{arguments.before} is not a checkout of wordspace.")
    return arguments


def main() -> None:
    arguments, began = parse_arguments(), time.perf_counter()
    now = Runner(HERE.parent, arguments.cpu)
    before = Runner(arguments.before.resolve(), arguments.cpu) if arguments.before else None
    every = [*library.JOBS, *commands.JOBS]
    jobs = [job for job in every if any(text in job.name for text in arguments.only or [""])]
    if not jobs:
        sys.exit("No job's name holds that.")
    rows = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        # In another process, because a child's peak memory starts at its parent's.
        paths = {"PYTHONPATH": os.pathsep.join(map(str, [HERE, HERE.parent / "helpers"]))}
        writing = [sys.executable, "-m", "jobs.files", folder, *{job.needs for job in jobs} - {""}]
        here = ["", *run_measured(writing, ENVIRONMENT | paths).output.split()]
        for runner in filter(None, (now, before)):
            runner.run(WARM_UP)  # code is compiled once for each installation
        for job in jobs:
            if job.needs not in here:
                print(f"Skipped {job.name}. Run: wordspace download {job.needs}", file=sys.stderr)
                continue
            rows.append(measure(job, now, before))
            print(*rows[-1], sep=" | ", file=sys.stderr)
    earlier = ["Ratio before", "Calls alone, before", "Slowest call before"] if before else []
    machine = (
        f"{get_cpu_info().get('brand_raw', platform.machine())}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}.\n\n"
    )
    print(f"{machine}{table(HEADER + earlier, rows)}\n\n{time.perf_counter() - began:.0f} seconds")
    if arguments.write:
        text = f"{machine}{table(HEADER, (row[: len(HEADER)] for row in rows))}\n"
        page = IN_PAGE.sub(lambda _: text, PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
