"""Explorables that take any typed text, and add up a weight for each of its words."""

from collections.abc import Callable, Mapping, Sequence

from wordspace.display.explorables.page import Explorable, explorable, rounded
from wordspace.language import tr

_MOST_WEIGHTS = 300_000


def classifier(
    weights: Mapping[str, float], bias: float, text: str, *, title: str = ""
) -> Explorable:
    """Logistic regression on a typed text: each word's weight times its count, and their sum.

    `weights` has a number for each known word, `bias` is added to the sum, `text` is typed at
    first, and `title` heads the picture.
    """
    _require_few(len(weights))
    data = {
        "words": list(weights),
        "weights": [rounded(weight, 3) for weight in weights.values()],
        "bias": rounded(bias, 3),
        "text": text,
    }
    hint = tr("Type anything. Each bar is a word's weight times its count.")
    return explorable(
        "classifier", data, title=title or tr("Your classifier"), hint=hint, script="typed"
    )


def search(
    index: Mapping[str, Mapping[int, int]],
    methods: Mapping[str, Callable[[str, int], float]],
    texts: Sequence[str],
    query: str,
    *,
    title: str = "",
) -> Explorable:
    """The best `texts` for a typed query, with each word's part of their scores.

    `index` is an inverted index, {word: {text's number: count}}. Each of the named `methods` gives
    the weight of a word in the text of a number. `query` is typed at first, and `title` heads it.
    """
    _require_few(sum(map(len, index.values())) * len(methods))
    data = {
        "words": list(index),
        "postings": [list(map(int, numbers)) for numbers in index.values()],
        "methods": {
            name: [[rounded(weigh(word, n), 3) for n in numbers] for word, numbers in index.items()]
            for name, weigh in methods.items()
        },
        "texts": list(texts),
        "text": query,
    }
    hint = tr("Type anything. Under each result is what each word added to its score.")
    return explorable(
        "search", data, title=title or tr("Your search engine"), hint=hint, script="typed"
    )


def _require_few(weights: int) -> None:
    if not 0 < weights <= _MOST_WEIGHTS:
        raise ValueError(f"Got {weights:,} weights, and a page holds 1 to {_MOST_WEIGHTS:,}.")
