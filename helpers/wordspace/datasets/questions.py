"""A small collection with questions about it, for answering from documents."""

import tomllib
from typing import NamedTuple

from wordspace.datasets.store import verified
from wordspace.support.checks import require_choice


class Case(NamedTuple):
    """A `question`, the `gold` words that answer it, and the title of the `page` that has them."""

    question: str
    gold: str
    page: str


class Handbook(NamedTuple):
    pages: dict[str, str]
    cases: list[Case]
    unanswerable: list[str]


def handbook(lang: str) -> Handbook:
    """An imaginary college's 16 `pages` by title, 96 `cases` and 32 `unanswerable` questions.

    All are model-written, and in the pages' order. The unanswerable ones take turns: one on a
    page's topic, then one that is not about the college.

    lang: "en" or "zh".
    """
    require_choice(["en", "zh"], lang=lang)
    pages = tomllib.loads(verified(f"handbook_{lang}").read_text(encoding="utf-8"))
    cases = [
        Case(question, gold, title)
        for title in pages
        for question, gold in pages[title]["questions"]
    ]
    return Handbook(
        {title: page["text"] for title, page in pages.items()},
        [case for case in cases if case.gold],
        [case.question for case in cases if not case.gold],
    )
