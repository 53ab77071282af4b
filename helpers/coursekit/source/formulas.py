"""A display formula is written once. Elsewhere its beginning and "…" stand for it."""

import re
from collections.abc import Iterable, Sequence

from coursekit.source.text import Place

DISPLAY_FORMULA = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
_CODE_OR_FORMULA = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\\$|\$\$(?P<tex>(?:(?!\n\n).)+?)\$\$|(?P<lone>\$\$)", re.DOTALL
)
_REST = "…"


def written_in(texts: Iterable[str]) -> list[str]:
    """The formulas that are written out in full."""
    found = (formula for text in texts for formula in DISPLAY_FORMULA.findall(text))
    return [formula for formula in found if not formula.rstrip().endswith(_REST)]


def complete(text: str, place: Place, written: Sequence[str], in_order: Sequence[str] = ()) -> str:
    """In a translation, "…" alone stands for the formula at the same position of `in_order`."""
    packed, position = {_packed(formula): formula for formula in written}, -1

    def write_out(match: re.Match[str]) -> str:
        nonlocal position
        here = place.after(text[: match.start()])
        if match["lone"] and text.count("$$") % 2:
            raise here.mistake("this $$ is never closed.")
        if not match["tex"]:
            return match[0]
        position += 1
        tex = _packed(match["tex"])
        if tex == _REST and position < len(in_order):
            return f"$${in_order[position]}$$"
        beginning = re.sub(rf"({_REST}|\.\.\.)$", "", tex)
        found = [full for key, full in packed.items() if key.startswith(beginning) and key != tex]
        if tex.endswith("...") and found:
            raise here.mistake(f"{match[0]} ends in three stops. Type the one character {_REST}.")
        if not tex.endswith(_REST):
            return match[0]
        if len(found) != 1:
            raise here.mistake(
                f"{len(found)} formulas of the English prose begin like {match[0]}. "
                "Give a beginning that only one has."
                + " If you removed the formula, remove this too, or write it out."
                * (not found)
            )
        return f"$${found[0]}$$"

    return _CODE_OR_FORMULA.sub(write_out, text)


def _packed(formula: str) -> str:
    return "".join(formula.split())
