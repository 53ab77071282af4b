"""`wordspace mark`, as a lecturer uses it: the real command, a browser and its keyboard."""

import csv
import io
import shutil
import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from PIL import Image
from playwright.sync_api import expect

from coursekit import CourseError
from coursekit.exercises.source import read_sheet
from coursekit.grading.assign import assign
from coursekit.grading.confinement import Confinement
from coursekit.grading.desk.rows import Rows
from coursekit.grading.desk.server import marking
from coursekit.grading.platforms import Person
from coursekit.grading.run import Options, grade_class

SOURCE = """# Essay

## Why

Why is $x^2$ used?

```toml
name = "why"
points = 2
written = true
```
"""
HOSTILE = (
    '<script>document.title = "run"</script><img src=x onerror="document.title = \'run\'">\n\n'
    "[link](javascript:alert(1)) ![](http://127.0.0.1:9/seen.png) "
    r"$\href{javascript:alert(1)}{x}$ $\def\frac{oops}$ $\text{<b>}$"
)
HEADER = "student,exercise,points,comment\r\n"


def png(width):
    Image.new("RGB", (width, 20), "teal").save(content := io.BytesIO(), "png")
    return b64encode(content.getvalue()).decode()


def grade(source, submitted, folder):
    graded = grade_class(source, submitted, folder, Confinement(enabled=False), Options(jobs=1))
    return {own.person.id: own for own in graded.standings}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "essay.md"
    path.write_text(SOURCE, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def handed_in(source, tmp_path_factory):
    copy, folder = assign(source, tmp_path_factory.mktemp("copy"))[0], tmp_path_factory.mktemp("in")
    answers = {
        "007": r"Because $\frac{a}{b}$ is **positive**.",
        "张三": "![photo](attachment:photo.png)",
        "colab": f"![photo](data:image/png;base64,{png(32)})",
        "plot": "See the plot.",
        "eve": HOSTILE,
    }
    for student, text in answers.items():
        notebook = nbformat.read(copy, as_version=4)
        [(place, cell)] = [(n, c) for n, c in enumerate(notebook.cells) if c.id == "answer-why"]
        cell.source = text
        if student == "张三":
            cell.attachments = {"photo.png": {"image/png": png(31)}}
        if student == "plot":
            drawn = new_output("display_data", {"image/png": png(33)})
            notebook.cells.insert(place + 1, new_code_cell("x = 1", outputs=[drawn]))
        nbformat.write(notebook, folder / f"{student}.ipynb")
    return folder


@pytest.fixture(scope="module")
def graded_once(source, handed_in, tmp_path_factory):
    grade(source, [handed_in], folder := tmp_path_factory.mktemp("out") / "graded")
    return folder


@pytest.fixture
def folder(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "成绩")


@contextmanager
def marking_page(browser, folder, *options):
    command = [sys.executable, "-X", "utf8", "-m", "wordspace", "mark", folder, "--no-browser"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE) as process:
        try:
            with browser.new_page() as page:
                page.goto(process.stdout.readline().decode().split()[-1])
                expect(page.locator(".points:focus")).to_be_visible(timeout=60_000)
                yield page
                page.locator("#finish").click()
                expect(page.locator("#finished")).to_be_visible(timeout=30_000)
            assert process.wait(60) == 0
        finally:
            process.kill()


def card(page, student):
    return page.locator("article", has=page.locator(".who", has_text=student))


def scores(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row["score"] for row in csv.DictReader(file)}


@pytest.mark.slow
def test_answers_are_rendered_and_inert_and_only_the_token_opens_them(browser, folder):
    with marking_page(browser, folder, "--anonymous") as page:
        expect(page.locator(".who:visible")).to_have_count(0)
        page.locator("#anonymous").uncheck()
        expect(page.locator(".who:visible")).to_have_count(5)
        expect(card(page, "007").locator("svg [data-mml-node=mfrac]")).to_be_visible()
        expect(card(page, "007").locator("strong")).to_have_text("positive")
        for student, width in {"张三": 31, "colab": 32, "plot": 33}.items():
            expect(card(page, student).locator("img")).to_have_js_property("naturalWidth", width)
        expect(card(page, "eve")).to_contain_text('<script>document.title = "run"</script>')
        expect(card(page, "eve").locator(".prose :is(script, img, a, b)")).to_have_count(0)
        assert page.title() != "run"

        address, fetch = page.url.rsplit("/", 2)[0], build_opener(ProxyHandler({})).open
        for path, body in [("/", None), ("/guess/", None), ("/guess/marks", b"{}")]:
            with pytest.raises(HTTPError, match="404"):
                fetch(address + path, body, timeout=30)
        with pytest.raises(CourseError, match="`mark` is at work"), marking(folder):
            pass


@pytest.mark.slow
def test_two_keys_mark_an_answer_and_no_mark_or_typed_row_is_lost(browser, folder):
    path = folder / "overrides.csv"
    with marking_page(browser, folder) as page:
        first, second, third, fourth, fifth = page.locator(".who").all_inner_texts()
        page.keyboard.type("1,5")
        page.keyboard.press("Tab")
        page.keyboard.type("=Say why.\n")
        expect(page.locator("#comments button")).to_have_text("A1.5 · =Say why.")
        older_copy = path.read_bytes()
        page.keyboard.type("a\n2\n")
        expect(page.locator("#progress")).to_have_text("Awaiting your mark: 2 of 5")

        # An editor saves the older copy that it had open, with a row added by hand.
        typed = f"'{fourth} ; why ; 0,5 ; By hand".encode()
        path.write_bytes(older_copy + typed)
        page.keyboard.type("2\n")
        expect(page.locator("#error")).to_contain_text("typed by a person")
        expect(card(page, fourth).locator(".points")).to_have_value("0.5")
        page.keyboard.press("ArrowDown")
        page.keyboard.type("7\n")
        expect(page.locator("#error")).to_contain_text("takes 0 to 2 points")
        expect(card(page, fifth).locator(".points")).to_be_focused()
        page.keyboard.type("0\n")
        page.locator("#restore").click()
        expect(page.locator("#progress")).to_have_text("Awaiting your mark: 0 of 5")
        card(page, first).locator(".points").fill("1")  # and straight to Finish
    assert typed + b"\r\n" in path.read_bytes()
    assert scores(folder) == {first: "1", second: "1.5", third: "2", fourth: "0.5", fifth: "0"}
    assert "=Say why." in (folder / "feedback" / f"{second}.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + 'bo,why,1,"two\nlines"', "utf-8-sig"),
        ("sep=;\nQuiz\n\nStudent;Exercise;Points;Comment\nbo;why;1,0;好\n\n", "utf-8"),
        ("\ufeffcomment\tmine\tpoints\texercise\tstudent\r\n好\tx\t1\twhy\tbo\r\n", "utf-16-le"),
        ("\ufeff" + HEADER + "007,why,,\r\nbo\twhy\t1\t\r\n", "utf-16-be"),
    ],
)
def test_our_rows_come_and_go_and_the_rest_keeps_its_bytes(source, tmp_path, text, encoding):
    (path := tmp_path / "overrides.csv").write_bytes(before := text.encode(encoding))

    def rows():
        return Rows(tmp_path, [Person("007"), Person("bo"), Person("张三")], read_sheet(source), [])

    rows().write("007", "why", 1, 'A "comment"; with, all\nsigns')
    rows().write("张三", "why", 2, "")
    rows().write("007", "why", 0.5, "-1 for 茶")
    found = {student: (d["why"].points, d["why"].comment) for student, d in rows().read().items()}
    assert (found["007"], found["张三"], found["bo"][0]) == ((0.5, "-1 for 茶"), (2, ""), 1)
    with pytest.raises(CourseError, match="typed by a person"):
        rows().write("bo", "why", 2, "")
    rows().write("007", "why", None, "")
    assert path.read_bytes().startswith(before) and "007" not in rows().read()


@pytest.mark.slow
def test_a_new_photo_under_the_same_name_is_new_work(source, handed_in, folder, tmp_path):
    (folder / "overrides.csv").write_text(HEADER + "张三,why,2,", encoding="utf-8")
    assert not grade(source, [handed_in], folder)["张三"].is_stale
    again = tmp_path / "张三.ipynb"
    again.write_bytes(
        (handed_in / again.name).read_bytes().replace(png(31).encode(), png(9).encode())
    )
    assert grade(source, [again], folder)["张三"].is_stale


def test_a_folder_that_was_never_graded_is_refused_and_not_made(tmp_path):
    with pytest.raises(CourseError, match="no folder that"), marking(tmp_path / "none"):
        pass
    assert not (tmp_path / "none").exists()
