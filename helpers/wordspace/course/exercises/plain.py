"""What an answer gives, as plain data: unlike a pickle, it cannot carry code to the checks."""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from itertools import islice
from typing import Any, SupportsFloat

import numpy as np

MOST_ITEMS = 1_000_000  # in a list, set or dict
MOST_CELLS = 30_000_000  # in an array
_CONTAINERS = {"list": list, "tuple": tuple, "set": frozenset, "dict": dict}
_PLAIN_KINDS = "biufU"  # booleans, integers, floats and strings


class NotPlain(TypeError):
    """A value of a kind that no check can be given."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"a {kind} is not a real number, string, array, list, set or dict")
        self.kind = kind


def encode(value: Any) -> Any:
    """Something that JSON can hold, in which every list begins with the kind of its value."""
    if value is None or isinstance(value, int | float | str):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, Mapping):
        return _container("dict", value.items())
    if isinstance(value, Set):
        return _container("set", value)
    if isinstance(value, Sequence | Iterator | ValuesView):
        return _container("tuple" if isinstance(value, tuple) else "list", value)
    if hasattr(value, "toarray"):  # a sparse matrix
        _require_small(value.shape)
        return _array(value.toarray())
    if hasattr(value, "__array__"):
        return _array(np.asarray(value.detach() if hasattr(value, "detach") else value))
    if isinstance(value, SupportsFloat):
        return float(value)
    raise NotPlain(type(value).__name__)


def decode(data: Any) -> Any:
    match data:
        case None | int() | float() | str():
            return data
        case ["array", str(dtype), list(shape), str(cells)] if np.dtype(dtype).kind in _PLAIN_KINDS:
            _require_small(shape)
            return np.frombuffer(base64.b64decode(cells), dtype).reshape(shape).copy()
        case [str(kind), *items] if kind in _CONTAINERS:
            return _CONTAINERS[kind](map(decode, items))
    raise ValueError("not plain data")


def _container(kind: str, items: Any) -> list[Any]:
    items = list(islice(items, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise ValueError(f"the result has more than {MOST_ITEMS:,} items")
    return [kind, *map(encode, items)]


def _array(array: np.ndarray[Any, Any]) -> Any:
    _require_small(array.shape)
    if array.dtype.kind == "O" or (array.ndim == 0 and array.dtype.kind in _PLAIN_KINDS):
        return encode(array.tolist())
    if array.dtype.kind not in _PLAIN_KINDS:
        raise NotPlain(str(array.dtype))
    return ["array", array.dtype.str, list(array.shape), base64.b64encode(array.tobytes()).decode()]


def _require_small(shape: Sequence[int]) -> None:
    if math.prod(max(side, 1) for side in shape) > MOST_CELLS:
        raise ValueError(f"the result has more than {MOST_CELLS:,} cells")
