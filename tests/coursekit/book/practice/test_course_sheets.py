"""Every solution that the book offers, run in the book."""

import re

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


@pytest.fixture(scope="module")
def reader(browser, book, reader_of):
    """Each sheet's page borrows the worker of the tab that opened it, which saves 25 starts."""
    with browser.new_context() as context:
        context.add_init_script("""if (opener) window.Worker = function (...given) {
          const worker = (opener.lent ??= new opener.Worker(...given));
          worker.terminate = () => delete opener.lent;
          return worker;
        }""")
        lender = context.new_page()
        lender.goto(book)
        with lender.expect_popup() as opened:
            lender.evaluate("void open(location)")
        yield reader_of(opened.value)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_only_torch_or_a_model_keeps_an_exercise_out_of_the_book(lang):
    code = [task for source in SOURCES for task in tasks_of(source, lang) if task.kind == "code"]
    allowed = ("", "torch", "a pretrained model")
    assert {task.name: task.needs for task in code if task.needs not in allowed} == {}
    assert sum(map(is_offered, code)) >= 70


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("source", SOURCES, ids=name_of)
def test_a_blank_sheet_earns_nothing_and_each_solution_passes(reader, book, source, lang):
    reader.open(f"{book}{'zh/' * (lang == 'zh')}exercises/{name_of(source)}.html")
    assert sum(size for _, size in reader.page.evaluate("sheet.files").values()) < 15_000_000
    offered = [task.name for task in tasks_of(source, lang) if is_offered(task)]
    assert reader.page.locator(".run").count() == len(offered)

    blank = {name: reader.run(name) for name in offered}
    assert {name: told for name, told in blank.items() if not told.startswith("○")} == {}
    assert re.findall(r"[\d.]+", reader.score)[0] == "0"

    reader.load(notebook_path(source, lang, "solutions").read_bytes())
    reader.check_all()
    solved = {name: reader.told(name) for name in offered}
    assert {name: told for name, told in solved.items() if not told.startswith("✓")} == {}
