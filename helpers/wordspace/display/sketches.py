"""Drawings of the thing itself: a window, a look-up, an angle, a projection."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle, Wedge
from numpy.typing import ArrayLike

from wordspace.display.style import BLUE, GREEN, GREY, ORANGE, RED, as_text, pale, titled_axes
from wordspace.language import tr
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_choice, require_int
from wordspace.vectors.geometry import as_vector, cosine, unit_rows

_MOST = 20  # tokens, rows or columns that stay legible


def sliding_window(
    tokens: Sequence[str],
    window: int = 2,
    *,
    after: int | None = None,
    centres: Iterable[int] | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A sentence once for each position in `centres`, with that word and its context coloured.

    The context is `window` words on each side. `after=0` leaves only those before, as in an n-gram.

    tokens: the sentence, as a list.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    after = window if after is None else after
    require_int(0, window=window, after=after)
    if isinstance(tokens, str) or not 0 < len(tokens) <= _MOST:
        raise ValueError(f"tokens must be a list of 1 to {_MOST} words, as ws.tokenize gives.")
    centres = list(range(min(len(tokens), 6)) if centres is None else centres)
    for centre in centres:
        require_choice(range(len(tokens)), centre=centre)
    widths = [0.25 + sum(0.1 if c.isascii() else 0.18 for c in token) for token in tokens]
    edges = np.cumsum([0, *widths])
    ax = titled_axes(ax, (max(edges[-1], 3) + 0.2, 0.42 * len(centres) + 0.7), title)
    for row, centre in enumerate(centres):
        first, end = max(centre - window, 0), min(centre + after + 1, len(tokens))
        for at, token in enumerate(tokens):
            inside = first <= at < end
            fill = pale(ORANGE, 0.55) if at == centre else pale(BLUE, 0.2) if inside else "none"
            _cell(ax, edges[at], row, token, fill, widths[at], 0.8, "black" if inside else GREY)
        frame = (edges[first], row), edges[end] - edges[first], 0.8
        ax.add_patch(Rectangle(*frame, fill=False, ec=BLUE, lw=1.5))
    keys = [Rectangle((0, 0), 1, 1, fc=fc) for fc in (pale(ORANGE, 0.55), pale(BLUE, 0.2))]
    names = [tr("centre word") if after else tr("next word"), tr("context")]
    font = {"family": as_text()["fontfamily"], "size": 11}
    ax.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, prop=font)
    ax.set(xlim=(-0.03, edges[-1] + 0.03), ylim=(len(centres) - 0.1, -0.1))
    ax.set_axis_off()
    return ax


def row_lookup(
    matrix: Any,
    words: Iterable[str],
    word: str,
    *,
    name: str = "C",
    numbers: str = ".1f",
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A word's one-hot vector times a matrix, which picks out the word's row.

    words: the word of each row.
    name, numbers: the matrix's name, and the format of its numbers.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    words, table = list(words), np.array(matrix.tolist() if hasattr(matrix, "tolist") else matrix)
    if table.ndim != 2 or len(table) != len(words) or max(table.shape) > _MOST:
        raise ValueError(
            f"The matrix is {table.shape}. It needs a row for each of the {len(words)} words, "
            f"and at most {_MOST} rows and columns."
        )
    require_choice(words, word=word)
    (V, d), chosen, lit = table.shape, words.index(word), pale(ORANGE, 0.55)
    ax = titled_axes(ax, (0.5 * (2 * d + 5), 0.32 * V + 0.8), title)
    for row, label in enumerate(words):
        fill, ink = (lit, "black") if row == chosen else (pale(GREY), "#555555")
        ax.text(-0.2, row + 0.5, label, ha="right", va="center", color=ink, **as_text())
        _cell(ax, 0, row, str(int(row == chosen)), fill, ink=ink)
        for column, value in enumerate(table[row]):
            _cell(ax, 2 + column, row, format(value, numbers), fill, ink=ink)
    for column, value in enumerate(table[chosen]):
        _cell(ax, d + 3 + column, chosen, format(value, numbers), lit)
    for row in range(V):
        ax.text(1.5, row + 0.5, "×", ha="center", va="center", c="k" if row == chosen else GREY)
    _cell(ax, d + 2, chosen, "→", "none")
    heads = [(0.5, 0, tr("one-hot")), (2 + d / 2, 0, name)]
    for x, y, head in [*heads, (3 + 1.5 * d, chosen, tr("sum of the rows"))]:
        ax.text(x, y - 0.2, head, ha="center", va="bottom", **as_text())
    ax.set(xlim=(-0.3, 2 * d + 3.1), ylim=(V, -1))
    ax.set_axis_off()
    return ax


def angle(
    vectors: Mapping[str, ArrayLike],
    axes: Sequence[str] = ("", ""),
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Named 2-D vectors as arrows, with the angle between the first two and its cosine.

    axes: the names of the two axes.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    points = _points(vectors.values())
    if len(points) < 2 or not points[:2].any(axis=1).all():
        raise ValueError("An angle needs two vectors that are not zero.")
    ax = _plane(points, axes, title, ax)
    # Last to first, so that no grey arrow hides the two that make the angle.
    for n, (label, point) in reversed(list(enumerate(zip(vectors, points, strict=True)))):
        colour = (BLUE, RED)[n] if n < 2 else GREY
        _arrow(ax, point, colour)
        _note(ax, label, point, colour, above=point[1] >= 0)
    low, high = sorted(np.degrees(np.arctan2(points[:2, 1], points[:2, 0])))
    low, high = (low, high) if high - low <= 180 else (high, low + 360)
    radius = 0.35 * np.linalg.norm(points[:2], axis=1).min()
    label = f"{high - low:.0f}°, cos = {cosine(points[0], points[1]):.2f}"
    wedge = ax.add_patch(Wedge((0, 0), radius, low, high, fc=pale(GREEN, 0.3), ec=GREEN))
    ax.legend([wedge], [label], loc="lower right", bbox_to_anchor=(1, 0.98), borderaxespad=0)
    return ax


def projection(
    points: Mapping[str, ArrayLike] | Iterable[ArrayLike],
    direction: ArrayLike,
    axes: Sequence[str] = ("", ""),
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """2-D points, named or not, each dropped onto the line through the origin along `direction`.

    axes: the names of the two axes.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    rows = _points(points.values() if isinstance(points, Mapping) else points)
    unit = unit_rows(_points([direction])[0])
    if not unit.any():
        raise ValueError("direction is zero, so it gives no line.")
    shadows = np.outer(rows @ unit, unit)
    ax = _plane(np.vstack([rows, shadows]), axes, title, ax)
    ax.axline((0, 0), tuple(unit), color=RED, lw=1.5)
    ax.plot(*np.stack([rows, shadows]).transpose(2, 0, 1), color=GREY, ls="--", lw=1)
    ax.scatter(shadows[:, 0], shadows[:, 1], s=26, fc="white", ec=RED, zorder=3)
    ax.scatter(rows[:, 0], rows[:, 1], s=26, color=BLUE, zorder=3)
    labels: list[Any] = list(points) if isinstance(points, Mapping) else []
    for label, point, shadow in zip(labels, rows, shadows, strict=False):
        above = point[1] >= shadow[1] or np.allclose(point, shadow)
        # A centred label would be struck through by a sloping line, so it leans away.
        side = "right" if above == (unit[0] * unit[1] > 0) else "left"
        _note(ax, label, point, BLUE, above, side)
    return ax


def _cell(
    ax: Axes, x: float, y: float, text: str, fill: Any, w: float = 1, h: float = 1, ink: str = "k"
) -> None:
    ax.add_patch(Rectangle((x, y), w, h, fc=fill, ec="white", lw=1.5))
    ax.text(x + w / 2, y + h / 2, text, ha="center", va="center", color=ink, **as_text())


def _points(vectors: Iterable[ArrayLike]) -> Floats:
    rows = [as_vector(vector) for vector in vectors]
    if {len(row) for row in rows} != {2} or not np.isfinite(rows).all():
        raise ValueError("Each vector must be two finite numbers.")
    return np.array(rows)


def _plane(points: Floats, axes: Sequence[str], title: str, ax: Axes | None) -> Axes:
    """Equal scales, so that angles are true, with room for the origin and for labels."""
    ax = titled_axes(ax, (4.8, 4.2), "")
    ax.set_title(title, pad=18, **as_text())
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    room = 0.2 * (high - low).max() or 1
    low, high = low - np.where(low < 0, room, room / 4), high + room
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_xlabel(axes[0], **as_text())
    ax.set_ylabel(axes[1], **as_text())
    ax.axhline(0, color=pale(GREY, 0.4), lw=0.8, zorder=0)
    ax.axvline(0, color=pale(GREY, 0.4), lw=0.8, zorder=0)
    return ax


def _arrow(ax: Axes, tip: Floats, colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), (0, 0), arrowprops=look)


def _note(ax: Axes, text: str, at: Floats, colour: str, above: bool, ha: str = "center") -> None:
    offset = (0, 6 if above else -14)
    look = {"ha": ha, "color": colour, **as_text()}
    ax.annotate(text, tuple(at), offset, textcoords="offset points", **look)
