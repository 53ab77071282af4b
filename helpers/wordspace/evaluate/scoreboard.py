"""Every method on the same text, the same words and the same tests."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from threadpoolctl import threadpool_limits

from wordspace import datasets
from wordspace.counts.bag import BagOfWords
from wordspace.counts.weights import normalize_rows
from wordspace.evaluate import contest, report
from wordspace.evaluate.few_labels import learning_curve
from wordspace.evaluate.results import Results, Row
from wordspace.evaluate.score import Score
from wordspace.evaluate.similarity import word_similarity
from wordspace.evaluate.word_tests import WordTest, course_tests
from wordspace.support.checks import require_between, require_int
from wordspace.text.corpus import Corpus
from wordspace.text.numbered import build_vocabulary
from wordspace.vectors.word_vectors import WordVectors


class Scoreboard(Results):
    """A row for each method: `fit` trains and scores a model, and `add` scores a ready one.

    corpus: the text that every method trains on.
    min_count, max_words: the shared vocabulary is the words seen this often, at most this many.
    train, test: labelled texts. Copies of the test texts are taken out of `corpus` and `train`.
    word_tests: named functions from word vectors to a `Score`.
    development: more such functions, on other items. Only these may `choose` settings.
    rare_pairs: rated pairs that are all asked, in the shared vocabulary or not.
    few, many: how many labels the classifier gets, those that choose its penalty included.
    test_size: score on only so many of the test texts. All of them are still held out.

    `corpus` is the text to train on, holding only the words of `vocabulary`, and `vectors` has
    each row's word vectors. Using a name again replaces its row.
    """

    def __init__(
        self,
        corpus: Corpus,
        train: datasets.Labelled,
        test: datasets.Labelled,
        word_tests: Mapping[str, WordTest],
        *,
        development: Mapping[str, WordTest] | None = None,
        rare_pairs: Iterable[tuple[str, str, float]] = (),
        min_count: int = 5,
        max_words: int | None = 15_000,
        few: int = 100,
        many: int = 12_000,
        test_size: int | None = None,
    ) -> None:
        require_int(2, few=few, many=many)
        if test_size is not None:
            require_int(test_size=test_size)
        text, known, unseen = map(contest.tokenized, (corpus, train.texts, test.texts))
        held_out = set(map(contest.fingerprint, unseen))
        text = [tokens for tokens in text if contest.fingerprint(tokens) not in held_out]
        kept = [i for i, tokens in enumerate(known) if contest.fingerprint(tokens) not in held_out]
        if not few <= many <= len(kept) or not unseen:
            raise ValueError(
                f"A scoreboard needs test texts, and few <= many <= the training texts; got "
                f"{len(unseen)} test texts, few={few}, many={many} and {len(kept)} training texts."
            )
        self.vocabulary = words = build_vocabulary(text, min_count, max_words)
        self.corpus = [tokens for tokens in contest.within(words, text) if tokens]
        self.train = contest.examples(train, known, kept[:many], words)
        self.test = contest.examples(test, unseen, range(len(test))[:test_size], words)
        self.word_tests, self.development = dict(word_tests), dict(development or {})
        self.rare_pairs, self.few, self.many = list(rare_pairs), few, many
        self.vectors: dict[str, WordVectors] = {}
        bag = BagOfWords(vocabulary=words).fit(self.train.documents)
        self._shares = [normalize_rows(counts, "l1") for counts in self._features(bag)]
        [(commonest, _)] = Counter(self.train.labels).most_common(1)
        noise = np.random.default_rng(0).normal(size=(len(words), 100))
        super().__init__(
            random=self._row(report.RANDOM, WordVectors(words, noise), math.nan, ""),
            majority=self.test.labels.count(commonest) / len(self.test.labels),
        )

    @classmethod
    def for_course(
        cls,
        lang: str,
        max_words: int = 15_000,
        share: float = 1.0,
        *,
        many: int = 12_000,
        test_size: int | None = None,
        optional: bool = True,
    ) -> Self:
        """The course's corpus in "en" or "zh", or a share of it, with its reviews and tests.

        lang: the language.
        share: how much of the corpus to train on, from 0 to 1.
        max_words, many, test_size: as in `Scoreboard`.
        optional: also use the optional test sets that are in the cache. Nothing is downloaded.
        """
        require_between(0, 1, share=share)
        require_int(2, many=many)
        corpus, (train, test) = datasets.corpus(lang), datasets.reviews(lang).split()
        tests = course_tests(lang, optional)
        has_rare = optional and lang == "en" and datasets.is_available("rare_words")
        return cls(
            corpus[: round(share * len(corpus))],
            train.take(range(len(train))[: many + many // 8]),  # some will go as copies
            test,
            tests.test,
            development=tests.development,
            rare_pairs=datasets.word_pairs("rare_words") if has_rare else (),
            max_words=max_words,
            many=many,
            test_size=test_size,
        )

    def choose(self, model: Any, **choices: Sequence[Any]) -> dict[str, Any]:
        """Train with each combination of settings, and return the best on development data.

        model: what to train copies of.
        choices: the values to try for each setting, such as window=[2, 5, 10].
        """
        self._require_development()
        return max(
            ParameterGrid(choices),
            key=lambda settings: self.development_score(
                self.trained(clone(model).set_params(**settings))[0].vectors_
            ),
        )

    def development_score(self, vectors: WordVectors) -> float:
        """The mean score of `vectors` on the development tests, which may be used freely."""
        self._require_development()
        vectors = contest.aligned(vectors, self.vocabulary)
        values = [test(vectors).value for test in self.development.values()]
        return float(np.nan_to_num(values).mean())

    def trained(self, model: Any) -> tuple[Any, float]:
        """The model after fitting on `corpus`, and the processor seconds that it took."""
        with threadpool_limits(1):  # idle threads that spin would count as work
            began = time.process_time()
            model.fit(self.corpus)
            return model, time.process_time() - began

    def fit(self, name: str, model: Any) -> Self:
        """Train a `model` that has `vectors_`, `transform` or both, and score it in row `name`."""
        report.require_free(name)
        model, seconds = self.trained(model)
        if not hasattr(model, "vectors_") and not hasattr(model, "transform"):
            raise TypeError(f"A {type(model).__name__} has neither vectors_ nor transform.")
        self.rows[name] = self._row(name, model, seconds, "")
        return self

    def add(self, name: str, vectors: Any, trained_on: str = "") -> Self:
        """Score ready `WordVectors`, or a ready encoder, whose `transform` gets the raw texts.

        name: the row's name.
        vectors: either of those. Extra words are ignored, and a missing word gets zeros.
        trained_on: what it has read, if that is not `corpus`. It is shown beside the scores.
        """
        report.require_free(name)
        if not isinstance(vectors, WordVectors) and not hasattr(vectors, "transform"):
            raise TypeError(
                "add takes WordVectors, such as model.vectors_, or an encoder with transform; "
                f"got {type(vectors).__name__}. To train a model here, use fit."
            )
        self.rows[name] = self._row(name, vectors, math.nan, trained_on, raw=True)
        return self

    def word_scores(self, vectors: WordVectors) -> dict[str, Score]:
        """What vectors score on the word tests, without making a row."""
        vectors = contest.aligned(vectors, self.vocabulary)
        return {title: test(vectors) for title, test in self.word_tests.items()}

    def learning_curve(self, method: Any, sizes: Iterable[int]) -> list[float]:
        """Test accuracy with more and more labels.

        method: a fitted model or `WordVectors`. Without `transform`, a text is its mean vector.
        sizes: the numbers of labels.
        """
        return [score.value for score in self.label_scores(method, sizes)]

    def label_scores(self, method: Any, sizes: Iterable[int], raw: bool = False) -> list[Score]:
        """`learning_curve` of a `method` at these `sizes`, as scores for `interval` and `gap`.

        raw: give `transform` the texts as they were written, not their tokens.
        """
        train, test = self._features(method, raw)
        with threadpool_limits(1):  # these many small fits are quicker on one thread
            return learning_curve(train, self.train.labels, test, self.test.labels, sizes)

    def _features(self, method: Any, raw: bool = False) -> list[Any]:
        if hasattr(method, "transform"):
            parts = (self.train, self.test)
            return [method.transform(part.texts if raw else part.documents) for part in parts]
        vectors = contest.aligned(getattr(method, "vectors_", method), self.vocabulary)
        return [shares @ vectors.matrix for shares in self._shares]

    def _row(
        self, name: str, method: Any, seconds: float, trained_on: str, raw: bool = False
    ) -> Row:
        accuracies = self.label_scores(method, (self.few, self.many), raw)
        scores, known = {}, math.nan
        vectors = getattr(method, "vectors_", method)
        if isinstance(vectors, WordVectors):
            vectors = contest.aligned(vectors, self.vocabulary)
            scores, known = self.word_scores(vectors), vectors.matrix.any(axis=1).mean()
            if self.rare_pairs:
                rare = contest.rated_words(method, self.rare_pairs)
                scores[report.RARE] = word_similarity(rare, self.rare_pairs)
            self.vectors[name] = vectors
        else:
            self.vectors.pop(name, None)
        scores |= zip(report.LABELS, accuracies, strict=True)
        return Row(scores, seconds, known, trained_on)

    def _require_development(self) -> None:
        if not self.development:
            raise ValueError(
                "This scoreboard has no development tests, and its own tests may choose nothing. "
                "Pass development=; evaluate.development_and_test splits a set."
            )
