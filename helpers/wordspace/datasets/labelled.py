"""Documents with labels: the toy corpora and the reviews."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wordspace.datasets.store import lines, verified
from wordspace.language import LANGUAGES
from wordspace.support.checks import require_between, require_choice


@dataclass(frozen=True, repr=False)
class Labelled:
    """Raw texts and their labels, in step."""

    texts: list[str]
    labels: list[str]

    def take(self, positions: Iterable[int]) -> "Labelled":
        """The texts at these `positions`, with their labels."""
        chosen = list(positions)
        return Labelled([self.texts[i] for i in chosen], [self.labels[i] for i in chosen])

    def split(self, test_share: float = 0.2, seed: int = 0) -> tuple["Labelled", "Labelled"]:
        """A shuffled training set and test set.

        test_share: the share of the texts that goes to the test set.
        seed: for the shuffle.
        """
        require_between(0, 1, test_share=test_share)
        order = np.random.default_rng(seed).permutation(len(self))
        cut = len(self) - round(test_share * len(self))
        return self.take(order[:cut]), self.take(order[cut:])

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<{len(self):,} texts labelled {', '.join(sorted(set(self.labels)))}>"


def toy(lang: str) -> Labelled:
    """25 short model-written documents, five on each of five topics, in topic order.

    lang: "en" or "zh".
    """
    require_choice(LANGUAGES, lang=lang)
    return _by_topic(f"toy_{lang}")


def everyday() -> Labelled:
    """Model-written Chinese paragraphs, equally many on each of ten topics, in topic order."""
    return _by_topic("everyday_zh")


def _by_topic(name: str) -> Labelled:
    rows = [line.split("\t") for line in lines(name)]
    return Labelled([text for _, text in rows], [topic for topic, _ in rows])


def reviews(lang: str, clean: bool = True) -> Labelled:
    """Shopping and hotel reviews ("zh") or film reviews ("en"), in one fixed shuffled order.

    Labels are "positive" and "negative". Cleaning keeps one copy of a repeated review and drops
    any that carries both labels, so that a split cannot put one review on both sides.

    lang: "en" or "zh".
    clean: False keeps every review, repeats included.
    """
    require_choice(LANGUAGES, lang=lang)
    rows = _chinese_reviews() if lang == "zh" else _english_reviews()
    if clean:
        labels_of = defaultdict(set)
        for text, label in rows:
            labels_of[text].add(label)
        rows = [(text, labels.pop()) for text, labels in labels_of.items() if len(labels) == 1]
    in_file_order = Labelled([text for text, _ in rows], [label for _, label in rows])
    return in_file_order.take(np.random.default_rng(0).permutation(len(rows)))


def _chinese_reviews() -> list[tuple[str, str]]:
    labels = ("positive", "negative")
    return [(text, label) for label in labels for text in lines(f"reviews_zh_{label}")]


def _english_reviews() -> list[tuple[str, str]]:
    label_names = {"1": "positive", "0": "negative"}
    with verified("reviews_en").open(encoding="utf-8", newline="") as file:
        return [
            (row["text"].replace("<br />", " ").strip(), label_names[row["label"]])
            for row in csv.DictReader(file)
        ]
