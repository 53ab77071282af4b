"""A searchable map of thousands of words, with each method's neighbours and analogies."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from sklearn.manifold import TSNE

from wordspace.display.explorables.page import Explorable, explorable
from wordspace.display.explorables.quantising import quantise
from wordspace.language import tr, tr_name
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_int
from wordspace.vectors.geometry import unit_rows
from wordspace.vectors.word_vectors import WordVectors

_BITS = 700_000 * 8  # for all the vectors together: 0.93 MB once written as text
_MOST_METHODS = 4


def atlas(
    languages: Mapping[str, Mapping[str, WordVectors]],
    *,
    examples: Mapping[str, Iterable[str]] | None = None,
    size: int = 2500,
    extra: int = 0,
    title: str = "",
) -> Explorable:
    """A map for each of {language: {method: vectors}}, laid out by t-SNE from its first method.

    It has the first `size` words that all the methods know, and those of the language's
    `examples`, each a word or a sum such as "king - man + woman".

    languages: for each language's name, the word vectors of each method.
    extra: so many further words can be typed and found as answers. They are spared t-SNE, which
        is slow, and each is drawn beside its nearest word of the map.
    title: a heading.
    """
    require_int(10, size=size)
    require_between(10, 10_000, size=size)
    require_int(0, extra=extra)
    require_between(0, 20_000, extra=extra)
    examples = examples or {}
    if not languages or not all(
        isinstance(methods, Mapping) and 1 <= len(methods) <= _MOST_METHODS
        for methods in languages.values()
    ):
        raise ValueError(
            f"Give 1 to {_MOST_METHODS} methods a language: atlas({{'English': {{'GloVe': v}}}})."
        )
    if unknown := [name for name in examples if name not in languages]:
        raise ValueError(f"examples has {unknown}, but the languages are {list(languages)}.")
    queries = {name: list(examples.get(name, [])) for name in languages}
    words = {name: _words(each, queries[name], size + extra) for name, each in languages.items()}
    bits = _BITS // sum(len(words[name]) * len(languages[name]) for name in languages)
    maps = [
        {"name": name, "examples": queries[name], **_map(methods, words[name], size, bits)}
        for name, methods in languages.items()
    ]
    hint = tr("Type or pick a word, or try a sum of words. Drag the map to move it.")
    return explorable("atlas", maps, title=title or tr("A map of words"), hint=hint)


def _words(methods: Mapping[str, WordVectors], queries: list[str], size: int) -> list[str]:
    asked = [word for query in queries for word in query.split() if word not in ("+", "-", "−")]
    for name, vectors in methods.items():
        if unknown := [word for word in asked if word not in vectors]:
            raise ValueError(f"The examples use {unknown}, for which {name} has no vector.")
    first, *others = methods.values()
    shared = (w for w in first if any(map(str.isalpha, w)) and all(w in other for other in others))
    words = list(dict.fromkeys([*islice(shared, size), *asked]))
    if len(words) < 10:
        raise ValueError(f"A map needs 10 words that all of {list(methods)} know.")
    return words


def _map(
    methods: Mapping[str, WordVectors], words: list[str], size: int, bits: int
) -> dict[str, Any]:
    units = {name: unit_rows(np.array([v[word] for word in words])) for name, v in methods.items()}
    first = next(iter(units.values()))
    places = _lay_out(first[:size])
    return {
        "words": words,
        "laidOut": len(places),
        "places": np.vstack([places, _beside(first[size:], first[:size], places)]).ravel().tolist(),
        "methods": [
            {"name": tr_name(name), **quantise(unit, bits)} for name, unit in units.items()
        ],
    }


def _lay_out(unit: Floats) -> Any:
    """Whole coordinates from 0 to 999."""
    perplexity = min(20, (len(unit) - 1) / 3)
    points = TSNE(perplexity=perplexity, max_iter=750, angle=0.8, random_state=0).fit_transform(
        unit
    )
    low, high = points.min(axis=0), points.max(axis=0)
    return np.rint((points - low) / np.maximum(high - low, 1e-9) * 999).astype(int)


def _beside(others: Floats, mapped: Floats, places: Any) -> Any:
    """A place near that of each one's nearest mapped word, but not on top of it."""
    nearest = [(mapped @ row).argmax() for row in others]
    shifts = np.random.default_rng(0).integers(-12, 13, size=(len(others), 2))
    return np.clip(places[nearest] + shifts, 0, 999)
