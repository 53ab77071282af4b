"""A learner's JupyterLab, with default settings. `--in-browser PATTERN` picks the lessons."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from coursekit.source.languages import ORIGINAL, languages
from wordspace.support.locations import NOTEBOOKS

pytestmark = pytest.mark.slow

PATIENCE, A_MOMENT = 600_000, 60_000  # ms
IDLE = ".jp-Notebook-ExecutionIndicator[data-status=idle]"
WIDGET = "application/vnd.jupyter.widget-view+json"
# What the picture or the message of a playground now is.
ANSWER = "w => w.querySelector('img').src + w.querySelector('.widget-html-content').innerText"


def pytest_generate_tests(metafunc):
    if "lesson" in metafunc.fixturenames:
        pattern = metafunc.config.getoption("--in-browser")
        found = sorted(NOTEBOOKS.glob(f"{pattern}.ipynb"))
        assert found, f"No notebook is called {pattern}.ipynb"
        metafunc.parametrize("lesson", [path.relative_to(NOTEBOOKS).as_posix() for path in found])


@contextmanager
def serve(folder, lang):
    """Yields the address that `wordspace lab` prints, or with no language a plain JupyterLab's."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"]
    command = [sys.executable, "-m", "wordspace", "lab", str(folder / "course"), f"--lang={lang}"]
    if lang is None:
        command = [sys.executable, "-m", "jupyterlab", str(folder / "course"), "--allow-root"]
        command += [f"--IdentityProvider.token={(token := secrets.token_hex())}"]
        command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [*command, "--no-browser", f"--port={port}"],
            env=os.environ | dict.fromkeys(own, str(folder / "jupyter")),
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        ) as server,
    ):
        try:
            if lang is None:
                url = f"http://127.0.0.1:{port}/lab/tree/?token={token}"
            else:
                url = next(line for line in server.stdout if "course is at" in line).split()[-1]
            while server.poll() is None:  # it prints the address just before it listens
                with socket.socket() as caller:
                    if caller.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0:
                        break
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()
            try:
                server.wait(A_MOMENT / 1000)
            finally:
                server.kill()


def open_lesson(page, url, name):
    """Returns a list that collects the requests to other servers, which are refused."""
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def listen(frame):
        if b"kernel_info_reply" in (frame if isinstance(frame, bytes) else frame.encode()):
            page.evaluate("window.kernelAnswered = true")

    page.set_default_timeout(A_MOMENT)
    page.route(re.compile(f"^(?!http://{re.escape(urlsplit(url).netloc)}/)"), refuse)
    page.on("websocket", lambda channel: channel.on("framereceived", listen))
    page.goto(re.sub(r"(?<=/tree/).*(?=\?)", name, url))
    # JupyterLab looks idle before it has a kernel. Run All would then ask which one to start.
    wait_until(page, f"window.kernelAnswered && document.querySelector({IDLE!r})")
    return outside


def wait_until(page, condition, timeout=A_MOMENT):
    """Nothing would close a dialog, so one fails the test at once."""
    dialog = "document.querySelector('.jp-Dialog')"
    page.wait_for_function(f"({condition}) || {dialog}", polling=100, timeout=timeout)
    assert page.locator(".jp-Dialog").all_inner_texts() == []


def run_all(page, meanwhile=lambda: None):
    waiting = "[...document.querySelectorAll('.jp-InputPrompt')].some(p => /\\*/.test(p.innerHTML))"
    page.locator(".lm-MenuBar-item").nth(3).click()
    page.click(".lm-Menu [data-command='runmenu:run-all']")
    wait_until(page, waiting)
    meanwhile()
    wait_until(page, f"!{waiting}", timeout=PATIENCE)


def save(page, path):
    before = path.stat().st_mtime_ns
    with page.expect_response(lambda r: r.request.method == "PUT" and path.name in r.url):
        page.click(".jp-NotebookPanel-toolbar [data-command='docmanager:save']:visible")
    assert path.stat().st_mtime_ns != before
    return [out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", [])]


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def check_that_it_answers(widget):
    widget.scroll_into_view_if_needed()
    before = widget.evaluate(ANSWER)
    control = widget.locator("input, select, .noUi-handle").first
    if control.get_attribute("type") == "text":
        enter(control, control.input_value()[1:] + " 1")
    elif control.get_attribute("type") == "checkbox":
        control.click()
    else:
        first = "c => c.selectedIndex === 0 || +c.ariaValueNow === +(c.ariaValueMin ?? NaN)"
        step = "End" if control.evaluate(first) else "Home"
        control.press(step)
    widget.page.wait_for_function(
        f"([w, before]) => ({ANSWER})(w) !== before",
        arg=[widget.element_handle(), before],
        timeout=A_MOMENT,
    )


def check_explorables(page, outputs):
    """Their scripts run only in a notebook that Jupyter trusts."""
    count = sum("explorable" in out.get("metadata", {}).get("wordspace", {}) for out in outputs)
    frames = page.locator(".wordspace-explorable iframe")
    expect(frames).to_have_count(count, timeout=A_MOMENT)
    for frame in frames.all():
        frame.scroll_into_view_if_needed()
        expect(frame.content_frame.locator("body[data-ready]")).to_be_attached(timeout=A_MOMENT)


def check_reopened(page, outputs):
    widgets = sum(WIDGET in out.get("data", {}) for out in outputs)
    # JupyterLab's complaint comes only once the new kernel has said that it has no such widget.
    expect(page.get_by_text("model not found")).to_have_count(widgets, timeout=A_MOMENT)
    expect(page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    expect(page.locator(".wordspace-still img:visible")).to_have_count(widgets)
    check_explorables(page, outputs)


def test_a_lesson_runs_answers_and_reopens_without_an_error(browser, tmp_path, lesson):
    lang = next((part for part in lesson.split("/") if part in languages()), ORIGINAL)
    built = nbformat.read(NOTEBOOKS / lesson, 4)
    with serve(tmp_path, lang) as url, browser.new_page() as page:
        outside = open_lesson(page, url, lesson)
        menu = page.locator(".lm-MenuBar-item").first.inner_text()
        assert (menu == "File") == (lang == ORIGINAL)
        check_explorables(page, [out for cell in built.cells for out in cell.get("outputs", [])])
        run_all(page)
        outputs = save(page, tmp_path / "course" / lesson)
        assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
        assert any("image/png" in o.get("data", {}) for o in outputs)
        widgets = page.locator(".wordspace-playground")
        expect(widgets).to_have_count(sum(WIDGET in o.get("data", {}) for o in outputs))
        for widget in widgets.all():
            check_that_it_answers(widget)
        expect(page.locator(".wordspace-still:visible")).to_have_count(0)
    with serve(tmp_path, lang) as url, browser.new_page() as page:
        outside_later = open_lesson(page, url, lesson)
        check_reopened(page, outputs)
    assert outside + outside_later == []


def turn(page, key, cells):
    now = int(page.get_attribute(".jp-Cell.jp-mod-active", "data-windowed-list-index"))
    page.keyboard.press(key)
    cell = page.locator(f".jp-mod-active[data-windowed-list-index='{now + cells}']")
    expect(cell).to_be_in_viewport(timeout=A_MOMENT)


def write_lecture(path):
    slide = {"metadata": {"slideshow": {"slide_type": "slide"}}}
    cells = [
        new_code_cell(
            "import time, matplotlib.pyplot as plt, wordspace as ws\n"
            "from wordspace.support.progress import progress\n"
            "for _ in progress('Wait' + 'ing', range(16)): time.sleep(0.5)",
            **slide,
        ),
        new_markdown_cell("# Before", **slide),
        new_code_cell("ws.display.play(lambda word: plt.title(word), word='tea')", **slide),
        new_markdown_cell("# After", **slide),
        new_markdown_cell("# Last", **slide),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    path.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path)


def test_a_lecture_presents_and_reopens_in_a_plain_jupyterlab(browser, tmp_path):
    write_lecture(path := tmp_path / "course" / (name := "exercises/zh/lecture.ipynb"))
    with serve(tmp_path, ORIGINAL) as url, browser.new_page() as page:
        open_lesson(page, url, name)
        tab = page.locator(".lm-DockPanel-tabBar .lm-mod-current .lm-TabBar-tabLabel")
        assert tab.evaluate("e => getComputedStyle(e, '::before').content") == '"exercises/zh/"'
        bar = page.locator(".jp-OutputArea").get_by_text("Waiting")
        run_all(page, meanwhile=lambda: expect(bar).to_be_visible(timeout=A_MOMENT))
        expect(bar).to_have_count(0)

        widget = page.locator(".wordspace-playground")
        check_that_it_answers(widget)
        box, picture = widget.locator("input[type=text]"), widget.locator("img")
        message = widget.locator(".widget-html-content")
        for typed, problem in [("", True), ("<img src=x onerror=alert(1)> <b>a</b> $^$", False)]:
            enter(box, typed)
            expect(picture).to_be_visible(visible=not problem, timeout=A_MOMENT)
        assert (picture.count(), widget.locator("b").count()) == (1, 0)
        outputs = save(page, path)

        box.click()
        box.blur()
        page.click(".jp-NotebookPanel-toolbar [data-command='deck:toggle']")
        page.wait_for_selector(".jp-Deck .jp-deck-mod-onscreen .wordspace-playground")
        turn(page, "PageUp", -1)
        turn(page, "PageDown", 1)
        expect(picture).to_be_in_viewport(ratio=0.9, timeout=A_MOMENT)
        enter(box, " ")
        expect(message).to_contain_text("word", timeout=A_MOMENT)
        expect(message).to_be_in_viewport()
        box.blur()
        turn(page, "Space", 1)
        turn(page, "Shift+Enter", 1)
    shutil.rmtree(tmp_path / "jupyter" / "lab")  # or it would go on presenting the last slide
    with serve(tmp_path, None) as url, browser.new_page() as page:
        open_lesson(page, url, name)
        check_reopened(page, outputs)


def test_pictures_follow_the_theme_have_chinese_and_take_no_text_after_a_restart(browser, tmp_path):
    write_lecture(path := tmp_path / "course" / "lecture.ipynb")
    notebook = nbformat.read(path, 4)
    notebook.cells[1] = new_code_cell("ws.display.explore.classifier({'绿茶': 1}, 0, '绿茶')")
    nbformat.write(notebook, path)
    with serve(tmp_path, ORIGINAL) as url, browser.new_page() as page:
        open_lesson(page, url, path.name)
        run_all(page)
        picture = page.frame_locator(".wordspace-explorable iframe").locator("html")
        expect(picture.locator("body[data-ready]")).to_be_attached(timeout=A_MOMENT)
        loaded = "() => document.fonts.load('1em \"Wordspace Chinese\"', '茶').then(f => f.length)"
        assert picture.evaluate(loaded) == 1
        page.get_by_role("menuitem", name="Settings").click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Theme", exact=True).click()
        page.get_by_text("JupyterLab Dark", exact=True).click()
        expect(picture).to_have_class("dark", timeout=A_MOMENT)
        box = page.locator(".wordspace-playground input")
        expect(box).to_be_visible(timeout=A_MOMENT)
        page.click(".jp-NotebookPanel-toolbar [data-command='notebook:restart-kernel']")
        with page.expect_response(lambda response: "/restart" in response.url):
            page.click(".jp-Dialog .jp-mod-accept")
        expect(box).to_be_hidden(timeout=A_MOMENT)
