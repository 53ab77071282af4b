import hashlib
import os
import re
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import wordspace as ws
from coursekit.cli.app import app
from wordspace import datasets
from wordspace.cli import errors
from wordspace.datasets import packages, store

ROOT = Path(__file__).parents[2]
WHEEL = "tea_pot-1.0-py3-none-any.whl"


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that stands for pip's index, with one wheel, which pip installs under tmp_path."""
    pytest.importorskip("pip")
    (folder := tmp_path / "index").mkdir()
    info = "tea_pot-1.0.dist-info"
    with zipfile.ZipFile(folder / WHEEL, "w") as wheel:
        wheel.writestr("tea_pot.py", "CUPS = 4\n")
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: tea-pot\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    digest = hashlib.sha256((folder / WHEEL).read_bytes()).hexdigest()
    entry = {"version": "1.0", "path": f"wheels/{WHEEL}", "bytes": 3_000_000, "sha256": digest}
    monkeypatch.setattr(store, "_listed", lambda: {"tea-pot": entry, "models": {}})
    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "site"))
    monkeypatch.setenv("USE_HUB_KERNELS", "0")  # so that what get_ready sets is undone
    monkeypatch.setenv("TRANSFORMERS_VERBOSITY", "error")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    store.manifest.cache_clear()
    yield folder
    store.manifest.cache_clear()
    sys.modules.pop("tea_pot", None)


@pytest.mark.slow
def test_a_carried_package_is_installed_with_no_index_and_no_restart(index, monkeypatch, capsys):
    assert errors.run(app, ["download", "--to", "all.zip"]) == 0
    (index / WHEEL).unlink()
    monkeypatch.setenv("WORDSPACE_DATA", str(index.parent / "教室"))
    assert errors.run(app, ["download", "--from", "all.zip"]) == 0
    capsys.readouterr()
    datasets.get_ready()
    datasets.get_ready()
    assert capsys.readouterr().out == "Installed: tea-pot\n"
    assert __import__("tea_pot").CUPS == 4


@pytest.mark.slow
def test_the_size_comes_first_and_a_failure_is_explained_in_chinese(index, monkeypatch, capsys):
    (index / WHEEL).unlink()
    monkeypatch.setattr(ws.language, "_chosen", "zh")
    with pytest.raises(
        store.DownloadError, match=r"无法下载软件包 tea-pot==1\.0.*--from"
    ) as raised:
        datasets.get_ready()
    assert raised.value._render_traceback_() == [str(raised.value)]
    assert "需要下载 3 MB" in capsys.readouterr().out


def test_the_wheels_are_those_of_the_constraints():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text("utf-8")))
    for name in packages.wheels():
        entry = store.manifest()[name]
        assert entry["version"] == pins[name]
        assert set(entry.get("companions", [])) <= set(map("==".join, pins.items()))
        assert entry["path"].endswith(f"-{pins[name]}-py3-none-any.whl")


def with_their_needs(requirements, found):
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate()):
            found.add(name)
            with_their_needs(metadata.requires(name) or [], found)
    return found


def test_a_learner_has_all_that_the_wheels_need_but_their_companions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    learner = with_their_needs(project["dependencies"], set())
    companions = {Requirement(pin).name for pin in store.manifest()["transformers"]["companions"]}
    assert with_their_needs(packages.wheels(), set()) - learner == {*packages.wheels(), *companions}
