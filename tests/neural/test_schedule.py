"""What the trainer hands to the compiled step. Learning goes on even when these are wrong."""

import numpy as np
import pytest

import wordspace as ws
from wordspace.neural import kernels, layout, window_trainer
from wordspace.neural.huffman import HuffmanTree
from wordspace.neural.steps import fasttext_step, word2vec_step
from wordspace.text.ids import BREAK

TEXT = [list("aaaaaaaabbbbccde")] * 1000


@pytest.fixture
def jobs(monkeypatch):
    seen = []

    def recording(model, job, scratch):
        seen.append(job)
        return kernels.train_windows(model, job, scratch)

    monkeypatch.setattr(window_trainer, "train_windows", recording)
    return seen


def test_each_centre_draws_its_radius_evenly_from_1_to_the_window(jobs):
    ws.Word2Vec(dim=4, window=4, sample=0, epochs=1).fit(TEXT)
    radii = np.concatenate([job.radii for job in jobs])
    assert np.bincount(radii) / len(radii) == pytest.approx([0, 0.25, 0.25, 0.25, 0.25], abs=0.02)


def test_an_epoch_visits_every_token_once_in_a_new_order(jobs):
    ws.Word2Vec(dim=4, sample=0, epochs=2).fit(TEXT)
    first, second = np.split(np.concatenate([job.centres for job in jobs]), 2)
    assert sorted(first) == sorted(second) == np.flatnonzero(jobs[0].ids != BREAK).tolist()
    assert first.tolist() != second.tolist()


def test_the_rate_falls_in_a_straight_line_over_all_epochs(jobs):
    ws.Word2Vec(dim=4, sample=0, epochs=3, learning_rate=0.02).fit(TEXT)
    line = np.linspace(0.02, 0, len(jobs), endpoint=False)
    assert [job.rate for job in jobs] == pytest.approx(line)


def test_each_epoch_subsamples_afresh(jobs):
    ws.Word2Vec(dim=4, sample=1 / 32, epochs=2).fit(TEXT)
    first, last = jobs[0].ids, jobs[-1].ids
    kept = [8000 * (1 / 4 + 1 / 16), 4000 * (8**-0.5 + 1 / 8), 2000 * (1 / 2 + 1 / 4), 1000, 1000]
    assert np.bincount(first[first != BREAK]) == pytest.approx(kept, rel=0.06)
    assert first.tolist() != last.tolist()


@pytest.mark.parametrize("output", ["negative", "hierarchical"])
def test_the_decisions_are_those_of_the_centre_word(jobs, output):
    model = ws.Word2Vec("cbow", output, dim=4, negatives=3, sample=0, epochs=1).fit(TEXT)
    tree, job = HuffmanTree(model.vocabulary_.counts), jobs[0]
    for word, rows, labels, k in zip(job.ids[job.centres], *job.decisions, strict=True):
        if output == "negative":
            assert (rows[0], labels[:k].tolist()) == (word, [1, 0, 0, 0])
        else:
            assert rows[:k].tolist() == tree.path(word)
            assert "".join(map(str, 1 - labels[:k])) == tree.code(word)


@pytest.mark.parametrize("variant", ["skipgram", "cbow", "fasttext"])
def test_a_job_is_one_checked_step_on_each_shrunk_window(variant):
    rng = np.random.default_rng(0)
    ids = np.array([BREAK, 0, 1, 2, 3, 4, BREAK, 2, BREAK, 1, 0, BREAK], dtype=np.int32)
    centres = np.flatnonzero(ids != BREAK)
    radii = np.array([3, 1, 1, 2, 1, 3, 2, 1], dtype=np.int32)
    windows = [[1, 2, 3], [0, 2], [1, 3], [1, 2, 4], [3], [], [0], [1]]
    outputs, labels = rng.integers(5, size=(8, 3), dtype=np.int32), rng.integers(2, size=(8, 3))
    lengths = rng.integers(1, 4, size=8, dtype=np.int32)
    V, U = rng.normal(size=(2, 7, 4))
    spelling = [[0, 5], [1], [2, 5, 6], [3, 6], [4]]
    pieces = layout.make_pieces(np.concatenate(spelling, dtype=np.int32), [2, 1, 3, 2, 1])
    trained = layout.padded(V), layout.padded(U)
    model = layout.Model(
        *map(layout.in_blocks, trained),
        cbow=variant == "cbow",
        pieces=pieces if variant == "fasttext" else layout.WHOLE_WORDS,
    )
    decisions = layout.Decisions(outputs, labels.astype(np.int8), lengths)
    job = layout.Job(ids, centres, radii, decisions, np.float32(0.1), measure_every=1)
    total, _, _ = kernels.train_windows(model, job, layout.make_scratch(6, 3, 4))
    for window, rows, answers, k in zip(windows, *decisions, strict=True):
        rest = rows[:k], answers[:k], 0.1
        if window and variant == "fasttext":
            V, U, loss = fasttext_step(V, [spelling[word] for word in window], U, *rest)
        elif window:
            V, U, loss = word2vec_step(variant, V, window, U, *rest)
        total -= loss if window else 0
    np.testing.assert_allclose([matrix[:, :4] for matrix in trained], [V, U], atol=1e-5)
    assert total == pytest.approx(0, abs=1e-3)
