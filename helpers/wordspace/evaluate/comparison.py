"""Which representation suits a user's own labelled texts."""

import time
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import get_tags

from wordspace.counts.tfidf import TfIdf
from wordspace.evaluate.classification import classify
from wordspace.evaluate.intervals import gap, interval
from wordspace.evaluate.penalty import even_folds
from wordspace.evaluate.report import MAJORITY
from wordspace.evaluate.representations import USUAL, representation
from wordspace.language import tr
from wordspace.support.checks import require_int
from wordspace.support.progress import progress
from wordspace.text.corpus import Corpus, Document, Splitter, each_document, text_of, tokens_of

Marks = NDArray[np.bool_]

_FOLDS = 5
_ENOUGH_TESTED = 1000  # texts; their interval is about 2.5 points either way
_NEAR_COPY = 0.8  # the TF-IDF cosine
_FEWEST = 10  # texts for each of the two commonest labels


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found.

    right: for each method and for the baseline, whether it got each tested text right.
    seconds: the time that each method took.
    kept, copies: how many texts were used, and how many were left out as copies of earlier ones.
    """

    right: dict[str, Marks]
    seconds: dict[str, float]
    kept: int
    copies: int

    @property
    def best(self) -> str:
        """The method with the highest accuracy."""
        return max(self.seconds, key=lambda name: self.right[name].mean())

    @property
    def level(self) -> list[str]:
        """The best, and the methods that this test cannot tell from it, in the order given."""
        best = self.right[self.best]
        return [name for name in self.seconds if gap(best, self.right[name]).low <= 0]

    @property
    def advice(self) -> str:
        """The result in a sentence or two."""
        useful = [n for n in self.level if gap(self.right[n], self.right[MAJORITY]).low > 0]
        if not useful:
            return tr("No method clearly beats guessing the commonest label. More texts may help.")
        if len(self.level) == 1:
            return tr("Use {}.").format(self.best) + tr(" It is clearly ahead.") * (
                len(self.seconds) > 1
            )
        others = ", ".join(name for name in self.level if name != self.best)
        advice = tr("{} scores highest, but this test cannot tell it from {}. Start with {}.")
        return advice.format(self.best, others, useful[0])

    def table(self) -> pd.DataFrame:
        """A row a method, best first: its accuracy and its gap to the best, with 95% intervals."""
        best = self.right[self.best]
        rows = {
            name: [*interval(right), *gap(right, best), self.seconds.get(name, np.nan)]
            for name, right in self.right.items()
        }
        columns = ["accuracy", "low", "high", "gap", "gap_low", "gap_high", "seconds"]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
        return table.sort_values("accuracy", ascending=False, kind="stable")

    def __repr__(self) -> str:
        return f"{self.table().round(3).to_string()}\n{self.advice}"


def compare(
    texts: Corpus,
    labels: Iterable[Any],
    methods: Iterable[str] | Mapping[str, Any] = USUAL,
    *,
    tokenizer: Splitter | None = None,
    seed: int = 0,
) -> Comparison:
    """How well each representation of the `texts` predicts their `labels`.

    Copies and near-copies are left out first. The rest are dealt into five parts, which are tested
    in turn until 1,000 texts have been. Each method learns from the other four parts alone, and
    feeds the same classifier, whose penalty those parts choose.

    methods: names among counts, tfidf, bigrams, lsa, ppmi, glove, skipgram, fasttext, static and
        dense, or {name: scikit-learn transformer of texts}. The last two names download an encoder,
        and are not in the default. Of methods that are level, the advice prefers the earlier.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens, for the named methods.
    seed: fixes the parts and the training.

    >>> reviews = ws.datasets.reviews("zh").take(range(200))
    >>> result = compare(reviews.texts, reviews.labels, ["counts", "tfidf"])
    >>> sorted(result.table().index)
    ['counts', 'majority label', 'tfidf']
    """
    require_int(0, seed=seed)
    documents = [d if isinstance(d, str) else tokens_of(d) for d in each_document(texts)]
    answers = _as_labels(labels, len(documents))
    kept = np.random.default_rng(seed).permutation(_originals(documents, tokenizer))
    copies, documents, answers = (
        len(answers) - len(kept),
        [documents[i] for i in kept],
        answers[kept],
    )
    _require_classes(answers, copies)
    if not isinstance(methods, Mapping):
        names = [methods] if isinstance(methods, str) else methods
        methods = {name: representation(name, len(kept), tokenizer, seed) for name in names}
    if not methods or MAJORITY in methods:
        raise ValueError(f"Give at least one method, and none that is called {MAJORITY!r}.")
    folds = even_folds(answers, _FOLDS)
    tests = [folds == fold for fold in range(_FOLDS)][: -(-_ENOUGH_TESTED * _FOLDS // len(kept))]
    right, seconds = {}, {}
    for name, model in progress("Comparing", methods.items(), unit=" methods"):
        began = time.perf_counter()
        try:
            right[name] = _tested(model, documents, answers, tests)
        except ValueError as error:  # such as too few words to train on; the others may still do
            if len(methods) == 1 or (not right and name == list(methods)[-1]):
                raise
            warnings.warn(f"{name} is left out: {error}", stacklevel=2)
        else:
            seconds[name] = time.perf_counter() - began
    right[MAJORITY] = np.concatenate(
        [answers[held] == Counter(answers[~held]).most_common(1)[0][0] for held in tests]
    )
    return Comparison(right, seconds, len(kept), copies)


def _tested(model: Any, documents: list[Any], labels: NDArray[Any], tests: list[Marks]) -> Marks:
    """Whether each held-out text gets its own label, one test after another."""
    ready = None if get_tags(model).requires_fit else model.transform(documents)
    right = []
    for held in tests:
        parts = np.flatnonzero(~held), np.flatnonzero(held)
        if ready is None:
            known, unseen = ([documents[i] for i in part] for part in parts)
            learner = clone(model)
            train, test = learner.fit_transform(known, labels[~held]), learner.transform(unseen)
        else:
            train, test = (ready[part] for part in parts)
        right.append(classify(train, labels[~held].tolist(), test, labels[held].tolist()).right)
    return np.concatenate(right)


def _originals(documents: list[Any], tokenizer: Splitter | None) -> list[int]:
    """The positions of the texts that are like no earlier one, so no two of these are alike."""
    model = TfIdf(tf="sublinear", tokenizer=tokenizer).fit(documents)
    copies = {later for later, _, _ in model.near_duplicates(_NEAR_COPY)}
    first: dict[Document, int] = {}  # for texts with no words, which have no cosine
    return [
        i
        for i, document in enumerate(documents)
        if first.setdefault(text_of(document), i) == i and i not in copies
    ]


def _as_labels(labels: Iterable[Any], size: int) -> NDArray[Any]:
    given = list(labels)
    if len(given) != size or pd.isna(given).any():
        raise ValueError(f"Give one label for each of the {size:,} texts, with none missing.")
    return np.array(list(map(str, given)), dtype=object)


def _require_classes(labels: NDArray[Any], copies: int) -> None:
    counts = Counter(labels)
    if sum(count >= _FEWEST for count in counts.values()) < 2 or len(counts) > len(labels) / 3:
        commonest = ", ".join(f"{label[:30]!r} ({n:,})" for label, n in counts.most_common(3))
        raise ValueError(
            f"A comparison needs a few labels that recur, two of them {_FEWEST} times or more. "
            f"Without {copies:,} copies, there are {len(labels):,} texts and {len(counts):,} "
            f"labels; the commonest are {commonest}."
        )
