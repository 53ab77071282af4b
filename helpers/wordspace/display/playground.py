"""A figure that is redrawn when its controls change, and stands still where no kernel runs."""

import inspect
import warnings
from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from itertools import zip_longest
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.display import display

from wordspace.display.style import sharp_png
from wordspace.language import tr
from wordspace.support.live_output import LiveOutput, in_notebook
from wordspace.text.vocabulary import UnknownWordError

_LONGEST_TEXT = 300
# JupyterLab saves a widget's id but not the widget, and once the kernel is gone it prefers an error
# to the picture in the same output. These rules show the next output in the place of such a widget.
_DEAD = ".jp-OutputArea-child:not(:has(.wordspace-playground, img))"
_STAND_IN_STYLE = f"""<style>
{_DEAD}:has(+ * .wordspace-still) {{ display: none !important; }}
{_DEAD} + * .wordspace-still {{ display: block !important; }}
</style>"""


class Playground:
    """The controls, message and picture behind `play`."""

    def __init__(
        self, draw: Callable[..., object], labels: Sequence[str] = (), /, **controls: Any
    ) -> None:
        self._draw, parameters = draw, inspect.signature(draw).parameters
        self.controls = {
            name: _control(label or name.replace("_", " "), kind, parameters[name].default)
            for (name, kind), label in zip_longest(controls.items(), labels)
        }
        self.still, self.size = self._render()  # a mistake in `draw` should show its traceback
        self.picture = widgets.Image(
            value=self.still, width=self.size["width"], layout={"max_width": "100%"}
        )
        self.message = widgets.HTML()
        row = widgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self.message, widgets.Box([self.picture])])
        self.box.add_class("wordspace-playground")
        for control in self.controls.values():
            control.observe(self._update, "value")

    def _render(self) -> tuple[bytes, dict[str, int]]:
        before = set(plt.get_fignums())
        try:
            with plt.rc_context({"text.parse_math": False}):  # what a reader types stays text
                plt.figure()  # `draw` may use this one or make its own, never an earlier one
                self._draw(**{name: control.value for name, control in self.controls.items()})
                return sharp_png(plt.gcf())
        finally:
            for number in set(plt.get_fignums()) - before:
                plt.close(number)

    def _update(self, change: object) -> None:
        problem = self._check_texts() or self._redraw()
        self.message.value = escape(problem)
        self.picture.layout.visibility = "hidden" if problem else "visible"

    def _check_texts(self) -> str:
        for box in self.controls.values():
            if isinstance(box, widgets.Text) and not box.value.strip():
                return tr("Type something in the box “{}”.").format(box.description)
            if isinstance(box, widgets.Text) and len(box.value) > _LONGEST_TEXT:
                return tr("That is too long. Type at most {} characters.").format(_LONGEST_TEXT)
        return ""

    def _redraw(self) -> str:
        try:
            with warnings.catch_warnings(action="ignore"):  # such as an emoji that no font has
                self.picture.value, size = self._render()
            self.picture.width = size["width"]
        except UnknownWordError as error:
            close = tr("Close spellings: {}").format(", ".join(error.close)) if error.close else ""
            return f"{tr('“{}” is not in the vocabulary.').format(error.word)} {close}".strip()
        except ValueError as error:
            return str(error)
        except Exception as error:  # a callback's traceback would go to a log that nobody sees
            return tr("That did not work: {}").format(repr(error))
        return ""


def play(draw: Callable[..., object], labels: Sequence[str] = (), /, **controls: Any) -> None:
    """Show the figure that `draw` makes with pyplot, under one control for each argument.

    A string gives a text box, a range a slider, True or False a tick box, and a list or a
    {label: value} dictionary a menu. A slider or menu starts at `draw`'s default, if it has one.
    `labels` are the controls' captions, in order; by default their names.
    To answer with a message, `draw` raises ValueError. Dollar signs in labels are not maths here.
    """
    playground = Playground(draw, labels, **controls)
    bundle = playground.box._repr_mimebundle_()
    invitation = tr("To play with it, choose Run > Run All Cells.")
    bundle |= {"image/png": playground.still, "text/plain": invitation}
    display(bundle, raw=True, metadata={"image/png": playground.size})
    if in_notebook():
        LiveOutput().show({"text/html": _stand_in(playground, invitation)})


def _stand_in(playground: Playground, caption: str) -> str:
    png, width = b64encode(playground.still).decode(), playground.size["width"]
    picture = f'<img width="{width}" src="data:image/png;base64,{png}">'
    hidden = f'<div class="wordspace-still" style="display: none">{picture}<p>{escape(caption)}</p>'
    return f"{hidden}</div>{_STAND_IN_STYLE}"


def _control(label: str, kind: Any, default: Any) -> widgets.ValueWidget:
    look = {"description": label, "style": {"description_width": "initial"}}
    start = {} if default is inspect.Parameter.empty else {"value": default}
    if isinstance(kind, str):
        hint, width = tr("Type, then press Enter"), "36em" if len(kind) > 10 else "18em"
        return widgets.Text(
            kind, placeholder=hint, continuous_update=False, layout={"width": width}, **look
        )
    if isinstance(kind, bool):
        return widgets.Checkbox(kind, indent=False, layout={"width": "auto"}, **look)
    if isinstance(kind, range):
        ends = {"min": kind[0], "max": kind[-1], "step": kind.step, "value": kind[0]}
        return widgets.IntSlider(**(ends | start), **look)
    return widgets.Dropdown(options=kind, layout={"width": "auto"}, **start, **look)
