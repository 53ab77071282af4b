"""The look of every figure, with a Chinese font that comes from a package, not the system."""

import io
import warnings
from functools import cache
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from wordspace.language import current_language, use_language
from wordspace.support.locations import chinese_font

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#777777",
)  # fmt: skip

_SHARPNESS = 2.8  # pixels drawn for each one shown: a slide enlarges a figure up to this much


@cache
def _chinese_family() -> str:
    path = chinese_font()
    font_manager.fontManager.addfont(path)
    return font_manager.FontProperties(fname=path).get_name()


def fonts() -> list[str]:
    """Font families to try for each character. Beside $maths$, matplotlib tries only the first."""
    families = ["DejaVu Sans", _chinese_family()]
    return families[::-1] if current_language() == "zh" else families


def as_text() -> dict[str, Any]:
    """Settings for a label that comes from data: Chinese is drawn, and $ is only a dollar sign."""
    return {"fontfamily": fonts(), "parse_math": False}


def pale(colour: str, strength: float = 0.15) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - channel) for channel in to_rgb(colour))


def _with_palette(image: Image.Image) -> Image.Image:
    """In 256 colours. Grouping the distinct colours is far quicker than grouping the pixels."""
    pixels = np.asarray(image.convert("RGBA")).view("<u4")[..., 0] & 0xFFFFFF
    distinct, counts = np.unique(pixels, return_counts=True)
    distinct = distinct[np.argsort(-counts, kind="stable")]
    colours = distinct.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
    sample = Image.fromarray(colours[None])
    groups = np.asarray(sample.quantize(256, Image.Quantize.MAXCOVERAGE))[0]
    # Each group takes its commonest colour, so that white stays white.
    _, commonest, entries = np.unique(groups, return_index=True, return_inverse=True)
    entry_of = np.zeros(1 << 24, dtype=np.uint8)
    entry_of[distinct] = entries
    indexed = Image.fromarray(entry_of[pixels])
    indexed.putpalette(colours[commonest].tobytes())
    return indexed


def sharp_png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    """A PNG that stays sharp when enlarged, and the width and height at which to show it.

    SVG would be hidden in a notebook that is not yet trusted. A palette keeps the PNG small.

    figure: matplotlib's.
    """
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="tiff", dpi=figure.dpi * _SHARPNESS, bbox_inches="tight")
    image = _with_palette(Image.open(drawn))
    image.save(packed, "png")
    width, height = (round(side / _SHARPNESS) for side in image.size)
    return packed.getvalue(), {"width": width, "height": height}


def _for_notebook(figure: Figure) -> tuple[bytes, dict[str, int]]:
    """With the size of its smallest text, by which the check of a deck judges it."""
    png, sizes = sharp_png(figure)
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    points = min((float(text.get_fontsize()) for text in texts), default=72)
    return png, sizes | {"smallest_text": round(points * figure.dpi / 72)}


def use_style(lang: str | None = None) -> None:
    """Make all later figures sharp, in the course's look and Chinese font, and print 3 decimals.

    `lang`, "en" or "zh", also chooses the language of the library's labels and messages.
    """
    # Here, because `wordspace plot` needs none of them.
    import matplotlib.pyplot as plt
    import pandas as pd
    from IPython.core.getipython import get_ipython

    if lang is not None:
        use_language(lang)
    if (shell := get_ipython()) and shell.display_formatter:
        plt.close(plt.figure())  # the first figure installs the formatter that we replace
        shell.display_formatter.formatters["image/png"].for_type(Figure, _for_notebook)
    # From Python 3.12, the first import of jieba would fill a cell with red.
    warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*jieba")
    np.set_printoptions(precision=3, suppress=True, linewidth=100)
    pd.set_option("display.float_format", "{:,.3f}".format)
    pd.set_option("display.max_colwidth", None)
    plt.rcParams.update(
        {
            "font.family": fonts(),
            "font.size": 12,
            "figure.figsize": (6, 3.6),
            "figure.dpi": 100,
            "figure.constrained_layout.use": True,
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 12,
            "xtick.labelsize": 11,
            "ytick.labelsize": 11,
            "legend.fontsize": 11,
            "legend.frameon": False,
        }
    )


def titled_axes(ax: Axes | None, size: tuple[float, float], title: str) -> Axes:
    """The given axes, or those of a new figure of this size in inches."""
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(figsize=size, layout="constrained")
    ax.set_title(title, **as_text())
    return ax
