import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from coursekit.book import pages, site
from coursekit.book.practice.serving import BookServer
from coursekit.exercises.build import build_exercises

PATIENCE = 180_000  # milliseconds, on a machine that is busy with other tests


@pytest.fixture(scope="session")
def build_sheets():
    """The book, without what takes long and no exercise needs: decks, lessons and the manual."""

    def build(lessons, folder, runtime):
        title = new_notebook(cells=[new_markdown_cell("# A lesson")])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(site, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
            patch.setattr(site, "_deck", lambda *_: {})
            patch.setattr(site, "subset", lambda *_: b"")
            patch.setattr(pages, "_manual", lambda *_: [])
            patch.setattr(pages, "saved_lesson", lambda *_: title)
            return site.build_site(lessons, folder, runtime=runtime).parent

    return build


@pytest.fixture(scope="session")
def quiz_source(tmp_path_factory):
    """A course of one sheet, with an exercise of each kind."""
    course = tmp_path_factory.mktemp("quiz") / "course"
    shutil.copytree(Path(__file__).with_name("course"), course)
    list(build_exercises(course / "source/01_quiz/exercises.md", ["en"]))
    (course / "01_quiz.ipynb").touch()
    return course / "source/01_quiz/lesson.md"


@pytest.fixture(scope="module")
def serve():
    """As `book --serve` does. It gives the book's address."""
    with ExitStack() as stack:

        def serve(folder):
            server = stack.enter_context(BookServer(folder, 0))
            Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            return server.address

        yield serve


class Reader:
    """Somebody at an exercise page."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(PATIENCE)

    def open(self, address=None):
        self.page.goto(address) if address else self.page.reload()
        self.page.wait_for_selector("html[data-ready] .score", state="attached")
        return self

    def at(self, name, selector):
        return self.page.locator(f'.exercise[data-name="{name}"] :is({selector})')

    def field(self, name):
        return self.at(name, ".cm-content, textarea")

    def text(self, name):
        return self.field(name).evaluate("e => e.value ?? e.innerText")

    def answer(self, name, text):
        """Type it and check it. Gives the verdict."""
        if self.at(name, "fieldset").count():
            self.at(name, f'[value="{text}"]').check()
        else:
            self.field(name).fill(text)
        return self.run(name)

    def run(self, name):
        self.at(name, ".run").evaluate(
            """async (run) => {
              run.click();
              const holder = run.closest(".exercise"), patience = Date.now() + PATIENCE;
              const isBusy = () => holder.querySelector(".stop:not([hidden])");
              const isTold = () => holder.querySelector(".verdict:not([data-outcome=old]) b, .status:not(:empty)");
              do await new Promise((wake) => setTimeout(wake, 20));
              while ((isBusy() || !isTold()) && Date.now() < patience);
            }""".replace("PATIENCE", str(PATIENCE))  # noqa: E501
        )
        return self.told(name)

    def told(self, name):
        lines = self.at(name, ".verdict > *, .status").all_text_contents()
        return "\n".join(filter(None, lines))

    def load(self, content):
        """Gives what the page reports."""
        report = self.page.locator(".report").first
        report.evaluate("e => e.textContent = ''")
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        file = {"name": "mine.ipynb", "mimeType": "application/json", "buffer": content}
        self.page.locator("input[type=file]").first.set_input_files(file)
        expect(report).not_to_be_empty(timeout=PATIENCE)
        return report.text_content()

    def check_all(self):
        button = self.page.locator(".all").first
        label = button.text_content()
        button.click()
        expect(button).to_have_text(label, timeout=PATIENCE)

    def download(self):
        with self.page.expect_download() as download:
            self.page.locator(".download").first.click()
        return Path(download.value.path()).read_bytes()

    @property
    def score(self):
        return self.page.locator(".score").first.text_content()


@pytest.fixture(scope="session")
def reader_of():
    return Reader


@pytest.fixture
def visit(browser):
    """Opens a page in a new browser profile, or with `beside` in another tab of one."""
    faults = []
    with ExitStack() as stack:

        def visit(address, beside=None, script="", **device):
            context = beside.page.context if beside else browser.new_context(**device)
            stack.callback(context.close)
            page = context.new_page()
            page.add_init_script(script)
            page.on("pageerror", lambda error: faults.append(error.stack))
            return Reader(page).open(address)

        yield visit
    assert faults == []
