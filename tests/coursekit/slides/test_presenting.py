"""A deck keeps the lecturer's place and keys, tried with real key events and real waits."""

import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect

import wordspace as ws
from coursekit.build.lesson import saved_lesson
from coursekit.slides.browser import show
from coursekit.slides.deck import deck_html
from coursekit.source.paths import all_sources

pytestmark = pytest.mark.slow
SCREEN = {"viewport": {"width": 1280, "height": 720}}
MANY = "\n\n".join(f"## Slide {n}\nA" for n in range(1, 41))


@pytest.fixture
def with_picture(deck):
    def found(word="tea", weight=1):
        return {word: weight, "milk": 2}

    picture = ws.display.explore.ranking(found, word=["tea", "oolong"], weight=[1, 2, 3])
    data, metadata = picture._repr_mimebundle_()
    outputs = [new_output("display_data", data, metadata=metadata)]
    return deck("## One\nA\n\n## Two\n{{explorable tea}}\n\n## Three\nC", more_outputs=outputs)


def heading(page):
    return page.locator("section.present h2")


def test_the_overview_stays_where_it_was_scrolled_to(browser, deck):
    with browser.new_page(**SCREEN) as page:
        show(page, deck(MANY))
        page.keyboard.press("Escape")
        page.mouse.move(600, 300)
        page.mouse.wheel(0, 800)
        page.wait_for_timeout(500)
        box = page.locator("section").nth(25).bounding_box()
        page.wait_for_timeout(2200)
        page.mouse.click(box["x"] + 50, box["y"] + 50)
        expect(heading(page)).to_have_text("Slide 26")


def test_escape_closes_the_help_screen(browser, deck):
    with browser.new_page(**SCREEN) as page:
        show(page, deck(MANY))
        page.keyboard.press("Shift+?")
        expect(page.get_by_text("Keyboard Shortcuts")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_text("Keyboard Shortcuts")).to_be_hidden()
        expect(page.locator(".all-slides")).to_have_count(0)


def test_the_clicker_works_after_a_picture_was_used_and_tab_skips_a_hidden_one(
    browser, with_picture
):
    with browser.new_page(**SCREEN) as page:
        show(page, with_picture)
        for _ in range(3):
            page.keyboard.press("Tab")
            assert page.evaluate("document.activeElement.tagName") != "IFRAME"
        page.keyboard.press("PageDown")
        picture = page.frame_locator(".present iframe")
        picture.get_by_role("button", name="oolong").click()
        page.wait_for_timeout(200)
        page.keyboard.press("ArrowRight")
        expect(heading(page)).to_have_text("Three")
        page.keyboard.press("PageUp")
        picture.get_by_role("slider").press("PageUp")
        expect(heading(page)).to_have_text("One")


def test_the_speaker_view_works_the_projectors_picture_and_closes_with_its_deck(
    browser, with_picture
):
    with browser.new_context(**SCREEN) as context:
        page = context.new_page()
        show(page, with_picture)
        page.keyboard.press("PageDown")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        slide = opened.value.frame_locator("#current-slide iframe")
        button = slide.frame_locator(".present iframe").get_by_role("button", name="oolong")
        button.press("Enter")
        expect(page.frame_locator(".present iframe").locator("#view")).to_contain_text("oolong")
        with opened.value.expect_event("close"):
            page.goto("about:blank")


def test_turning_a_phone_keeps_the_slide(browser, deck):
    with browser.new_page(viewport={"width": 375, "height": 700}, is_mobile=True) as page:
        show(page, deck(MANY))
        page.get_by_text("Slide 12").evaluate("heading => heading.scrollIntoView()")
        page.wait_for_timeout(300)
        page.set_viewport_size({"width": 700, "height": 375})
        expect(heading(page)).to_have_text("Slide 12", timeout=30_000)
        page.set_viewport_size({"width": 375, "height": 700})
        expect(page.locator(".reading").get_by_text("Slide 12")).to_be_in_viewport(timeout=30_000)


def test_a_chinese_deck_has_a_chinese_speaker_view(browser, tmp_path):
    primer = all_sources()[0]
    path = tmp_path / "deck.html"
    path.write_text(deck_html(primer, "zh", saved_lesson(primer, "zh")), "utf-8")
    with browser.new_context(**SCREEN) as context:
        show(page := context.new_page(), path)
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        expect(opened.value.locator(".speaker-layout-label")).to_have_text(
            "布局: 默认", timeout=30_000
        )
        expect(opened.value.locator(".speaker-controls-notes .label")).to_have_text("讲稿")
