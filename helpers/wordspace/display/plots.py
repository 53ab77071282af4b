"""Heat maps, bars and loss curves. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.sparse import issparse

from wordspace.display.style import BLUE, as_text, fonts, titled_axes
from wordspace.language import tr
from wordspace.support.checks import require_int

_MOST_LABELS = 200


def heatmap(
    matrix: Any,
    rows: Iterable[str],
    columns: Iterable[str],
    *,
    title: str = "",
    numbers: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A dense or sparse matrix in colour, up to 200 by 200. Negative values are red.

    `numbers` is a format such as ".2f", to write the cells that are not zero.

    rows, columns: their labels.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    rows, columns = list(rows), list(columns)
    if np.shape(matrix) != (len(rows), len(columns)):
        raise ValueError(
            f"The matrix is {np.shape(matrix)}, but there are {len(rows)} row labels and "
            f"{len(columns)} column labels. Give one for each."
        )
    if not 0 < min(np.shape(matrix)) <= max(np.shape(matrix)) <= _MOST_LABELS:
        raise ValueError(f"A heat map has 1 to {_MOST_LABELS} rows and columns. Pass a slice.")
    values = np.ma.masked_invalid(matrix.toarray() if issparse(matrix) else matrix)
    cell = 0.55 if numbers else 0.24
    size = (
        min(2.5 + cell * len(columns), 14),
        min(1.6 + 0.75 * cell * len(rows) + 0.06 * len(rows), 14),
    )
    ax = titled_axes(ax, size, title)
    limit, signed = np.abs(values.filled(0)).max() or 1, (values < 0).any()
    colours = "RdBu" if signed else "Blues"
    image = ax.imshow(values, cmap=colours, vmin=-limit if signed else 0, vmax=limit, aspect="auto")
    slanted: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(columns)), columns, **slanted, **as_text())
    ax.set_yticks(range(len(rows)), rows, **as_text())
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if numbers:
        for i, j in zip(*values.nonzero(), strict=True):
            ink = "white" if abs(values[i, j]) > 0.6 * limit else "black"
            ax.text(j, i, format(values[i, j], numbers), ha="center", va="center", c=ink, size=11)
    else:
        ax.figure.colorbar(image, ax=ax, shrink=0.7).outline.set_visible(False)
    return ax


def bars(
    values: Mapping[str, float] | Iterable[tuple[str, float]],
    *,
    title: str = "",
    xlabel: str = "",
    numbers: str = ".2f",
    ax: Axes | None = None,
) -> Axes:
    """One labelled bar for each (name, value), from the top down: keywords, neighbours, scores.

    values: a dictionary, or a list of such pairs.
    xlabel: what the lengths measure.
    numbers: the format of the number beside each bar.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    pairs = list(values.items() if isinstance(values, Mapping) else values)
    if not 0 < len(pairs) <= _MOST_LABELS:
        raise ValueError(f"A bar chart has 1 to {_MOST_LABELS} bars; got {len(pairs)}.")
    names, lengths = zip(*pairs, strict=True)
    ax = titled_axes(ax, (6, 1 + 0.28 * len(pairs)), title)
    drawn = ax.barh(range(len(pairs)), lengths, color=BLUE)
    ax.bar_label(drawn, [format(length, numbers) for length in lengths], padding=3, size=11)
    ax.set_yticks(range(len(pairs)), names, **as_text())
    ax.set_xlabel(xlabel, **as_text())
    if numbers.endswith("%"):
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.2)
    return ax


def loss_curves(
    curves: Mapping[str, Sequence[float]],
    *,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    smooth: int = 1,
    ax: Axes | None = None,
) -> Axes:
    """Named losses against steps counted from 1, each point the mean of `smooth` steps.

    curves: {name: losses}.
    xlabel, ylabel: by default "epoch" and "loss".
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    require_int(smooth=smooth)
    if min(map(len, curves.values()), default=0) < smooth:
        raise ValueError(f"Each curve needs at least smooth={smooth} values.")
    ax = titled_axes(ax, (6, 3.6), title)
    lines = []
    for losses in curves.values():
        means = np.convolve(losses, np.ones(smooth) / smooth, mode="valid")
        steps = np.arange(smooth, len(losses) + 1)
        lines += ax.plot(steps, means, marker="o" if len(means) <= 30 else "", markersize=4)
    for text in ax.legend(lines, list(curves), prop={"family": fonts()}).get_texts():
        text.set_parse_math(False)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(xlabel or tr("epoch"), **as_text())
    ax.set_ylabel(ylabel or tr("loss"), **as_text())
    return ax
