import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.counts.ngram import SMOOTHINGS
from wordspace.counts.smoothing import modified_discounts

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]
corpora = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1, max_size=8
)
contexts = st.lists(st.sampled_from("abcdz"), max_size=8)


def naive_counts(corpus, n):
    padded = [["<s>", *sentence, "</s>"] for sentence in corpus]
    grams = Counter(tuple(s[i : i + n]) for s in padded for i in range(len(s) - n + 1))
    del grams["<s>",]
    return grams


def textbook_prob(corpus, order, smoothing, word, history):
    """The recursive formulas, with the model's default k, weight and discount."""
    V = len({token for sentence in corpus for token in sentence}) + 2
    n = len(history) + 1
    counts = naive_counts(corpus, n)
    if smoothing == "kneser_ney" and n < order and history[:1] != ("<s>",):
        counts = Counter(gram[1:] for gram in naive_counts(corpus, n + 1))
    followers = Counter({gram[-1]: c for gram, c in counts.items() if gram[:-1] == history})
    total = followers.total()
    if smoothing == "add_k":
        return (followers[word] + 1) / (total + V)
    lower = textbook_prob(corpus, order, smoothing, word, history[1:]) if history else 1 / V
    if not total:
        return lower
    if smoothing == "mle":
        return followers[word] / total
    if smoothing == "interpolation":
        return 0.5 * followers[word] / total + 0.5 * lower
    return max(followers[word] - 0.75, 0) / total + 0.75 * len(followers) / total * lower


def test_i_am_sam():
    model = ws.NgramModel(2, smoothing="mle").fit(SAM)
    assert model.prob("I") == model.prob("I", ["<s>"]) == pytest.approx(2 / 3)
    assert model.prob("I", "<s>") == model.prob("I")
    assert model.prob("Sam") == pytest.approx(1 / 3)
    assert model.prob("am", "I") == pytest.approx(2 / 3)
    assert model.prob("</s>", "Sam") == pytest.approx(1 / 2)
    assert model.sentence_log_prob("I am Sam") == pytest.approx(
        math.log(2 / 3 * 2 / 3 * 1 / 2 * 1 / 2)
    )
    assert model.perplexity(["I am Sam"]) == pytest.approx(9**0.25)
    assert model.perplexity(["ham I am"]) == math.inf


@pytest.mark.parametrize(("order", "expected"), [(5, 141.2), (3, 148.28)])
def test_penn_treebank(need, order, expected):
    need("ptb_train", "ptb_valid", "ptb_test")
    train, _, test = ws.datasets.penn_treebank()
    model = ws.NgramModel(order).fit(train)
    assert (len(model.vocabulary_), len(model.log_probs(test))) == (10_000, 82_430)
    assert model.perplexity(test) == pytest.approx(expected, abs=0.1)


@given(corpora, st.integers(1, 9))
def test_counts_equal_a_naive_count(corpus, n):
    assert ws.NgramModel(9).fit(corpus).counts(n) == naive_counts(corpus, n)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@given(corpus=corpora, order=st.integers(1, 10), context=contexts)
def test_any_context_gives_a_distribution(smoothing, corpus, order, context):
    model = ws.NgramModel(order, smoothing=smoothing).fit(corpus)
    p = model.distribution(context)
    assert p.sum() == pytest.approx(1, abs=1e-9)
    assert p.min() >= 0 if smoothing == "mle" else p.min() > 0
    assert "<s>" not in model.vocabulary_
    assert model.prob("<s>", context) == 0
    sentence = [*context, "a"]
    one_by_one = [model.prob(word, sentence[:i]) for i, word in enumerate([*sentence, "</s>"])]
    assert np.exp(model.log_probs([sentence])) == pytest.approx(one_by_one)


@pytest.mark.parametrize("smoothing", ["mle", "add_k", "interpolation", "absolute", "kneser_ney"])
@given(corpus=corpora, order=st.integers(1, 9), context=contexts)
def test_probabilities_equal_the_textbook_formulas(smoothing, corpus, order, context):
    model = ws.NgramModel(order, smoothing=smoothing).fit(corpus)
    history = ("<s>", *context)[max(len(context) + 2 - order, 0) :]
    expected = [textbook_prob(corpus, order, smoothing, w, history) for w in model.vocabulary_]
    assert model.distribution(context) == pytest.approx(expected)


def test_maximum_likelihood_agrees_with_nltk():
    from nltk.lm import MLE
    from nltk.lm.preprocessing import padded_everygram_pipeline

    sentences = [ws.tokenize(text) for text in ws.datasets.toy("en").texts]
    peer, model = MLE(2), ws.NgramModel(2, smoothing="mle").fit(sentences)
    peer.fit(*padded_everygram_pipeline(2, sentences))
    for word in ("the", "and", "match"):
        expected = [peer.score(following, [word]) for following in model.vocabulary_]
        assert model.distribution([word]) == pytest.approx(expected)


def test_modified_discounts():
    counts = np.repeat([1, 2, 3, 4, 9], [60, 20, 10, 5, 3])
    assert modified_discounts(counts) == pytest.approx([0.6, 1.1, 1.8])


def test_an_unknown_word_has_finite_perplexity_and_is_reported():
    model = ws.NgramModel().fit(["我 喝 茶", "你 喝 水"])
    assert model.perplexity(["我 喝 茶"]) < model.perplexity(["我 喝 奶"]) < math.inf
    assert model.unknown_rate(["我 喝 奶"]) == pytest.approx(1 / 3)


def test_blank_lines_are_not_sentences():
    clean, spaced = (ws.NgramModel().fit(lines) for lines in (SAM, ["", SAM[0], " ", *SAM[1:], ""]))
    assert spaced.perplexity(["", "I am", "\n"]) == clean.perplexity(["I am"])


def test_samples_follow_the_model_and_the_seed():
    model = ws.NgramModel(2, smoothing="mle").fit(SAM)
    first_words = Counter(model.sample(seed=seed)[0] for seed in range(600))
    assert first_words.keys() == {"i", "sam"}
    assert first_words["i"] / 600 == pytest.approx(2 / 3, abs=0.06)
    assert model.sample(seed=3) == model.sample(seed=3)
    assert model.sample("green") == ["eggs", "and", "ham"]
    assert model.sample(temperature=0.01, max_length=2) == ["i", "am"]
    assert model.predict("I", top=1) == [("am", pytest.approx(2 / 3))]


def test_different_vocabularies_are_refused_and_a_shared_one_is_not():
    full, small = ws.NgramModel().fit(SAM), ws.NgramModel(min_count=2).fit(SAM)
    with pytest.raises(ValueError, match=r"different vocabularies.*vocabulary="):
        ws.evaluate.compare_perplexity({"full": full, "small": small}, SAM)
    with pytest.raises(ValueError, match="different vocabularies"):
        ws.Mixture([full, small])
    shared = ws.NgramModel(1, vocabulary=small.vocabulary_).fit(SAM)
    scores = ws.evaluate.compare_perplexity({"trigram": small, "unigram": shared}, iter(SAM))
    assert scores == {"trigram": small.perplexity(SAM), "unigram": shared.perplexity(SAM)}


def test_a_mixture_averages_probabilities():
    a, b = ws.NgramModel(1).fit(SAM), ws.NgramModel(2, smoothing="mle").fit(SAM)
    mixture = ws.Mixture([a, b], [0.25, 0.75])
    expected = 0.25 * np.exp(a.log_probs(["ham I"])) + 0.75 * np.exp(b.log_probs(["ham I"]))
    assert np.exp(mixture.log_probs(["ham I"])) == pytest.approx(expected)
    assert mixture.prob("ham") == pytest.approx(expected[0])
    with pytest.raises(ValueError, match="sum to 1"):
        ws.Mixture([a, b], [1, 1])


def test_padding_in_the_text_is_refused():
    for sentence in (["<s>", "tea", "</s>"], "<s> tea </s>"):
        with pytest.raises(ValueError, match="adds <s> and </s> itself"):
            ws.NgramModel().fit([sentence])


def test_unk_in_a_string_is_the_unknown_word():
    model = ws.NgramModel().fit(["a <unk> b"])
    assert model.vocabulary_.words == ("</s>", "<unk>", "a", "b")
    assert model.unknown_rate(["a <unk>"]) == 0.5


def test_a_mixture_outlives_a_refit_of_its_parts():
    part = ws.NgramModel().fit(SAM)
    mixture, before = ws.Mixture([part]), part.prob("I")
    part.fit(["green tea"])
    assert mixture.prob("I") == pytest.approx(before)


def test_scoring_before_fitting_says_so():
    with pytest.raises(ValueError, match="not fitted"):
        ws.NgramModel().perplexity(SAM)


@pytest.mark.parametrize("piece", [1, 7])
def test_counting_by_pieces_changes_nothing(piece, monkeypatch):
    rng = np.random.default_rng(0)
    text = [list(map(str, rng.integers(4, size=rng.integers(1, 9)))) for _ in range(30)]
    whole = ws.NgramModel(4).fit(text[:20])
    expected = whole.log_probs(text)
    monkeypatch.setattr("wordspace.counts.ngram_tables._AT_ONCE", piece)
    pieced = ws.NgramModel(4).fit(text[:20])
    assert pieced.counts(4) == whole.counts(4)
    np.testing.assert_array_equal(pieced.log_probs(text), expected)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 2, 4, 9])
def test_one_probability_is_its_entry_of_the_distribution(smoothing, order):
    rng = np.random.default_rng(order)
    corpus = [rng.choice(list("abcd"), rng.integers(1, 6)).tolist() for _ in range(20)]
    model = ws.NgramModel(order, smoothing=smoothing).fit(corpus)
    for length in rng.integers(8, size=30):
        context = rng.choice(list("abcdz"), length).tolist()
        alone = [model.prob(word, context) for word in model.vocabulary_]
        assert alone == model.distribution(context).tolist()
