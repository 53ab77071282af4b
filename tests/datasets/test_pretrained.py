import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from wordspace import datasets
from wordspace.datasets import optional, pretrained
from wordspace.datasets.pretrained import NoSuchFileError, model_file, model_settings
from wordspace.datasets.store import DataError, models


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A mirror on loopback whose models have only config.json, and empty caches."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            found = self.path.endswith("/config.json")
            self.send_response(200 if found else 404)
            self.send_header(*("ETag", '"1"') if found else ("X-Error-Code", "EntryNotFound"))
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", "8")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b'{"a": 1}')

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    # The Hub's client reads HF_ENDPOINT and its other variables once, when it is imported.
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield requests
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_with_its_size_shown(mirror, monkeypatch):
    labels, real = [], pretrained.progress
    monkeypatch.setattr(pretrained, "progress", lambda s, **k: labels.append(s) or real(s, **k))
    assert model_settings("some/model", "config.json") == {"a": 1}
    assert labels == ["Downloading config.json of some/model, 0.0 MB"]
    mirror.clear()
    assert model_settings("some/model", "config.json") == {"a": 1} and not mirror


def test_a_file_that_the_model_lacks(mirror):
    with pytest.raises(NoSuchFileError, match=r"some/model has no model\.safetensors"):
        model_file("some/model", "model.safetensors")


def test_offline_it_names_a_folder_that_then_serves(mirror, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(optional, "verified", lambda name: None)
    own = tmp_path / "models" / "some" / "model"
    with pytest.raises(DataError, match=r"Could not download config\.json.*HF_ENDPOINT") as caught:
        model_file("some/model", "config.json")
    assert str(own) in str(caught.value)
    assert len(datasets.missing_downloads()) == len(models())
    own.mkdir(parents=True)
    (own / "config.json").touch()
    assert model_file("some/model", "config.json") == own / "config.json"


@pytest.mark.parametrize("name", ["", "gpt2", "./no/such", "../..x", "a/b/c"])
def test_a_wrong_name_asks_nobody(mirror, name):
    with pytest.raises(DataError, match="neither a folder nor"):
        model_file(name, "config.json")
    assert not mirror


def test_a_model_of_the_lessons_is_asked_for_at_its_revision(mirror):
    model_file(pretrained.GPT2, "config.json")
    revision = models()[pretrained.GPT2]["revision"]
    assert set(mirror) == {f"/{pretrained.GPT2}/resolve/{revision}/config.json"}


def test_a_mirror_serves_the_large_files_too_and_a_want_of_links_goes_unsaid(mirror, monkeypatch):
    def refuse(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr("os.symlink", refuse)
    monkeypatch.setenv("HF_ENDPOINT", constants.ENDPOINT)
    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    for setting in ("HF_HUB_DISABLE_XET", "HF_HUB_DISABLE_SYMLINKS_WARNING"):
        monkeypatch.setattr(constants, setting, False)
    assert model_settings("some/model", "config.json") == {"a": 1}
    assert constants.HF_HUB_DISABLE_XET


@pytest.mark.slow
def test_a_new_process_finds_a_model_in_the_hubs_cache(tmp_path):
    revision = models()[pretrained.GPT2]["revision"]
    folder = tmp_path / "models--openai-community--gpt2" / "snapshots" / revision
    folder.mkdir(parents=True)
    for filename in models()[pretrained.GPT2]["sha256"]:
        (folder / filename).touch()
    code = f"from wordspace import datasets; assert datasets.can_get({pretrained.GPT2!r})"
    settings = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | settings, check=True)
