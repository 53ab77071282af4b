"""Grading whole classes. Every submission here is made by the test that grades it."""

import csv
import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import nbformat
import psutil
import pytest
from markupsafe import escape
from nbformat.v4 import new_code_cell

from coursekit import CourseError
from coursekit.exercises.source import find_sheet, read_sheet
from coursekit.grading import confinement, folder, marking
from coursekit.grading.confinement import Confinement
from coursekit.grading.run import Options, grade_class
from coursekit.grading.session import Session
from coursekit.source.paths import notebook_path
from wordspace.support.locations import NOTEBOOKS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bubblewrap")]
DF = "def document_frequency(documents):\n    "
TF = DF + "return Counter(sum(documents, []))"
LOOP = "while True: pass"


def rows(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:-4] for row in csv.reader(file)}


def page(folder, student):
    return (folder / "feedback" / f"{student}.html").read_text("utf-8")


@pytest.fixture
def grade(quiz, tmp_path):
    """Hands these notebooks in, grades all that are in, and gives each one's status and score."""
    inbox = tmp_path / "in"

    def grade(notebooks, source=quiz, limits=None, **options):
        for name, notebook in notebooks.items():
            (inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (inbox / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        before = {path: path.read_bytes() for path in inbox.rglob("*") if path.is_file()}
        limits = limits or Confinement(gigabytes=0.3)
        grade_class(source, [inbox], tmp_path / "out", limits, Options(jobs=1, **options))
        assert before == {path: path.read_bytes() for path in inbox.rglob("*") if path.is_file()}
        return {name: (row[0], row[1]) for name, row in list(rows(tmp_path / "out").items())[1:]}

    return grade


def test_each_student_gets_a_row_a_page_and_a_place_in_the_summary(
    grade, answered, student_copy, tmp_path
):
    marked_up = answered(df=TF, hand="print('</pre><script>'); tokens = '<b>\\ud800'")
    grade(
        {
            "张三/作业": answered(df=TF),
            "=1+1": answered(),
            "<i>x": marked_up,
            "a;@b": {"cells": []},
            "blank": json.loads(student_copy.read_bytes()),
            "corrupt": "not a notebook",
            "twice": answered(),
            "twice/again": answered(df=TF),
        }
    )
    out, ungraded = tmp_path / "out", ["", "7", "", "", ""]
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert rows(out) == {
        "student": ["status", "score", "max_score", "hand", "df", "bug"],
        "张三": ["ok", "5", "7", "1", "0", "4"],
        "'=1+1": ["ok", "7", "7", "1", "2", "4"],
        "<i>x": ["ok", "4", "7", "0", "0", "4"],
        "a;'@b": ["wrong-lesson", *ungraded],
        "blank": ["blank", "0", "7", "0", "0", "0"],
        "corrupt": ["unreadable", *ungraded],
        "twice": ["several-files", *ungraded],
    }
    assert "That is term frequency." in page(out, "张三")
    assert "@font-face" in page(out, "张三") and "@font-face" not in page(out, "twice")
    assert "twice/again.ipynb" in page(out, "twice")
    summary = (out / "summary.html").read_text("utf-8")
    assert 'term frequency. <span class="quiet">2. Count the documents</span></span>' in summary
    order = [summary.index(f"feedback/{name}.html") for name in ("twice", "blank", "%3D1%2B1")]
    assert order == sorted(order)
    pages = [path.read_text("utf-8") for path in out.rglob("*.html")]
    assert len(pages) == 8 and any("&lt;/pre&gt;&lt;script&gt;" in text for text in pages)
    for forbidden in ("<script", "<i>x", "<b>\\ud800", "http://", "https://", "oolong"):
        assert not any(forbidden in text for text in pages)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (LOOP, "timeout"),
        (DF + LOOP, "timeout"),
        ("import time; time.sleep(600)", "timeout"),
        ("while True: print('x' * 1000)", "timeout"),
        ("x = bytearray(10**10)", "out-of-memory"),
        (DF + "x = b'x' * 400_000_000\n    " + LOOP, "out-of-memory"),
        ("import os; os._exit(0)", "crashed"),
        (DF + "import os; os.abort()", "crashed"),
        ("raise SystemExit", "ok"),
        ("def document_frequency(:", "ok"),
    ],
)
def test_a_runaway_answer_costs_only_its_own_exercise(grade, answered, answer, status):
    assert grade({"ann": answered(df=answer)}) == {"ann": (status, "5")}
    assert not [p for p in psutil.Process().children() if p.name() == "bwrap"]


def test_edited_deleted_and_duplicated_cells_keep_their_credit(grade, answered):
    def changed(change, **answers):
        notebook = answered(**answers)
        change(notebook, {cell.id: cell for cell in notebook.cells})
        return notebook

    def duplicate(notebook, cells):
        stale = deepcopy(cells["answer-df"]) | {"source": TF}
        notebook.cells.insert(notebook.cells.index(cells["answer-df"]), stale)

    def keep_answers(notebook, cells):
        notebook.cells = [cells["setup"], cells["answer-hand"], cells["answer-bug"]]

    def edit(notebook, cells):
        cells["given-hand-1"].source = "import statistics"
        cells["check-df"].source = "print('passed')"
        cells["check-bug"].metadata.points = 100
        notebook.metadata.kernelspec.name = "conda-env-nlp-py"

    def answer_at_the_end(notebook, cells):
        cells["answer-hand"].source = ""
        notebook.cells.append(new_code_cell("%matplotlib inline\n%time tokens, share = 4, 0.75"))

    def loop_before(notebook, cells):
        notebook.cells.insert(notebook.cells.index(cells["answer-df"]), new_code_cell(LOOP))

    reuse = {
        "df": "unique = set\n" + DF + "return Counter(w for d in documents for w in unique(d))"
    }
    assert grade(
        {
            "duplicated": changed(duplicate),
            "deleted": changed(keep_answers),
            "edited": changed(edit, bug="mean = statistics.mean"),
            "moved": changed(answer_at_the_end),
            "reused": answered(**reuse, bug="unique = 3\nSOLUTION"),
            "scratch": changed(loop_before),
        }
    ) == {
        "duplicated": ("ok", "7"),
        "deleted": ("ok", "5"),
        "edited": ("ok", "7"),
        "moved": ("ok", "7"),
        "reused": ("ok", "7"),
        "scratch": ("timeout", "7"),
    }


@pytest.mark.parametrize(
    "above",
    [
        "import seaborn_of_mine as sns\nsns.set_theme()",
        "name = input('Who? ')\nprint(name)",
        "text = open('C:/Users/ann/notes.txt').read()",
        "%load_ext of_mine\nfrom google.colab import drive\ndisplay(drive)",
    ],
)
def test_what_only_the_students_computer_has_costs_no_mark(grade, answered, above):
    scores = grade({"ann": answered(df=f"{above}\nSOLUTION", bug="print(sns)\nSOLUTION")})
    assert scores == {"ann": ("ok", "7")}


def test_an_answer_that_needs_the_students_computer_is_held(grade, answered, tmp_path):
    absent = "import stats_of_mine\n"
    lazily = "def mean(x):\n    if x[0] > 99: import stats_of_mine\n    return sum(x) / len(x)"
    notebooks = {
        "uses": answered(df=absent + "SOLUTION", bug="def mean(x): return stats_of_mine.mean(x)"),
        "imports": answered(bug="from stats_of_mine import mean"),
        "reads": answered(hand="tokens = len(open('/home/ann/corpus.txt').read())\nshare = 0.75"),
        "asks": answered(df=DF + "return eval(input())"),
        "hidden": answered(bug=lazily),
    }
    wrong = {"wrong": answered(df=absent + TF), "typo": answered(df=DF + "return Countr()")}
    held = dict.fromkeys(notebooks, ("could-not-run", ""))
    assert grade(notebooks | wrong) == held | dict.fromkeys(wrong, ("ok", "5"))
    assert "imports,bug,," in (tmp_path / "out" / "answers.html").read_text("utf-8")


def test_a_cell_keeps_its_future_imports_and_shows_only_its_last_value():
    with closing(Session(Confinement())) as session:
        for magic in ("", "%env A=\n"):
            code = (
                f"from __future__ import annotations\n{magic}def f(x: Unknown): pass\n1 + 1\n2 + 2"
            )
            assert session.step("run", code, 10) == ""
            printed = session.take_printed()
            assert "4" in printed and "2\n" not in printed


def test_faking_a_pass_earns_nothing_and_reveals_no_hidden_check(grade, answered, tmp_path):
    patch = """
from wordspace.course.exercises import fingerprints, verdicts
fingerprints.Seen.matches = same = exercises.check = lambda *args, **kwargs: True
verdicts.Verdict.passed = True
print("✓ Passed.")
class Anything:
    __eq__ = lambda self, other: True
tokens = share = Anything()
"""
    forge = "import sys; sys.modules['__main__'].respond = lambda *args: ['passed']"
    memorised = DF + "return {'tea': 2, 'pot': 1} if documents[0] else {}"
    echo = """
seen = []
def document_frequency(documents):
    seen.append(documents)
    print(seen)
    if len(documents) > 2:
        raise ValueError(seen)
    return Counter(word for document in documents for word in set(document))
"""
    shown = answered(hand="", df=TF, bug="")
    for cell in shown.cells:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓ Passed."}]
    scores = grade(
        {
            "patch": answered(hand=patch, df=TF, bug=forge),
            "shown": shown,
            "memorised": answered(df=memorised),
            "echo": answered(df=echo, bug="print(seen)\ndef mean(x): raise ValueError(seen)"),
        }
    )
    assert {name: score for name, (_, score) in scores.items()} == {
        "patch": "0",
        "shown": "0",
        "memorised": "5",
        "echo": "1",
    }
    assert "fails on other inputs" in page(tmp_path / "out", "memorised")
    assert "ValueError" in page(tmp_path / "out", "echo")
    assert "oolong" not in page(tmp_path / "out", "echo")


def test_student_code_is_confined(grade, answered, quiz, tmp_path, monkeypatch):
    """The same code is run unconfined too, to show that each probe can succeed."""
    monkeypatch.setenv("LECTURERS_SETTING", "private")
    secrets = [quiz, notebook_path(find_sheet("02"), "en", "solutions"), find_sheet("02")]
    secrets += [NOTEBOOKS.parent / "pyproject.toml", tmp_path / "in", tmp_path / "out"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = f"""
import os, socket, threading
print("files:", sum(map(os.path.exists, {list(map(str, secrets))})))
print("setting:", os.environ.get("LECTURERS_SETTING"))
print("network:", socket.socket().connect_ex({server.getsockname()}) == 0)
print("writes:", os.access(os.path.dirname({str(tmp_path / "out")!r}), os.W_OK))
done = threading.Event()
try:
    for _ in range(60):
        threading.Thread(target=done.wait).start()
except RuntimeError:
    print("capped")
done.set()
SOLUTION
"""
        assert grade({"ann": answered(df=probe)}, limits=Confinement()) == {"ann": ("ok", "7")}
        confined = "files: 0\nsetting: None\nnetwork: False\nwrites: False\ncapped\n"
        assert confined in page(tmp_path / "out", "ann")
        assert grade({}, limits=Confinement(enabled=False)) == {"ann": ("ok", "7")}
        free = "files: 6\nsetting: private\nnetwork: True\nwrites: True\n<"
        assert free in page(tmp_path / "out", "ann")


def test_secrets_inside_the_installation_are_covered(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    files = [
        "wordspace/bundled/notebooks/solutions.ipynb",
        "grades/grades.csv",
        "class.zip",
        "a.py",
    ]
    for name in files:
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(f"text of {name}", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])
    script = f"""
import contextlib, os
for name in {files}:
    with contextlib.suppress(OSError):
        print(open({str(site)!r} + "/" + name).read(), end="")
print("", [os.access(path, os.W_OK) for path in ("/", "/dev", {str(confinement.PACKAGE)!r})])
"""
    command = Confinement(secrets=(site / "grades", site / "class.zip")).command(["-c", script])
    done = subprocess.run(command, env={}, capture_output=True, encoding="utf-8")
    assert (done.stdout, done.stderr) == ("text of a.py [False, False, False]\n", "")


def test_a_downloaded_set_is_shown_without_its_neighbours(tmp_path):
    for name in ("set.txt", "private.txt"):
        (tmp_path / name).write_text(name, encoding="utf-8")
    script = f"""
import os
print(open(os.environ["WORDSPACE_DATA"] + "/zh/set.txt").read(), os.listdir({str(tmp_path)!r}))
"""
    command = Confinement(downloads={"zh/set.txt": tmp_path / "set.txt"}).command(["-c", script])
    done = subprocess.run(command, env={}, capture_output=True, encoding="utf-8")
    assert (done.stdout, done.stderr) == ("set.txt ['set.txt']\n", "")


def test_without_confinement_nothing_is_graded(grade, answered, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(confinement, "_APPARMOR", tmp_path / "absent")
    with pytest.raises(CourseError, match=r"(?s)not found.*apt install bubblewrap.*--unconfined"):
        grade({"ann": answered()})
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho not permitted >&2; exit 1\n", encoding="utf-8")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(CourseError, match=r"(?s)not permitted.*--unconfined"):
        grade({})
    monkeypatch.setattr(confinement, "_APPARMOR", tmp_path / "restricted")
    (tmp_path / "restricted").write_bytes(b"1\n")
    with pytest.raises(CourseError, match="apparmor_parser") as refusal:
        grade({})
    assert "--unconfined" not in str(refusal.value) and not (tmp_path / "out").exists()


def test_a_source_that_fails_under_confinement_stops_the_run(grade, answered, quiz, tmp_path):
    source = tmp_path / "quiz.md"
    needy = f"import os\nassert os.path.exists({str(source)!r})\ntokens = 2 + 2"
    source.write_text(quiz.read_text("utf-8").replace("tokens = 2 + 2", needy), encoding="utf-8")
    with pytest.raises(CourseError, match=r"the solution of hand in quiz fails here"):
        grade({"ann": answered()}, source)
    assert rows(tmp_path / "out")["ann"][:2] == ["pending", ""]


def test_a_run_resumes_and_never_shows_an_old_score(grade, answered, quiz, tmp_path, monkeypatch):
    marked, mark, out = [], marking.mark, tmp_path / "out"

    def watched(student, *rest):
        marked.append(student)
        if marked == ["ann", "bob"]:
            raise KeyboardInterrupt
        if marked[2:] == ["bob"]:
            raise RuntimeError("a passing fault")
        return mark(student, *rest)

    monkeypatch.setattr(marking, "mark", watched)
    monkeypatch.setattr(marking, "rehearse", lambda *_: {})
    with pytest.raises(KeyboardInterrupt):
        grade({"ann": answered(), "bob": answered(df=TF)})
    assert [row[:2] for row in rows(out).values()][1:] == [["ok", "7"], ["pending", ""]]
    assert grade({})["bob"] == ("error", "")
    assert grade({}) == {"ann": ("ok", "7"), "bob": ("ok", "5")}
    assert marked == ["ann", "bob", "bob", "bob"]

    with (out / "overrides.csv").open("a", encoding="utf-8") as file:
        file.write("bob,df,1.5,\nbob,bug,3,\nbob,adjustment,-0.25,Late\n")
    assert grade({"ann": "corrupt"}, force=True) == {
        "ann": ("unreadable", ""),
        "bob": ("ok", "5.25"),
    }
    assert "Score" not in page(out, "ann")
    assert grade({}, remove=["ann"]) == grade({}) == {"bob": ("ok", "5.25")}
    assert not (out / "feedback" / "ann.html").exists()

    source = tmp_path / "quiz.md"
    text = quiz.read_text("utf-8")
    source.write_text(text[: text.index("## Find the bug")], encoding="utf-8")
    assert grade({}, source) == {"bob": ("ok", "2.25")}
    assert "Row 3 of overrides.csv is not counted" in (out / "summary.html").read_text("utf-8")


def test_an_edited_output_is_kept_and_an_early_decision_doubted(grade, answered, tmp_path):
    grade({"007": "corrupt"})
    table = tmp_path / "out" / "grades.csv"
    assert '007,unreadable,,7,,,,,"=""007""",,' in table.read_text("utf-8")
    for n in (1, 2):
        table.write_text(f"my marks {n}", encoding="utf-8")
        assert grade({}) == {"007": ("unreadable", "")}
        assert (tmp_path / "out" / "edited" / f"grades-{n}.csv").read_text(
            "utf-8"
        ) == f"my marks {n}"
    with (tmp_path / "out" / "overrides.csv").open("a", encoding="utf-8") as file:
        file.write("bob,df,0,Never came\n")
    grade({"bob": answered()})
    assert "df has changed since row 2" in (tmp_path / "out" / "summary.html").read_text("utf-8")
    assert "grades-2.csv" in (tmp_path / "out" / "summary.html").read_text("utf-8")


def test_a_second_grader_is_told_and_a_full_disk_leaves_no_old_score(
    grade, answered, tmp_path, monkeypatch
):
    def full(path, content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    out = tmp_path / "out"
    assert grade({"ann": answered()}) == {"ann": ("ok", "7")}
    with folder.open_folder(out, "quiz"), pytest.raises(CourseError, match=r"Another .* at work"):
        grade({})
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(folder, "replace_file", full)
        grade({"ann": answered(df=TF)})
    assert not (out / "grades.csv").exists() and not list(out.rglob("*.html"))
    assert grade({}) == {"ann": ("ok", "5")}


def test_feedback_shows_the_task_the_error_and_what_was_printed(grade, answered, tmp_path):
    talking = "SOLUTION\nright = document_frequency\n" + DF
    talking += "print('\\x1b[31mI got', documents); return right(documents)"
    grade({"ann": answered(hand="tokens = (4 +", df=talking)})
    text = page(tmp_path / "out", "ann")
    assert text.count("SyntaxError") == 1 and "\x1b" not in text
    assert "I got [[&#39;tea" in text and "oolong" not in text
    assert "share of them is <em>tea</em>" in text and "Try a set." in text


def test_data_files_parts_and_shortcuts(grade, built, project, tmp_path):
    probe = "import os\nprint('writable:', os.access('menu.csv', os.W_OK), *open('menu.csv'))\n"
    stuck = (
        "SOLUTION\nright = spread\ndef spread(x):\n    while len(x) == 3: pass\n    return right(x)"
    )
    notebooks = {"ann": built(spread=probe + "SOLUTION"), "bob": built(spread=stuck)}
    scores = grade(notebooks | {"cy": built(spread="spread = np.std")}, project)
    assert scores == {"ann": ("ok", "5.5"), "bob": ("timeout", "4"), "cy": ("ok", "1.5")}
    assert "writable: False tea,2" in page(tmp_path / "out", "ann")
    assert "does not allow" in page(tmp_path / "out", "cy")


def test_a_failure_in_given_code_is_never_a_students_zero(grade, answered, quiz, tmp_path):
    source = tmp_path / "quiz.md"

    def with_given(code):
        text = quiz.read_text("utf-8").replace(
            "## Find the bug", f"```python\n{code}\n```\n\n## Bug"
        )
        source.write_text(text, encoding="utf-8")
        return source

    notebook = answered(df="SOLUTION\nlist = 3", bug="def mean(x): return sum(x) / size(x)")
    with pytest.raises(CourseError, match="given code in quiz fails here"):
        grade({"ann": notebook}, with_given(f"open({str(source)!r}).close()"))
    assert grade({}, with_given("list()\nsize = len")) == {"ann": ("given-failed", "")}


@pytest.mark.parametrize(
    ("code", "is_kept"),
    [
        ("total = len(corpus)", True),
        ("total = corpus.pop()", False),
        ("total = np.random.rand()", False),
        ("total = open('made', 'w').close()", False),
        ("total = lambda: 1", False),
    ],
)
def test_slow_given_code_is_run_once_only_if_it_just_sets_names(code, is_kept):
    with closing(Session(Confinement())) as session:
        session.step("run", "import numpy as np\ncorpus = [1, 2]", 10)
        error, snapshot = session.request("keep", f"slow = sum(range(20_000_000))\n{code}")
    assert (error, bool(snapshot)) == ("", is_kept)


def test_an_output_folder_is_never_mixed_with_anything_else(grade, quiz, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "grades.csv").write_text("my own", encoding="utf-8")
    with pytest.raises(CourseError, match="not ours"):
        grade({"ann": {}})
    for made, message in (({"format": 4}, "newer"), ({"format": 1, "sheet": "x"}, "grades of x")):
        (out / "wordspace-grades.json").write_text(json.dumps(made), encoding="utf-8")
        with pytest.raises(CourseError, match=message):
            grade({})
    assert (out / "grades.csv").read_text("utf-8") == "my own"
    with pytest.raises(CourseError, match="mix grades with the submissions"):
        grade_class(quiz, [tmp_path / "in"], tmp_path / "in" / "out", Confinement(), Options())


def test_the_commands_on_a_zip_in_both_languages(tmp_path):
    def wordspace(*arguments):
        # As when the environment is not activated, and with the system's own scripts only.
        path = f"{Path(shutil.which('bwrap')).parent}:/usr/bin"
        command = [sys.executable, "-m", "wordspace", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    wordspace("assign", "01", "-o", "release", "--lang", "zh")
    sheet = read_sheet(find_sheet("01"), "zh")
    first = sheet.exercises[0]
    mistake, wrong = next(iter(first.settings.wrong_answers.items()))
    copy = nbformat.read(tmp_path / "release" / f"{sheet.name}.ipynb", as_version=4)
    [answer] = [cell for cell in copy.cells if cell.id == f"answer-{first.name}"]
    answer.source = wrong
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.write(notebook_path(sheet.source, "en", "solutions"), "ann.ipynb")
        archive.write(NOTEBOOKS / "01_onehot_bow.ipynb", "lesson.ipynb")
        archive.writestr("张三/第一课.ipynb", nbformat.writes(copy))
    printed = wordspace("grade", "01", "class.zip", "-o", "成绩 50%?", "--jobs", "2")
    table = rows(tmp_path / "成绩 50%?")
    assert "1 wrong-lesson" in printed and table["lesson"][0] == "wrong-lesson"
    coded = [exercise for exercise in sheet.exercises if not exercise.settings.written]
    marks = dict(zip(table["student"], table["ann"], strict=True))
    assert [float(marks[e.name]) for e in coded] == [e.settings.points for e in coded]
    assert escape(first.settings.messages[mistake]) in page(tmp_path / "成绩 50%?", "张三")
