"""People's judgements of meaning, to score vectors against."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordspace.datasets.store import lines, verified
from wordspace.support.checks import require_choice


class Question(NamedTuple):
    """a : b :: c : d"""

    a: str
    b: str
    c: str
    d: str
    section: str


class Lee(NamedTuple):
    documents: list[str]
    background: list[str]
    ratings: NDArray[np.float64]


class Questions(NamedTuple):
    """Question i is answered by paragraphs[relevant[i]]."""

    paragraphs: list[str]
    questions: list[str]
    relevant: list[int]


def word_pairs(name: str) -> list[tuple[str, str, float]]:
    """(word, word, mean rating). All but wordsim353 and simlex999 are downloads.

    name: one of those, "rare_words" or "mturk287"; in Chinese, "wordsim240" or "wordsim297".
    """
    english = ["wordsim353", "simlex999", "rare_words", "mturk287"]
    require_choice([*english, "wordsim240", "wordsim297"], name=name)
    rows = (line.split("\t") for line in lines(name) if not line.startswith("#"))
    return [(a.strip(), b.strip(), float(rating)) for a, b, rating in rows]


def analogies(name: str = "google") -> list[Question]:
    """Analogy questions. The Chinese sets, ca8_semantic and ca8_morphological, are downloads.

    name: one of those, or "google".
    """
    require_choice(["google", "ca8_semantic", "ca8_morphological"], name=name)
    questions, section = [], ""
    for line in lines(name):
        if line.startswith(":"):
            section = line[1:].strip()
        else:
            a, b, c, d = line.split()
            questions.append(Question(a, b, c, d, section))
    return questions


def lee() -> Lee:
    """50 news items, 300 more to fit on, and the 50 by 50 matrix of rated similarity, 0 to 1."""
    upper = np.loadtxt(lines("lee_ratings"))
    documents = lines("lee_documents", encoding="latin-1")
    return Lee(documents, lines("lee_background"), np.maximum(upper, upper.T))


def xquad(lang: str) -> Questions:
    """240 Wikipedia paragraphs and 1,190 questions, in one order in both languages. A download.

    lang: "en" or "zh".
    """
    paragraphs = _xquad_paragraphs(lang)
    asked = [(qa["question"], i) for i, p in enumerate(paragraphs) for qa in p["qas"]]
    return Questions(
        [paragraph["context"].strip("\ufeff ") for paragraph in paragraphs],
        [question.strip() for question, _ in asked],
        [position for _, position in asked],
    )


def xquad_answers(lang: str) -> list[str]:
    """The answer to each question of `xquad`: a few words that people marked in its paragraph.

    lang: "en" or "zh".
    """
    return [qa["answers"][0]["text"].strip() for p in _xquad_paragraphs(lang) for qa in p["qas"]]


def _xquad_paragraphs(lang: str) -> list[dict[str, Any]]:
    require_choice(["en", "zh"], lang=lang)
    articles = json.loads(verified(f"xquad_{lang}").read_bytes())["data"]
    return [paragraph for article in articles for paragraph in article["paragraphs"]]
