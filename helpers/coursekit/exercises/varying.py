"""An exercise's [vary] table: the values that {{name}} may stand for."""

import json
import re
from collections.abc import Mapping
from typing import Any

Values = Mapping[str, Any]  # of one exercise, by name
Draw = Mapping[str, Values]  # of a sheet, by exercise

_PLACE = re.compile(r"\{\{([A-Za-z_]\w*)\}\}")


def read_vary(table: dict[str, Any]) -> dict[str, list[Any]]:
    vary = table.get("vary", {})
    if not isinstance(vary, dict) or not all(isinstance(v, list) and v for v in vary.values()):
        raise ValueError("each line of [vary] is a list of values, such as n = [8, 10, 12]")
    try:
        json.dumps(vary)
    except TypeError:
        raise ValueError("write a date or a time in [vary] in quotes") from None
    return vary


def filled(item: Any, values: Values) -> Any:
    """A text, or every text in a table, with the values put in."""
    if isinstance(item, dict):
        return {key: filled(value, values) for key, value in item.items()}
    if isinstance(item, list):
        return [filled(value, values) for value in item]
    if isinstance(item, str):
        return _PLACE.sub(lambda place: str(values.get(place[1], place[0])), item)
    return item


def require_places(text: str, vary: Mapping[str, Any]) -> None:
    """Where nothing varies, doubled braces may be LaTeX's or an f-string's."""
    places = set(_PLACE.findall(text))
    if vary and (unknown := places - vary.keys()):
        raise ValueError(f"[vary] has no values for {{{{{min(unknown)}}}}}")
    if unused := vary.keys() - places:
        raise ValueError(f"[vary] has {min(unused)!r}, but {{{{{min(unused)}}}}} stands nowhere")
