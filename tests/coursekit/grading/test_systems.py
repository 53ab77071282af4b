"""What differs between systems. These tests run on Windows and macOS too."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest

from coursekit import CourseError
from coursekit.grading.confinement import Confinement
from coursekit.grading.run import Options, grade_class

LOOP = "while True: pass"
ONE_LONG_CALL = "sum(range(10**15))"  # during which no other thread of that Python runs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stop", "options", "code"),
    [
        ("kill", "--jobs 2", LOOP),
        ("terminate", "--jobs 2", LOOP),
        ("kill", "--jobs 2 --unconfined", LOOP),
        ("kill", "--jobs 1 --unconfined", ONE_LONG_CALL),
    ],
)
def test_no_process_outlives_a_killed_grader(
    quiz, answered, tmp_path, request, stop, options, code
):
    if "--unconfined" not in options:
        request.getfixturevalue("bubblewrap")
    (tmp_path / "in").mkdir()
    for name in ("ann", "bob"):
        notebook = answered(bug=f"open('began', 'w').close()\n{code}")
        nbformat.write(notebook, tmp_path / "in" / f"{name}.ipynb")
    command = [sys.executable, "-m", "wordspace", "grade", quiz, "in", "-o", "out"]
    grader = psutil.Popen([*command, *options.split()], cwd=tmp_path, stderr=subprocess.DEVNULL)

    def is_looping(process):
        with suppress(psutil.Error, OSError):  # on Windows, one that is just starting
            if "coursekit.grading.worker" in process.cmdline():
                if "--unconfined" in options:
                    return Path(process.cwd(), "began").exists()
                return process.cpu_times().user > 1

    while not any(map(is_looping, family := grader.children(recursive=True))):
        assert grader.poll() is None
        time.sleep(0.2)
    getattr(grader, stop)()
    grader.wait()
    _, left = psutil.wait_procs(family, timeout=10)
    left = [process for process in left if process.status() != psutil.STATUS_ZOMBIE]
    for process in left:
        process.kill()
    assert left == []
    assert "ann,pending,," in (tmp_path / "out" / "grades.csv").read_text("utf-8")


@contextmanager
def held_open(path):
    """Windows refuses to move or delete an open file. Elsewhere, that refusal is imitated."""

    def refusing(method):
        def call(self, *args, **kwargs):
            if self == path:
                raise PermissionError(13, "The file is being used by another process", str(path))
            return method(self, *args, **kwargs)

        return call

    with path.open("rb"), pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "unlink") * (sys.platform != "win32"):
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield


@pytest.mark.parametrize("name", ["grades.csv", "upload.csv"])
def test_a_sheet_that_is_open_stops_the_run_before_anything_changes(quiz, tmp_path, name):
    out, roster = tmp_path / "out", tmp_path / "class.csv"
    roster.write_text("id\nann\nbob\n", encoding="utf-8")

    def grade(student):
        (handed := tmp_path / f"{student}.ipynb").write_text("{", encoding="utf-8")
        graded = grade_class(quiz, [handed], out, Confinement(False), Options(roster=roster))
        return [own.status for own in graded.standings]

    def contents():
        return {path: path.read_bytes() for path in out.rglob("[!.]*.*")}

    assert grade("ann") == ["unreadable", "missing"]
    before = contents()
    with held_open(out / name), pytest.raises(CourseError, match=f"{name} is open in another"):
        grade("bob")
    assert contents() == before
    assert grade("bob") == ["unreadable", "unreadable"]


@pytest.mark.parametrize(("system", "remedy"), [("win32", "WSL 2"), ("darwin", "virtual machine")])
def test_each_system_is_told_its_own_remedy(monkeypatch, system, remedy):
    with monkeypatch.context() as patch, pytest.raises(CourseError, match=remedy) as refusal:
        patch.setattr(sys, "platform", system)
        Confinement().require()
    assert "apt" not in str(refusal.value) and "--unconfined" in str(refusal.value)
