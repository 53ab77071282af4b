"""Each check of the walk can fail; and the notes, a deck made from prose, and the handout work."""

import os
import re
import shutil
import socket
import subprocess
import sys

import pytest
from nbformat.v4 import new_output

import wordspace as ws
from coursekit.build.lesson import with_current_outputs
from coursekit.slides.browser import print_handout, show
from coursekit.slides.faults import walk

pytestmark = pytest.mark.slow
FULL = "\n".join(["- " + "word " * 15] * 10)
BAD = {  # heading: (content, fault)
    "raw": (r"The sum $\sum_i x_i is open", "raw LaTeX"),
    "macro": (r"$\nosuch x$", "maths error: Undefined control sequence"),
    "brace": (r"$$\frac{1}{2$$", "maths error"),
    "empty": ("", "empty slide"),
    "long": (f"{FULL}\n\n. . .\n\nOne\n\nmore\n\nstep", "overflows downwards"),
    "formula": ("$$" + "x + " * 40 + "y$$", "overflows sideways"),
    "column": ("$$" + "x + " * 20 + "y$$\n|||\n$$" + "x + " * 20 + "y$$", "overflows sideways"),
    "table": ("|" + "heading|" * 14 + "\n|" + "-|" * 14, "overflows sideways"),
    "clipped": ("> One\n>\n> two", "cut off"),
    "figure": ("- line\n" * 7 + "\n{{figure tea}}", "figure squeezed"),
    "glyph": ("A 🫖", "no glyph"),
}


def test_each_fault_is_found_on_its_slide(browser, deck):
    path = deck("\n\n".join(f"## {name}\n{text}" for name, (text, _) in BAD.items()))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        spoilt = "<style>blockquote { height: 40px; overflow: hidden }</style>"
        spoilt += f"<script>new Image().src = '{address}'; missing()</script>"
        path.write_bytes(path.read_bytes() + spoilt.encode())
        faults = walk(browser, path).faults
    expected = [f"outside request: {address}", "script error: missing is not defined"]
    expected += [f"slide {n} “{name}”: {BAD[name][1]}" for n, name in enumerate(BAD, 1)]
    assert [start for start in expected if not any(f.startswith(start) for f in faults)] == []
    assert len(faults) == len(expected), faults


def test_a_slide_holds_what_the_manual_says_and_prints_as_one_page(browser, deck):
    table = "|a|b|\n|-|-|\n" + "|1|2|\n" * 9
    listing = "```python\n" + "x = 1\n" * 18 + "```"
    bodies = [FULL, table, listing, "One\n\n. . .\n\nTwo\n{{figure tea}}", "{{output tea}}"]
    path = deck("\n\n".join(f"## {'汉' * 28}\n{body}" for body in bodies))
    assert walk(browser, path).faults == []
    pdf = print_handout(browser, path).read_bytes()
    assert re.findall(rb"/MediaBox \[(.*?)\]", pdf) == [b"0 0 960 540"] * 5


@pytest.mark.skipif(
    not shutil.which("pdftotext") and not (sys.platform == "linux" and os.environ.get("CI")),
    reason="needs pdftotext, of poppler",
)
def test_a_handout_shows_an_explorable(browser, deck):
    picture = ws.display.explore.vectors({"menu": [4, 1], "review": [1, 3]}, ["oolong", "mocha"])
    data, metadata = picture._repr_mimebundle_()
    outputs = [new_output("display_data", data, metadata=metadata)]
    path = deck("## One\nA\n\n## Two\n{{explorable tea}}", more_outputs=outputs)
    text = subprocess.check_output(["pdftotext", print_handout(browser, path), "-"], text=True)
    assert "oolong" in text and "mocha" in text


def test_the_speaker_view_has_the_notes_with_their_maths_and_font(browser, deck):
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        context.on("request", lambda request: requests.append(request.url))
        path = deck("## One\nA\n\n## Two\nB", prose="绿茶 $x^2$")
        show(page, path)
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        notes = opened.value.locator(".speaker-controls-notes .value")
        notes.locator("svg path").first.wait_for()
        assert notes.inner_text().strip() == "绿茶"
        opened.value.wait_for_function(
            "[...document.fonts].some(f => /Chinese/.test(f.family) && f.status == 'loaded')"
        )
        assert {url.split("?")[0] for url in requests} == {path.as_uri()}


def test_a_source_with_no_slides_is_paged_and_loses_nothing(browser, deck):
    words = [f"w{n}" for n in range(900)]
    prose = [
        "# My lesson\n\nAn introduction.\n\n## Empty\n\n## Long",
        " ".join(words[:600]),
        "\n".join(f"1. {word}" for word in words[600:630]),
        "| a | b |\n|-|-|\n" + "\n".join(f"| {word} | 1 |" for word in words[630:660]),
        "$$" + "x + " * 40 + "y$$",
        "|" + "heading|" * 14 + "\n|" + "-|" * 14,
        *(" ".join(words[n : n + 40]) + " $$y = x$$" for n in range(660, 900, 40)),
    ]
    printed = new_output("stream", text="line\n" * 5000)
    path = deck(prose="\n\n".join(prose), more_outputs=[printed])
    found = walk(browser, path)
    assert found.faults == []
    assert found.headings[:3] == ["My lesson", "My lesson", "Long"]
    assert 12 < len(found.headings) < 30
    with browser.new_page() as page:
        show(page, path)
        text = " ".join(page.locator(".column").all_text_contents())
        assert re.findall(r"w\d+", text) == words
        assert page.locator("figure").count() == 2
        assert page.locator("table:not(.printed):not(:has(thead))").count() == 0


def test_the_overview_shows_every_slide_and_opens_the_one_clicked(browser, deck):
    path = deck("\n\n".join(f"## Slide {n}\nA\n\n. . .\n\nB" for n in range(30)))
    with browser.new_page(viewport={"width": 1920, "height": 1080}) as page:
        show(page, path)
        page.keyboard.press("Escape")
        boxes = [slide.bounding_box() for slide in page.locator("section").all()]
        assert len({(box["x"], box["y"]) for box in boxes}) == 30
        assert all(0 <= box["x"] <= 1620 and 0 <= box["y"] <= 910 for box in boxes)
        page.locator("section").nth(17).click()
        assert page.locator("section.present h2").inner_text() == "Slide 17"
        assert page.locator("section.present").bounding_box()["width"] == pytest.approx(1920)


def test_an_upright_phone_scrolls_through_text_that_can_be_read(browser, deck):
    path = deck(f"## One\n{FULL}\n\n## Two\nA\n\n. . .\n\nB\n{{{{figure tea}}}}\n???\nSay this.")
    with browser.new_page(viewport={"width": 375, "height": 700}, is_mobile=True) as page:
        show(page, path)
        assert page.get_by_text("B", exact=True).bounding_box()["height"] > 20
        assert not page.get_by_text("Say this.").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_figure_is_judged_by_the_size_of_its_text(browser, deck, lesson):
    [first] = with_current_outputs(lesson(), "en").cells[-2].outputs[1:2]
    sizes = [{"image/png": {"width": 700, "smallest_text": pixels}} for pixels in (7, 15)]
    outputs = [new_output("display_data", first.data, metadata=size) for size in sizes]
    path = deck("## A\n{{figure tea 3}}\n\n## B\n{{figure tea 4}}", more_outputs=outputs)
    [fault] = walk(browser, path).faults
    assert fault.startswith("slide 1 “A”: figure squeezed: its smallest text is 10 px")
