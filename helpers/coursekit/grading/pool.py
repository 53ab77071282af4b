"""Marking many students at once, each grading process with the solutions run once."""

import multiprocessing
import os
import signal
from collections.abc import Generator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import psutil
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from coursekit import CourseError
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import Sheet
from coursekit.grading import marking
from coursekit.grading.confinement import ENVIRONMENT, Confinement
from coursekit.grading.orphans import exit_with
from coursekit.grading.results import Result, well_formed
from coursekit.grading.work import Work
from wordspace.course.exercises.crashes import describe_error

_references: dict[Path, Reference] = {}  # filled only in the processes of a pool


def mark_all(
    works: Mapping[str, Work], sheet: Sheet, confinement: Confinement, jobs: int | None
) -> Generator[Result, None, None]:
    jobs = min(jobs or _affordable_jobs(confinement), len(works))
    if jobs <= 1:
        snapshots = marking.rehearse(reference := Reference(sheet), confinement)
        for student, work in works.items():
            yield _mark(student, work, reference, confinement, snapshots)
        return
    others = set(multiprocessing.active_children())
    spawning = multiprocessing.get_context("spawn")  # a fork can hang once torch has run
    with ProcessPoolExecutor(jobs, spawning, _start, (os.getpid(),)) as pool:
        try:
            rehearsal = pool.submit(_rehearse, sheet, confinement)
            for _ in range(jobs - 1):
                pool.submit(_prepare, sheet)  # which starts the other processes meanwhile
            snapshots = rehearsal.result()
            tasks = [
                pool.submit(_mark_in_pool, student, work, sheet, confinement, snapshots)
                for student, work in works.items()
            ]
            for task in as_completed(tasks):
                yield task.result()
        except BrokenProcessPool:
            raise CourseError(
                "A grading process was killed, perhaps for want of memory. "
                "Run the command again, with fewer --jobs."
            ) from None
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.kill()
            raise


def _start(parent_id: int) -> None:
    exit_with(parent_id)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    os.environ.update(ENVIRONMENT)
    threadpool_limits(1)


def _reference(sheet: Sheet) -> Reference:
    if sheet.source not in _references:
        _references[sheet.source] = Reference(sheet)
    return _references[sheet.source]


def _prepare(sheet: Sheet) -> None:
    for exercise in _reference(sheet).sheet.exercises:
        _reference(sheet).keys(exercise)


def _rehearse(sheet: Sheet, confinement: Confinement) -> marking.Snapshots:
    return marking.rehearse(_reference(sheet), confinement)


def _mark_in_pool(student: str, work: Work, sheet: Sheet, *terms: Any) -> Result:
    return _mark(student, work, _reference(sheet), *terms)


def _mark(student: str, work: Work, reference: Reference, *terms: Any) -> Result:
    """Whatever goes wrong with one student, the others are still graded."""
    try:
        return marking.mark(student, work, reference, *terms)
    except Exception as error:
        return Result(student, "error", well_formed(describe_error(error)))


def _affordable_jobs(confinement: Confinement) -> int:
    """One a core, if the memory suffices for every student to use all that is allowed."""
    fitting = int(psutil.virtual_memory().available / ((confinement.gigabytes + 0.5) * 1e9))
    return min(cpu_count(), fitting)
