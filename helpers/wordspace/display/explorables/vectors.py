"""Two documents as arrows whose tips can be dragged."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from wordspace.display.explorables.page import Explorable, explorable
from wordspace.language import tr
from wordspace.vectors.geometry import as_vector


def vectors(documents: Mapping[str, ArrayLike], axes: Sequence[str]) -> Explorable:
    """Drag two named vectors of two counts each, and watch dot product, cosine and distance.

    documents: {name: its two counts}.
    axes: the two words that are counted.
    """
    points = [as_vector(vector) for vector in documents.values()]
    if [len(point) for point in points] != [2, 2] or len(axes) != 2 or isinstance(axes, str):
        raise ValueError(
            "Give two vectors of two numbers, and two words: "
            "vectors({'A': [4, 1], 'B': [1, 3]}, ['tea', 'coffee'])."
        )
    if not np.isfinite(points).all():
        raise ValueError("The vectors hold NaN or infinity.")
    data = {"names": list(documents), "points": np.array(points).tolist(), "axes": list(axes)}
    hint = tr("Drag a tip, or select it and use the arrow keys. Which number ignores length?")
    return explorable("vectors", data, title=tr("Two documents, one angle"), hint=hint)
