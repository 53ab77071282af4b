import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from wordspace import datasets
from wordspace.datasets import store


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A small text8.zip on a loopback server, as the manifest's only entry, and an empty cache."""
    archive = tmp_path / "text8.zip"
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("text8", " green tea")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    entry = {
        "url": f"http://127.0.0.1:{server.server_port}/text8.zip",
        "path": "text8.zip",
        "bytes": archive.stat().st_size,
        "sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
    }
    monkeypatch.setattr(store, "manifest", lambda: {"text8": entry})
    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield archive
    server.shutdown()
    server.server_close()


def test_a_download_is_kept_for_next_time(served):
    assert not datasets.is_available("text8")
    assert datasets.text8() == [["green", "tea"]]
    served.unlink()
    assert datasets.text8() == [["green", "tea"]]


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"x"), lambda path: path.unlink()])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(served, spoil):
    spoil(served)
    with pytest.raises(store.DataError, match=r"(?s)Could not download.*save the file yourself"):
        datasets.text8()
    assert not list((served.parent / "cache").iterdir())


def test_a_changed_file_is_refused_and_left_alone(served):
    cached = store.verified("text8")
    cached.write_bytes(b"mine")
    with pytest.raises(store.DataError, match=r"SHA-256 differs.*Delete it"):
        datasets.text8()
    assert cached.read_bytes() == b"mine"


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(store.manifest()["addresses"], "package", "not-installed")
    with pytest.raises(store.DataError, match="Reinstall the version of not-installed"):
        store.verified("addresses")


def test_a_package_with_no_build_is_read_where_set_up_put_it_or_else_downloaded(
    served, monkeypatch
):
    store.manifest()["text8"]["package"] = "carrier"
    monkeypatch.setattr(store, "_DATA_PACKAGES", str(served.parent))
    assert store.verified("text8") == served.parent / "cache" / "text8.zip"
    (served.parent / "share" / "carrier-1.dist-info").mkdir(parents=True)
    moved = served.rename(served.parent / "share" / served.name)
    monkeypatch.setattr(store, "_DATA_PACKAGES", str(moved.parent))
    assert store.verified("text8") == moved


@pytest.mark.parametrize(
    "name", [name for name, entry in store.manifest().items() if entry.get("package") == "gensim"]
)
def test_a_file_with_the_line_ends_of_windows_reads_the_same(name, tmp_path, monkeypatch):
    expected, copy = store.lines(name, "latin-1"), tmp_path / "copy"
    content = store.locate(name).read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    monkeypatch.setattr(store, "locate", lambda name: copy)
    copy.write_bytes(content)
    assert store.lines(name, "latin-1") == expected
    copy.write_bytes(content + b"\r\n")
    with pytest.raises(store.DataError, match="SHA-256 differs"):
        store.verified(name)
