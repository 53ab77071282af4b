"""A lecturer's course.toml, and what follows from it."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from typer.testing import CliRunner

from coursekit import CourseError
from coursekit.book.front import front_body
from coursekit.book.pages import Page, edition_pages
from coursekit.book.repository import repository_links
from coursekit.build import refreshing
from coursekit.build.lesson import build
from coursekit.build.saving import save_notebook
from coursekit.cli.app import app
from coursekit.exercises.source import read_sheet
from coursekit.source.course import find_course
from coursekit.source.languages import language
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.paths import notebook_path


@pytest.fixture
def settings(tea, tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "source/course.toml").write_bytes(text.encode(encoding))
        return find_course(tmp_path)

    return write


@pytest.fixture
def saved(tea):
    """The lesson's notebooks, as if it had run."""
    for lang in ("en", "fr"):
        notebook = read_source(tea, lang)
        for count, cell in enumerate(code_cells(notebook), 1):
            cell.execution_count = count
        save_notebook(notebook_path(tea, lang), notebook)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    return lambda *words: CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)


def notebooks_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb")}


def test_settings_as_notepad_saves_them(settings):
    text = 'title = "茶 1"\r\nlessons = [1]\r\nlanguages = ["fr"]\r\nsolutions = []\r\n'
    course = settings(text, "utf-8-sig")
    assert (course.title("fr"), course.lessons, course.edition(None)) == ("茶 1", ["01_tea"], "fr")
    assert not course.shows_solutions("01_tea")
    with pytest.raises(CourseError, match="leaves out en"):
        course.edition("en")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('solution = "none"', "Did you mean 'solutions'"),
        ("solutions = false", 'solutions = "none"'),
        ("solutions = none", 'solutions = "none"'),
        ('solutions = ["02"]', "the lessons in this folder are 01"),
        ("lessons = []", 'lessons = ["01", "02"]'),
        ('languages = ["de"]', "languages.toml"),
        ('logo = "gone.png"', "no such file"),
        ('logo = "C:\\Users\\logo.png"', "with / between folders"),
        ('repository = "git@github.com:OWNER/NAME"', "https://github.com/OWNER/NAME"),
        ('title = ""', "needs some text"),
    ],
)
def test_a_mistake_names_its_line_and_what_to_write(settings, line, advice):
    with pytest.raises(CourseError, match=rf"course\.toml.* line 2\b.*{re.escape(advice)}"):
        settings(f"# mine\n{line}\n")


def test_settings_in_the_wrong_folder_are_not_passed_over(tea, tmp_path):
    (tmp_path / "course.toml").write_text('solutions = "none"', encoding="utf-8")
    with pytest.raises(CourseError, match="Move it to"):
        find_course(tmp_path)


def test_students_get_the_course_and_its_updates_from_a_handout(
    tea, settings, saved, run, edit, tmp_path, monkeypatch
):
    tea.with_name("menu.csv").write_text("green", encoding="utf-8")
    edit(tea.with_name("exercises.md"), "points = 1", 'points = 1\nfiles = ["menu.csv"]')
    settings('languages = ["fr"]\nsolutions = "none"')
    handout, student = tmp_path / "handout", tmp_path / "student"

    def hand_out():
        run("lab", handout, "--copy-only", "--course", tmp_path)
        run("lab", student, "--copy-only", "--course", handout)
        run("lab", student, "--copy-only")  # which must not bring in our own lessons
        return notebooks_in(student)

    withheld = hand_out()
    assert withheld == {"fr/01_tea.ipynb", "exercises/fr/01_tea.ipynb"}
    assert (student / "exercises/fr/menu.csv").read_text("utf-8") == "green"
    sheet = student / "exercises/fr/01_tea.ipynb"
    assert "solutions/" not in sheet.read_text("utf-8")
    monkeypatch.delattr(refreshing, "build_exercises")  # releasing runs nothing
    settings('languages = ["fr"]\nsolutions = ["01"]')
    assert hand_out() == {*withheld, "solutions/fr/01_tea.ipynb"}
    assert "solutions/" in sheet.read_text("utf-8")
    settings('languages = ["fr"]\nsolutions = "none"')
    assert hand_out() == withheld


def test_assign_takes_the_courses_lesson_and_first_language(settings, run, tmp_path, monkeypatch):
    settings('languages = ["fr", "en"]')
    monkeypatch.chdir(tmp_path)
    run("assign", "01", "-o", "week1")
    assert "Doubler" in Path("week1/01_tea.ipynb").read_text("utf-8")


def test_a_book_never_lacks_exercises_or_shows_old_ones(tea, settings, saved, edit):
    course = settings('languages = ["en"]')
    with pytest.raises(CourseError, match=r"01_tea\.ipynb is missing. Run `wordspace build"):
        edition_pages([tea], language("en"), course)
    list(refreshing.refresh([tea]))
    assert list(refreshing.refresh([tea])) == []
    sheet = notebook_path(tea, "en", "exercises")
    before = {cell.id: cell.source for cell in nbformat.read(sheet, 4).cells}
    edit(tea.with_name("exercises.md"), "return 2 * x", "return 2 * x + 1")
    list(refreshing.refresh([tea]))
    assert [c.id for c in nbformat.read(sheet, 4).cells if c.source != before[c.id]] == ["setup"]
    edit(sheet, "Multiply.", "My own hint.")
    with pytest.raises(CourseError, match="was edited"):
        list(refreshing.refresh([tea]))


@pytest.mark.parametrize(
    ("repository", "top"),
    [
        ("https://github.com/O/N.git", "O/N/blob/main"),
        ("https://github.com/O/N/tree/2027/nlp/", "O/N/blob/2027/nlp"),
    ],
)
def test_pages_link_to_colab_and_to_a_source_that_is_not_withheld(tea, settings, repository, top):
    def links(course, kind):
        origin = notebook_path(tea, "fr", "" if kind == "lesson" else kind)
        page = Page("", kind, BeautifulSoup("", "html.parser"), origin, "01_tea")
        return [*repository_links(page, course, language("fr", course.sources)).values()]

    course = settings(f'repository = "{repository}"\nsolutions = "none"')
    colab = f"https://colab.research.google.com/github/{top}"
    source = f"https://github.com/{top}/source/01_tea/fr/lesson.md"
    assert links(course, "lesson") == [f"{colab}/fr/01_tea.ipynb", source]
    assert links(course, "exercises") == [f"{colab}/exercises/fr/01_tea.ipynb"]
    assert links(settings('repository = "https://example.org/n"'), "lesson") == [
        "https://example.org/n"
    ]
    assert links(settings(""), "lesson") == []


def test_a_front_page_may_be_plain_markdown(settings, tmp_path):
    (tmp_path / "source/front").mkdir()
    text = (
        "# Welcome\n\n- [Tea](01_tea.ipynb)\n- [Cups](02_cups.ipynb)\n\nLater, [pots](03_p.ipynb)."
    )
    (tmp_path / "source/front/lesson.md").write_text(text, encoding="utf-8")
    body = front_body(settings('title = "Mine"'), language("en"), ["01_tea"], None)
    assert body.get_text().split() == ["Welcome", "Tea", "Later,", "pots."]


@pytest.mark.parametrize(
    "written",
    ["![a cup](我的%20cup.png)", "![](<我的 cup.png>)", '<img src="我的 cup.png" width=9>'],
)
@pytest.mark.parametrize(
    ("file", "after"),
    [("lesson.md", "Because."), ("exercises.md", "Write `double`."), ("exercises.md", "Multiply.")],
)
def test_a_picture_goes_into_the_notebook_or_is_an_error(tea, edit, file, after, written):
    source = tea.with_name(file)
    written = written.replace('"', "'") if after == "Multiply." else written
    edit(source, after, f"{after} `![](code.png)` {written}")
    line = source.read_text("utf-8").partition(after)[0].count("\n") + 1
    read = read_source if file == "lesson.md" else read_sheet
    with pytest.raises(CourseError, match=f"{file}, line {line}: there is no picture .*我的 cup"):
        read(source)
    Image.new("RGB", (9, 9)).save(tea.with_name("我的 cup.png"))
    text = repr(read(source))
    assert "data:image/png;base64," in text and "cup.png" not in text and "code.png" in text


def test_a_block_can_be_dropped_without_touching_its_translation(tea, edit, run):
    run("translations", tea.parent, "--accept")
    edit(tea, "<!-- block proof optional -->\n## Why\nBecause.\n", "")
    assert "Pourquoi" not in repr(read_source(tea, "fr"))
    assert "line 6: the English of proof is gone. Remove" in run("translations", tea.parent).output


@pytest.mark.slow
def test_one_build_names_the_line_of_each_claim_and_cell_that_lost_its_section(tea, edit):
    claims = "assert len(pots) == 2", "pots = 1\nassert pots == 2"
    cells = "".join(f'```python tags=["claim"]\n{claim}\n```\n\n' for claim in claims)
    edit(tea, '```python\n"leak" in globals()', f"{cells}```python\nx = 1\nprint(lids)")
    with pytest.raises(CourseError) as caught:
        build(tea)
    lines, reports = tea.read_text("utf-8").split("\n"), str(caught.value).split("\n\n")[1:]
    expected = {
        "assert len(pots) == 2": "If you removed the cell that set it",
        "assert pots == 2": "correct the prose and the claim",
        "print(lids)": "If you removed the cell that set it",
    }
    for report, (line, advice) in zip(reports, expected.items(), strict=True):
        assert report.startswith(f"{tea}, line {lines.index(line) + 1}: ") and advice in report
