"""The drawing kit: arrays, tokens, boxes and arrows, placed in inches on a figure that grows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from matplotlib.text import Text

from wordspace.display.style import BLUE, GREEN, GREY, ORANGE, fonts, pale

Point = tuple[float, float]

_SIZE, _SMALL = 12, 11  # points: smaller text cannot be read on a phone
_ROW = 0.3  # inches
_MARGIN = 0.06
_MUTED = "#555555"
_MOST_CELLS = 2500


@dataclass(frozen=True)
class Shape:
    """Where something was drawn, in inches, with y growing downwards. Arrows join shapes."""

    left: float
    top: float
    right: float
    bottom: float
    grid: tuple[int, int] = (1, 1)

    @property
    def x(self) -> float:
        """Its centre, from left to right."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        """Its centre, from top to bottom."""
        return (self.top + self.bottom) / 2

    def row(self, i: int) -> "Shape":
        """Row `i` of an array."""
        height = (self.bottom - self.top) / self.grid[0]
        top = self.top + range(self.grid[0])[i] * height
        return replace(self, top=top, bottom=top + height, grid=(1, self.grid[1]))

    def column(self, j: int) -> "Shape":
        """Column `j` of an array. One cell is `shape.row(i).column(j)`."""
        width = (self.right - self.left) / self.grid[1]
        left = self.left + range(self.grid[1])[j] * width
        return replace(self, left=left, right=left + width, grid=(self.grid[0], 1))

    def _towards(self, other: "Shape") -> Point:
        """Where the line from this centre to the other's leaves this shape."""
        dx, dy = other.x - self.x, other.y - self.y
        sides = ((self.right - self.x, dx), (self.bottom - self.y, dy))
        share = min((half / abs(step) for half, step in sides if step), default=0)
        return self.x + share * dx, self.y + share * dy


class Canvas:
    """A diagram of real arrays. Show it with `plt.show()`.

    Each method returns a `Shape`, and takes its place from one keyword: `at=(x, y)` for its
    centre, or `right_of=`, `left_of=`, `above=` or `below=` another shape, `gap=` inches away.
    Names and labels may hold `$maths$`; words and tokens are always plain text.

    >>> canvas = Canvas()
    >>> C = canvas.array([[1, 0], [2, 5]], name="C", rows=["tea", "cup"], lit_rows=[1])
    >>> v = canvas.array([2, 5], name="v", right_of=C.row(1), gap=1)
    >>> _ = canvas.arrow(C.row(1), v, "look up")
    """

    def __init__(self) -> None:
        import matplotlib.pyplot as plt

        self.figure = plt.figure(layout="none")
        self.ax = self.figure.add_axes((0, 0, 1, 1))
        self.ax.set_axis_off()
        self._drawn: list[Shape] = []

    def text(
        self, label: str, *, colour: str = "black", size: float = _SIZE, **place: Any
    ) -> Shape:
        """A `label` or a sign such as ×, in a `colour` and a `size` in points, at a `place`."""
        text = self._text(label, colour, size)
        place.setdefault("gap", 0.1)
        shape = self._place(*self._measure(text), **place)
        text.set_position((shape.x, shape.y))
        return shape

    def box(self, label: str, *, colour: str = GREY, width: float = 0, **place: Any) -> Shape:
        """A `label` framed in a `colour`, at least `width` wide, at a `place`: an operation."""
        text = self._text(label)
        wide, high = self._measure(text)
        shape = self._place(max(wide + 0.22, width), high + 0.16, **place)
        text.set_position((shape.x, shape.y))
        self._round_frame(shape, colour, pale(colour))
        return shape

    def array(
        self,
        values: Any,
        *,
        name: str = "",
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        colour: str = BLUE,
        numbers: str | None = "g",
        lit_rows: Collection[int] = (),
        lit_columns: Collection[int] = (),
        lit_cells: Collection[tuple[int, int]] = (),
        lit_colour: str = ORANGE,
        shade: bool = False,
        show_shape: bool | str = True,
        cell: Point | None = None,
        **place: Any,
    ) -> Shape:
        """A vector (as one row) or a matrix of `values`, in a `colour`, at a `place`.

        Its `name` stands above it and its shape below; `show_shape` may be False, or other words
        such as "V × d". `rows` and `columns` label it. `numbers` is a format such as ".2f", or None
        for small cells with no numbers; strings are shown as they are. `lit_rows`, `lit_columns`
        and `lit_cells` take `lit_colour`. `shade` makes larger values darker. `cell` is a cell's
        width and height, which otherwise fit the text.
        """
        given = np.array(values.tolist() if hasattr(values, "tolist") else values, dtype=object)
        table = np.atleast_2d(given)
        if table.ndim != 2 or not 0 < table.size <= _MOST_CELLS:
            raise ValueError(
                f"Draw a vector or a matrix of 1 to {_MOST_CELLS} cells: take a slice."
            )
        if len(rows) not in (0, len(table)) or len(columns) not in (0, table.shape[1]):
            raise ValueError(f"Give a label for each row or column of this {table.shape} array.")
        written = {
            at: self._word(_spelt(value, numbers))
            for at, value in np.ndenumerate(table)
            if numbers is not None
        }
        heads = [self._word(label, _MUTED) for label in columns]
        longest = sorted(written.values(), key=lambda text: len(text.get_text().encode()))[-4:]
        widest = max((self._measure(text)[0] for text in [*longest, *heads]), default=0)
        width, height = cell or (max(widest + 0.12, 0.3 if written else 0.14), _ROW)
        height = height if cell or written or len(rows) else 0.14
        shape = self._place(width * table.shape[1], height * len(table), **place)
        shape = replace(shape, grid=(len(table), table.shape[1]))
        strengths = _strengths(table) if shade else np.full(table.shape, 0.16)
        for (i, j), strength in np.ndenumerate(strengths):
            at = shape.row(i).column(j)
            is_lit = i in lit_rows or j in lit_columns or (i, j) in lit_cells
            fill = pale(lit_colour, 0.5) if is_lit else pale(colour, strength)
            self.ax.add_patch(Rectangle((at.left, at.top), width, height, fc=fill, ec="white"))
            if written:
                written[i, j].set_position((at.x, at.y))
        outline = (shape.left, shape.top), shape.right - shape.left, shape.bottom - shape.top
        self.ax.add_patch(Rectangle(*outline, fill=False, ec=colour, lw=1.2))
        for i, label in enumerate(rows):
            self._beside(self._word(label, _MUTED), left_of=shape.row(i))
        tops = [self._beside(text, above=shape.column(j)).top for j, text in enumerate(heads)]
        if name:
            self.text(name, above=replace(shape, top=min([shape.top, *tops])), gap=0.05)
        if show_shape:
            caption = show_shape if isinstance(show_shape, str) else str(given.shape)
            self.text(caption, colour=_MUTED, size=_SMALL, below=shape, gap=0.05)
        return shape

    def tokens(
        self,
        tokens: Sequence[str],
        *,
        colour: str = GREY,
        colours: Mapping[int, str] | None = None,
        spacing: float = 0.06,
        **place: Any,
    ) -> list[Shape]:
        """A row of `tokens`, `spacing` apart, at a `place`, with a shape for each.

        `colours` gives some positions another colour than `colour`.
        """
        texts = [self._word(token, size=_SIZE) for token in tokens]
        widths = [self._measure(text)[0] + 0.16 for text in texts]
        whole = self._place(sum(widths) + spacing * (len(texts) - 1), _ROW + 0.02, **place)
        shapes, left = [], whole.left
        for n, (text, width) in enumerate(zip(texts, widths, strict=True)):
            shapes.append(shape := replace(whole, left=left, right=left + width))
            text.set_position((shape.x, shape.y))
            chosen = (colours or {}).get(n)
            self._round_frame(
                shape, chosen or colour, pale(chosen or colour, 0.4 if chosen else 0.12)
            )
            left += width + spacing
        return shapes

    def bars(
        self,
        values: Any,
        *,
        rows: Sequence[str] = (),
        name: str = "",
        colour: str = GREEN,
        numbers: str = ".2f",
        lit_rows: Collection[int] = (),
        length: float = 1.0,
        most: float = 1.0,
        **place: Any,
    ) -> Shape:
        """A bar for each of the `values`, such as probabilities, in a `colour`, at a `place`.

        A value of `most` is `length` inches long, and a negative one points left. `name`, `rows`,
        `numbers` and `lit_rows` are as for `array`.
        """
        amounts = [
            float(value) for value in (values.tolist() if hasattr(values, "tolist") else values)
        ]
        texts = [self._word(_spelt(amount, numbers)) for amount in amounts]
        reaches = [length * amount / most for amount in amounts]
        before, after = -min(0, *reaches), max(0, *reaches)
        room = max(self._measure(text)[0] for text in texts) + 0.06
        shape = self._place(before + after + room, _ROW * len(amounts), **place)
        shape, zero = replace(shape, grid=(len(amounts), 1)), shape.left + before
        self.ax.plot([zero, zero], [shape.top, shape.bottom], color=GREY, lw=0.8)
        for i, (reach, text) in enumerate(zip(reaches, texts, strict=True)):
            row, fill = shape.row(i), ORANGE if i in lit_rows else colour
            self.ax.add_patch(Rectangle((zero, row.top + 0.04), reach, _ROW - 0.08, fc=fill))
            self._beside(text, right_of=replace(row, right=zero + max(reach, 0)))
            if len(rows):
                self._beside(self._word(rows[i], _MUTED), left_of=row)
        if name:
            self.text(name, above=shape, gap=0.05)
        return shape

    def arrow(
        self,
        start: Shape | Point,
        end: Shape | Point,
        label: str = "",
        *,
        colour: str = GREY,
        bend: float = 0,
        width: float = 1.5,
        dashed: bool = False,
        head: bool = True,
    ) -> Shape:
        """From the edge of `start` to that of `end`, with a `label` above it or to its right.

        It has a `colour` and a `width` in points, and may be `dashed` or lack a `head`. A `bend`
        such as 0.3 or -0.3 curves it, with the label on the outside. It returns its middle.
        """
        first, last = (s if isinstance(s, Shape) else Shape(*s, *s) for s in (start, end))
        (x0, y0), (x1, y1) = first._towards(last), last._towards(first)
        look: dict[str, Any] = {"color": colour, "lw": width, "linestyle": "--" if dashed else "-"}
        look |= {"arrowstyle": "-|>" if head else "-", "mutation_scale": 13, "clip_on": False}
        curve = f"arc3,rad={bend}"
        self.ax.add_patch(FancyArrowPatch((x0, y0), (x1, y1), connectionstyle=curve, **look))
        x, y = (x0 + x1 - bend * (y1 - y0)) / 2, (y0 + y1 + bend * (x1 - x0)) / 2
        self._include(Shape(min(x0, x1, x), min(y0, y1, y), max(x0, x1, x), max(y0, y1, y)))
        middle = Shape(x, y, x, y)
        if label:
            if abs(x1 - x0) > abs(y1 - y0):
                side = "below" if bend * (x1 - x0) > 0 else "above"
            else:
                side = "left_of" if bend * (y1 - y0) > 0 else "right_of"
            ink = _MUTED if colour == GREY else colour
            self._beside(self._text(label, ink, _SMALL), **{side: middle})
        return middle

    def frame(
        self, shapes: Iterable[Shape], label: str = "", *, colour: str = GREY, pad: float = 0.1
    ) -> Shape:
        """A dashed line of a `colour` around `shapes`, `pad` inches out, with a `label` above."""
        shape = self._include(_around(list(shapes), pad))
        self._round_frame(shape, colour, "none", linestyle="--")
        if label:
            self._beside(
                self._text(label, _MUTED if colour == GREY else colour, _SMALL), above=shape
            )
        return shape

    def _text(self, label: str, colour: str = "black", size: float = _SIZE, **more: Any) -> Text:
        look: dict[str, Any] = {"ha": "center", "va": "center", "fontfamily": fonts(), "zorder": 5}
        return self.ax.text(0, 0, label, color=colour, size=size, **look, **more)

    def _word(self, word: str, colour: str = "black", size: float = _SMALL) -> Text:
        return self._text(word, colour, size, parse_math=False)

    def _measure(self, text: Text) -> Point:
        extent = text.get_window_extent()
        return extent.width / self.figure.dpi, extent.height / self.figure.dpi

    def _beside(self, text: Text, **place: Any) -> Shape:
        shape = self._place(*self._measure(text), gap=0.06, **place)
        text.set_position((shape.x, shape.y))
        return shape

    def _round_frame(self, shape: Shape, colour: str, fill: Any, **look: Any) -> None:
        box = (shape.left, shape.top), shape.right - shape.left, shape.bottom - shape.top
        rounded = "round,pad=0,rounding_size=0.06"
        self.ax.add_patch(FancyBboxPatch(*box, boxstyle=rounded, fc=fill, ec=colour, **look))

    def _place(
        self,
        width: float,
        height: float,
        *,
        at: Point = (0, 0),
        right_of: Shape | None = None,
        left_of: Shape | None = None,
        above: Shape | None = None,
        below: Shape | None = None,
        gap: float = 0.5,
    ) -> Shape:
        x, y = at
        if right_of:
            x, y = right_of.right + gap + width / 2, right_of.y
        elif left_of:
            x, y = left_of.left - gap - width / 2, left_of.y
        elif above:
            x, y = above.x, above.top - gap - height / 2
        elif below:
            x, y = below.x, below.bottom + gap + height / 2
        return self._include(Shape(x - width / 2, y - height / 2, x + width / 2, y + height / 2))

    def _include(self, shape: Shape) -> Shape:
        """Grow the figure to hold it, so that one unit of the axes stays one inch."""
        self._drawn.append(shape)
        whole = _around(self._drawn, _MARGIN)
        self.figure.set_size_inches(whole.right - whole.left, whole.bottom - whole.top)
        self.ax.set(xlim=(whole.left, whole.right), ylim=(whole.bottom, whole.top))
        return shape


def _around(shapes: list[Shape], pad: float) -> Shape:
    lefts, tops, rights, bottoms = zip(
        *((s.left, s.top, s.right, s.bottom) for s in shapes), strict=True
    )
    return Shape(min(lefts) - pad, min(tops) - pad, max(rights) + pad, max(bottoms) + pad)


def _spelt(value: Any, numbers: str) -> str:
    """With a true minus sign, and none on a value that rounds to zero."""
    if isinstance(value, str):
        return value
    text = format(value, numbers)
    is_zero = not text.strip("-0.%")
    return (text.lstrip("-") if is_zero else text).replace("-", "−").replace("inf", "∞")


def _strengths(table: Any) -> Any:
    sizes = np.abs(np.nan_to_num(table.astype(float), posinf=0, neginf=0))
    return 0.03 + 0.62 * sizes / (sizes.max() or 1)
