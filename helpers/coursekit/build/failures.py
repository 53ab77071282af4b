"""Telling an author which line of their own file failed, and what to do about it."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.source.editions import place_of_code
from coursekit.source.tags import CLAIM, tags

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_IN_CELL = r"(?m)^Cell In\[{}\], line (\d+)"
_IN_CLAIM = r"(?m)^File <claim>:(\d+)"


@dataclass
class Failure:
    index: int  # among the code cells, claims included
    cell: NotebookNode
    error: NotebookNode | None  # the kernel's output, or None if the kernel died
    count: int | None = None  # the kernel's number for the cell


class CellsFailedError(CourseError):
    """Every claim that failed, and the cell that stopped the run if one did."""

    def __init__(self, label: str, failures: list[Failure]) -> None:
        self.opening, self.failures = f"{label} failed, so its notebook is unchanged.", failures
        super().__init__("\n".join([self.opening, *map(_cause, failures)]))

    def located(self, source: Path, lang: str) -> CourseError:
        reports = [_report(failure, source, lang) for failure in self.failures]
        return CourseError("\n\n".join([self.opening, *reports]))


def _report(failure: Failure, source: Path, lang: str) -> str:
    is_claim, lines = CLAIM in tags(failure.cell), failure.cell.source.split("\n")
    traceback = _COLOUR.sub("", "\n".join(failure.error.traceback if failure.error else []))
    found = re.search(_IN_CLAIM if is_claim else _IN_CELL.format(failure.count), traceback)
    line = min(int(found[1]), len(lines)) if found else 1
    place = place_of_code(source, lang, failure.index, failure.cell.source, line)
    what = "this claim no longer holds" if is_claim else "this cell failed"
    report = [f"{place}: {what}.", f"    {lines[line - 1].strip()}", _cause(failure)]
    name = failure.error.ename if failure.error else ""
    if name == "NameError":
        report.append("If you removed the cell that set it, put that back or remove this one too.")
    elif is_claim:
        report.append(
            "A claim checks what the prose near it says. If you changed the code or the data, "
            "correct the prose and the claim. If you removed that prose, remove the claim."
        )
    elif failure.error:
        report += ["Correct the cell, or remove it.", traceback]
    return "\n".join(report)


def _cause(failure: Failure) -> str:
    if not failure.error:
        return "Python ended, perhaps for lack of memory. Give the cell less data, or remove it."
    return f"{failure.error.ename}: {failure.error.evalue or 'the condition is false.'}"
