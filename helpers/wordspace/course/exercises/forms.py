"""The form of a value without its contents, such as [3 × [4 × number]].

A form is a word, or [brackets, size, *the forms inside]. Only a tuple has more than one form for
its items, and a dict has its keys' and its values'. None stands for what is unknown or varies.
"""

from collections.abc import Iterable, Mapping, Set
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np

from wordspace.language import tr

Form = str | list[Any] | None
_SAMPLE = 50  # items of a container
_LONGEST_TUPLE = 6


def form_of(value: Any) -> Form:
    if value is None:
        return "None"
    if isinstance(value, str):
        return "string"
    if isinstance(value, Mapping):
        return ["{:}", len(value), _shared(value), _shared(value.values())]
    if isinstance(value, tuple) and 0 < len(value) <= _LONGEST_TUPLE:
        return ["()", len(value), *map(form_of, value)]
    if isinstance(value, Set | list | tuple) or np.ndim(value):
        return ["{}" if isinstance(value, Set) else "[]", len(value), _shared(value)]
    return "number"


def agree(one: Form, other: Form, *, sizes: bool) -> bool:
    """Lists, tuples and arrays are alike. So are sets, where sizes do not count."""
    if one is None or other is None:
        return True
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    if any((one[0] == kind) != (other[0] == kind) for kind in (["{:}", "{}"][: 1 + sizes])):
        return False
    if (sizes or one[0] == other[0] == "()") and len({one[1], other[1]} - {None}) > 1:
        return False
    most = max(len(one), len(other))
    pairs = zip(one[2:] * most, other[2:] * most, strict=False)
    return all(agree(*pair, sizes=sizes) for pair in islice(pairs, most - 2))


def with_gaps(form: Form) -> Form:
    """A None inside a result may stand for anything: it is how one says "there is none"."""
    if not isinstance(form, list):
        return form
    return [*form[:2], *(None if each == "None" else with_gaps(each) for each in form[2:])]


def written(form: Form, lang: str) -> str:
    if not isinstance(form, list):
        return {"number": tr("number", lang), "string": tr("string", lang)}.get(
            form or "", form or "…"
        )
    kind, size, *inside = form
    items = (", " if kind == "()" else ": ").join(written(each, lang) for each in inside)
    count = "" if kind == "()" or size is None else f"{size} × "
    items += ", …" if size is None else ""
    return kind[0] + ("" if size == 0 else count + items) + kind[-1]


def _shared(items: Iterable[Any]) -> Form:
    forms = [form_of(item) for item in islice(items, _SAMPLE)]
    return reduce(_common, forms) if forms else None


def _common(one: Form, other: Form) -> Form:
    if not (isinstance(one, list) and isinstance(other, list)):
        return one if one == other else None
    if one[0] != other[0] or len(one) != len(other):
        return None
    size = one[1] if one[1] == other[1] else None
    if 0 in (one[1], other[1]):  # an empty one says nothing of the items
        return [one[0], size, *(other if one[1] == 0 else one)[2:]]
    return [one[0], size, *map(_common, one[2:], other[2:])]
