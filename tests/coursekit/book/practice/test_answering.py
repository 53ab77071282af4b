"""A reader at an exercise page, in a real browser."""

import csv
import json
import re
import shutil
import zipfile

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from typer.testing import CliRunner

from coursekit.book import pages
from coursekit.book.practice.sheets import SavedSheet
from coursekit.cli.grading import commands
from coursekit.source.paths import notebook_path
from wordspace.course.exercises import learner

pytestmark = pytest.mark.slow
SHEET = "exercises/01_quiz.html"
DF = "def document_frequency(documents):\n    return Counter(w for d in documents for w in set(d))"
RARE = "def rare(ds):\n    return sorted(w for w, n in document_frequency(ds).items() if n == 1)"
HALF_RARE = "def rare(documents):\n    return [w for w in 'by' if w in sum(documents, [])]"
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}
# As the first book that kept answers wrote them. Never change this.
FORMAT_1 = {
    'wordspace-answer:["/BOOK/","en","01_quiz","df"]': (
        '{"text":"# 我的 answer","earlier":["# before"],"verdict":{"outcome":"passed","earned":2,'
        '"text":"✓ Passed.","edition":"0123456789abcdef"},"format":1}'
    ),
    'wordspace-answer:["/BOOK/","en","01_quiz","predict"]': (
        '{"text":"C","earlier":[],"verdict":null,"format":1}'
    ),
    'wordspace-answer:["/BOOK/","en","01_quiz","dropped"]': (
        '{"text":"<img src=x> = 1","earlier":[],"verdict":null,"format":1}'
    ),
    'wordspace-answer:["/BOOK/","en","01_quiz",""]': '{"done":1,"of":6,"format":1}',
}


@pytest.fixture(scope="module")
def folder(build_sheets, quiz_source, runtime, tmp_path_factory):
    return build_sheets([quiz_source], tmp_path_factory.mktemp("www") / "课程 book", runtime)


@pytest.fixture(scope="module")
def book(serve, folder):
    return serve(folder)


@pytest.fixture
def in_notebook(quiz_source, monkeypatch):
    """What the notebook says of an answer's cell."""
    sheet, shown = SavedSheet(notebook_path(quiz_source, "en", "exercises")), []
    monkeypatch.setattr(learner, "display", lambda data, raw: shown.append(data["text/plain"]))
    given = [cell.source for cell in sheet.notebook.cells if cell.id in sheet.steps]

    def told(name, code):
        namespace = {"_ih": [*given, code]}
        for cell in namespace["_ih"]:
            exec(cell, namespace)
        learner.Exercises(namespace, sheet.packed).check(name)
        return shown[-1]

    return told


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if cell["id"] == f"answer-{name}")


def test_code_is_told_what_the_notebook_tells_and_an_endless_loop_can_be_stopped(
    visit, book, in_notebook
):
    reader, asked = visit(book + SHEET), []
    reader.page.context.on("request", lambda request: asked.append(request.url))
    shortcut = "import statistics\n" + DF.replace("set(d)", "statistics.multimode(set(d))")
    for code in (DF.replace("set(d)", "d"), DF.replace("return ", ""), shortcut, DF):
        assert reader.answer("df", code) == in_notebook("df", code)
    assert reader.answer("rare", HALF_RARE) == in_notebook("rare", HALF_RARE)
    assert reader.answer("rare", RARE).startswith("✓")  # it calls the answer above
    assert reader.answer("cells", "len(documents) * 50") == "✓ Passed."
    assert reader.answer("product", "(5, 1 × 3)") == "✓ Passed."
    assert reader.score == "Score: 7 of 12"
    assert [url for url in asked if not url.startswith((book, "blob:"))] == []

    assert re.search(r"(?s)SyntaxError.*line 2", reader.answer("rare", "x = 1\ndef rare(:"))
    assert re.search(r"(?s)NameError.*line 2", reader.answer("rare", "print('<b>')\nnothing"))
    assert reader.at("rare", ".output").text_content() == "<b>\n"
    assert reader.answer("rare", "").startswith("○")  # nothing is left of the right answer
    assert reader.answer("rare", "input()").startswith("✗")

    reader.field("df").fill("while True:\n    print('again')")
    reader.at("df", ".run").click()
    expect(reader.at("df", ".output")).to_contain_text("…", timeout=60_000)
    reader.at("df", ".stop").click()
    expect(reader.at("df", ".status")).to_contain_text("Stopped")
    assert reader.answer("rare", HALF_RARE).startswith("◐")  # with the loop still above it


def test_questions_get_the_notebooks_verdicts_with_no_python(visit, folder, in_notebook):
    reader = visit((folder / SHEET).as_uri())
    typed = {
        "predict": ["A", "C", "B"],
        "cells": ["75", "1251", "1253", "-1250", "1,25", "三", "２５００/２", "1.25e3", "1,250"],
        "product": ["(3, 5)", "5", "5 4", "2.5", "[5,3,1]", "（５，３）", "5x3"],
        "sealed": ["4,2", "41", "42"],
    }
    for name, answers in typed.items():
        for answer in answers:
            expected = in_notebook(name, f"answer_{name} = {answer!r}").splitlines()[0]
            assert reader.answer(name, answer) == expected, answer
    assert reader.score == "Score: 3 of 12"
    expect(reader.page.locator(".worksheet .notice")).to_contain_text("book --serve")
    assert reader.at("df", ".cm-content").count() == 1 and reader.at("df", ".run").count() == 0


def test_a_sheet_answered_in_the_browser_gets_the_same_marks_from_grade(
    visit, book, quiz_source, tmp_path
):
    reader = visit(book + SHEET)
    answers = {"df": DF, "rare": HALF_RARE, "predict": "B", "cells": "75", "product": "5×3"}
    for name, answer in answers.items():
        reader.answer(name, answer)
    reader.field("why").fill("因为 it adds.")
    assert reader.score == "Score: 5 of 12"
    (tmp_path / "ann.ipynb").write_bytes(downloaded := reader.download())
    nbformat.validate(nbformat.reads(downloaded.decode(), 4))
    arguments = [quiz_source.parent, tmp_path / "ann.ipynb", "-o", tmp_path / "out", "--unconfined"]
    done = CliRunner().invoke(commands, ["grade", *map(str, arguments)], catch_exceptions=False)
    [row] = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    marks = {name: float(row[name]) for name in answers}
    assert marks == {"df": 2, "rare": 1, "predict": 1, "cells": 0, "product": 1}, done.output

    elsewhere = visit(book + SHEET)
    assert elsewhere.load(downloaded) == "Answers loaded: 6."
    assert elsewhere.download() == downloaded


def test_loading_a_notebook_loses_nothing(visit, book):
    reader = visit(book + SHEET)
    theirs = json.loads(reader.download())
    for name in ("df", "rare", "cells"):
        reader.field(name).fill(f"# my {name}")
    cell_of(theirs, "df")["source"] = "# from\r\n# Jupyter"
    cell_of(theirs, "predict")["source"] = "# A comment\nanswer_predict = 'b'"
    at = theirs["cells"].index(cell_of(theirs, "df"))
    theirs["cells"][at:at] = [
        {"id": "1", "cell_type": "code", "source": ["helper = 1"]},
        {"id": "2", "cell_type": "markdown", "source": ["A note"]},
    ]
    report = reader.load(b"\xef\xbb\xbf" + json.dumps(theirs).encode())
    assert re.findall(r"\d+", report) == ["2", "1", "1"]  # loaded, replaced, and without a place
    assert reader.text("df").split() == ["helper", "=", "1", "#", "from", "#", "Jupyter"]
    assert (reader.text("rare"), reader.text("cells")) == ("# my rare", "# my cells")
    expect(reader.at("predict", "[value=B]")).to_be_checked()

    theirs["metadata"]["wordspace"]["sheet"] = "02_other"
    assert "02_other" in reader.load(theirs)
    for damaged in (b"", b"{", b"null", b'{"cells": [null]}', b'{"cells": []}', b"\xff\xfe{\0"):
        assert "not a notebook" in reader.load(damaged)

    reader.at("rare", ".again").click()
    assert "NotImplementedError" in reader.open().text("rare")
    for name in ("df", "rare"):
        reader.at(name, ".earlier summary").click()
        reader.at(name, ".earlier button").click()
        assert reader.text(name) == f"# my {name}"
    expect(reader.at("df", ".earlier")).to_contain_text("# Jupyter")


def test_answers_survive_a_reload_and_a_second_tab_and_show_in_the_contents(visit, book):
    first = visit(book + SHEET)
    second = visit(book + SHEET, beside=first)
    first.field("df").fill("# first")
    second.field("why").fill("second")
    second.answer("predict", "B")
    expect(second.field("df")).to_have_text("# first")
    expect(first.field("why")).to_have_value("second")
    second.page.close()
    assert [first.open().text("df"), first.text("why")] == ["# first", "second"]
    assert (first.told("predict"), first.score) == ("✓ Passed.", "Score: 1 of 12")
    assert "".join(first.page.locator("#contents .sign").all_text_contents()) == "◐○✓○○○✎○"
    first.page.goto(f"{book}index.html")
    expect(first.page.locator("#contents .progress")).to_have_text("Exercises done: 2 of 8")


def test_format_1_opens_in_a_new_edition_and_another_book_on_the_host_has_its_own(
    visit, serve, folder, tmp_path
):
    for name in ("BOOK", "other"):
        shutil.copytree(folder, tmp_path / name, ignore=shutil.ignore_patterns("wasm-*"))
    host = serve(tmp_path)
    reader = visit(f"{host}other/{SHEET}")
    top = "/" + host.split("/", 3)[3]
    stored = {key.replace("/BOOK/", f"{top}BOOK/"): value for key, value in FORMAT_1.items()}
    later = f'wordspace-answer:["{top}BOOK/","en","01_quiz","rare"]'
    stored[later] = '{"format":2,"cells":["x"]}'
    reader.page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    assert "NotImplementedError" in reader.open().text("df")
    assert "Python did not load (404" in reader.answer("df", "# the other book's")

    assert reader.open(f"{host}BOOK/{SHEET}").text("df") == "# 我的 answer"
    assert "Check it again" in reader.told("df") and reader.score == "Score: 0 of 12"
    expect(reader.at("df", ".earlier")).to_contain_text("# before")
    expect(reader.at("predict", "[value=C]")).to_be_checked()
    expect(reader.page.locator(".orphans")).to_contain_text("<img src=x> = 1")
    reader.field("rare").fill("# over a later format")
    expect(reader.at("rare", ".notice")).to_be_visible()
    assert reader.page.evaluate("(key) => localStorage[key]", later) == stored[later]


def test_a_browser_that_keeps_nothing_says_so_and_still_checks(visit, book):
    refusing = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    reader = visit(book + SHEET, script=refusing)
    expect(reader.page.locator(".worksheet .notice")).to_contain_text("cannot keep")
    assert reader.answer("predict", "B") == "✓ Passed."
    assert cell_of(json.loads(reader.download()), "predict")["source"] == ['answer_predict = "B"']


def test_storage_that_fills_up_is_noticed_at_the_answer_and_on_leaving(visit, book):
    reader = visit(book + SHEET)
    reader.page.evaluate("""() => {
      for (let size = 2 ** 23; size >= 1; size /= 2)
        try { localStorage[size] = "x".repeat(size) } catch {}
    }""")
    reader.field("why").click()
    reader.field("why").fill("An answer. " * 20)
    expect(reader.at("why", ".notice")).to_contain_text("cannot keep")
    with reader.page.expect_event("dialog") as asked:
        reader.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"


def test_the_editor_indents_by_keyboard_and_touch_and_is_no_trap(visit, book):
    reader = visit(book + SHEET, color_scheme="dark", **TABLET)
    loaded = reader.page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
    assert [url for url in loaded if re.search(r"worker|\.zip|\.bin", url)] == []
    keys = reader.page.keyboard
    reader.field("df").fill("")
    keys.type("if x:\ny")
    keys.press("Tab")
    assert reader.text("df") == "if x:\n        y"
    reader.page.get_by_label("Remove an indent").first.tap()
    assert reader.text("df") == "if x:\n    y"
    keys.press("Escape")
    keys.press("Tab")
    expect(reader.at("df", ".run")).to_be_focused()
    reader.field("cells").fill("1250")
    keys.press("Enter")
    expect(reader.at("cells", ".verdict")).to_have_text("✓ Passed.")
    reader.answer("predict", "A")
    found = Axe().run(reader.page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []


def test_an_outcome_and_each_solution_wait_until_they_are_asked_for(visit, book):
    page = visit(book + SHEET).page
    for caption, text in [
        ("Show the output", "from 1.39 to 0.98"),
        ("Solution", "A set keeps one copy"),
        ("Compare with the model answer", "Evidence from independent words"),
    ]:
        expect(page.get_by_text(text)).to_be_hidden()
        page.locator("summary", has_text=caption).first.click()
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.get_by_text("The denominator grows")).to_be_hidden()
    expect(page.locator(".needs")).to_contain_text("text that may not be published")


def everything_in(folder):
    for path in folder.rglob("*.*"):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())
        elif path.is_file():
            yield path.read_bytes()


def test_a_site_without_the_solutions_holds_none(
    build_sheets, quiz_source, runtime, folder, tmp_path, monkeypatch
):
    def found(site):
        secrets = ["A set keeps", "Evidence from", "denominator grows", "set(document)", "Hill Top"]
        files = list(everything_in(site))
        return [secret for secret in secrets if any(secret.encode() in file for file in files)]

    sheets = pages._sheets
    monkeypatch.setattr(pages, "_sheets", lambda *given: list(sheets(*given))[:1])
    assert found(build_sheets([quiz_source], tmp_path, runtime)) == []
    assert len(found(folder)) == 4  # all but the story, which may not be published


def test_a_book_without_the_runtime_says_so_and_takes_answers(
    visit, serve, build_sheets, quiz_source, tmp_path
):
    reader = visit(serve(build_sheets([quiz_source], tmp_path, None)) + SHEET)
    expect(reader.page.locator(".worksheet .notice")).to_contain_text("built without Python")
    assert reader.answer("product", "(5, 3)") == "✓ Passed."
    reader.field("df").fill(DF)
    assert "".join(cell_of(json.loads(reader.open().download()), "df")["source"]) == DF
