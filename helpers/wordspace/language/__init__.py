"""Labels and messages in the reader's language. zh/*.toml maps each English text to Chinese."""

import os
import tomllib
import warnings
from functools import cache
from pathlib import Path

from wordspace.support.checks import require_choice

LANGUAGES = ("en", "zh")
_chosen = os.environ.get("WORDSPACE_LANG") or "en"


def use_language(lang: str) -> None:
    """Choose the language, such as "en" or "zh", of the labels and messages that follow.

    lang: a language that has a catalogue, or "en".
    """
    global _chosen
    translated = {path.parent.name for path in Path(__file__).parent.glob("*/*.toml")}
    require_choice(("en", *sorted(translated)), lang=lang)
    _chosen = lang


def current_language() -> str:
    return _chosen


def catalogue_files(lang: str) -> list[Path]:
    return sorted((Path(__file__).parent / lang).glob("*.toml"))


@cache
def catalogue(lang: str) -> dict[str, str]:
    tables = (tomllib.loads(path.read_text(encoding="utf-8")) for path in catalogue_files(lang))
    return {english: text for table in tables for english, text in table.items()}


def tr(text: str, lang: str | None = None) -> str:
    """Translate an English label. One that the catalogue lacks stays as it is, with a warning.

    text: the label.
    lang: by default, the one that `use_language` chose.
    """
    lang = lang or _chosen
    if lang == "en":
        return text
    if text not in catalogue(lang) and catalogue(lang) and text.isascii():
        warnings.warn(
            f"{text!r} has no translation. Write your own label without tr().", stacklevel=2
        )
    return catalogue(lang).get(text, text)


def tr_name(name: str) -> str:
    """Translate the name of a method or a setting. A reader's own name stays as it is."""
    return catalogue(_chosen).get(name, name)
