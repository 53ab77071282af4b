"""The whole book, as a visitor's browser gets it."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from coursekit.book.front import FRONT
from coursekit.book.site import build_site
from coursekit.slides.faults import walk
from coursekit.source.languages import language
from coursekit.source.paths import all_sources, name_of
from coursekit.source.translations import outdated

pytestmark = pytest.mark.slow
LESSONS = [name_of(source) for source in all_sources()]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
FAULTS = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = document.querySelector("article").cloneNode(true);
  const notProse = "pre, code, .cm-editor, .printed, .math, .explorable";
  text.querySelectorAll(notProse).forEach((e) => e.remove());
  return [
    ...all(".math:not(:has(mjx-container)), .math:has(mjx-merror)").map((e) => e.textContent),
    ...(text.textContent.match(/.{0,20}(\\[a-zA-Z]{2,}|\$[^\d\s]|\*\*).{0,20}/g) ?? []),
    ...(document.documentElement.scrollWidth > screen.width ? ["wider than the screen"] : []),
  ];
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, runtime):
    folder = tmp_path_factory.mktemp("www") / "课程 book"
    return build_site(all_sources(), folder, runtime=runtime).parent


@pytest.fixture(scope="module")
def served(site):
    """The book's address in a subfolder of a server on loopback."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.as_uri().rpartition('/')[2]}"
        server.shutdown()


def pages_of(site):
    names = (path.relative_to(site) for path in sorted(site.rglob("*.html")))
    return [name.as_posix() for name in names if name.parent.name != "slides"]


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("html[data-ready]", state="attached", timeout=90_000)


def test_the_front_page_and_the_words_around_the_pages_are_translated():
    assert outdated(FRONT.parent, "zh") == []
    code = [*Path(build_site.__code__.co_filename).parent.rglob("*.*")]
    text = "".join(path.read_text("utf-8") for path in code if path.suffix in (".py", ".html"))
    said = {english for _, english in re.findall(r"""say\(\s*(["'])(.+?)\1""", text)}
    assert len(said) > 10 and said <= language("zh").labels.keys()


def test_every_link_and_picture_leads_somewhere(site):
    pages = {
        site / name: BeautifulSoup((site / name).read_text("utf-8"), "html.parser")
        for name in pages_of(site)
    }
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.select("a[href], img, script[src], [data-script]"):
            address = urlsplit(tag.get("href") or tag.get("src") or tag["data-script"])
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            lost = address.fragment and unquote(address.fragment) not in anchors.get(target, ())
            if not address.scheme and (lost or not target.is_file()):
                broken.append((path.name, address.geturl()))
        broken += [(path.name, "no alt") for image in page.select("img") if not image.get("alt")]
    assert broken == []
    for name in LESSONS[1:]:  # the primer has no sheet
        for folder in ("", "exercises/", "solutions/", "zh/", "zh/exercises/", "zh/solutions/"):
            assert site / f"{folder}{name}.html" in pages


@pytest.mark.parametrize("where", ["disk, on a desktop", "loopback, on a phone"])
def test_every_page_opens_whole_and_asks_no_other_host(browser, site, served, where):
    base, device = (site.as_uri(), DESKTOP) if "disk" in where else (served, PHONE)
    faults, asked = [], []
    with browser.new_page(**device) as page:
        page.route(lambda url: not url.startswith(base), lambda route: route.abort())
        page.on("request", lambda request: asked.append(request.url))
        page.on("requestfailed", lambda request: faults.append((request.url, request.failure)))
        page.on("pageerror", lambda error: faults.append((page.url, error.message)))
        for name in pages_of(site):
            asked.clear()
            visit(page, f"{base}/{name}")
            page.wait_for_load_state("networkidle")
            faults += [(name, fault) for fault in page.evaluate(FAULTS)]
            if "disk" in where and Path(name).stem in LESSONS:
                files = {Path(url2pathname(urlsplit(url).path)) for url in asked}
                assert sum(file.stat().st_size for file in files) < 3_000_000, name
    assert faults == []


@pytest.mark.parametrize("name", [f"{zh}{lesson}" for lesson in LESSONS for zh in ("", "zh/")])
def test_every_slide_shows_properly_offline(browser, site, name):
    deck = (site / name).parent / "slides" / f"{Path(name).name}.html"
    found = walk(browser, deck)
    assert found.faults == []
    assert len(found.headings) == deck.read_text("utf-8").count('<div class="page">')
    assert deck.stat().st_size < 6_000_000


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_accessibility_checker_finds_nothing_serious(browser, site, theme):
    names = ["index", "02_tfidf", "zh/exercises/02_tfidf", "glossary", "manual/slides"]
    device = DESKTOP if theme == "light" else PHONE
    with browser.new_page(color_scheme=theme, **device) as page:
        for name in names:
            visit(page, f"{site.as_uri()}/{name}.html")
            found = Axe().run(page).response["violations"]
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == [], name


@pytest.mark.parametrize(
    ("home", "query", "lesson"),
    [("", "inverse DOCUMENT frequency", "02"), ("zh/", "逆文档频率", "02"), ("zh/", "词向量", "0")],
)
def test_search_from_disk_by_keyboard(browser, site, home, query, lesson):
    with browser.new_page(**DESKTOP) as page:
        visit(page, f"{site.as_uri()}/{home}exercises/{LESSONS[1]}.html")
        page.keyboard.press("/")
        page.keyboard.type("<img src=x>")
        expect(page.locator("dialog [role=status]")).to_contain_text("0")
        page.locator("dialog input").fill(query)
        expect(page.locator("dialog li").first).to_contain_text(query, ignore_case=True)
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile(rf"book/{home}{lesson}\w+\.html#."))


def test_the_language_switches_in_place_and_an_answer_waits(browser, site):
    with browser.new_page(**DESKTOP) as page:
        visit(page, f"{site.as_uri()}/02_tfidf.html#s2.3")
        page.get_by_role("link", name="中文版").dispatch_event("click")
        page.wait_for_url("**/zh/02_tfidf.html#s2.3")
        expect(page.locator("[id='s2.3']")).to_be_in_viewport()
        answer = page.locator("details.answer").first
        expect(answer.locator(".cell").first).to_be_hidden()
        answer.locator("summary").first.press("Enter")
        expect(answer.locator(".cell").first).to_be_visible()


def work(page, frame, hand):
    """Move the first slider by hand, or else use the first control that there is."""
    frame.locator("body[data-ready]").wait_for(state="attached")
    before = frame.locator("#view").inner_html()
    for control in frame.locator("[data-control]:not([aria-disabled=true]):visible").all():
        kind, box = control.get_attribute("data-control"), control.bounding_box()
        press = control.tap if hand == "touch" else control.click
        if kind == "text":
            press()
            page.keyboard.press("Backspace")
        elif hand == "keyboard" or control.evaluate("e => e.tagName") == "SELECT":
            control.press("Enter" if kind == "button" else "ArrowDown")
        else:
            press(position={"x": box["width"] * (0.1 if hand == "mouse" else 0.9), "y": 8})
        page.wait_for_timeout(100)
        if frame.locator("#view").inner_html() != before:
            return True
    return False


@pytest.mark.parametrize("name", ["index", *LESSONS])
def test_an_explorable_works_in_its_page_by_mouse_keyboard_and_touch(browser, site, name):
    with browser.new_page(has_touch=True, **DESKTOP) as page:
        visit(page, f"{site.as_uri()}/{name}.html")
        holder = page.locator(".explorable:visible").first
        holder.scroll_into_view_if_needed()
        for hand in ("mouse", "keyboard", "touch"):
            assert work(page, holder.frame_locator("iframe"), hand), hand


def test_an_explorable_works_on_a_slide_without_turning_it(browser, site):
    with browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
        page.goto(f"{site.as_uri()}/slides/02_tfidf.html")
        page.evaluate("deckReady")
        at = page.evaluate("Reveal.getSlides().findIndex(s => s.querySelector('.explorable'))")
        page.evaluate(f"Reveal.slide({at}, 0, 99)")
        assert work(page, page.frame_locator(".present iframe"), "keyboard")
        assert page.evaluate("Reveal.getIndices().h") == at
        frame = page.locator(".present iframe").bounding_box()
        assert frame["width"] > 1000 and frame["y"] + frame["height"] < 1080


def found_for(page, query):
    page.locator("dialog input").fill(query)
    expect(page.locator("dialog [role=status]")).to_contain_text(re.compile(r"[1-9]"))
    return page.locator("dialog li a").evaluate_all("links => links.map((a) => a.href)")


@pytest.mark.parametrize(
    ("home", "query", "lesson"),
    [
        ("", "Zipf's law", "01"),
        ("", "TF-IDF", "02"),
        ("", "what is perplexity?", "03"),
        ("", "nearest neighbors", "04"),
        ("zh/", "什么是困惑度", "03"),
        ("zh/", "层次softmax", "07"),
        ("zh/", "霍夫曼", "07"),
        ("zh/", "哈夫曼", "07"),
    ],
)
def test_search_puts_first_the_lesson_that_teaches_it(browser, site, home, query, lesson):
    with browser.new_page(**DESKTOP) as page:
        visit(page, f"{site.as_uri()}/{home}index.html")
        page.keyboard.press("/")
        assert re.search(rf"book/{home}{lesson}_\w+\.html#.", found_for(page, query)[0])


def test_search_recovers_from_a_failed_load_and_lands_on_a_glossary_term(browser, served):
    with browser.new_page(**DESKTOP) as page:
        page.route("**/search-index.js", lambda route: route.abort(), times=1)
        visit(page, f"{served}/index.html")
        page.keyboard.press("/")
        expect(page.locator("dialog [role=status]")).to_contain_text("did not load")
        visit(page, next(link for link in found_for(page, "perplexity") if "glossary" in link))
        expect(page.locator("tr:target")).to_be_in_viewport()
        expect(page.locator("tr:target td").first).to_have_text("perplexity")


def test_back_and_reload_return_to_where_the_reader_was(browser, served):
    with browser.new_page(**DESKTOP) as page:
        visit(page, f"{served}/02_tfidf.html")
        page.locator("#contents a[href='#s2.1']").click()
        place = page.locator("[id='s2.4']")
        page.mouse.move(700, 400)
        page.mouse.wheel(0, place.bounding_box()["y"] - 300)
        page.wait_for_timeout(1000)
        expect(place).to_be_in_viewport()
        for link in ("#contents a[href='#s2.2']", "#contents a[href$='glossary.html']"):
            page.locator(link).click()
            page.wait_for_timeout(500)
            page.go_back()
            expect(place).to_be_in_viewport(timeout=30_000)
        page.reload()
        expect(place).to_be_in_viewport(timeout=30_000)


def test_on_a_phone_a_figure_enlarges_and_nothing_is_clipped_unannounced(browser, site):
    with browser.new_page(**PHONE) as page:
        visit(page, f"{site.as_uri()}/02_tfidf.html")
        figure = page.locator("a.enlarge img:visible").first
        figure.tap()
        enlarged = page.locator(".enlarged img")
        assert enlarged.bounding_box()["width"] >= 1.5 * figure.bounding_box()["width"]
        page.touchscreen.tap(180, 350)
        expect(enlarged).to_have_count(0)
        cues = page.evaluate("""[...document.querySelectorAll(".table, .math.display")]
            .filter((box) => box.checkVisibility() && box.scrollWidth > box.clientWidth + 1)
            .map((box) => getComputedStyle(box, "::before").content)""")
        assert set(cues) == {'"Scroll sideways for the rest →"'}
        assert page.locator(".table[style*='font-size']:not([tabindex])").count() > 0
        assert page.locator(".math.display[tabindex]").count() == 0


def test_the_chinese_book_has_its_own_setting_up_page(browser, site):
    with browser.new_page(**DESKTOP) as page:
        visit(page, f"{site.as_uri()}/zh/index.html")
        page.keyboard.press("/")
        assert any("zh/manual/setup.html" in link for link in found_for(page, "安装")[:3])
