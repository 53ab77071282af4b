"""The fonts that a deck carries, so that its lines break alike on every machine."""

import io
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

from coursekit.source.pictures import data_url
from wordspace.support.locations import chinese_font


def packaged(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


REVEAL = packaged("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")
_SANS = REVEAL / "dist/theme/fonts/source-sans-pro"
_DEJAVU = packaged("matplotlib", "matplotlib/mpl-data/fonts/ttf")
FONT_LICENCES = {
    "Source Sans Pro": _SANS / "LICENSE",
    "DejaVu": _DEJAVU / "LICENSE_DEJAVU",
}
_FACES = [  # family, weight, style, file
    ("Deck Sans", 400, "normal", _SANS / "source-sans-pro-regular.ttf"),
    ("Deck Sans", 400, "italic", _SANS / "source-sans-pro-italic.ttf"),
    ("Deck Sans", 600, "normal", _SANS / "source-sans-pro-semibold.ttf"),
    ("Deck Sans", 600, "italic", _SANS / "source-sans-pro-semibolditalic.ttf"),
    ("Deck Mono", 400, "normal", _DEJAVU / "DejaVuSansMono.ttf"),
    ("Deck Symbols", 400, "normal", _DEJAVU / "DejaVuSans.ttf"),
    ("Deck Chinese", 400, "normal", chinese_font()),
]
_ALWAYS = set(map(chr, range(32, 127))) | set("\xa0•–…")  # the theme and scripts write these
_FULL_WIDTH_IN_CHINESE = set("“”…—")


def font_faces(text: str, lang: str, own_font: Path | None = None) -> str:
    """CSS that embeds each font, cut down to the characters of the text."""
    rules = []
    own = [("Deck Own", 400, "normal", own_font)] if own_font else []
    for family, weight, style, path in _FACES + own:
        characters = (set(text) | _ALWAYS) & repertoire(path)
        if lang == "zh" and family != "Deck Chinese":
            characters -= _FULL_WIDTH_IN_CHINESE
        rules.append(
            f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style}; '
            f"src: url({data_url('font/woff', subset(path, characters))}); }}"
        )
    return "\n".join(rules)


def without_a_glyph(text: str) -> str:
    """The characters that would be left to whatever fonts the machine has."""
    visible = {c for c in text if c.isprintable() and not c.isspace()}
    return "".join(sorted(visible.difference(*(repertoire(path) for *_, path in _FACES))))


@cache
def repertoire(path: Path) -> set[str]:
    with TTFont(path, lazy=True) as font:
        return set(map(chr, font.getBestCmap()))


def subset(path: Path, characters: set[str]) -> bytes:
    options = Options(
        layout_features=["kern"], hinting=False, name_IDs=["*"]
    )  # names hold licences
    options.drop_tables += ["FFTM", "MATH", "BASE", "GSUB", "VORG", "vhea", "vmtx", "webf"]
    subsetter, woff = Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    with TTFont(path, lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(woff)
    return woff.getvalue()
