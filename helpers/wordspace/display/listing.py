"""Putting a helper's real source on the page."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import display


def show(*helpers: Callable[..., Any]) -> None:
    """Display the source of functions or classes, exactly as it runs.

    helpers: the functions or classes themselves, as in `show(ws.cosine)`.
    """
    if not helpers or not all(map(callable, helpers)):
        raise TypeError(
            "show takes functions or classes, not their names or results: show(cosine)."
        )
    source = "\n\n".join(textwrap.dedent(inspect.getsource(helper)) for helper in helpers)
    fence = "`" * max(map(len, ["``", *re.findall("`+", source)])) + "`"  # longer than any inside
    display({"text/markdown": f"{fence}python\n{source}{fence}", "text/plain": source}, raw=True)
