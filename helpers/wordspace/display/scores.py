"""A scoreboard as a chart, and intervals as a table."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from wordspace.display.style import BLUE, GREY, ORANGE, as_text
from wordspace.evaluate.intervals import Interval
from wordspace.evaluate.report import COVERAGE, LABELS, MAJORITY, RANDOM, SECONDS, WORDS
from wordspace.evaluate.results import Results
from wordspace.language import tr_name


def score_chart(
    table: Results | pd.DataFrame, *, title: str = "", figure: Figure | SubFigure | None = None
) -> Figure | SubFigure:
    """A panel for each test of a `Scoreboard`, under its name and coverage.

    Bars start at the trivial baseline, so their length is what a method adds. A whisker is the
    paired 95% interval of the gap to the best score, which is the dotted line, and a bar is orange
    if its whisker reaches that line. `board.table()` has no intervals, so it gets plain bars.

    title, figure: a heading, and the figure to draw on in place of a new one.
    """
    gaps = {}
    if isinstance(table, Results):
        gaps, table = {test: table.behind_best(test) for test in table.tests}, table.table()
    columns = [column for column in table if column != WORDS]
    methods = table.drop([MAJORITY, COVERAGE])[columns].dropna(how="all")
    if figure is None:
        size = (1.6 + 1.45 * len(columns), 1.3 + 0.27 * len(methods))
        figure = plt.figure(figsize=size, layout="constrained")
    if title:
        figure.suptitle(title, **as_text())
    axes = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for ax, column in zip(axes, columns, strict=True):
        is_time = column == SECONDS
        start = 0 if is_time else table[column][MAJORITY if column in LABELS else RANDOM]
        _panel(ax, methods[column], float(np.nan_to_num(start)), gaps.get(column, {}))
        coverage = "" if is_time else f"{tr_name(COVERAGE)} {table[column][COVERAGE]:.0%}"
        ax.set_title(
            f"{tr_name(column)}\n{coverage}", size=11, loc="left", linespacing=1.4, **as_text()
        )
    axes[0].set_yticks(range(len(methods)), list(map(tr_name, methods.index)), **as_text())
    axes[0].set_ylim(len(methods) - 0.5, -0.5)
    return figure


def interval_table(rows: Mapping[str, Mapping[str, Interval]]) -> pd.DataFrame:
    """{row: {column: interval}}, such as several of `Scoreboard.gap`, written out for reading.

    rows: for each row, the interval in each column.
    """
    cells = {
        tr_name(name): {tr_name(column): repr(interval) for column, interval in row.items()}
        for name, row in rows.items()
    }
    return pd.DataFrame.from_dict(cells, orient="index").fillna("–")


def _panel(ax: Axes, scores: pd.Series, start: float, gaps: Mapping[str, Interval]) -> None:
    is_time, best, right = scores.name == SECONDS, scores.max(), start
    form = ".1f" if is_time else ".1%" if scores.name in LABELS else "z.2f"
    beside: dict[str, Any] = {"xytext": (3, 0), "textcoords": "offset points", "va": "center"}
    paper = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    for y, (name, value) in enumerate(scores.items()):
        if np.isnan(value):
            continue
        colour, end = BLUE, max(value, start)
        if gap := gaps.get(name):
            ax.plot([best + gap.low, best + gap.high], [y, y], color="black", linewidth=1)
            colour, end = BLUE if gap.excludes_zero else ORANGE, max(end, best + gap.high)
        colour = GREY if is_time or name == RANDOM else colour
        ax.barh(y, value - start, left=start, color=colour, height=0.7)
        ax.annotate(format(value, form), (end, y), size=11, bbox=paper, **beside, **as_text())
        right = max(right, end)
    if gaps:
        ax.axvline(best, color=GREY, linewidth=0.8, linestyle=":")
    if right > start:
        ax.set_xlim(right=right + 0.5 * (right - start))
    ax.axvline(start, color=GREY, linewidth=0.8)
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
