"""What nbval does not check about the committed notebooks."""

import ast
import json
import re

import nbformat
import pytest

from coursekit.slides.outputs import is_explorable
from coursekit.source.lessons import read_source
from coursekit.source.paths import all_sources, name_of, notebook_path, with_appendices
from coursekit.source.tags import CLAIM, tags
from wordspace.support.locations import NOTEBOOKS


def each_edition_of(sources):
    cases = [
        pytest.param(source, lang, id=f"{name_of(source)}-{source.stem}-{lang}")
        for source in sources
        for lang in ("en", "zh")
    ]
    return pytest.mark.parametrize(("source", "lang"), cases)


each_lesson = each_edition_of(all_sources())
each_notebook = each_edition_of(with_appendices(all_sources()))


def saved(source, lang):
    return nbformat.read(notebook_path(source, lang), as_version=4)


def code_cells(source, lang):
    return [cell for cell in saved(source, lang).cells if cell.cell_type == "code"]


def test_there_are_a_primer_and_thirteen_lessons():
    assert sorted(NOTEBOOKS.glob("*.ipynb")) == [notebook_path(s) for s in all_sources()]
    assert [int(name_of(source)[:2]) for source in all_sources()] == list(range(14))


@each_notebook
def test_the_notebook_is_built_from_todays_source(source, lang):
    def authored(notebook):
        return [(c.id, c.cell_type, c.source, c.metadata) for c in notebook.cells]

    assert authored(saved(source, lang)) == authored(read_source(source, lang)), (
        "run `wordspace build`"
    )


@each_notebook
def test_every_cell_ran_in_order_without_a_warning(source, lang):
    cells = code_cells(source, lang)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        assert "wordspace download" not in output.get("text", ""), "built without a download"


@each_notebook
def test_a_learner_sees_no_scaffolding(source, lang):
    cells = code_cells(source, lang)
    code = "\n".join(cell.source for cell in cells)
    assert re.findall(r"\b(?:tr|example|use_language)\(|NBVAL|# (?:fmt|noqa)", code) == []
    assert len(re.findall(r"(?m)^\s*assert ", code)) <= 6
    assert set().union(*map(tags, cells)) <= {"nbval-ignore-output", "folded", "answer"}
    shown = [cell for cell in cells if "folded" not in tags(cell)]
    assert [cell.source for cell in shown if len(cell.source.splitlines()) > 30] == []
    lines = [line for cell in shown for line in cell.source.splitlines()]
    assert [line for line in lines if len(line) > 80] == []
    assert [cell.source for cell in shown[1:] if not cell.outputs] == [], "no cell is silent"


@each_notebook
def test_the_claims_are_checked_and_cover_the_outputs_that_nbval_ignores(source, lang):
    cells = read_source(source, lang, claims=True).cells
    claims = [cell for cell in cells if CLAIM in tags(cell)]
    assert len(claims) >= 3
    for claim in claims:
        assert any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(claim.source)))
    unchecked = []
    for cell in [*cells, nbformat.v4.new_markdown_cell("## The end")]:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            assert unchecked == [], "a claim must follow in the same section"
        elif "nbval-ignore-output" in tags(cell):
            assert "ws.show(" not in cell.source, "a listing must be compared"
            unchecked.append(cell.source)
        elif CLAIM in tags(cell):
            unchecked.clear()


@each_notebook
def test_every_figure_has_a_text_alternative(source, lang):
    cells = code_cells(source, lang)
    drawn = [c for c in cells if any("image/png" in o.get("data", {}) for o in c.outputs)]
    assert [cell.source for cell in drawn if len(cell.metadata.get("alt", "")) < 10] == []


@each_notebook
def test_the_notebook_is_small_and_portable(source, lang):
    assert notebook_path(source, lang).stat().st_size <= 4_000_000
    text = json.dumps(saved(source, lang))
    assert not re.search(r"site-packages|jupyter\.widget| at 0x[0-9a-f]+", text)


def markdown_pages():
    root = NOTEBOOKS.parent
    pages = {p: p.read_text("utf-8") for p in [*root.glob("*.md"), *root.glob("docs/**/*.md")]}
    for path in NOTEBOOKS.rglob("[0-9]*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        pages[path] = "\n".join(c.source for c in cells if c.cell_type == "markdown")
    return pages


def test_every_relative_link_leads_to_a_file_and_a_heading():
    pages, broken, followed = markdown_pages(), [], 0
    for page, text in pages.items():
        prose = re.sub(r"(?s)(`+).*?\1|\$\$.*?\$\$", "", text)
        for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([^)]*))?\)", prose):
            target, followed = (page.parent / name).resolve() if name else page, followed + 1
            headings = re.findall(r"(?m)^#+ (.*)", pages.get(target, ""))
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            if not target.exists() or (anchor and anchor.lower() not in anchors):
                broken.append((page.name, name, anchor))
    assert followed > 100
    assert broken == []


@each_lesson
def test_a_lesson_links_to_its_neighbours_its_exercises_and_its_other_edition(source, lang):
    here, sources = notebook_path(source, lang), all_sources()
    n = sources.index(source)
    expected = {notebook_path(s, lang) for s in sources[max(n - 1, 0) : n + 2]} - {here}
    expected.add(notebook_path(source, "zh" if lang == "en" else "en"))
    if n:  # the primer has its own test in place of a sheet
        expected.add(NOTEBOOKS / "exercises" / here.relative_to(NOTEBOOKS))
    if (appendix := source.with_name("appendix.md")).exists():
        expected.add(notebook_path(appendix, lang))
    links = re.findall(r"\]\((.+?)\)", saved(source, lang).cells[0].source)
    assert {(here.parent / link).resolve() for link in links} == expected


@each_lesson
def test_there_is_an_explorable_and_a_widget_is_saved_as_a_still_figure(source, lang):
    played = [cell for cell in code_cells(source, lang) if "display.play(" in cell.source]
    assert any(map(is_explorable, (o for c in code_cells(source, lang) for o in c.outputs)))
    assert all(any("image/png" in o.get("data", {}) for o in cell.outputs) for cell in played)


def pictures(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [o for o in outputs if is_explorable(o) or "image/png" in o.get("data", {})]


@pytest.mark.parametrize("source", all_sources(), ids=name_of)
def test_there_is_a_picture_every_300_words(source):
    cells = saved(source, "en").cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    read = re.sub(r"(?s)<details>.*?</details>|```.*?```|\$\$.*?\$\$|\$.*?\$|\]\(.*?\)", "", prose)
    assert len(re.findall(r"[A-Za-z][\w'-]*", read)) <= 300 * len(pictures(cells))


@each_notebook
def test_every_figure_can_be_read_on_a_phone(source, lang):
    sizes = [o.metadata.get("image/png") for o in pictures(code_cells(source, lang))]
    assert [s for s in sizes if s and (s["width"] > 680 or s["smallest_text"] < 15)] == []


@each_lesson
def test_every_numbered_section_asks_a_question(source, lang):
    prose = "\n".join(c.source for c in saved(source, lang).cells if c.cell_type == "markdown")
    sections = [part for part in prose.split("\n## ") if re.match(r"\d+\.\d+ ", part)]
    assert len(sections) >= 8
    assert [part[:40] for part in sections if "<details>" not in part] == []


def test_the_glossary_leads_each_term_to_a_section_of_both_editions():
    glossary = (NOTEBOOKS.parent / "docs" / "glossary.md").read_text("utf-8")
    links = set(re.findall(r"\[(\d+\.\d+)\]\(\.\./notebooks/(\w+)\.ipynb\)", glossary))
    assert {name for _, name in links} == set(map(name_of, all_sources()))
    for number, name in links:
        for edition in ("", "zh"):
            text = (NOTEBOOKS / "source" / name / edition / "lesson.md").read_text("utf-8")
            assert f"\n## {number} " in text, (name, edition, number)
