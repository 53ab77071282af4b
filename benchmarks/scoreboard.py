"""Measure the scoreboard and write it into docs/: python benchmarks/scoreboard.py

Every trained model and finished board stays in your cache folder, so a second run trains nothing.
Delete that folder after changing a method. With --redraw, only the page and the chart are made.
"""

import argparse
import sys
import time
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import pooch
from scoreboard_page import publish
from threadpoolctl import threadpool_limits

import wordspace as ws
from wordspace.datasets import Labelled, pretrained
from wordspace.evaluate.results import Results
from wordspace.neural.sampled_nnlm import SampledNNLM

CACHE = Path(pooch.os_cache("wordspace")) / "scoreboard"
LANGUAGES = ("en", "zh")

# Whole passes that take about the budget in processor seconds: see docs/scoreboard.md.
PASSES = {
    "NNLM": {"en": 1, "zh": 1},
    "CBOW, HS": {"en": 14, "zh": 25},
    "CBOW, NS": {"en": 16, "zh": 30},
    "skip-gram, HS": {"en": 4, "zh": 7},
    "skip-gram, NS": {"en": 8, "zh": 14},
    "GloVe": {"en": 17, "zh": 17},
    "fastText": {"en": 3, "zh": 11},
}
ENCODERS = {
    "en": (pretrained.ENGLISH_ENCODER, "over a billion English sentence pairs"),
    "zh": (pretrained.MULTILINGUAL_ENCODER, "paraphrases, and translations in 50 languages"),
}
SHORT = 40  # tokens in a review that the encoder is given


class CachedBoard(ws.evaluate.Scoreboard):
    @cached_property
    def _text(self) -> str:
        return str(joblib.hash([" ".join(document) for document in self.corpus]))

    def trained(self, model: Any) -> tuple[Any, float]:
        path = CACHE / f"{type(model).__name__}-{joblib.hash((self._text, model.get_params()))}"
        if not path.exists():
            joblib.dump(super().trained(model), path)
        return tuple(joblib.load(path))

    def development_score(self, vectors: ws.WordVectors) -> float:
        score = super().development_score(vectors)
        print(f"  development {score:.3f}", file=sys.stderr)
        return score


def contenders(lang: str) -> dict[str, tuple[Any, dict[str, list[float]]]]:
    """Each method as its authors set it up, and the two values that development data decides on."""
    window: dict[str, Any] = {"window": 10, "sample": 1e-4}
    trained: dict[str, tuple[Any, float]] = {
        "NNLM": (SampledNNLM(), 0.005),
        "CBOW, HS": (ws.Word2Vec("cbow", "hierarchical", **window), 0.05),
        "CBOW, NS": (ws.Word2Vec("cbow", "negative", **window), 0.05),
        "skip-gram, HS": (ws.Word2Vec("skipgram", "hierarchical", **window), 0.025),
        "skip-gram, NS": (ws.Word2Vec("skipgram", "negative", **window), 0.025),
        "GloVe": (ws.GloVe(window=10, x_max=10), 0.05),
        "fastText": (ws.FastText(window=5, sample=1e-4), 0.025),
    }
    powers = {"power": [0, 0.5]}
    rows: dict[str, tuple[Any, dict[str, list[float]]]] = {
        "bag of words": (ws.BagOfWords(), {}),
        "TF-IDF": (ws.TfIdf(tf="sublinear"), {}),
        "n-gram features": (ws.TfIdf(tf="sublinear", ngram_range=(1, 2), min_count=5), {}),
        "LSA": (ws.LSA(), powers),
        "PPMI-SVD": (ws.PPMI(window=10), powers),
        "PPMI-SVD, window 1": (ws.PPMI(window=1), powers),
    }
    for name, (model, rate) in trained.items():
        rates = {"learning_rate": [rate, round(3 * rate, 3)]}
        rows[name] = model.set_params(epochs=PASSES[name][lang]), rates
    return rows


def compile_kernels() -> None:
    """So that no row pays for it."""
    sample = ws.datasets.reviews("en").texts[:120]
    for model, _ in contenders("en").values():
        small = {"min_count": 1, "sample": 0, "epochs": 1}
        model.set_params(**{k: v for k, v in small.items() if k in model.get_params()})
        with warnings.catch_warnings(action="ignore"):  # so little text teaches little
            model.fit(sample)


def equal_budgets(lang: str, rates: dict[str, Any]) -> tuple[CachedBoard, dict[str, str]]:
    """Learning rates that are in `rates` are used, and the others are chosen and put there."""
    board, settings = CachedBoard.for_course(lang), {}
    for name, (model, choices) in contenders(lang).items():
        chosen = rates.get(name) or (board.choose(model, **choices) if choices else {})
        if name in PASSES:
            rates[name] = chosen
        board.fit(name, model.set_params(**chosen))
        passes = [f"passes {PASSES[name][lang]}"] if name in PASSES else []
        settings[name] = ", ".join(passes + [f"{k.split('_')[-1]} {v}" for k, v in chosen.items()])
        print(lang, name, settings[name], *board.table().loc[name].round(3), file=sys.stderr)
    return board, settings


def beside_pretrained(lang: str, full: CachedBoard) -> ws.evaluate.Scoreboard:
    """Short reviews, on which an encoder is quick, and the same word tests."""

    def short(part: Labelled, n: int) -> Labelled:
        fitting = [i for i, text in enumerate(part.texts) if len(ws.tokenize(text)) <= SHORT]
        return part.take(fitting[:n])

    train, test = ws.datasets.reviews(lang).split()
    board = ws.evaluate.Scoreboard(
        full.corpus, short(train, 1100), short(test, 1000), full.word_tests, many=1000
    )
    board.fit("TF-IDF", ws.TfIdf(tf="sublinear"))
    board.add("skip-gram, NS", full.vectors["skip-gram, NS"])
    name, trained_on = ENCODERS[lang]
    encoder = ws.SentenceEncoder(name)
    board.add("distilled vectors", encoder.distil(board.vocabulary), trained_on)
    return board.add("encoder", encoder, trained_on)


def rows_only(board: Results) -> Results:
    """Without the text and the vectors, which the page does not need."""
    results = Results(board.rows["random vectors"], board.majority)
    results.rows = board.rows
    return results


def measure() -> None:
    compile_kernels()
    boards: dict[str, CachedBoard] = {}
    rates: dict[str, Any] = {}
    for lang in ("zh", "en"):  # rates are chosen on the smaller corpus, where trying is cheap
        boards[lang], settings = equal_budgets(lang, rates)
        sizes = sum(map(len, boards[lang].corpus)), len(boards[lang].test.labels)
        print(f"{lang}: {sizes[0]:,} tokens, {sizes[1]:,} test reviews", file=sys.stderr)
        joblib.dump((rows_only(boards[lang]), settings), CACHE / f"{lang}-equal")
    for lang in LANGUAGES:
        if not (path := CACHE / f"{lang}-pretrained").exists():
            joblib.dump(rows_only(beside_pretrained(lang, boards[lang])), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--redraw", action="store_true")
    options = parser.parse_args()
    if not options.redraw:
        for name in ("mturk287", "rare_words", "wordsim240", "wordsim297"):  # these download
            ws.datasets.word_pairs(name)
        for name in ("ca8_semantic", "ca8_morphological"):
            ws.datasets.analogies(name)
        CACHE.mkdir(parents=True, exist_ok=True)
        with threadpool_limits(1):
            measure()
        print(f"{time.process_time():.0f} processor seconds; cache: {CACHE}", file=sys.stderr)
    publish(
        {lang: joblib.load(CACHE / f"{lang}-equal") for lang in LANGUAGES},
        {lang: joblib.load(CACHE / f"{lang}-pretrained") for lang in LANGUAGES},
    )


if __name__ == "__main__":
    main()
