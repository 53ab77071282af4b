import os
import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from coursekit.exercises.source import read_sheet
from coursekit.grading.assign import assign
from wordspace.course.exercises import learner
from wordspace.course.exercises.crashes import cell_name


@pytest.fixture(scope="session")
def quiz():
    """A lecturer's private source: three exercises, worth 1, 2 and 4 points."""
    return Path(__file__).with_name("quiz.md")


@pytest.fixture(scope="session")
def project():
    """One with a data file, parts, forbidden names and a written question: 4, 1.5 and 2 points."""
    return Path(__file__).with_name("project.md")


@pytest.fixture(scope="session")
def student_copy(quiz, tmp_path_factory):
    return assign(quiz, tmp_path_factory.mktemp("release"))[0]


@pytest.fixture(scope="session")
def project_copy(project, tmp_path_factory):
    return assign(project, tmp_path_factory.mktemp("release"))[0]


@pytest.fixture(scope="session")
def answering():
    """Makes a students' copy with these answers by exercise, and the solutions for the rest."""

    def answering(source, copy):
        solutions = {e.name: e.solution for e in read_sheet(source).exercises}

        def make(**answers):
            notebook = nbformat.read(copy, as_version=4)
            for cell in notebook.cells:
                name = cell.id.removeprefix("answer-")
                if name in answers or solutions.get(name):
                    answer = answers.get(name, "SOLUTION")
                    cell.source = answer.replace("SOLUTION", solutions[name])
            return notebook

        return make

    return answering


@pytest.fixture(scope="session")
def answered(answering, quiz, student_copy):
    return answering(quiz, student_copy)


@pytest.fixture(scope="session")
def built(answering, project, project_copy):
    return answering(project, project_copy)


@pytest.fixture
def told(monkeypatch, project_copy):
    """Runs a notebook's code, and gives what each check showed."""
    monkeypatch.chdir(project_copy.parent)

    def run(notebook, kind="text/plain"):
        shown, namespace = {}, {"_ih": []}

        def display(data, raw):
            shown[cell.id.removeprefix("check-")] = data[kind]

        monkeypatch.setattr(learner, "display", display)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                namespace["_ih"].append(cell.source)
                exec(compile(cell.source, cell_name(cell.source), "exec"), namespace)
        return shown

    return run


@pytest.fixture(scope="session")
def bubblewrap():
    if sys.platform != "linux" or not (shutil.which("bwrap") or os.environ.get("CI")):
        pytest.skip("confinement needs Linux and bubblewrap")
