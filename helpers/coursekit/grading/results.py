"""What became of one submission."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Any

from coursekit.exercises.varying import Draw
from wordspace.course.exercises.verdicts import Verdict

STATUSES = {
    "ok": "Graded normally.",
    "blank": "No exercise was attempted.",
    "timeout": "Some code ran past its time limit. The rest was graded.",
    "out-of-memory": "Some code used too much memory. The rest was graded.",
    "crashed": "Some code made Python exit. The rest was graded.",
    "by-hand": "Marked by a person.",
    "needs-marking": "A written answer awaits a person's mark.",
    "other-version": "This copy lacks an exercise, or has another version. A person must look.",
    "other-copy": "This is not known to be the student's own copy. A person must look.",
    "given-failed": "Code that came with the exercises failed. A person must look.",
    "could-not-run": "It needs a package, file or input that the grader lacks. A person must look.",
    "missing": "Nothing was handed in.",
    "no-notebook": "Not graded: there is no .ipynb file.",
    "unreadable": "Not graded: the file cannot be read as a notebook.",
    "too-large": "Not graded: the file is too large. Clear its outputs and save it again.",
    "wrong-lesson": "Not graded: the notebook is not this lesson's exercises.",
    "several-files": "Not graded: there are different versions. Keep one.",
    "error": "Not graded: the grader failed on it.",
    "pending": "Not graded yet. Run the same command again.",
}
# These leave an exercise to a person.
HOLDS = ("other-copy", "other-version", "given-failed", "could-not-run", "needs-marking")


class Ungradable(Exception):
    """Raised with a status and a note."""


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    code: str = ""
    output: str = ""
    prose: str = ""
    held: str = ""  # one of HOLDS


@dataclass(frozen=True)
class Result:
    student: str
    status: str
    note: str = ""
    lang: str = "en"
    marks: dict[str, Mark] = field(default_factory=dict)  # by exercise; empty if not graded
    draw: Draw = field(default_factory=dict)  # the values that it was checked with

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Result":
        marks = {
            name: Mark(**mark | {"verdict": Verdict(**mark["verdict"])})
            for name, mark in saved["marks"].items()
        }
        fields: dict[str, Any] = saved | {"marks": marks}
        return cls(**fields)


def file_name(student: str) -> str:
    """The student's own name if every system takes it for a file's, or else a stand-in."""
    safe = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[. ]|[. ]$', "_", student)[:50]
    if safe == student and not re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", safe):
        return student
    return f"_{safe}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"


def page_name(student: str) -> str:
    return f"feedback/{file_name(student)}.html"


def well_formed(text: str) -> str:
    """JSON and file names can hold lone surrogates, which no UTF-8 file can."""
    return text.encode(errors="backslashreplace").decode()
