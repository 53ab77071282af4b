"""N-gram language models, on sentences as token lists."""

from collections import Counter
from functools import cache
from typing import Any

from nltk import trigrams
from nltk.lm import AbsoluteDiscountingInterpolated, KneserNeyInterpolated
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline

import wordspace as ws
from calls import inputs
from calls.rows import Job, gigabytes, python, row


@cache
def trigram(order: int = 3) -> ws.NgramModel:
    return ws.NgramModel(order).fit(inputs.corpus(1_000_000))


def nltk_trigram(corpus: list[list[str]]) -> Any:
    model = KneserNeyInterpolated(3)
    model.fit(*padded_everygram_pipeline(3, corpus))
    return model


@row("NgramModel.fit", "nltk", "tokens", small=2_000, large=100_000)
def fit(tokens: int) -> Job:
    corpus = inputs.corpus(tokens)
    return Job(lambda: ws.NgramModel().fit(corpus), lambda: nltk_trigram(corpus))


@row("NgramModel.fit, in a new process", unit="tokens", large=8_000_000, huge=80_000_000)
def memory(tokens: int) -> Job:
    code, path = inputs.FIT_FILE.format("ws.NgramModel()"), inputs.corpus_file(tokens)
    return Job(lambda: python("-c", code, path), note=gigabytes)


@row("NgramModel.perplexity", unit="tokens", small=1_000, large=1_000_000)
def perplexity(tokens: int) -> Job:
    model, corpus = trigram(), inputs.corpus(1_000_000 + tokens)[len(inputs.corpus(1_000_000)) :]
    return Job(lambda: model.perplexity(corpus))


@row("Mixture.perplexity", unit="tokens", small=1_000, large=1_000_000)
def mixture(tokens: int) -> Job:
    model, corpus = ws.Mixture([trigram(), trigram(2)]), inputs.corpus(tokens)
    return Job(lambda: model.perplexity(corpus))


@row("NgramModel.predict", unit="contexts", small=1, large=200)
def predict(size: int) -> Job:
    model, contexts = trigram(), [document[:3] for document in inputs.corpus(100_000)[:size]]
    return Job(lambda: [model.predict(context) for context in contexts])


@row("NgramModel.sample", unit="sentences", small=1, large=20)
def sample(size: int) -> Job:
    model = trigram()
    return Job(lambda: [model.sample(seed=seed) for seed in range(size)])


@cache
def discounting() -> tuple[ws.NgramModel, Any]:
    """nltk's Kneser-Ney takes seconds for one prediction, so both sides use a simpler rule."""
    corpus, peer = inputs.corpus(20_000), AbsoluteDiscountingInterpolated(3)
    peer.fit(*padded_everygram_pipeline(3, corpus))
    return ws.NgramModel(smoothing="absolute").fit(corpus), peer


def held_out(tokens: int) -> list[list[str]]:
    """Sentences of 20 tokens that the models of `discounting` have not seen."""
    text = [token for document in inputs.corpus(100_000)[::-1] for token in document]
    return [text[start : start + 20] for start in range(0, tokens, 20)]


def grams(corpus: list[list[str]]) -> list[tuple[str, ...]]:
    return [gram for sentence in corpus for gram in trigrams(pad_both_ends(sentence, 3))]


@row("NgramModel.perplexity, of a small model", "nltk", "tokens", small=20, large=5_000)
def small_perplexity(tokens: int) -> Job:
    (ours, peer), corpus = discounting(), held_out(tokens)
    return Job(lambda: ours.perplexity(corpus), lambda: peer.perplexity(grams(corpus)))


@row("NgramModel.log_probs, sentence_log_prob", "nltk", "tokens", small=20)
def log_probs(tokens: int) -> Job:
    (ours, peer), corpus = discounting(), held_out(tokens)

    def scores() -> list[float]:
        return [peer.logscore(gram[-1], gram[:-1]) for gram in grams(corpus)]

    return Job(
        lambda: (ours.log_probs(corpus), ours.sentence_log_prob(corpus[0])),
        lambda: (scores(), sum(scores())),
    )


@row("NgramModel.prob", "nltk", "trigrams", small=20, large=2_000)
def prob(size: int) -> Job:
    ours, peer = discounting()
    asked = [(c, (a, b)) for sentence in held_out(2 * size) for a, b, c in trigrams(sentence)]
    return Job(
        lambda: [ours.prob(*question) for question in asked[:size]],
        lambda: [peer.score(*question) for question in asked[:size]],
    )


@row("NgramModel.predict, distribution, of a small model", "nltk", "contexts", small=1)
def small_predict(_: int) -> Job:
    (ours, peer), context = discounting(), ("this", "film")

    def scores() -> dict[str, float]:
        return {word: peer.score(word, context) for word in peer.vocab}

    return Job(
        lambda: (ours.predict(context), ours.distribution(context)),
        lambda: (Counter(scores()).most_common(10), scores()),
    )


@row("NgramModel.sample, of a small model", "nltk", "sentences", small=1, large=20)
def small_sample(size: int) -> Job:
    """The peer draws as many tokens, but only among those seen after the context."""
    ours, peer = discounting()
    lengths = [len(ours.sample(seed=seed)) + 1 for seed in range(size)]
    return Job(
        lambda: [ours.sample(seed=seed) for seed in range(size)],
        lambda: [peer.generate(n, ["<s>", "<s>"], seed) for seed, n in enumerate(lengths)],
    )


@row("NgramModel.tokens, unknown_rate", unit="reviews", small=1, large=1_000)
def unknown_rate(size: int) -> Job:
    model, texts = trigram(), inputs.reviews(size)
    return Job(lambda: model.unknown_rate(map(model.tokens, texts)))


@row("NgramModel.counts", small="trigrams of 20,000 tokens")
def counts(_: str) -> Job:
    return Job(lambda: discounting()[0].counts(3))


@row("NNLM.predict, sample", unit="sentences", small=1)
def neural_sample(_: int) -> Job:
    model = ws.NNLM(max_words=2_000, epochs=1).fit(inputs.corpus(10_000))
    return Job(lambda: (model.predict("this film"), model.sample()))


@row("evaluate.compare_perplexity", unit="tokens", small=20, large=50_000)
def compare(tokens: int) -> Job:
    models, corpus = {"three": trigram(), "two": trigram(2)}, held_out(tokens)
    return Job(lambda: ws.evaluate.compare_perplexity(models, corpus))
