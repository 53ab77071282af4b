"""What a word is: a run of letters and digits, or a piece of a run of Chinese characters.

We turn every other character into a space and then split, which is several times as fast as
matching each word with a pattern.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import regex

from wordspace.text.chinese import LATIN_WORDS, MIXED_WORDS, UserWords, cutter, reads_as_word
from wordspace.text.spelling import as_phrase, prepare

_HAN = "\u4e00-\u9fff々〇〡-〩〻\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0003ffff"
HAN_RUN = re.compile(f"([{_HAN}]+)")
_LETTER = rf"[^\W_{_HAN}]"  # or digit
# These match just after a mark that stays inside its word: don't, 3.14, 1,000.
_IN_LETTERS = rf"(?<={_LETTER}')(?={_LETTER})"
_IN_DECIMAL = r"(?<=\d\.)(?=\d)"
_IN_THOUSANDS = r"(?<=\d,)(?<!\d{4},)(?=\d{3}(?!\d))"
_INSIDE = f"{_IN_LETTERS}|{_IN_DECIMAL}|{_IN_THOUSANDS}"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|['.,](?:{_INSIDE})|{_INSIDE})"  # not within a word

# A pattern that starts with one fixed character is found ten times as fast as one with a choice.
_STRAY_APOSTROPHE = re.compile(f"'(?!{_IN_LETTERS})")
_POINT, _COMMA = re.compile(rf"\.{_IN_DECIMAL}"), re.compile(f",{_IN_THOUSANDS}")
# This table turns ASCII punctuation into spaces. Points and commas that must stay are first written
# as P and C, which lower-cased text cannot hold, and the table turns those back.
_BLANK_ASCII = bytes(
    b if b > 127 or chr(b).isalnum() or b in b"'" else 32 for b in range(256)
).translate(bytes.maketrans(b"PC", b".,"))
_ASCII = bytes(range(128))
# Latin and Cyrillic letters, punctuation and emoji can each be normalised alone. This finds any
# other character, such as an accent or a Chinese one, whose treatment depends on its neighbours.
_NEEDS_CONTEXT = re.compile("[^\x80-§©-®°±´-·º-įı-ɏЀ-ҁḀ-ỿ\u2010-‖‘-\u2029€™\U0001f300-\U0001faff]")
_OTHER_SYMBOLS = re.compile(rf"[^\0-\x7f{_HAN}\w]+")
_ACCENTS = regex.compile(rf"(?<={_LETTER})\p{{M}}+")
_LATIN_BY_HAN = re.compile(rf"[a-z1γ](?:(?=[{_HAN}])|(?<=[{_HAN}].))")


def split_words(text: str, whole: frozenset[str], chinese: UserWords) -> list[str]:
    """The words of a prepared text. Those in `whole` are kept so; `chinese` guides the cuts."""
    if not whole and not _may_have_dictionary_words(text):
        return plain_words(text, chinese)
    words, done = [], 0
    for match in any_of(whole).finditer(text):
        word = as_phrase(match[0])
        if word not in MIXED_WORDS or word in whole or reads_as_word(text, *match.span()):
            words += [*plain_words(text[done : match.start()], chinese), word]
            done = match.end()
    return words + plain_words(text[done:], chinese)


def alphabetic_words(text: str) -> bytes | None:
    """The words of a raw text in UTF-8, between spaces; None if it needs `split_words`.

    Most English has only a few characters beyond ASCII, and how to spell each is remembered.
    """
    if text.isascii():
        text = text.lower()
    else:
        encoded = text.encode("utf-8", "surrogatepass")
        others = encoded.translate(None, _ASCII).decode("utf-8", "surrogatepass")
        if _NEEDS_CONTEXT.search(others):
            return None
        text = encoded.lower().decode()
        for character in set(others):
            if (settled := _alone(character)) != character:
                text = text.replace(character, settled)
    return None if _has_latin_words(text) else _blanked(text)


@cache
def _alone(character: str) -> str:
    return _OTHER_SYMBOLS.sub(" ", prepare(character))


def plain_words(text: str, chinese: UserWords = ()) -> list[str]:
    text = _blanked(text if text.isascii() else _OTHER_SYMBOLS.sub(_blank, text)).decode()
    if text.isascii() or len(parts := HAN_RUN.split(text)) == 1:
        return text.split()
    runs, words = parts[1::2], parts[0].split()
    cut = cutter("".join(runs), chinese)
    for run, after in zip(runs, parts[2::2], strict=True):
        words += cut(run)
        if after != " ":
            words += after.split()
    return words


@lru_cache(maxsize=8)
def any_of(whole: frozenset[str]) -> re.Pattern[str]:
    """Finds these words and the dictionary's mixed ones, longest first, but not inside a word."""
    words = sorted({*whole, *LATIN_WORDS, *MIXED_WORDS}, key=lambda word: (-len(word), word))
    return re.compile(f"(?=[{_first_characters(words)}]){_EDGE}(?:{_spellings(words)}){_EDGE}")


def _first_characters(words: Iterable[str]) -> str:
    return "".join(sorted({re.escape(word[0]) for word in words}))


def _spellings(words: Iterable[str]) -> str:
    return "|".join(re.sub(r"(?<=[^_])_(?=[^_])", r"(?:\\s+|_)", re.escape(word)) for word in words)


def _has_latin_words(text: str) -> bool:
    return ("+" in text or "#" in text or "&" in text) and any(map(text.__contains__, LATIN_WORDS))


def _may_have_dictionary_words(text: str) -> bool:
    return _has_latin_words(text) or (
        not text.isascii() and bool(HAN_RUN.search(text) and _LATIN_BY_HAN.search(text))
    )


def _blanked(text: str) -> bytes:
    """With a space for each ASCII character that is no part of a word."""
    if "'" in text:
        text = _STRAY_APOSTROPHE.sub(" ", text)
    if "." in text:
        text = _POINT.sub("P", text)
    if "," in text:
        text = _COMMA.sub("C", text)
    return text.encode().translate(_BLANK_ASCII)


def _blank(symbols: re.Match[str]) -> str:
    """Python counts an accent or a vowel sign as a symbol, but it belongs to its letter."""
    if symbols[0] == "。" or not (accents := _ACCENTS.match(symbols.string, *symbols.span())):
        return " "
    return accents[0] + " " * (accents.end() < symbols.end())
