"""A lecturer's commands, from saved outputs. A class and the lessons have their own scripts."""

import shutil
from itertools import count

from calls import inputs
from calls.rows import Job, command, gigabytes, python, row
from wordspace.support.locations import NOTEBOOKS

_runs = count()


def into_a_new_folder(*arguments: str) -> Job:
    def run() -> float:
        return python("-m", "wordspace", *arguments, "-o", inputs.folder() / f"out-{next(_runs)}")

    return Job(run, note=gigabytes)


@row("wordspace assign", small="lesson 02")
def assign(_: str) -> Job:
    return into_a_new_folder("assign", "02")


@row("wordspace grade", small="1 sheet of lesson 02")
def grade(_: str) -> Job:
    (folder := inputs.folder() / "submissions").mkdir()
    shutil.copy(NOTEBOOKS / "solutions" / "02_tfidf.ipynb", folder / "ann.ipynb")
    return into_a_new_folder("grade", "02", str(folder))


@row("wordspace sources", small="lesson 02")
def sources(_: str) -> Job:
    return into_a_new_folder("sources", "02")


@row("wordspace translations", large="the course")
def translations(_: str) -> Job:
    return command("translations")


@row("wordspace lab --copy-only", large="the course")
def lab(_: str) -> Job:
    return command("lab", inputs.folder() / "my-course", "--copy-only")


@row("wordspace slides", small="lesson 02")
def slides(_: str) -> Job:
    return into_a_new_folder("slides", "02")


@row("wordspace book", large="the course")
def book(_: str) -> Job:
    return into_a_new_folder("book")
