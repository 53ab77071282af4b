"""The course's decks, as a lecturer would project them."""

import re
from decimal import Decimal

import pytest

from coursekit.build.lesson import restore_outputs
from coursekit.slides.deck import slides_of
from coursekit.source.lessons import read_source
from coursekit.source.paths import all_sources, name_of, notebook_path

each_deck = pytest.mark.parametrize(
    ("source", "lang"),
    [pytest.param(s, x, id=f"{name_of(s)}-{x}") for s in all_sources() for x in ("en", "zh")],
)


def with_outputs(source, lang):
    lesson = read_source(source, lang)
    assert restore_outputs(lesson, notebook_path(source, lang)), "run `wordspace build`"
    return lesson


def numbers(text):
    whole = re.sub(r"(?<=\d)(,|\{,\}|_|\\,)(?=\d{3}(?!\d))", "", text)
    return set(map(Decimal, re.findall(r"[0-9]+(?:\.[0-9]+)?", whole)))


def unsupported_numbers(source, lang):
    """Those typed on a slide that stand nowhere in the prose, code or outputs."""
    known, lesson = set(), with_outputs(source, lang)
    for cell in lesson.cells:
        known |= numbers(cell.source)
        for output in cell.get("outputs", []):
            if "image/png" not in (data := output.get("data", {})):
                cells_of_table = re.findall(r"<t[dh]\b[^>]*>([^<]*)", data.get("text/html", ""))
                printed = [output.get("text", ""), data.get("text/plain", ""), *cells_of_table]
                known |= numbers(" ".join(printed))
    found = []
    for slide in slides_of(source, lang, lesson):
        typed = "\n".join(part.content for part in slide.parts if isinstance(part.content, str))
        typed = re.sub(r"(?m)^\d+\. ", "", typed)  # a list's own numbering
        found += [(slide.heading, str(n)) for n in numbers(f"{slide.heading} {typed}") - known]
    return found


@each_deck
def test_a_deck_is_a_lecture_a_sitting_and_its_numbers_come_from_the_lesson(source, lang):
    slides = slides_of(source, lang, with_outputs(source, lang))
    sittings = source.read_text("utf-8").count("\n## Sitting ") or 1
    assert 25 <= len(slides) <= 45 * sittings
    notes = [slide.notes.strip() for slide in slides]
    assert len(set(notes) - {""}) == len(slides), "each slide has notes of its own"
    assert max(map(len, notes)) < 700
    assert slides[0].is_title and not any(slide.flows for slide in slides)
    assert unsupported_numbers(source, lang) == []


def test_a_number_from_nowhere_is_noticed(lesson):
    source = lesson("## 1,000 cups\n5 cost $0.50$, or 0.51\n{{code tea 1-3}}", "1000 at 0.5")
    assert unsupported_numbers(source, "en") == [("1,000 cups", "0.51")]
