"""What the builder publishes, fetches and serves."""

import hashlib
import pickle
import sys
from threading import Thread
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from typer.testing import CliRunner

from coursekit import CourseError
from coursekit.book import site
from coursekit.book.practice import fetching, given
from coursekit.book.practice.preparing import FILE, PROGRAM, TOO_MUCH
from coursekit.book.practice.publishing import MODEL, TEXT, is_publishable
from coursekit.book.practice.serving import BookServer
from coursekit.cli.slides import commands
from wordspace.datasets.store import manifest

CELLS = {
    "imports": "import numpy as np\nimport wordspace as ws\nfrom wordspace import datasets",
    "plain": "seen = []\ndef double(x):\n    return 2 * x",
    "open": (
        "toy = datasets.toy('en')\nids = np.arange(3)\nbig = ids + 2**40\nscaffold = 1\n"
        "del scaffold\nseen.append(ws.tokenize('A cat'))\ndef first():\n    return seen[0]\n"
        "def cut(text):\n    return ws.tokenize(text)\nlen(toy)"
    ),
    "reviews": "try:\n    texts = datasets.reviews('zh').texts\nexcept Exception:\n    texts = []",
    "derived": "count = len(texts)",
    "copy": "news = datasets.sentences('zh')",
    "by path": "story = datasets.sample_file().read_text()",
    "torch": "import torch\nlayer = torch.nn.Linear(1, 1)",
    "model": "import transformers",
    "file": "menu = open('menu.csv').read()",
    "large": "noise = np.random.default_rng(0).random(500_000) + len(toy)",
}


@pytest.mark.slow
def test_only_plain_values_from_open_text_are_published_and_they_are_made_once(monkeypatch):
    steps = dict(zip(CELLS, given.prepared_steps("test", [*CELLS.values()]), strict=True))
    assert [name for name, step in steps.items() if step.values] == ["open"]
    values = pickle.loads(given.values_of(steps["open"]))
    assert values.keys() == {"ids", "big", "seen"} and values["seen"] == [["a", "cat"]]
    assert (values["ids"].dtype, values["big"][0]) == ("int32", 2**40)
    assert (steps["imports"].code, steps["plain"].code) == ("import numpy as np", CELLS["plain"])
    assert steps["open"].code == "def first():\n    return seen[0]"
    assert steps["open"].printed == "25\n"
    assert steps["large"].lacking == {
        **dict.fromkeys(["ws", "datasets", "toy", "cut"], PROGRAM),
        **dict.fromkeys(["texts", "count", "news", "story"], TEXT),
        **dict.fromkeys(["torch", "layer"], "torch"),
        **{"transformers": MODEL, "menu": FILE, "noise": TOO_MUCH},
    }
    monkeypatch.delattr(given, "_prepare")
    assert given.prepared_steps("test", [*CELLS.values()]) == [*steps.values()]


def test_which_sets_may_be_published():
    ours = {name for name, entry in manifest().items() if not entry.keys() & {"package", "url"}}
    assert set(filter(is_publishable, manifest())) - ours == {"addresses", "addresses_index"}


def test_an_archive_is_fetched_once_and_only_the_pinned_one_is_taken(monkeypatch, tmp_path):
    def client(content):
        return lambda names: [sys.executable, "-c", f"open('a.whl', 'wb').write({content!r})"]

    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path))
    pins = {"a==1": hashlib.sha256(b"right").hexdigest()}
    with pytest.raises(fetching.NoRuntimeError, match="a==1 is not the expected file"):
        fetching._cached(pins, client(b"other"))
    assert fetching._cached(pins, client(b"right")) == {"a==1": b"right"}
    assert fetching._cached(pins, client(b"other")) == {"a==1": b"right"}
    [cached] = tmp_path.glob("book/packages/*")
    cached.write_bytes(b"damaged")
    assert fetching._cached(pins, client(b"right")) == {"a==1": b"right"}
    with pytest.raises(fetching.NoRuntimeError, match=r"pip could not fetch them \(offline\)"):
        fetching._cached({"b==1": "0"}, lambda _: [sys.executable, "-c", "exit('offline')"])


def test_without_npm_the_book_is_built_and_says_what_is_missing(monkeypatch, tmp_path):
    built = []
    for variable in ("WORDSPACE_DATA", "PATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(site, "build_site", lambda *_, runtime, **__: built.append(runtime))
    done = CliRunner().invoke(commands, ["book", "02", "-o", str(tmp_path)])
    assert (done.exit_code, built) == (0, [None])
    assert "Pyodide" in done.stderr and "Node.js" in done.stderr


def test_the_server_shows_its_folder_alone_at_an_address_of_its_own(tmp_path):
    for name in ("book/index.html", "other/index.html"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(name, encoding="utf-8")
    with BookServer(tmp_path / "other", 0) as other, BookServer(tmp_path / "book", 0) as server:
        assert other.prefix != server.prefix
        with pytest.raises(CourseError, match="--port"):
            BookServer(tmp_path, server.server_port)
        Thread(target=server.serve_forever, daemon=True).start()
        get, host = build_opener(ProxyHandler({})).open, server.address.removesuffix(server.prefix)
        try:
            with get(host, timeout=30) as reply:
                assert (reply.url, reply.read()) == (server.address, b"book/index.html")
            for outside in (f"{server.address}../other/index.html", f"{host}/index.html"):
                with pytest.raises(HTTPError, match="404"):
                    get(outside, timeout=30)
        finally:
            server.shutdown()
