"""The photos that a student pasted into a cell, and the plots that were saved under it."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def pictures_of(cell: dict[str, Any]) -> Iterator[str]:
    """Each as a data URL. We never decode one, and in an <img> not even an SVG can run."""
    with suppress(TypeError, AttributeError):  # a damaged picture must not cost any mark
        pasted = (cell.get("attachments") or {}).values()
        for forms in [*pasted, *(output.get("data", {}) for output in cell.get("outputs", []))]:
            if kind := next((kind for kind in _KINDS if kind in forms), None):
                content = "".join(forms[kind])
                if "<" in content:  # a saved SVG is text, and a pasted one is base64
                    content = base64.b64encode(content.encode(errors="replace")).decode()
                yield f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', content)}"
