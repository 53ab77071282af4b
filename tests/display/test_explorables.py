"""What the explorables compute, and how they behave in a browser."""

import base64
import json
import re
from html import unescape
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import torch
from axe_playwright_python.sync_playwright import Axe
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect

import wordspace as ws
from coursekit.slides.browser import open_browser
from wordspace.display import explore
from wordspace.display.explorables.quantising import quantise

MARKUP = "</script><img/src='x'onerror=\"alert(1)\">&amp;"
WORDS = ["tea", "绿茶", MARKUP, "well-known", *(f"w{n}" for n in range(26))]
MATRIX = np.random.default_rng(0).normal(size=(30, 12))
VECTORS = ws.WordVectors(WORDS, MATRIX)
SERIOUS = ("serious", "critical")
SENTENCES = [s.split() for s in ("we drink tea", "we drink it", f"we read {MARKUP} we drink")]


def training():
    table = MATRIX[:6, :3].copy()

    def step(pair):
        table[pair[0]] += 0.1 * table[pair[1]]
        return 1 / np.linalg.norm(table)

    return explore.training(step, [(0, 1), (2, 3), (4, 5)] * 20, {"C": table}, WORDS[:6])


EXAMPLES = {
    "vectors": lambda: explore.vectors({"menu": [4, 1], MARKUP: [1, 3]}, ["tea", "绿茶"]),
    "ranking": lambda: explore.ranking(
        lambda b=0.5: {"short": 1 + b, MARKUP: 1.75, "long": 2 - b}, b=[0, 0.5, 1]
    ),
    "neighbours": lambda: explore.neighbours(
        lambda rank: ws.WordVectors(WORDS, MATRIX[:, :rank]), WORDS[:3], rank=[2, 6, 12]
    ),
    "next_word": lambda: explore.next_word(
        {"flat": lambda word, history: 0.1, "counts": lambda word, history: word == "drink"},
        SENTENCES,
        "we",
    ),
    "training": training,
    "classifier": lambda: explore.classifier(
        {"good": 1, "bad": -2, "don't": -0.5, "好喝": 3, "好": 9}, 0.25, f"{MARKUP} good, not bad"
    ),
    "search": lambda: explore.search(
        {"tea": {0: 1, 1: 2}, "green": {0: 1}},
        {"flat": lambda word, n: 1, "later": lambda word, n: 3 * n + 1},
        [f"green tea {MARKUP}", "unfortunately " * 9 + "tea tea" + " notwithstanding" * 9],
        "green tea",
    ),
    "attention": lambda: explore.attention(
        {
            text: (["we", MARKUP, "绿茶"], np.random.default_rng(n).dirichlet([1] * 3, (2, 4, 3)))
            for n, text in enumerate(["first", "second"])
        },
        focus="绿茶",
    ),
    "merges": lambda: explore.merges(
        {str(size): ws.BPE(size).fit(["é é", MARKUP, "绿茶"] * 2) for size in (300, 260)},
        ["é é", MARKUP, "绿茶"],  # one merge respells é; ASCII would read the same
    ),
    "huffman": lambda: explore.huffman(
        {"the": "0", "tea": "10", MARKUP: "11"}, {"the": 6, "tea": 3, MARKUP: 1}
    ),
    "atlas": lambda: explore.atlas(
        {"English": {"one": VECTORS, "two": ws.WordVectors(WORDS, MATRIX[::-1])}},
        examples={"English": ["tea", "w1 - w2 + w3"]},
    ),
}
each_example = pytest.mark.parametrize("name", EXAMPLES)


def data_of(explorable):
    return json.loads(re.search(r'id="given">(.*?)</script>', unescape(explorable.html))[1])["data"]


@pytest.fixture(autouse=True)
def english_again():
    yield
    ws.use_language("en")


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(has_touch=True)


@pytest.fixture
def show(tab, tmp_path):
    """Open an explorable from disk. A script error or a request for anything else fails."""
    faults, path = [], tmp_path / "page.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url == path.as_uri() or faults.append(request.url),
    }

    def show(explorable, width=1280, style=""):
        path.write_text(
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Page</title><body '
            f'style="font-size:28px;{style}" onkeydown="window.heard=true">{explorable.html}',
            encoding="utf-8",
        )
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(path.as_uri())
        tab.frames[1].wait_for_selector("body[data-ready]")
        return tab.frames[1]

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def drag(tab, hand, start, end):
    if hand == "mouse":
        tab.mouse.move(*start)
        tab.mouse.down()
        tab.mouse.move(*end, steps=2)
        tab.mouse.up()
        return
    screen = tab.context.new_cdp_session(tab)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    screen.detach()


def work(frame, hand):
    """Use one control of any explorable, found by its data-control."""
    ready = "[data-control={}]:not([aria-pressed=true], [aria-disabled=true])"
    for kind in ("handle", "slider", "button"):
        controls = frame.locator(ready.format(kind))
        if controls.count():
            break
    control = controls.first if kind == "slider" else controls.last
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if hand == "keyboard":
        control.press("Enter" if kind == "button" else "ArrowRight")
    elif kind == "handle":
        drag(frame.page, hand, (x, y), (x + 70, y - 50))
    else:
        press = control.click if hand == "mouse" else control.tap
        press(position={"x": box["width"] - 6, "y": box["height"] / 2})


@pytest.mark.slow
@each_example
def test_each_works_by_mouse_keyboard_and_touch(show, name):
    explorable = EXAMPLES[name]()
    for hand, width in (("mouse", 1280), ("keyboard", 1280), ("touch", 360)):
        frame = show(explorable, width)
        view = frame.locator("#view")
        before = view.text_content()
        work(frame, hand)
        expect(view).not_to_have_text(before)
        assert frame.locator("img").count() == 0
        assert frame.evaluate("document.body.scrollWidth <= innerWidth && !parent.heard")
        frame.wait_for_function("Math.abs(innerHeight - document.body.offsetHeight) < 3")
        assert width == 360 or frame.evaluate("innerHeight") < 600  # leaves a slide its heading
        expect(frame.page.locator(".wordspace-explorable > p")).to_be_hidden()


@pytest.mark.slow
@each_example
@pytest.mark.parametrize(("lang", "style"), [("en", ""), ("zh", "color:#eee;background:#111")])
def test_each_is_accessible_in_both_languages_and_themes(show, name, lang, style):
    ws.use_language(lang)
    frame = show(EXAMPLES[name](), style=style)
    found = Axe().run(frame).response
    assert [fault for fault in found["violations"] if fault["impact"] in SERIOUS] == []
    assert "color-contrast" in [rule["id"] for rule in found["passes"]]  # it saw into the frame
    assert bool(re.search("[\u4e00-\u9fff]", frame.text_content("header"))) == (lang == "zh")


@pytest.mark.slow
def test_the_theme_follows_the_page_and_escape_returns_the_keys(show, tab):
    frame = show(EXAMPLES["vectors"]())
    expect(frame.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.evaluate("document.body.style.color = 'white'")
    expect(frame.locator("html")).to_have_class("dark")
    frame.locator("button").first.press("Escape")
    tab.keyboard.press("ArrowRight")
    assert tab.evaluate("window.heard")


@pytest.mark.slow
def test_the_pages_arithmetic_gives_the_right_numbers(show):
    frame = show(EXAMPLES["vectors"]())
    frame.get_by_text("Repeat document a").click()
    expect(frame.locator("#view")).to_contain_text("8 × 1 + 2 × 3 = 14")
    expect(frame.locator("#status")).to_contain_text(f"{ws.cosine([4, 1], [1, 3]):.2f}")

    frame = show(EXAMPLES["ranking"]())
    frame.locator("input").press("End")
    expect(frame.get_by_role("listitem").first).to_have_text("1short2.00▲1")

    frame = show(EXAMPLES["next_word"]())
    frame.get_by_role("button", name="read").click()
    expect(frame.locator("tr").last.locator("td")).to_have_text(["10.0", "∞"])

    frame = show(EXAMPLES["huffman"]())
    frame.locator("input").fill(MARKUP)
    expect(frame.locator("#view")).to_contain_text("0.40 × 0.25 = 0.1")

    frame = show(EXAMPLES["training"]())
    expect(frame.locator("#status")).to_contain_text("Rows that moved: 1 of 6 in C")


@pytest.mark.slow
def test_training_names_every_point_of_a_pile_and_says_which_table_it_is_from(show):
    words = [f"w{n}" for n in range(11)]
    tables = {"C": np.ones((11, 2)), "U": np.ones((11, 2))}

    def step(_):
        tables["C"][0] -= 0.1
        return 1

    labels = show(explore.training(step, [0] * 3, tables, words)).locator("[role=img] text.halo")
    expect(labels).to_have_count(22)
    assert set(labels.all_text_contents()) == {*words, *(f"[{word}]" for word in words)}
    corners = labels.evaluate_all("all => all.map(t => [t.getBBox().x, t.getBBox().y])")
    assert all(abs(x - a) > 15 or abs(y - b) > 10 for (x, y), (a, b) in combinations(corners, 2))


@pytest.mark.slow
def test_the_atlas_asks_and_answers_with_words_beyond_its_map(show):
    frame = show(explore.atlas({"English": {"one": VECTORS}}, size=10, extra=18))
    frame.locator("input").fill("w20")
    expected = [word for word, _ in VECTORS.most_similar("w20", top=29) if word in WORDS[:28]]
    assert set(expected[:3]) - set(WORDS[:10])
    assert frame.locator(".word").all_text_contents()[:3] == expected[:3]
    expect(frame.locator("#status")).to_contain_text("drawn beside its nearest")
    frame.locator("input").fill("w25")
    expect(frame.locator("#status")).to_contain_text("is not among the 28 words")


@pytest.mark.slow
def test_the_atlas_agrees_with_the_library(show):
    frame = show(EXAMPLES["atlas"]())
    for typed, expected in {
        " TEA ": VECTORS.most_similar("tea", top=3),
        "well-known": VECTORS.most_similar("well-known", top=3),
        "w1－w2＋w3": VECTORS.analogy("w2", "w1", "w3", top=3),
    }.items():
        frame.locator("input").fill(typed)
        assert frame.locator(".word").all_text_contents()[:3] == [word for word, _ in expected]
        cosines = [float(text) for text in frame.locator("small").all_text_contents()[:3]]
        assert cosines == pytest.approx([cosine for _, cosine in expected], abs=0.015)
    frame.locator("input").fill("<b>x</b>")
    expect(frame.locator("#status")).to_contain_text("“<b>x</b>” is not among the 30 words")
    canvas = frame.locator("canvas")
    box = canvas.bounding_box()
    for hand in ("mouse", "touch", "keyboard"):
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        if hand == "keyboard":
            canvas.press("ArrowLeft")
        else:
            drag(frame.page, hand, (box["x"] + 99, box["y"] + 99), (box["x"] + 130, box["y"] + 99))
        frame.wait_for_function(
            "old => document.querySelector('canvas').toDataURL() != old", arg=before
        )


def test_every_explorable_has_an_example_here():
    assert {name for name in dir(explore) if not name.startswith("_")} == set(EXAMPLES)


@each_example
def test_the_output_is_marked_and_has_a_constant_text(name):
    data, metadata = DisplayFormatter().format(EXAMPLES[name]())
    assert metadata == {"wordspace": {"explorable": name}}
    assert data["text/plain"] == f"<explorable: {name}>"
    assert "<img" not in data["text/html"]


def test_a_ranking_is_sorted_and_starts_at_the_default():
    data = data_of(EXAMPLES["ranking"]())
    assert data["controls"][0]["first"] == 1
    assert [data["names"][row[0]] for row in data["lists"]] == ["long", MARKUP, "short"]


@pytest.mark.slow
def test_a_negative_score_points_left_of_zero(show):
    frame = show(explore.ranking(lambda b: {"good": 2, "poor": -1}, b=[0]))
    good, poor = (
        max((bar.bounding_box() for bar in row.locator(".bar").all()), key=lambda box: box["width"])
        for row in frame.get_by_role("listitem").all()
    )
    assert poor["x"] + poor["width"] == pytest.approx(good["x"], abs=2)
    assert poor["width"] == pytest.approx(good["width"] / 2, abs=1)


def test_next_word_offers_seen_and_unseen_words_and_links_their_histories():
    states = data_of(EXAMPLES["next_word"]())["states"]
    assert [row[:2] for row in states[0]] == [["drink", 3], ["read", 1], ["we", 0]]
    assert [row[0] for row in states[states[0][0][2]][:2]] == ["tea", "it"]


@pytest.mark.parametrize("context", [1, 2, 3])
def test_next_word_leads_on_from_every_choice_until_the_sentence_ends(context):
    ranks = np.random.default_rng(0).zipf(1.3, (1500, 12))
    sentences = [[*("w" + chr(0x4E00 + rank % 5000) for rank in row), "</s>"] for row in ranks]
    sentences += [["a", "b", "c", *sentences[0]]] * 20
    page = explore.next_word({"flat": lambda w, h: 0.1}, sentences, "a b c", context=context)
    states = data_of(page)["states"]
    assert 20 < len(states) < 2100 and all(states)
    assert {word for rows in states for word, _, after, _ in rows if after < 0} == {"</s>"}


def test_training_follows_a_torch_parameter_through_every_example():
    table = torch.nn.Parameter(torch.ones(3, 2))

    def step(example):
        with torch.no_grad():
            table[example[0]] += 1
        return table.sum()

    data = data_of(explore.training(step, torch.tensor([[1, 2]] * 500), {"C": table}, "abc"))
    assert data["frames"][-1][:3] == [500, "b → c", 1006]
    moves = np.frombuffer(base64.b64decode(data["tables"][0]["moves"]), "<f4").reshape(-1, 3, 5)
    assert moves[-1, :2] == pytest.approx(np.array([[1, 1, 1, 1, 0], [500, 500, 501, 501, 2**0.5]]))


def test_training_waits_for_examples_about_the_words_that_are_shown():
    table = MATRIX.copy()

    def step(word):
        table[word] += 1
        return 1

    examples = [*range(30)] * 5
    data = data_of(explore.training(step, examples, {"C": table}, WORDS, show=["w3", "w9"]))
    assert [label for _, label, *_ in data["frames"]] == ["w3", "w9"] * 5


def test_training_counts_the_moved_rows_that_are_not_drawn():
    inputs, outputs = np.zeros((21, 2)), np.zeros((20, 2))

    def step(word):
        inputs[[word, 20]] += 1
        outputs[:] += 1
        return 1

    tables, words = {"C": inputs, "U": outputs}, WORDS[:21]
    data = data_of(explore.training(step, [0], tables, words, show=words[:2]))
    assert data["frames"][0][4] == [[2, 21], [20, 20]]
    with pytest.raises(ValueError, match="a row for each"):
        explore.training(step, [0], tables, words, show=words[-2:])


def test_quantised_vectors_keep_to_their_budget():
    packed = quantise(np.random.default_rng(0).normal(size=(400, 100)), bits_per_row=160)
    assert len(base64.b64decode(packed["levels"])) == 400 * 160 / 8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.vectors({"a": [1, 2, 3], "b": [1, 2]}, ["x", "y"]), "two numbers"),
        (lambda: explore.ranking(lambda query: {}, query="tea"), "list of values"),
        (lambda: explore.ranking(lambda a, b: 1 / 0, a=range(99), b=range(99)), "fewer values"),
        (lambda: explore.ranking(lambda b: {"x": np.nan}, b=[1]), "finite"),
        (lambda: explore.next_word({"m": lambda w, h: 0}, SENTENCES, "you"), "Nothing follows"),
        (lambda: explore.next_word({"m": lambda w, h: -2.3}, SENTENCES, "we"), "from 0 to 1"),
        (lambda: explore.training(print, [0], {"C": MATRIX}, WORDS), "return the example's loss"),
        (lambda: explore.training(abs, [0], {"C": MATRIX}, WORDS), "No row"),
        (lambda: explore.training(abs, [0], {"C": MATRIX.T}, WORDS), "a row for each"),
        (lambda: explore.huffman({"a": "0", "b": "01"}, {"a": 1, "b": 1}), "no leaf"),
        (lambda: explore.atlas({"GloVe": VECTORS}), "methods a language"),
        (lambda: explore.atlas({"en": {"m": VECTORS}}, examples={"en": ["x"]}), "no vector"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "explorables.md").read_text(encoding="utf-8")
    names = {}
    tables = pd.option_context("display.float_format", None, "display.max_colwidth", 50)
    with plt.rc_context(), np.printoptions(), tables:
        exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", manual)), names)
    plt.close("all")
    assert names["step"](("we", "drink")) < np.log(len(names["words"]))


def test_the_merges_shown_lead_from_the_bytes_to_the_tokenizers_own_tokens():
    texts = ["aaaaa banana  bandana\n", "绿茶和红茶 😀", "z"]
    bpe = ws.BPE(280).fit(texts * 2)
    [shown] = data_of(explore.merges({"mine": bpe}, texts))["stages"]
    for text, stages in zip(texts, shown, strict=True):
        assert len(stages[0]["tokens"]) == len(text.encode())
        assert stages[-1]["tokens"] == bpe(text)
        ranks = [stage["rank"] for stage in stages[1:]]
        assert ranks == sorted(set(ranks))
    with pytest.raises(ValueError, match="1 to 200 bytes"):
        explore.merges({"mine": bpe}, ["茶" * 67])


@pytest.mark.slow
def test_typed_text_is_scored_word_by_word(show):
    picture = show(EXAMPLES["classifier"]())
    picture.get_by_role("textbox").fill("Bad, BAD; don’t 好喝 oolong")
    expect(picture.locator("#view")).to_contain_text("bad × 2−4.00")
    expect(picture.locator("#view")).to_contain_text(
        "The sum is −1.25, so the probability of a positive review is 0.22"
    )
    expect(picture.locator("#status")).to_have_text("Out of vocabulary, so counted as 0: oolong")
    picture = show(EXAMPLES["search"]())
    expect(picture.locator("#view > div").first).to_contain_text("2.00 = green 1.00 + tea 1.00")
    picture.get_by_role("button", name="later").click()
    whole_words = r"^… (unfortunately )+tea tea( notwithstanding)+ …4.00 = tea 4.00$"
    expect(picture.locator("#view > div").first).to_have_text(re.compile(whole_words))
