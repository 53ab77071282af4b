import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordspace.neural.examples import cbow_examples, nnlm_examples, skipgram_pairs
from wordspace.neural.kernels import read_window
from wordspace.neural.sampling import (
    keep_probability,
    noise_distribution,
    sampling_table,
    subsample,
)
from wordspace.neural.window_trainer import NoiseDecisions
from wordspace.text.ids import BREAK
from wordspace.text.numbered import encode


def test_noise_has_the_three_quarter_power():
    assert noise_distribution([81, 16, 1]) == pytest.approx(np.array([27, 8, 1]) / 36)


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=40))
def test_the_table_holds_the_distribution_to_one_slot(counts):
    p = noise_distribution(counts)
    table = sampling_table(p, 5000)
    assert (p.sum(), len(table)) == (pytest.approx(1), 5000)
    assert np.abs(np.bincount(table, minlength=len(p)) - 5000 * p).max() <= 1


def test_the_trainer_draws_from_the_noise_distribution():
    draw = NoiseDecisions(np.array([81, 16, 1]), negatives=5)
    outputs, labels, _ = draw(np.full(20_000, 2, dtype=np.int32), np.random.default_rng(0))
    assert (outputs[labels == 1] == 2).all()
    assert np.bincount(outputs[labels == 0]) / 100_000 == pytest.approx(
        [0.75, 0.222, 0.028], abs=0.01
    )


def test_centres_that_share_a_context_word_do_not_share_their_noise():
    draw = NoiseDecisions(np.ones(1000, dtype=np.int64), negatives=5)
    noise = draw(np.zeros(500, dtype=np.int32), np.random.default_rng(0)).outputs[:, 1:]
    for distance in range(1, 21):
        assert (noise[distance:] != noise[:-distance]).any(axis=1).all()


def test_keep_probability():
    assert keep_probability([100, 2, 898], 1e-3)[:2] == pytest.approx([0.1 + 0.01, 1])
    assert keep_probability([100, 2], 0).tolist() == [1, 1]


def test_subsampling_keeps_every_break():
    ids = np.tile(np.array([BREAK, 0, 1, 2], dtype=np.int32), 50_000)
    kept = subsample(ids, np.array([0.2, 1, 0]), np.random.default_rng(0))
    assert np.bincount(kept + 1).tolist() == [50_000, pytest.approx(10_000, rel=0.05), 50_000]


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=7)), st.integers(1, 8))
def test_windows_equal_naive_ones(documents, window):
    documents = [*documents, ["a"]]
    ids, vocabulary = encode(documents)
    naive = [
        (document[t], document[max(t - window, 0) : t] + document[t + 1 : t + window + 1])
        for document in ([vocabulary[word] for word in words] for words in documents)
        for t in range(len(document))
    ]
    pairs = [(centre, context) for centre, near in naive for context in near]
    assert list(zip(*skipgram_pairs(ids, window), strict=True)) == pairs
    examples = zip(*cbow_examples(ids, window), strict=True)
    assert [(c, row[row >= 0].tolist()) for row, c in examples] == [e for e in naive if e[1]]
    buffer = np.zeros(2 * window, dtype=np.int32)
    for place, (_, near) in zip(np.flatnonzero(ids != BREAK), naive, strict=True):
        assert sorted(buffer[: read_window(ids, place, window, buffer)]) == sorted(near)


def test_nnlm_contexts_never_reach_the_sentence_before():
    contexts, targets = nnlm_examples(np.array([9, 2, 3, 0, 9, 4, 0]), context=2, start=9)
    assert contexts.tolist() == [[9, 9], [9, 2], [2, 3], [9, 9], [9, 4]]
    assert targets.tolist() == [2, 3, 0, 4, 0]
