"""From the slide format to HTML, with no browser."""

import base64
import io
import re
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from nbformat.v4 import new_output
from PIL import Image

from coursekit import CourseError
from coursekit.slides import page
from coursekit.slides.browser import SETTING, open_browser
from coursekit.slides.deck import make_deck
from coursekit.slides.fonts import font_faces


@pytest.fixture(autouse=True)
def no_fonts(monkeypatch):
    """Cutting the fonts down takes most of a deck's time."""
    monkeypatch.setattr(page, "font_faces", lambda *_: "")


def sections(path):
    html = re.search(r'(?s)<div class="slides">.*</section>', path.read_text(encoding="utf-8"))
    return BeautifulSoup(html[0], "html.parser").select("section")


def texts(root, selector):
    return [tag.get_text().strip() for tag in root.select(selector)]


def test_headings_steps_columns_and_notes(deck):
    written = (
        "# 2. Tea\nA subtitle\n\n## Two\nA\n\n. . .\n\nB\n|||\nC\n\n. . .\n\n```python\n# D\n```"
    )
    title, two = sections(deck(written, prose="Say $x^2$."))
    assert (title["class"], texts(title, "h2, .column")) == (["title"], ["2. Tea", "A subtitle"])
    steps = [[b.get("data-fragment-index") for b in c.children] for c in two.select(".column")]
    assert steps == [[None, "1"], ["1", "2"]]
    assert texts(two, ".column > *") == ["A", "B", "C", "# D"]
    assert texts(title, ".notes .math") == texts(two, ".notes .math") == ["x^2"]


def test_a_slide_has_its_own_notes(deck):
    one, two = sections(deck("## One\nA\n???\nSay *this*.\n\n## Two\nB", "Prose."))
    assert [texts(s, ".column, .notes") for s in (one, two)] == [
        ["A", "Say this."],
        ["B", "Prose."],
    ]


def test_notes_are_the_prose_since_the_previous_slides(deck):
    earlier = 'Old.\n\n<!-- #region tags=["slides"] -->\n## One\nA\n<!-- #endregion -->\n\nNew.\n'
    assert [texts(s, ".notes") for s in sections(deck("## Two\nB", earlier))] == [
        ["Old."],
        ["New."],
    ]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("{{code tea 3}}", ["second = 2"]),
        ("{{code tea 1-2}}", ["first = 1\nif first:"]),
        ("{{listing Model}}", ["class Model:\n    size = 3"]),
        ("{{listing loss}}", ['def loss(u):\n    """σ(uᵀv) × Σ"""']),
        ("{{output tea}}", ["from $5 to $x$ <img src=x> \\frac", "价格$a$ <b>"]),
        ("{{output tea 2}}", ["价格$a$ <b>"]),
        ("`{{figure tea}}` `$a$`", ["{{figure tea}} $a$"]),
        ("<s> tea </s> <script>x()</script>", ["<s> tea </s> <script>x()</script>"]),
        ("<b onclick='x()'>From</b> $5 to $6, or \\$x\\$", ["From $5 to $6, or $x$"]),
        ("绿茶，\n红茶 [和](01.ipynb)", ["绿茶，红茶 和"]),
    ],
)
def test_what_a_line_shows_is_text(deck, line, shown):
    [slide] = sections(deck(f"## One\n{line}"))
    assert texts(slide, ".column > *") == shown
    assert slide.select(".math, img, script, a, [onclick]") == []


def test_markdown_leaves_maths_alone(deck):
    written = "## $a_1$\n| $|D|$ | b |\n|--|--|\n| $a*b*c$ | d |\n\nSo\n$$x\n- y < z$$"
    [slide] = sections(deck(written))
    assert texts(slide, ".math") == ["a_1", "|D|", "a*b*c", "x\n- y < z"]
    assert len(slide.select("th")) == 2


def test_a_formula_loses_its_comma_and_a_table_its_spare_row(deck):
    table = pd.DataFrame({"n": [1.5], "word": ["<b>"]}, index=pd.Index(["a"], name="key")).to_html()
    shown = [new_output("display_data", {"text/html": table})]
    [slide] = sections(deck("## A\n$$x,$$ $$\\left(y\\right.$$\n{{output tea 3}}", "", shown))
    assert texts(slide, ".math") == ["x", "\\left(y\\right."]
    assert texts(slide, "thead th, td") == ["key", "n", "word", "1.5", "<b>"]
    assert texts(slide, ".number") == ["n", "1.5"]


def test_figures_and_pictures_are_embedded(deck, tmp_path):
    Image.new("RGB", (5, 5)).save(tmp_path / "my 茶.png")
    [slide] = sections(deck("## One\n{{figure tea 2}}\n{{figure tea}}\n![](<my 茶.png>)"))
    files = [base64.b64decode(image["src"].split(",")[1]) for image in slide.select("figure img")]
    assert [Image.open(io.BytesIO(file)).width for file in files] == [900, 700, 5]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{{figure teas}}", 'no code cell has name="teas". Did you mean “tea”? If you removed'),
        ("![](gone.png)", "there is no picture"),
    ],
)
def test_a_reference_to_nothing_is_told_with_its_line(deck, tmp_path, line, message):
    with pytest.raises(CourseError) as caught:
        deck(f"## One\n{line}")
    assert str(caught.value).startswith(f"{tmp_path / '我的 lesson.md'}, line 15: ")
    assert message in str(caught.value) and not list(tmp_path.rglob("*.html"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{{figure silent}}", "the cell “silent” has no figure."),
        ("{{figure tea 3}}", "the cell “tea” has no figure 3, only 1 to 2."),
        ("{{output tea 0}}", "the cell “tea” has no printed output 0, only 1 to 2."),
        ("{{code tea 2-9}}", "the cell “tea” has no line 2-9, only 1 to 3."),
        ("{{listing los}}", "no ws.show in the lesson prints “los”. Did you mean “loss”?"),
        ("{{picture tea}}", "cannot read “{{picture tea}}”."),
        ("See {{figure tea}}", "cannot read “See {{figure tea}}”."),
        ("|||\n|||", "there are two ||| lines"),
        ("![](http://localhost/a.png)", "a deck works offline"),
    ],
)
def test_a_mistake_gets_one_line_and_no_deck(deck, tmp_path, line, message):
    with pytest.raises(CourseError) as caught:
        deck(f"## One\n{line}")
    [said] = str(caught.value).splitlines()
    assert said.startswith(f"我的 lesson (en): slide “One”: {message}")
    assert list(tmp_path.rglob("*.html")) == []


def test_a_source_from_a_windows_editor_gives_the_same_deck_and_no_other_file(lesson, tmp_path):
    source = lesson("## One\nA\n\n. . .\n\n{{output tea}}")
    first = make_deck(source, tmp_path / "a").read_bytes()
    text = source.read_text(encoding="utf-8").replace(". . .", ". . . ")
    source.write_text(text, encoding="utf-8-sig", newline="\r\n")
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.*")}
    assert make_deck(source, tmp_path / "b").read_bytes() == first
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.*")} == before
    assert all(name in first for name in (b"Hakim El Hattab", b"The MathJax Consortium"))


@pytest.mark.slow
def test_changed_code_is_run_first(lesson, tmp_path):
    source = lesson("## One\n{{output silent}}")
    source.write_text(source.read_text("utf-8").replace("pass", "print(6 * 7)"), "utf-8")
    assert texts(sections(make_deck(source, tmp_path))[0], "pre") == ["42"]


@pytest.mark.slow
def test_the_fonts_hold_the_characters_used_and_few_others():
    files = re.findall(r"base64,([^)]+)", font_faces("茶σΣᵀ×", "en"))
    held = {chr(c) for f in files for c in TTFont(io.BytesIO(base64.b64decode(f))).getBestCmap()}
    assert set("茶σΣᵀ×") <= held and len(held) < 150


@pytest.mark.slow
def test_a_browser_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setenv(SETTING, "absent")
    with pytest.raises(CourseError, match=r"absent.*Install one") as caught, open_browser():
        pass
    assert ("apt install" in str(caught.value)) == (sys.platform == "linux")
