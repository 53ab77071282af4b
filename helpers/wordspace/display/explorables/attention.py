"""Where each token looks, head by head."""

from base64 import b64encode
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from wordspace.display.explorables.page import Explorable, explorable
from wordspace.language import tr

_MOST_TOKENS = 40


def attention(
    texts: Mapping[str, tuple[Sequence[str], ArrayLike]], *, focus: str = "", title: str = ""
) -> Explorable:
    """Each text has its tokens, and weights of shape (layers, heads, tokens, tokens).

    focus: the token that is chosen at first, in a text that has it.
    texts: {name: (tokens, weights)}.
    title: a heading.
    """
    shown, shapes = [], set()
    for name, (tokens, given) in texts.items():
        weights = np.asarray(given, dtype=float)
        if weights.shape[2:] != (len(tokens),) * 2 or not 0 < len(tokens) <= _MOST_TOKENS:
            raise ValueError(
                f"{name!r} needs 1 to {_MOST_TOKENS} tokens, and weights of shape (layers, heads, "
                f"tokens, tokens); got {len(tokens)} tokens and {weights.shape}."
            )
        if not ((weights >= 0).all() and np.allclose(weights.sum(axis=-1), 1, atol=1e-3)):
            raise ValueError(f"Each row of the weights of {name!r} must be a distribution.")
        roots = np.round(255 * np.sqrt(weights)).astype(np.uint8)  # a root keeps small weights
        first = next((i for i, token in enumerate(tokens) if token.lstrip("▁") == focus), 0)
        packed = b64encode(roots.tobytes()).decode()
        shown.append({"name": name, "tokens": list(tokens), "roots": packed, "first": first})
        shapes.add(weights.shape[:2])
    if len(shapes) != 1:
        raise ValueError("Give at least one text, and the same layers and heads for all.")
    [(layers, heads)] = shapes
    return explorable(
        "attention",
        {"texts": shown, "layers": layers, "heads": heads},
        title=title or tr("Where a token looks"),
        hint=tr("Choose a token, then a layer and a head. Each small square is one head's table."),
    )
