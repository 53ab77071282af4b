"""The result of `evaluate.compare` as a chart."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from wordspace.display.style import BLUE, GREY, ORANGE, as_text
from wordspace.evaluate.comparison import Comparison
from wordspace.evaluate.report import MAJORITY
from wordspace.language import tr_name


def comparison_chart(result: Comparison, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Each method's accuracy and 95% interval, as a bar that starts at the baseline.

    result: what `evaluate.compare` gave. The methods that are level with its best are orange.
    title: text above the chart.
    ax: the axes to draw on; by default those of a new figure.
    """
    table, level = result.table(), result.level
    if ax is None:
        _, ax = plt.subplots(figsize=(7, 1.2 + 0.35 * len(table)), layout="constrained")
    baseline = table["accuracy"][MAJORITY]
    for y, (name, row) in enumerate(table.iterrows()):
        colour = ORANGE if name in level else BLUE
        ax.barh(y, row["accuracy"] - baseline, left=baseline, height=0.7, color=colour)
        ax.plot([row["low"], row["high"]], [y, y], color="black", linewidth=1)
        ax.text(max(row["high"], baseline), y, f" {row['accuracy']:.1%}", va="center", size=9)
    ax.axvline(baseline, color=GREY, linewidth=0.8)
    low, high = table["low"].min(), table["high"].max()
    ax.set_xlim(low - 0.01, high + 0.12 * (high - low) + 0.01)
    ax.set_yticks(range(len(table)), list(map(tr_name, table.index)), **as_text())
    ax.set_ylim(len(table) - 0.5, -0.5)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(tr_name("accuracy"), **as_text())
    ax.set_title(title, loc="left", size=10, **as_text())
    ax.spines[["top", "right"]].set_visible(False)
    return ax
