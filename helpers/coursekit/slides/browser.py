"""Opening a deck in the Chromium or Chrome that the machine has, to print it or to check it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Error, Page, sync_playwright

from coursekit import CourseError
from coursekit.files import replace_own_file

SETTING = "WORDSPACE_BROWSER"
_CHANNELS = ("chrome", "msedge")  # Playwright knows where each system keeps these


def _ways_to_start() -> list[dict[str, Any]]:
    if chosen := os.environ.get(SETTING):
        return [{"executable_path": shutil.which(Path(chosen).expanduser()) or chosen}]
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser")))
    return [{"executable_path": path} for path in on_path] + [{"channel": c} for c in _CHANNELS]


@contextmanager
def open_browser() -> Iterator[Browser]:
    reasons = []
    with sync_playwright() as playwright:
        for way in _ways_to_start():
            try:
                browser = playwright.chromium.launch(**way)
            except Error as error:
                reasons.append(error.message.splitlines()[0])
                continue
            with browser:
                yield browser
            return
    how = " (on Debian: sudo apt install chromium)" if sys.platform == "linux" else ""
    raise CourseError(
        f"This needs Chromium, Google Chrome or Edge, and none would start ({reasons[0]}). "
        f"Install one{how}, or set {SETTING} to its path."
    )


def show(page: Page, deck: Path, query: str = "") -> None:
    """Load a deck, and wait until its maths is set and its slides are laid out."""
    try:
        page.goto(deck.resolve().as_uri() + query, timeout=120_000)
        page.evaluate("deckReady")
    except Error as error:
        raise CourseError(f"{deck} did not open: {error.message.splitlines()[0]}") from None


def print_handout(
    browser: Browser, deck: Path, *, answers: bool = True, force: bool = False
) -> Path:
    """A PDF beside the deck, with a page for each slide at its last step."""
    with browser.new_page() as page:
        show(page, deck, "?print-pdf")
        if not answers:
            page.add_style_tag(content=".page .answer { display: none !important }")
        pdf = page.pdf(prefer_css_page_size=True, print_background=True)
    replace_own_file(deck.with_suffix(".pdf"), pdf, force=force)
    return deck.with_suffix(".pdf")
