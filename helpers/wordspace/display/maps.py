"""Word vectors flattened onto the page."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from wordspace.display.style import COLOURS, GREY, as_text, fonts, titled_axes
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_choice
from wordspace.vectors.geometry import unit_rows
from wordspace.vectors.word_vectors import WordVectors

_MOST_WORDS = 500
# Places for a label, as offsets in points from its dot, nearest first.
_OFFSETS = [(x, y) for y in (2, -11, 12, -21, 22, -31) for x in (4, -4)]


def project(matrix: Floats, method: str = "pca", perplexity: float = 15, seed: int = 0) -> Floats:
    """Two coordinates for each row. Rows are scaled to length 1 first, as cosine does.

    matrix: a row for each point.
    method: "pca" or "tsne".
    perplexity, seed: for t-SNE, about how many neighbours each point heeds, and its random start.
    """
    require_choice(["pca", "tsne"], method=method)
    if len(matrix) < 2:
        raise ValueError(f"A map needs at least 2 words; got {len(matrix)}.")
    unit = np.pad(unit_rows(np.asarray(matrix, dtype=float)), [(0, 0), (0, 1)])  # 2 columns or more
    if np.allclose(unit, unit[0]):
        return np.zeros((len(unit), 2))
    if method == "pca":
        return _principal_components(unit)
    from sklearn.manifold import TSNE

    perplexity = min(perplexity, max(1, (len(unit) - 1) / 3))  # it cannot exceed the neighbours
    return TSNE(2, perplexity=perplexity, method="exact", random_state=seed).fit_transform(unit)


def _principal_components(rows: Floats) -> Floats:
    """scikit-learn's PCA(2), signs included. Importing that would double a command's time."""
    centred = rows - rows.mean(axis=0)
    is_tall = len(rows) > 10 * rows.shape[1]  # then a small square matrix has the same axes
    axes = np.linalg.svd(centred.T @ centred if is_tall else centred, full_matrices=False).Vh[:2]
    return centred @ axes.T * np.sign([axis[np.abs(axis).argmax()] for axis in axes])


def word_map(
    vectors: WordVectors,
    words: Iterable[str] | Mapping[str, Iterable[str]],
    method: str = "pca",
    *,
    perplexity: float = 15,
    seed: int = 0,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Up to 500 words placed by "pca" or "tsne". A dictionary of named groups colours them.

    vectors, method: the word vectors, and which of those two places them.
    perplexity, seed: for t-SNE, about how many neighbours each point heeds, and its random start.
    title, ax: a heading, and the axes to draw on in place of a new figure.
    """
    named = words if isinstance(words, Mapping) else {"": words}
    if any(isinstance(group, str) for group in named.values()):
        raise TypeError("words is a list such as ['茶', '水'], or a dictionary of such lists.")
    groups = {name: list(group) for name, group in named.items()}
    labels = [word for group in groups.values() for word in group]
    if len(labels) > _MOST_WORDS:
        raise ValueError(f"A map has at most {_MOST_WORDS} words; got {len(labels)}. Pass fewer.")
    points = project(np.array([vectors[word] for word in labels]), method, perplexity, seed)
    ax = titled_axes(ax, (6.5, 4.6), title)
    dots, notes, start = [], [], 0
    for group, colour in zip(groups.values(), cycle(COLOURS), strict=False):
        own, start = points[start : start + len(group)], start + len(group)
        dots.append(ax.scatter(own[:, 0], own[:, 1], s=18, color=colour))
        for word, (x, y) in zip(group, own, strict=True):
            note = ax.annotate(
                word, (x, y), (0, 0), textcoords="offset points", size=11, **as_text()
            )
            note.set_in_layout(False)
            notes.append(note)
    if isinstance(words, Mapping):
        legend = ax.legend(
            dots, list(groups), prop={"family": fonts(), "size": 11}, loc="upper center",
            bbox_to_anchor=(0.5, -0.06), ncols=min(len(groups), 5), handletextpad=0,
            columnspacing=0.6,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set_parse_math(False)
    ax.margins(0.18)
    _spread(ax, notes, points)
    return ax


def _spread(ax: Axes, notes: list[Annotation], points: Floats) -> None:
    """Move each label to the nearest place where it covers the fewest dots and earlier labels."""
    figure: Any = ax.get_figure(root=True)
    figure.draw_without_rendering()
    dots = ax.transData.transform(points)
    taken = np.hstack([dots - 2, dots + 2])  # a box a row: left, bottom, right, top
    for note, dot in zip(notes, dots, strict=True):
        box = note.get_window_extent()
        boxes = box.extents + np.tile(_OFFSETS, 2) * figure.dpi / 72
        boxes[[x < 0 for x, _ in _OFFSETS], ::2] -= box.width
        meets = (boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])
        best = meets.all(axis=2).sum(axis=1).argmin()
        (x, y), (left, bottom, right, top) = _OFFSETS[best], boxes[best]
        note.set(position=(x, y), ha="left" if x > 0 else "right")
        taken = np.vstack([taken, boxes[best]])
        if abs(y) > 15:  # too far to tell which dot it names
            ends = np.array([dot, (left if x > 0 else right, (bottom + top) / 2)])
            line = ax.transData.inverted().transform(ends)
            ax.plot(*line.T, color=GREY, linewidth=0.5, scalex=False, scaley=False)
