import os

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import wordspace as ws
from coursekit.cli.app import app
from wordspace.cli.errors import run
from wordspace.pretrained import vector_cache
from wordspace.pretrained.runner import Runner
from wordspace.pretrained.vector_cache import VectorCache, cache_file

TEXTS = ["The doctor treats her patients.", "", "A striker scored twice.", "Shares fell."]


@pytest.fixture
def encoded(monkeypatch, english):
    """Every window that BERT is run on."""
    ws.SentenceEncoder(english).fit(["tea"])
    seen, pooled = [], Runner._pooled
    monkeypatch.setattr(Runner, "_pooled", lambda self, w: seen.extend(w) or pooled(self, w))
    return seen


@pytest.mark.parametrize("method", ["dense", "hybrid"])
def test_the_command_encodes_only_what_changed(english, encoded, tmp_path, capsys, method):
    def search(texts, *more):
        encoded.clear()
        (tmp_path / "a.txt").write_text("\n".join(texts), encoding="utf-8")
        command = ["search", str(tmp_path / "a.txt"), "football", "--method", method]
        assert run(app, [*command, "--model", english, *more]) == 0
        return len(encoded) - 1, capsys.readouterr().out  # less the query

    uncached = search(TEXTS, "--no-cache")
    assert not cache_file().exists()
    assert search(TEXTS) == uncached
    assert search(TEXTS) == (0, uncached[1])
    changed = ["Shares rose.", *TEXTS[:3]]
    assert search(changed) == (1, search(changed, "--no-cache")[1])
    assert search(TEXTS, "--document-prompt", "news: ")[0] == 3


@pytest.mark.parametrize("what", ["weights", "pooling", "heads", "dim", "tokenizer"])
@pytest.mark.filterwarnings("ignore:.*does not know")
def test_a_changed_model_never_gets_the_old_vectors(folder, change, what):
    before = ws.SentenceEncoder(folder, cache=True).transform(TEXTS)
    if what == "weights":
        path = folder / "model.safetensors"
        weights, times = load_file(path), path.stat()
        weights["encoder.layer.5.output.dense.weight"] *= 2
        # Windows would not free the name of a mapped file that was deleted.
        path.rename(folder.parent / "old")
        save_file(weights, path, {"format": "pt"})
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    else:
        settings = {
            "pooling": ("1_Pooling/config.json", {"pooling_mode": "cls"}),
            "heads": ("config.json", {"num_attention_heads": 6}),
            "dim": ("config_sentence_transformers.json", {"truncate_dim": 8}),
            "tokenizer": ("tokenizer_config.json", {"do_lower_case": False}),
        }
        change(*settings[what])
    after = ws.SentenceEncoder(folder, cache=True).transform(TEXTS)
    np.testing.assert_allclose(after, ws.SentenceEncoder(folder).transform(TEXTS), atol=1e-5)
    assert not np.allclose(after[:, :8], before[:, :8], atol=1e-3)


def test_it_is_bounded_and_keeps_what_was_used_last(monkeypatch):
    monkeypatch.setattr(vector_cache, "LARGEST", 500_000)
    with VectorCache() as cache:
        for n in range(60):
            cache.put({b"%d %d" % (n, i): np.full(384, n) for i in range(10)})
            assert cache.get([b"0 0"], 384)
            assert cache_file().stat().st_size <= 500_000
        assert list(cache.get([b"0 1", b"59 9"], 384)) == [b"59 9"]


@pytest.mark.skipif(os.name == "nt", reason="there the user's own folder keeps others out")
def test_it_is_private_and_apart_from_the_data(monkeypatch):
    with VectorCache():
        assert not (cache_file().stat().st_mode | cache_file().parent.stat().st_mode) & 0o077
    monkeypatch.delenv("WORDSPACE_VECTOR_CACHE")
    monkeypatch.delenv("WORDSPACE_DATA", raising=False)
    assert not cache_file().is_relative_to(ws.datasets.store.cache_folder())


def test_a_damaged_cache_changes_no_result(english):
    cache_file().parent.mkdir()
    cache_file().write_bytes(b"not a database" * 100)
    with pytest.warns(UserWarning, match="without the vector cache"):
        rows = ws.SentenceEncoder(english, cache=True).transform(TEXTS)
    np.testing.assert_allclose(rows, ws.SentenceEncoder(english).transform(TEXTS), atol=1e-6)
