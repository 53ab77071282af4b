"""Cutting English, Chinese and mixed text into sentences."""

import re
from itertools import groupby

_NEVER_LAST = "mr mrs messrs dr prof mt vs cf viz e.g i.e approx"
_TITLES = "Ms St Gen Gov Sen Rep Rev Hon Capt Col Lt Sgt Maj Adm Ft"  # "ms." can end a sentence
_BEFORE_NUMBER = (
    "no nos fig figs eq vol p pp ch sec art ca jan feb mar apr aug sep sept oct nov dec"
)
_MAYBE_LAST = "etc al inc ltd co corp bros jr sr st dept ave"
_OPENER = (
    "The|A|An|This|That|These|Those|There|It|Its|I|We|You|He|She|They|His|Her|Our|Their|My|But|And|"
    "So|Then|Yet|If|When|In|On|At|As|For|What|Why|How|However"
)


def _after(abbreviations: str) -> str:
    """True just after one of them and its point. Python looks behind by one width at a time."""
    by_width = groupby(sorted(abbreviations.split(), key=len), key=len)
    choices = ("|".join(map(re.escape, words)) for _, words in by_width)
    return "|".join(rf"(?<=(?<![A-Za-z0-9'’])(?:{choice})\.)" for choice in choices)


_HAN = r"[\u4e00-\u9fff]"
_CLOSERS = r"""["'”’)\]]*+"""
_GAP = rf"""{_CLOSERS} \s++ ["“]?"""
_NOT_A_FULL_STOP = rf"""
    (?i:{_after(_NEVER_LAST)}) | {_after(_TITLES)}
  | (?= \s++ \d ) (?i:{_after(_BEFORE_NUMBER)})
  | (?! {_GAP} [A-Z] ) (?i:{_after(_MAYBE_LAST)})
  | (?: (?<= (?<![\w'’]) [A-HJ-Z] \. ) | (?<= [A-Za-z] \. [A-Za-z] \. ) )     # J. Lee, U.S. Army
    (?! {_GAP} (?:{_OPENER}) \b (?!\.) )
  | (?<= (?<![^\n]) \d \. ) | (?<= (?<![^\n]) \d\d \. )                      # an item's number
"""
_BOUNDARY = re.compile(
    rf"""
    [.!?。！？｡।؟《〈\n]
    (?: (?<=\.) (?= {_CLOSERS} \s ) (?: (?<=[a-z]{{7}}\.) | (?!{_NOT_A_FULL_STOP}) ) {_CLOSERS}
      | (?P<chinese> (?<=[。！？｡।؟]) [。！？!?]*+ | (?<={_HAN}[!?]) [!?]*+
          | (?<=[!?]) (?= ["']? {_HAN} ) ) [”’」』）)\]】]*+
      | (?<=[!?]) (?: (?=\s) | {_CLOSERS} (?= \s++ [^a-z] ) )                # "Is it?" she asked
      | (?P<title> (?<=《) [^《》\n]{{0,100}} 》 | (?<=〈) [^〈〉\n]{{0,100}} 〉 )
      | (?P<blank> (?<=\n) [^\S\n]*+ \n )
    )
    """,
    re.VERBOSE,
)


def split_sentences(text: str) -> list[str]:
    """Cut a `text` after 。！？, after . ! ? before a space, and at blank lines.

    Common abbreviations, initials and the marks inside a 《title》 end no sentence.

    >>> split_sentences("Dr. Li drinks tea. 你呢？我也是。")
    ['Dr. Li drinks tea.', '你呢？', '我也是。']
    """
    return [sentence for part in sentence_parts(text) if (sentence := part.strip())]


def sentence_parts(text: str) -> list[str]:
    """The sentences with the space around them, so that together they are the text."""
    parts, start, counted, is_open = [], 0, 0, {'"': False, "'": False}
    for match in _BOUNDARY.finditer(text):
        end, kind = match.end(), match.lastgroup
        if kind == "blank":
            counted, is_open = end, dict.fromkeys(is_open, False)
        elif kind == "chinese" and text[end : end + 1] in is_open:
            # With no space to go by, a straight quote closes only if one is open.
            is_open = {q: was ^ bool(text.count(q, counted, end) % 2) for q, was in is_open.items()}
            counted = end
            end += is_open[text[end]]
        if kind != "title":
            parts.append(text[start:end])
            start = end
    parts.append(text[start:])
    return parts
