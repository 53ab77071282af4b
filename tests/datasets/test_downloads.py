import hashlib
import logging
import re
import socket
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pooch
import pytest
from huggingface_hub import constants

import wordspace as ws
from coursekit.cli.app import app
from wordspace import datasets
from wordspace.cli import errors
from wordspace.datasets import optional, store
from wordspace.datasets.pretrained import model_file

MODEL, CONFIG = "some/model", b'{"a": 1}'


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """A manifest of three sets on a loopback server, and of a model that the Hub's cache holds."""
    (tmp_path / "web").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")
    server = HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    entries = {}
    for name in ("tea", "milk", "licensed"):
        (tmp_path / "web" / name).write_bytes(content := f"{name}\n".encode())
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        entries[name] = {"url": url, "path": f"en/{name}", "bytes": 9, "sha256": sha256(content)}
    entries["licensed"]["redistribute"] = False
    model = {"revision": "a" * 40, "bytes": 8, "sha256": {"config.json": sha256(CONFIG)}}
    snapshot = tmp_path / "hub" / "models--some--model" / "snapshots" / model["revision"]
    snapshot.mkdir(parents=True)
    (snapshot / "config.json").write_bytes(CONFIG)
    models = {MODEL: model}
    monkeypatch.setattr(store, "_listed", lambda: entries | {"models": models})
    monkeypatch.setattr(optional, "_out_of_reach", set())
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    store.manifest.cache_clear()
    yield entries
    store.manifest.cache_clear()
    server.shutdown()
    server.server_close()


@pytest.fixture
def go_offline(listed, tmp_path, monkeypatch):
    """Become a computer with empty caches, where every connection is refused."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))

        def go():
            for entry in listed.values():
                entry["url"] = f"http://127.0.0.1:{closed.getsockname()[1]}/"
            monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path / "教室"))
            monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))

        yield go


@pytest.fixture
def download(capsys):
    def run(*arguments):
        return errors.run(app, ["download", *arguments]), *capsys.readouterr()

    return run


def test_one_file_carries_sets_and_models_to_a_computer_with_no_network(download, go_offline):
    status, out, err = download("--to", "all.zip")
    assert status == 0 and "Packed 3 of 3" in out and "forbid passing them on: licensed" in err
    go_offline()
    assert download("--from", "all.zip") == (
        0,
        f"ready    tea\nready    milk\nready    {MODEL}\n",
        "",
    )
    assert store.lines("milk") == ["milk"] and not datasets.is_available("licensed")
    assert model_file(MODEL, "config.json").read_bytes() == CONFIG


def test_what_fails_is_named_and_the_rest_is_still_fetched(listed, download, tmp_path):
    (tmp_path / "web" / "tea").unlink()
    status, out, err = download("--to", "some.zip")
    assert status == 1 and "MISSING  tea\nready    milk" in out and "Packed 2 of 3" in out
    assert "404" in err


def test_with_no_network_each_host_is_explained_once(download, go_offline, tmp_path):
    go_offline()
    status, out, err = download("--to", "none.zip")
    assert (status, out.count("MISSING"), err.count("no connection")) == (1, 3, 2)
    assert "download --from FILE" in err and not (tmp_path / "none.zip").exists()


def test_a_bundle_says_what_it_lacks(download, go_offline):
    download("tea", "--to", "tea.zip")
    go_offline()
    status, _, err = download("--from", "tea.zip")
    assert status == 0 and f"does not hold: milk, {MODEL}" in err
    assert download("milk", "--from", "tea.zip")[0] == 1


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"en/tea": "coffee\n"}, "en/tea is not the expected file"),
        ({"en/tea": "tea\n" * 99}, "en/tea is not the expected file"),
        ({"../notes.txt": "mine"}, "holds none of this version's downloads"),
        (None, "damaged or is no bundle"),
    ],
)
def test_a_wrong_bundle_leaves_nothing(listed, download, tmp_path, members, message):
    with zipfile.ZipFile("wrong.zip", "w") as archive:
        for name, text in (members or {}).items():
            archive.writestr(name, text)
    if members is None:
        (tmp_path / "wrong.zip").write_bytes(b"PK")
    status, _, err = download("--from", "wrong.zip")
    assert status == 1 and message in err
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_changed_model_is_not_passed_on(listed, download, tmp_path):
    model_file(MODEL, "config.json").write_bytes(b"{}")
    status, _, err = download("--to", "all.zip")
    assert status == 1 and "not the course's version" in err
    assert not (tmp_path / "all.zip").exists()


def test_can_get_downloads_in_silence(listed, capsys, monkeypatch):
    monkeypatch.setattr(pooch.get_logger(), "handlers", [logging.StreamHandler(sys.stdout)])
    assert datasets.can_get("tea", MODEL) and datasets.is_available("tea")
    assert not capsys.readouterr().out
    with pytest.raises(ValueError, match="name must be one of"):
        datasets.can_get("tee")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_can_get_tries_once_says_how_and_sees_a_later_download(
    download, go_offline, monkeypatch, capsys, lang
):
    download("--to", "all.zip")
    go_offline()
    monkeypatch.setattr(ws.language, "_chosen", lang)
    assert not datasets.can_get("tea", MODEL)
    with monkeypatch.context() as patch:
        patch.setattr(optional, "fetch", lambda name: pytest.fail("it tried again"))
        assert not datasets.can_get("tea")
    assert capsys.readouterr().out.splitlines()[0].endswith(f"wordspace download tea {MODEL}")
    download("--from", "all.zip")
    assert datasets.can_get("tea", MODEL)


def test_weights_listed_apart_are_fetched_only_by_their_own_name(download, go_offline):
    hashes = {"model.safetensors": sha256(b"weights")}
    store.models()["weights"] = store.models()[MODEL] | {"part_of": MODEL, "sha256": hashes}
    assert datasets.can_get(MODEL) and not datasets.can_get("weights")
    model_file(MODEL, "config.json").with_name("model.safetensors").write_bytes(b"weights")
    assert download("--to", "all.zip")[0] == 0
    go_offline()
    assert download("--from", "all.zip")[0] == 0
    folder = Path(datasets.model_path("weights"))
    assert {p.name: p.read_bytes() for p in folder.iterdir()} == {
        "config.json": CONFIG,
        "model.safetensors": b"weights",
    }


def test_every_download_is_pinned():
    for entry in store.manifest().values():
        if "githubusercontent" in entry.get("url", ""):
            assert re.search("/[0-9a-f]{40}/", entry["url"])
    assert all(re.fullmatch("[0-9a-f]{40}", m["revision"]) for m in store.models().values())
    for name, model in store.models().items():
        assert model["revision"] == store.models()[model.get("part_of", name)]["revision"]


def test_a_model_is_one_folder_wherever_its_files_came_from(listed, download, tmp_path):
    snapshot = model_file(MODEL, "config.json").parent
    assert datasets.model_path(MODEL) == str(snapshot)
    download(MODEL, "--to", "model.zip")
    download("--from", "model.zip")
    (snapshot / "later.json").write_bytes(CONFIG)
    store.models()[MODEL]["sha256"]["later.json"] = sha256(CONFIG)
    folder = tmp_path / "cache" / "carried" / ("a" * 12)
    assert datasets.model_path(MODEL) == str(folder)
    assert (folder / "later.json").read_bytes() == CONFIG
