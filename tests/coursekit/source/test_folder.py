import re

import nbformat
import pytest

from coursekit import CourseError
from coursekit.cli.app import app
from coursekit.source.editions import edition_cells, languages_of
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.translations import accept, outdated
from wordspace.cli.errors import run


def test_a_learner_sees_plain_code_in_their_language_and_no_claim(tea):
    en, fr = ([cell.source for cell in read_source(tea, lang).cells[1:-1]] for lang in ("en", "fr"))
    assert en == [
        "# Tea\n\nRare words weigh more: $$w = \\ln N$$",
        '# each cup counts once\ncups = ["green", "black"]\nprint(f"{len(cups)} cups", "of tea")',
        "## Why (optional)",
        "Because.",
        "茶 means tea.",
        '"leak" in globals()',
    ]
    assert fr == [
        "# Thé\n\nLes mots rares : $$w = \\ln N$$",
        '# une fois par tasse\ncups = ["vert", "noir", "blanc"]\n'
        'print(f"{len(cups)} tasses", "de \\"thé\\"")',
        "## Pourquoi (facultatif)",
        "Parce que.",
        '"leak" in globals()',
    ]


@pytest.mark.slow
def test_a_third_language_needs_no_python(tea, tmp_path):
    assert languages_of(tea) == ["en", "fr"]
    assert run(app, ["build", str(tea.parent), "--lang", "fr"]) == 0
    lesson = nbformat.read(tmp_path / "fr/01_tea.ipynb", as_version=4)
    counted, leaked = code_cells(lesson)
    assert counted.outputs[0].text == '3 tasses de "thé"\n'
    assert (leaked.execution_count, leaked.outputs[0].data["text/plain"]) == (2, "False")
    assert "[English](../01_tea.ipynb)" in lesson.cells[0].source
    assert "Multipliez." in (tmp_path / "exercises/fr/01_tea.ipynb").read_text("utf-8")
    assert run(app, ["slides", str(tea.parent), "--lang", "fr", "-o", str(tmp_path)]) == 0
    deck = (tmp_path / "01_tea.fr.html").read_text("utf-8")
    assert '<html lang="fr-FR">' in deck and "3 tasses" in deck


def test_stale_missing_and_unused_words_are_listed(tea, edit):
    accept(tea.parent, "fr")
    edit(tea, "Rare words weigh", "Rare words\nweigh")
    assert outdated(tea.parent, "fr") == []
    edit(tea, "Because.", "Because of this.\n\n<!-- block new -->\nMore.")
    edit(tea, '"of tea"', '"of leaves"')
    lines = [line.replace("\\", "/") for line in outdated(tea.parent, "fr")]
    assert [re.sub(r".*01_tea.", "", line) for line in lines] == [
        "fr/lesson.md, line 6: the English of proof has changed",
        "lesson.md, line 22: the block new has no fr translation",
        'lesson.md, line 10: [labels] of fr/labels.toml lacks "of leaves"',
        "fr/labels.toml, line 3: no code has 'of tea'",
    ]
    assert "More." in [cell.source for cell in read_source(tea, "fr").cells]


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "message"),
    [
        ("lesson.md", '["claim"]', '["claims"]', 12, "no tag 'claims' here. Did you mean 'claim'"),
        ("lesson.md", 'name="count"', 'nam="count"', 6, "no option 'nam'"),
        ("lesson.md", 'name="count"', 'name="count', 6, "cannot read"),
        ("lesson.md", "proof optional", "proof optinal", 17, "no flag 'optinal'"),
        ("lesson.md", "only=en", "only=de", 21, "no language 'de'"),
        ("lesson.md", "block gloss", "block title", 21, "'title' is used earlier"),
        ("lesson.md", "<!-- block proof optional -->", "", 18, "needs a line <!-- block"),
        ("lesson.md", "proof optional -->", "proof optional", 17, "write <!-- block NAME -->"),
        ("lesson.md", 'tea"))\n```', 'tea"))', 6, "``` is never closed"),
        ("lesson.md", "N$$", "N", 4, "$$ is never closed"),
        ("lesson.md", 'tr("of tea")', "tr(cups[0])", 9, "tr takes one string"),
        ("lesson.md", "leak = 1", "leak = (1", 14, "not Python"),
        ("slides.md", "…", "...", 5, "three stops"),
        ("slides.md", "w = …", "v = …", 5, "0 formulas"),
        ("fr/lesson.md", "block proof", "block prof", 6, "no English block 'prof'"),
        ("fr/lesson.md", "## Pourquoi\n", "", 6, "must begin with a heading"),
        ("fr/exercises.md", "mistake.square", "mistake.cube", 5, "no mistake 'cube'"),
        ("fr/exercises.md", '"Multipliez."', '"a", "b"', 5, "hint needs 1 texts"),
        ("fr/labels.toml", "expected =", "expect =", 8, "no example 'expect'"),
        ("fr/labels.toml", "[comments]", "[comment]", 4, "no table 'comment'"),
    ],
)
def test_a_mistake_names_its_line(tea, edit, file, old, new, line, message):
    edit(tea.parent / file, old, new)
    with pytest.raises(CourseError) as caught:
        outdated(tea.parent, "fr")
    assert str(caught.value).startswith(f"{tea.parent / file}, line {line}: ")
    assert message in str(caught.value)


def test_files_from_a_windows_editor_read_the_same(tea):
    def texts():
        return [cell.source for cell in edition_cells(tea, "fr")]

    accept(tea.parent, "fr")
    before = texts()
    for path in tea.parents[1].rglob("*.*"):
        path.write_text(path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert (texts(), outdated(tea.parent, "fr")) == (before, [])


def test_a_question_hides_its_answer_and_must_have_one(tea, edit):
    edit(
        tea,
        "<!-- block gloss only=en -->\n茶 means tea.",
        "<!-- block q question -->\n茶?\n???\nTea.",
    )
    [cell] = [cell for cell in read_source(tea).cells if "茶" in cell.source]
    fold = "<details><summary>Show the answer</summary>\n\nTea.\n\n</details>"
    assert cell.source == f"**Check yourself**\n\n茶?\n\n{fold}"
    edit(tea, "???\n", "")
    with pytest.raises(CourseError, match=r"lesson\.md, line 21: .*needs a line \?\?\?"):
        read_source(tea)


@pytest.mark.slow
def test_each_edition_of_a_sheet_is_checked_and_graded_on_its_own_examples(tea, edit, tmp_path):
    sheet = tea.with_name("exercises.md")
    (tea.parent / "fr").rename(tea.parent / "zh")
    (tea.parents[1] / "languages.toml").unlink()
    # The translation's example is 3, so "return 6" is right in that edition alone.
    edit(sheet, "same(double(3))", 'same(double(example("expected", 5)))')
    for lang in ("en", "zh"):
        assert run(app, ["assign", str(sheet), "-o", str(tmp_path / lang), "--lang", lang]) == 0
        copy = nbformat.read(tmp_path / lang / "01_tea.ipynb", 4)
        for cell in code_cells(copy):
            cell.source = cell.source.replace("raise NotImplementedError", "return 6")
        nbformat.write(copy, tmp_path / f"{lang}.ipynb")
    handed_in = [str(tmp_path / f"{lang}.ipynb") for lang in ("en", "zh")]
    graded = tmp_path / "graded"
    assert run(app, ["grade", str(sheet), *handed_in, "-o", str(graded), "--unconfined"]) == 0
    rows = (graded / "grades.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [row.split(",")[:3] for row in rows] == [["en", "ok", "0"], ["zh", "ok", "1"]]
