"""What every model promises, whatever its method."""

import _thread
import itertools
import pickle
import signal
import subprocess
import sys
from types import SimpleNamespace

import joblib
import numpy as np
import psutil
import pytest
import torch
from scipy.sparse import issparse
from sklearn.base import clone

import wordspace as ws
from wordspace.counts import svd
from wordspace.neural import glove, window_trainer
from wordspace.support import progress

TRAINED = [
    ws.Word2Vec(dim=4, epochs=3),
    ws.Word2Vec("cbow", "hierarchical", dim=4, epochs=3),
    ws.Word2Vec("cbow", "softmax", dim=4, epochs=10),
    ws.GloVe(dim=4, epochs=3),
    ws.NNLM(dim=4, hidden=4, epochs=2),
    ws.FastText(dim=4, epochs=3),
]
EMBEDDERS = [*TRAINED, ws.PPMI(dim=4), ws.LSA(dim=4)]
MODELS = [*EMBEDDERS, ws.BagOfWords(), ws.TfIdf(), ws.BM25(), ws.NgramModel(), ws.Cooccurrence()]
BAD_SETTINGS = {
    "threads": -1, "dim": 0, "window": 0, "epochs": 0, "min_count": 0, "max_words": 0, "order": 0,
    "negatives": -1, "sample": -1, "learning_rate": float("nan"), "x_max": 0, "power": -1,
    "seed": None, "context": 1.5, "hidden": 0, "batch_size": 0, "smoothing": "none", "shift": 0,
    "k": 0, "weight": 2, "discount": 2, "k1": -1, "b": 2, "tf": "log", "idf": "log", "norm": "l3",
    "weighting": "bm25", "architecture": "sg", "output": "hs", "weight_decay": -1, "max_df": 1.5,
}  # fmt: skip


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_bad_setting_is_named(model, two_topics):
    for name in model.get_params().keys() & BAD_SETTINGS.keys():
        with pytest.raises(ValueError, match=f"^{name} must be"):
            clone(model).set_params(**{name: BAD_SETTINGS[name]}).fit(two_topics)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_bad_corpus_is_explained(model):
    for empty in ([], ["", "。"], [[]]):
        with pytest.raises(ValueError, match="corpus is empty"):
            clone(model).fit(empty)
    with pytest.raises(TypeError, match="list of documents, not one str"):
        clone(model).fit("green tea")


@pytest.mark.parametrize("model", [ws.Word2Vec(), ws.GloVe(), ws.PPMI()], ids=repr)
def test_a_flat_list_of_tokens_is_explained(model):
    with pytest.raises(ValueError, match="No two words share a document"):
        model.fit(["green", "tea"] * 9)


@pytest.mark.parametrize("model", EMBEDDERS, ids=repr)
def test_lists_strings_and_iterators_give_identical_vectors(model, two_topics):
    lines = [" ".join(sentence) for sentence in two_topics]
    first, *others = (clone(model).fit(c) for c in (two_topics, lines, map(str.split, lines)))
    for other in (*others, pickle.loads(pickle.dumps(first))):
        assert other.vectors_.words == first.vectors_.words
        np.testing.assert_array_equal(other.vectors_.matrix, first.vectors_.matrix)


@pytest.mark.parametrize("model", EMBEDDERS, ids=repr)
def test_numpy_integers_are_integers(model, two_topics):
    settings = {k: np.int32(v) for k, v in model.get_params().items() if type(v) is int}
    plain, typed = clone(model).fit(two_topics), clone(model).set_params(**settings).fit(two_topics)
    np.testing.assert_array_equal(typed.vectors_.matrix, plain.vectors_.matrix)


@pytest.mark.parametrize("model", TRAINED, ids=repr)
def test_another_seed_gives_other_vectors(model, two_topics):
    a, b = (clone(model).set_params(seed=seed).fit(two_topics).vectors_.matrix for seed in (0, 1))
    assert not np.allclose(a, b)


@pytest.mark.parametrize("rate", [1e3, 1e30])
@pytest.mark.parametrize("model", TRAINED, ids=repr)
def test_a_huge_rate_is_an_error(model, rate, two_topics):
    with pytest.raises(ValueError, match=r"diverged.*Lower learning_rate"):
        clone(model).set_params(learning_rate=rate).fit(two_topics)


@pytest.mark.parametrize("model", [*TRAINED[:4], ws.PPMI(dim=4)], ids=repr)
def test_a_word_with_no_context_gets_zeros_not_noise(model, two_topics):
    assert not clone(model).fit(two_topics + [["alone"]] * 5).vectors_["alone"].any()


@pytest.mark.parametrize("model", [*EMBEDDERS, ws.NgramModel(), ws.Cooccurrence()], ids=repr)
def test_a_job_too_big_for_memory_is_refused(model, two_topics, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(MemoryError, match=r"needs about .* is free\. Lower \w+"):
        clone(model).fit(two_topics)


@pytest.mark.parametrize("model", [ws.Word2Vec, ws.GloVe, ws.NNLM])
def test_an_impossible_dim_is_refused_before_it_is_allocated(model, two_topics):
    with pytest.raises(MemoryError, match="dim"):
        model(dim=10**12).fit(two_topics)


@pytest.fixture
def interruptible():
    """A process started in the background inherits an order to ignore Ctrl+C."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("model", "module", "kernel", "items"),
    [
        (ws.Word2Vec, window_trainer, "train_windows", lambda model, job, scratch: job.centres),
        (ws.GloVe, glove, "train_cells", lambda words, contexts, rows, *rest: rows),
    ],
)
def test_an_interrupt_waits_for_short_calls_only(
    model, module, kernel, items, threads, monkeypatch, interruptible
):
    real, sizes, calls = getattr(module, kernel), [], itertools.count(1)

    def interrupting(*arguments):
        sizes.append(len(items(*arguments)))
        if next(calls) == 2:
            _thread.interrupt_main()
        assert len(sizes) < 40, "training went on after the interrupt"
        return real(*arguments)

    monkeypatch.setattr(module, kernel, interrupting)
    one_long_document = [list(map(str, np.random.default_rng(0).integers(2000, size=500_000)))]
    with pytest.raises(KeyboardInterrupt):
        model(dim=300, epochs=1000, threads=threads).fit(one_long_document)
    assert len(sizes) < 40
    assert max(sizes) * 300 < 1e8


def test_torch_keeps_its_thread_setting(two_topics):
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for model in (ws.Word2Vec, ws.GloVe):
            model(dim=4, epochs=3, threads=2).fit(two_topics)
        assert torch.get_num_threads() == 1
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("use", ["", "ws.TfIdf, ws.BM25, ws.NgramModel, ws.datasets.toy, ws.show"])
def test_the_first_lessons_load_nothing_heavy(use):
    check = "assert not {'torch', 'numba', 'matplotlib', 'sklearn'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", f"import sys, wordspace as ws\n{use}\n{check}"])
    assert done.returncode == 0


def test_long_work_shows_a_progress_bar(two_topics, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr(svd, "_DENSE_SIDE", 0)
    for model in (*EMBEDDERS, ws.NgramModel()):
        clone(model).fit(two_topics)
    shown = capsys.readouterr().err
    for label in ("Reading", "word2vec", "GloVe", "Training", "SVD", "Counting pairs", "n-grams"):
        assert label in shown


def answers(model):
    texts = ["a b", "b c a"]
    asked = {"transform": texts, "search_many": texts, "log_probs": texts, "encode": "a b"}
    found = [getattr(model, name)(given) for name, given in asked.items() if hasattr(model, name)]
    found += [model.vectors_.matrix] if hasattr(model, "vectors_") else []
    found += [model.matrix_] if hasattr(model, "matrix_") else []
    assert found
    return [part.toarray() if issparse(part) else part for part in found]


@pytest.mark.parametrize(
    "model", [*MODELS, ws.MeanVectors(ws.LSA(dim=2)), ws.Phrases(), ws.BPE(size=260)], ids=repr
)
def test_joblib_keeps_a_fitted_model(model, two_topics, tmp_path):
    model = clone(model)
    if "tokenizer" in model.get_params():
        model.set_params(tokenizer=ws.Tokenizer(stop_words=["b"]))
    model.fit([*map(" ".join, two_topics), *["a b c"] * 9])
    expected = answers(model)
    joblib.dump(model, tmp_path / "model.joblib")
    np.testing.assert_equal(answers(joblib.load(tmp_path / "model.joblib")), expected)
