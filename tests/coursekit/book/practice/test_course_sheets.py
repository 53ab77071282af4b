"""Every solution that the book offers, run in the book."""

import pytest

from coursekit.book.practice.sheets import SavedSheet
from coursekit.source.paths import all_sources, name_of, notebook_path

pytestmark = pytest.mark.slow
LANGUAGES = ("en", "zh")
SOURCES = [source for source in all_sources() if notebook_path(source, "en", "exercises").is_file()]


def tasks_of(source, lang):
    return SavedSheet(notebook_path(source, lang, "exercises")).tasks.values()


def is_offered(task):
    return not task.needs if task.kind == "code" else task.kind != "written"


@pytest.fixture(scope="module")
def book(build_sheets, runtime, serve, tmp_path_factory):
    return serve(build_sheets(SOURCES, tmp_path_factory.mktemp("book"), runtime))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_only_torch_or_a_model_keeps_an_exercise_out_of_the_book(lang):
    code = [task for source in SOURCES for task in tasks_of(source, lang) if task.kind == "code"]
    allowed = ("", "torch", "a pretrained model")
    assert {task.name: task.needs for task in code if task.needs not in allowed} == {}
    assert sum(map(is_offered, code)) >= 70


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("source", SOURCES, ids=name_of)
def test_a_blank_sheet_earns_nothing_and_each_solution_passes(visit, book, source, lang):
    reader = visit(f"{book}{'zh/' * (lang == 'zh')}exercises/{name_of(source)}.html")
    sizes = []
    reader.page.on("response", lambda r: sizes.append(int(r.headers.get("content-length", 0))))
    offered = [task.name for task in tasks_of(source, lang) if is_offered(task)]
    assert reader.page.locator(".run").count() == len(offered)

    blank = {name: reader.run(name) for name in offered}
    assert {name: told for name, told in blank.items() if not told.startswith("○")} == {}
    assert sum(sizes) < 14_000_000

    reader.load(notebook_path(source, lang, "solutions").read_bytes())
    reader.check_all()
    solved = {name: reader.told(name) for name in offered}
    assert {name: told for name, told in solved.items() if not told.startswith("✓")} == {}
