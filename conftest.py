"""Collects the lessons: one run of each serves both strict nbval and the lesson's claims."""

import re

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError

from coursekit.build.claims import as_cell
from coursekit.build.lesson import code_of
from coursekit.build.records import write_record
from coursekit.source.editions import languages_of
from coursekit.source.hosted import HOSTED
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.paths import all_sources, notebook_path, with_appendices
from coursekit.source.tags import CLAIM, tags
from wordspace.datasets.optional import downloads, is_here
from wordspace.datasets.store import models

LESSONS = {
    notebook_path(source, lang): (source, lang)
    for source in with_appendices(all_sources())
    for lang in languages_of(source)
}
# How `datasets.can_get` ends its notice, in any language.
NOTICE = re.compile(r"wordspace download ([\w/. -]+)$", re.MULTILINE)
COUNT_WIDGETS = """import ipywidgets
ipywidgets.made = made = []
announce = ipywidgets.Widget._widget_construction_callback or (lambda widget: None)
ipywidgets.Widget.on_widget_constructed(lambda widget: (made.append(1), announce(widget)))"""
BOUND_WIDGETS = """import ipywidgets
assert len(ipywidgets.made) <= 100, f"{len(ipywidgets.made)} widgets would slow the browser"
"""


class Lesson(IPyNbFile):
    def collect(self):
        saved = (item for item in super().collect() if HOSTED not in tags(item.cell))
        unseen = {"check": False, "skip": False}

        def hidden(name, code):
            options = unseen | {"check_exception": False}
            return IPyNbCell.from_parent(
                self, name=name, cell_num=-1, cell=as_cell(code), options=options
            )

        yield hidden("count widgets", COUNT_WIDGETS)
        for n, cell in enumerate(code_cells(read_source(*LESSONS[self.path], claims=True))):
            yield hidden(f"Claim {n}", cell.source) if CLAIM in tags(cell) else next(saved)
        yield hidden("bound widgets", BOUND_WIDGETS)

    def setup(self):
        self.passed, self.stopped_by = 0, None
        super().setup()


def absent_downloads(outputs):
    """Those that a cell says it went without, and that are indeed not here."""
    printed = "".join(output.get("text", "") for output in outputs)
    named = " ".join(NOTICE.findall(printed)).split()
    return [name for name in downloads() if name in named and not is_here(name)]


def absent_model(error):
    """The model of the manifest whose failed download this error reports, if any."""
    if error.ename not in ("DownloadError", "UnreachableError"):
        return None
    return next((name for name in models() if f" of {name} " in error.evalue), None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A cell that went without a download must still run, but its output cannot be compared.

    Every other cell is compared in full. Only the want of a model may stop a lesson.
    """
    if not isinstance(lesson := item.parent, Lesson):
        return (yield)
    try:
        yield
    except NbCellError:
        outputs = getattr(item, "test_outputs", [])
        if error := next((out for out in outputs if out.output_type == "error"), None):
            lesson.stopped_by = absent_model(error)
        if lesson.stopped_by:
            skip_without([lesson.stopped_by])
        if error or not absent_downloads(outputs):
            raise
    if absent := absent_downloads(item.test_outputs):
        skip_without(absent)


def pytest_runtest_setup(item):
    if model := getattr(item.parent, "stopped_by", None):
        skip_without([model])


def skip_without(names):
    pytest.skip(f"{', '.join(names)} cannot be had; see docs/data.md")


def pytest_addoption(parser):
    parser.addoption(
        "--record",
        action="store_true",
        help="record that a passing lesson's saved outputs hold for today's library",
    )


def pytest_collect_file(file_path, parent):
    if file_path in LESSONS and not parent.config.option.nbval:
        lesson = Lesson.from_parent(parent, path=file_path)
        lesson.add_marker(pytest.mark.slow)
        return lesson


def pytest_collection_modifyitems(items):
    """The lessons are the longest jobs, so they start first and the workers finish together."""
    items.sort(key=lambda item: -int(item.path.name[:2]) if item.path in LESSONS else 1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if isinstance(lesson := item.parent, Lesson) and call.when == "call" and report.passed:
        lesson.passed += 1
        if item.config.option.record and item.name == "bound widgets":
            code = code_of(*LESSONS[lesson.path])
            if lesson.passed == len(code) + 2:
                write_record(lesson.path, code)
    return report
