"""Trees and boxes-and-arrows pictures of models."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from wordspace.display.style import BLUE, GREY, RED, as_text, fonts, pale, titled_axes
from wordspace.neural.huffman import HuffmanTree

_MOST_LEAVES = 64


class Box(NamedTuple):
    """A labelled box, centred at (x, y) in inches. The label may hold `$maths$` or Chinese.

    colour: of its frame. It is filled with a paler shade.
    """

    label: str
    x: float
    y: float
    colour: str = BLUE


def diagram(
    boxes: Mapping[str, Box],
    arrows: Iterable[Sequence[str]] = (),
    *,
    dashed: Iterable[Sequence[str]] = (),
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Named boxes joined by solid and dashed arrows, each (from, to) or (from, to, label).

    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    centres = np.array([(box.x, box.y) for box in boxes.values()])
    margin = np.array([0.9, 0.45])
    low, high = centres.min(axis=0) - margin, centres.max(axis=0) + margin
    ax = titled_axes(ax, tuple(high - low + (0, 0.35 * bool(title))), title)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.set_axis_off()
    centred = {"ha": "center", "va": "center", "fontfamily": fonts()}
    frames = {}
    for name, box in boxes.items():
        frame = {"boxstyle": "round,pad=0.45", "fc": pale(box.colour), "ec": box.colour}
        frames[name] = ax.text(box.x, box.y, box.label, centred, bbox=frame).get_bbox_patch()
    for line, links in (("-", arrows), ("--", dashed)):
        for start, end, *label in links:
            tail, head = (np.array([boxes[name].x, boxes[name].y]) for name in (start, end))
            arrow = {"arrowstyle": "-|>", "color": GREY, "linestyle": line}
            ends = {"patchA": frames[start], "patchB": frames[end]}
            # Drawn after the boxes, whose frames are measured only as they are drawn.
            ax.annotate("", tuple(head), tuple(tail), arrowprops=arrow | ends, zorder=4)
            if label:
                x, y = (tail + head) / 2
                backing = {"fc": "white", "ec": "none", "pad": 1.5}
                ax.text(x, y, label[0], centred, size=11, bbox=backing, zorder=5)
    return ax


def huffman_tree(
    tree: HuffmanTree,
    words: Iterable[str],
    *,
    highlight: str | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Up to 64 words with their counts. Inner nodes show their numbers, and edges their bits.

    tree: a `HuffmanTree` with a leaf for each of the words.
    highlight: a word whose path is coloured.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    words, V = list(words), len(tree.lengths)
    if len(words) != V or V > _MOST_LEAVES:
        raise ValueError(
            f"Got {len(words)} words for {V} leaves. Give one a leaf, and at most {_MOST_LEAVES}."
        )
    if highlight is not None and highlight not in words:
        raise ValueError(f"highlight={highlight!r} is not in the tree. Choose one of {words}.")
    left_to_right = sorted(range(V), key=tree.code)
    at = {word: np.array([x, -tree.lengths[word]]) for x, word in enumerate(left_to_right)}
    for inner, (left, right) in enumerate(tree.children):
        at[V + inner] = (at[left] + at[right]) / 2 + (0, 1)
    lit = []
    if highlight is not None:
        lit = [*(V + inner for inner in tree.path(words.index(highlight))), words.index(highlight)]
    ax = titled_axes(ax, (min(1.5 + 0.8 * V, 16), 1.2 + 0.7 * tree.lengths.max()), title)
    centred = {"ha": "center", "va": "center", **as_text()}
    for inner, children in enumerate(tree.children):
        for bit, child in enumerate(children):
            on_path, ends = (
                (V + inner, child) in pairwise(lit),
                np.array([at[V + inner], at[child]]),
            )
            ax.plot(*ends.T, color=RED if on_path else GREY, linewidth=2.5 if on_path else 1)
            x, y = ends.mean(axis=0)
            ax.text(x, y, str(bit), centred, size=11, bbox={"fc": "white", "ec": "none", "pad": 1})
    for node, (x, y) in at.items():
        colour = RED if node in lit else BLUE if node < V else GREY
        label = f"{words[node]}\n{tree.counts[node]:,}" if node < V else str(node - V)
        frame = {"boxstyle": "round" if node < V else "circle", "fc": pale(colour), "ec": colour}
        ax.text(x, y, label, centred, size=11, bbox=frame)
    ax.margins(0.08, 0.12)
    ax.autoscale_view()  # now, or the layout would measure the labels against stale limits
    ax.set_axis_off()
    return ax
