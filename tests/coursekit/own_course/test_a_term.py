"""A lecturer's term, from copying the sources to the platform's upload."""

import csv
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from coursekit import CourseError
from coursekit.book.pages import edition_pages
from coursekit.source.course import find_course
from coursekit.source.languages import language
from coursekit.source.paths import lessons_of
from wordspace.course.exercises.learner import unpack

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
SETTINGS = """title.en = "Search & <Text> 101"
logo = "logo.png"
lessons = ["02"]
languages = ["en"]
solutions = "none"
repository = "https://github.com/OWNER/NAME"
"""
SOLUTION, MODEL, HIDDEN = SECRETS = ("samovar", "darjeeling", "lapsang")  # in exercises.md
ROSTER = "id,name\n007,Ann Lee\n12,张三\n13,Bo Wu\n"


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, Path(path).read_text("utf-8"), count=1, flags=re.DOTALL)
    assert count
    Path(path).write_text(text, encoding="utf-8")


def secrets_in(folder):
    """In any file, archive or packed check."""
    contents = []
    for path in (path for path in Path(folder).rglob("*.*") if path.is_file()):
        contents.append(path.read_bytes())
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
        elif path.suffix == ".ipynb":
            setup = [c.source for c in nbformat.read(path, 4).cells if c.id == "setup"]
            contents += [repr(unpack(cell.split('"""')[1])).encode() for cell in setup]
    return {word for word in SECRETS if any(word.encode() in content for content in contents)}


def page_at(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def notebooks_in(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.ipynb")}


def hand_in(student, **answers):
    [path] = Path("week2").glob(f"{student}*/02_tfidf.ipynb")
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    assert "![Our crest](data:image/png;base64," in cells["prompt-idf"].source
    df = int(re.search(r"in (\d+) of 1000", cells["prompt-idf"].source)[1])
    idf = answers.pop("idf", f"{math.log(1000 / df):.3f}")
    cells["answer-idf"].source = cells["answer-idf"].source.replace("...", idf)
    for name, answer in answers.items():
        cells[f"answer-{name}"].source = answer
    Path("in").mkdir(exist_ok=True)
    nbformat.write(notebook, f"in/{student}.ipynb")
    return df


def mark_while_typing_in_the_file(browser):
    command = [sys.executable, "-X", "utf8", "-m", "wordspace", "mark", "graded", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process, browser.new_page() as page:
        try:
            page.goto(process.stdout.readline().decode().split()[-1])
            expect(page.locator(".points:focus")).to_be_visible(timeout=60_000)

            def give(student, points, left):
                box = page.locator("article", has_text=student).locator(".points")
                box.fill(points)
                box.press("Enter")
                progress = f"Awaiting your mark: {left} of 3"
                expect(page.locator("#progress")).to_have_text(progress, timeout=30_000)

            give("Ann Lee", "2", 2)
            with Path("graded/overrides.csv").open("ab") as file:
                file.write(typed := "张三,why,0.5,Say more.\r\n13,adjustment,-1,Late.\r\n".encode())
            give("Bo Wu", "1.5", 0)
            page.locator("#finish").click()
            assert process.wait(120) == 0
        finally:
            process.kill()
    assert typed in Path("graded/overrides.csv").read_bytes()


def test_a_lecturer_makes_the_course_their_own_and_runs_a_week(wordspace, browser, monkeypatch):
    wordspace("sources 01 02 -o mine")
    monkeypatch.chdir("mine")
    Path("source/course.toml").write_text(SETTINGS, encoding="utf-8")
    Image.new("RGB", (90, 30), "darkred").save("source/logo.png")
    edit("source/front/lesson.md", "You need Python", "We meet on Mondays. You need Python")
    shutil.copy(HERE / "exercises.md", "source/02_tfidf")
    lesson, slides = Path("source/02_tfidf/lesson.md"), Path("source/02_tfidf/slides.md")
    edit(lesson, "<!-- block sitting-2 -->.*(?=<!-- block summary -->)", "")
    with pytest.raises(CourseError, match=r"slides\.md, line \d+: .*If you removed"):
        wordspace("slides -o decks")
    edit(slides, "<!-- block sitting-2 -->.*", "")
    with pytest.raises(CourseError, match="Run `wordspace build --if-changed --course"):
        wordspace("book -o site")
    wordspace("build --if-changed --only lessons")  # the book has to see to the exercises

    assert "Solutions are out for: no lesson" in wordspace("book -o site")
    front, sheet = page_at("site/index.html"), page_at("site/exercises/02_tfidf.html")
    assert front.h1.text == front.select_one("header .name").text == "Search & <Text> 101"
    logo = Path("site", front.select_one("header img")["src"])
    assert logo.read_bytes() == Path("source/logo.png").read_bytes()
    assert "We meet on Mondays" in front.text and "start.py" not in front.text
    assert [link["href"] for link in front.select("article a")] == ["02_tfidf.html"]
    assert len(front.select("tbody tr")) == 1
    assert [box["data-name"] for box in sheet.select(".exercise")] == ["idf", "df", "why"]
    assert Path("site/exercises", sheet.select_one("article img")["src"]).is_file()
    text = page_at("site/02_tfidf.html").article.text
    assert "2.5 Keywords" in text and "2.8 The inverted index" not in text
    assert "Search & <Text> 101" in page_at("site/slides/02_tfidf.html").section.text
    assert Path("site/manual/setup.html").is_file()
    assert not [p for word in ("zh", "01_*", "grading*") for p in Path("site").rglob(word)]
    handed_out = {"02_tfidf.ipynb", "exercises/02_tfidf.ipynb"}
    wordspace("lab handout --copy-only")
    assert notebooks_in("site") == notebooks_in("handout") == handed_out

    Path("class.csv").write_text(ROSTER, encoding="utf-8")
    wordspace("assign 02 -o week2 --roster class.csv --seed spring")
    assert [secrets_in(folder) for folder in ("site", "handout", "week2", "exercises")] == [
        set()
    ] * 4
    right = "def df(word, documents):\n    return len([d for d in documents if word in d])"
    ann = hand_in("007", df=right, why="It damps $N / df$.")
    hand_in("12", df="def df(word, documents):\n    return 1", why="It is smaller.")
    bo = hand_in("13", idf=f"{math.log(1000 / ann):.3f}", df=right, why="Ratios become steps.")
    assert bo != ann  # so the number that he copied is wrong
    wordspace("grade 02 in -o graded --roster class.csv --unconfined --jobs 1")
    mark_while_typing_in_the_file(browser)

    edit("source/course.toml", 'solutions = "none"', 'solutions = ["02"]')
    wordspace("book -o site")
    wordspace("lab handout --copy-only")
    assert secrets_in("site") == secrets_in("handout") == {SOLUTION, MODEL}
    assert (
        notebooks_in("site") == notebooks_in("handout") == {*handed_out, "solutions/02_tfidf.ipynb"}
    )
    beside = page_at("site/exercises/02_tfidf.html").article.text
    assert SOLUTION in beside and MODEL in beside

    wordspace("grade 02 -o graded --unconfined --jobs 1")
    with Path("graded/upload.csv").open(encoding="utf-8-sig") as file:
        scores = {row[1]: row[-1] for row in [*csv.reader(file)][1:]}
    assert scores == {"Ann Lee": "5", "张三": "1.5", "Bo Wu": "2.5"}
    assert "Say more." in Path("graded/feedback/12.html").read_text("utf-8")


def test_sources_that_were_copied_before_there_were_settings_still_build(wordspace):
    """The archive is the source/ that `wordspace sources 02` wrote at 586d118."""
    shutil.unpack_archive(HERE / "without_settings.zip", "old")
    wordspace("build old/source/02_tfidf --lang en")
    course = find_course(Path("old"))
    pages = edition_pages(lessons_of(course), language("en"), course)
    assert [page.kind for page in pages if page.lesson] == ["lesson", "exercises", "solutions"]
    assert pages[1].body.select("img") and course.languages == ["en", "zh"]
    assert language("zh", course.sources).labels.keys() >= language("zh").labels.keys()
