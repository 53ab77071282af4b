"""One spelling for what reads the same."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

# ASCII and everyday Chinese need no respelling. This finds the runs of anything else.
_UNUSUAL = re.compile("[^\0-\x7f、。\u4e00-\u9fff]+")
_INVISIBLE = regex.compile(r"(?V1)[\p{Default_Ignorable_Code_Point}--\u200b]")
_APOSTROPHE = regex.compile("[’´ʼ]")
# NFKC takes quadratic time to sort a pile of accents. No script needs over 30 (Unicode Annex 15).
_EXCESS_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
# NFKC would glue these to their neighbours: ①5 would become 15, 10⁶ 106 and Apple™ appletm.
_SIGN = regex.compile(
    r"(?V1)[⁰¹²³⁴-⁹]+|[[\p{No}\p{Nl}\p{dt=Circle}\p{dt=Square}™℠№㋀-㋋㍘-㍰㏠-㏾]--[₀-₉\p{Han}]]"
)
_NUMBER_BASE = re.compile(r"[₀-₉](?<=\d.)")  # 101₂, but not H₂O


def normalize(text: str) -> str:
    """Full-width ＧＰＵ and GPU both become gpu."""
    return text.lower() if text.isascii() else _respelt(text, _folded)


def prepare(text: str) -> str:
    """Normalise running text, keeping apart what only its original spelling shows to be apart."""
    if text.isascii():
        return text.lower()
    text = text.replace("，", " ").replace("﹐", " ")  # 100，200 is two numbers, unlike 100,200
    return _respelt(_NUMBER_BASE.sub(r" \g<0>", text), _spaced)


def as_phrase(words: str) -> str:
    """A token of several words is spelt new_york everywhere, since a vector file has no spaces."""
    return "_".join(words.split())


def _respelt(text: str, respell: Callable[[str], str]) -> str:
    text = _UNUSUAL.sub(lambda run: respell(run[0]), text)
    return unicodedata.normalize("NFC", text).lower()  # an accent joins the letter before its run


@lru_cache(maxsize=2**14)
def _folded(run: str) -> str:
    run = _APOSTROPHE.sub("'", _INVISIBLE.sub("", run))
    return unicodedata.normalize("NFKC", _EXCESS_MARKS.sub(r"\1", run))


@lru_cache(maxsize=2**14)
def _spaced(run: str) -> str:
    return _folded(_SIGN.sub(r" \g<0> ", run))
