"""A ranked list, computed for every mix of some settings, that reorders as they change."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

from wordspace.display.explorables.page import Explorable, explorable, rounded
from wordspace.language import tr, tr_name
from wordspace.support.checks import require_int
from wordspace.vectors.word_vectors import WordVectors

Scores = Mapping[Any, float] | Iterable[tuple[Any, float]]
_MOST_ROWS = 16_000


class _Control(NamedTuple):
    name: str
    labels: list[str]
    values: list[Any]
    first: int = 0

    def for_page(self) -> dict[str, Any]:
        slides = all(isinstance(v, Real) and not isinstance(v, bool) for v in self.values)
        name = tr_name(self.name.replace("_", " "))
        return {"name": name, "labels": self.labels, "first": self.first, "slides": slides}


def ranking(
    rank: Callable[..., Scores], /, *, top: int = 8, title: str = "", **settings: Iterable[Any]
) -> Explorable:
    """The best of the (name, score) pairs from `rank(**settings)`, with a control for each setting.

    Numbers give a slider, and other values or a {label: value} dictionary a choice.
    A control starts at `rank`'s default, if that is among its values.

    top: how many to list.
    title: a heading.
    """
    controls = _controls(settings, rank, top)
    data = _table(controls, (rank(**mix) for mix in _mixes(controls)), top)
    hint = tr("Change a setting. The arrows show who rose and who fell.")
    return explorable("ranking", data, title=title or tr("Who comes first?"), hint=hint)


def neighbours(
    make_vectors: Callable[..., WordVectors],
    words: Iterable[str],
    /,
    *,
    top: int = 8,
    title: str = "",
    **settings: Iterable[Any],
) -> Explorable:
    """The nearest words to each of `words` in `make_vectors(**settings)`, controls as in `ranking`.

    Each mix of settings is made once, with the last setting changing fastest.

    top: how many neighbours to list.
    title: a heading.
    """
    *controls, word = _controls(settings | {"word": words}, make_vectors, top)
    made = (make_vectors(**mix) for mix in _mixes(controls))
    lists = (vectors.most_similar(each, top=top) for vectors in made for each in word.values)
    data = _table([*controls, word], lists, top) | {"longest": 1, "settings": len(controls)}
    hint = tr("Pick a word, then change how its vector is made. Bars are cosines.")
    title = title or tr("The company a word keeps")
    return explorable("neighbours", data, title=title, hint=hint, script="ranking")


def _controls(
    settings: Mapping[str, Any], function: Callable[..., Any], top: int
) -> list[_Control]:
    require_int(top=top)
    defaults = {name: p.default for name, p in inspect.signature(function).parameters.items()}
    controls = []
    for name, options in settings.items():
        listed = isinstance(options, Iterable) and not isinstance(options, str)
        if not listed or not (keys := list(options)):
            raise ValueError(f"{name} must be a list of values to try; got {options!r}.")
        values = list(options.values()) if isinstance(options, Mapping) else keys
        labels = [_label(key) for key in keys]
        written, default = [_label(value) for value in values], _label(defaults.get(name))
        first = written.index(default) if default in written else 0
        controls.append(_Control(name, labels, values, first))
    if not controls:
        raise ValueError("Give a setting and its values, such as b=[0, 0.5, 1].")
    if (rows := top * math.prod(len(control.values) for control in controls)) > _MOST_ROWS:
        raise ValueError(f"That is {rows:,} rows; a page holds {_MOST_ROWS:,}. Give fewer values.")
    return controls


def _label(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _mixes(controls: list[_Control]) -> Iterable[dict[str, Any]]:
    for values in product(*(control.values for control in controls)):
        yield {control.name: value for control, value in zip(controls, values, strict=True)}


def _table(controls: list[_Control], results: Iterable[Scores], top: int) -> dict[str, Any]:
    """Each list as [id, score, id, score, ...], so that a name is stored once."""
    ids: dict[str, int] = {}
    lists = []
    for scores in results:
        pairs = scores.items() if isinstance(scores, Mapping) else scores
        row: list[float] = []
        for name, score in sorted(pairs, key=lambda pair: -pair[1])[:top]:
            if not math.isfinite(score):
                raise ValueError(f"The score of {name!r} is {score}. Scores must be finite.")
            row += [ids.setdefault(str(name), len(ids)), rounded(score, 3 + (abs(score) >= 10))]
        if len(set(row[::2])) < len(row) // 2:
            raise ValueError("Two results have the same name. Give each its own.")
        lists.append(row)
    names = [name[:120] for name in ids]
    return {"controls": [c.for_page() for c in controls], "names": names, "lists": lists}
