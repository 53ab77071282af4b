"""The pins, the extras, and real installs from indexes on loopback."""

import os
import socket
import subprocess
import sys
import threading
import tomllib
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import uv
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from coursekit.cli.app import app
from coursekit.install import pins
from coursekit.install.environment import Environment
from coursekit.install.machines import PYTHONS, SYSTEMS
from coursekit.install.packages import LAST_GENSIM_PYTHON, Installer
from coursekit.install.pip_settings import pip_settings, uv_variables
from wordspace.cli.errors import run
from wordspace.datasets.store import has_hash, manifest

ROOT = Path(__file__).parents[2]


def test_every_dependency_has_a_pin_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pinned = [Requirement(line) for line in lines if not line.startswith("#")]
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        for needed in (Requirement(text) for text in group if not text.startswith("wordspace[")):
            name = canonicalize_name(needed.name)
            versions = [s.version for pin in pinned if pin.name == name for s in pin.specifier]
            assert versions, f"{name} has no pin; run python start.py pin"
            assert all(version in needed.specifier for version in versions), name


@pytest.mark.slow
def test_the_pins_have_builds_for_each_system_and_the_first_release_of_each_python():
    fault = next(pins.faults(ROOT, pins.index_variables()), "")
    if "Failed to fetch" in fault and os.environ.get("CI") != "true":
        pytest.skip("the package index cannot be reached")
    assert not fault


def builds_that_differ():
    """(package, Python, system) for the packages of the manifest that are not one wheel for all."""
    packages = sorted({entry["package"] for entry in manifest().values() if "package" in entry})
    for package in packages:
        found = next(iter(metadata.distributions(name=package)), None)
        if not (found and "-none-any" in found.read_text("WHEEL")):
            newest = "{}.{}".format(*LAST_GENSIM_PYTHON) if package == "gensim" else PYTHONS[-1]
            yield from product([package], PYTHONS[: PYTHONS.index(newest) + 1], SYSTEMS.values())


@pytest.mark.slow
@pytest.mark.parametrize(("package", "python", "system"), list(builds_that_differ()))
def test_each_build_of_a_package_holds_the_data_of_the_manifest(package, python, system):
    target = [f"--python-version={python}", f"--python-platform={system}", "--only-binary=:all:"]
    with TemporaryDirectory() as folder:
        done = subprocess.run(
            [uv.find_uv_bin(), "pip", "install", "--python", sys.executable, "--no-deps", *target,
             "--target", folder, "--constraint", "constraints.txt", package],
            cwd=ROOT,
            env=os.environ | pins.index_variables(),
            capture_output=True,
            encoding="utf-8",
        )  # fmt: skip
        if "Failed to fetch" in done.stderr and os.environ.get("CI") != "true":
            pytest.skip("the package index cannot be reached")
        assert done.returncode == 0, done.stderr
        for entry in (entry for entry in manifest().values() if entry.get("package") == package):
            assert has_hash(Path(folder, entry["path"]), entry["sha256"]), entry["path"]


def test_a_command_names_the_extra_that_it_lacks(monkeypatch, capsys, tmp_path):
    listed = ["numpy>=2", "pytest; extra == 'teach'", "not-installed>=1; extra == 'teach'"]
    monkeypatch.setattr(metadata, "requires", lambda name: listed)
    assert run(app, ["slides", "-o", str(tmp_path)]) == 1
    assert "needs the [teach] extra (not-installed)" in capsys.readouterr().err
    assert run(app, ["--version"]) == 0
    assert capsys.readouterr().out == f"wordspace {metadata.version('wordspace')}\n"


@pytest.fixture
def pip_conf(tmp_path, monkeypatch):
    """An empty file for pip's settings, and none from the variables of whoever runs the tests."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "pip.conf"


def test_pips_settings_reach_uv_in_pips_order(pip_conf, monkeypatch):
    pip_conf.write_text(
        "[global]\nindex-url = http://127.0.0.1/a\ntimeout = 0.5\nquiet = 1\n"
        "find-links =\n  one\n  two\ntrusted-host = a\n"
        "[install]\nindex-url = http://127.0.0.1/b?c=d\n[download]\ntimeout = 9\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("PIP_TRUSTED_HOST", "b c")
    variables = uv_variables(pip_settings(Path(sys.executable)))
    assert variables["UV_DEFAULT_INDEX"] == "http://127.0.0.1/b?c=d"
    assert (variables["UV_FIND_LINKS"], variables["UV_INSECURE_HOST"]) == ("one,two", "b c")
    assert variables["UV_HTTP_TIMEOUT"] == "1"


def publish(index, name, version, *requires):
    """An empty wheel, on an index that is a folder for each project."""
    (index / name).mkdir(parents=True, exist_ok=True)
    path, info = index / name / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += [f"Requires-Dist: {requirement}" for requirement in requires]
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{info}/METADATA", "\n".join(fields) + "\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    return path


@pytest.fixture
def address(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere torch's ordinary build is small")
@pytest.mark.parametrize("cpu_build_on", ["mirror", "pytorch", None])
def test_torchs_cpu_build_is_taken_where_there_is_one_and_a_mirror_is_enough(
    tmp_path, pip_conf, address, monkeypatch, capsys, cpu_build_on
):
    mirror = tmp_path / "mirror"
    for name in ("gpu", "gensim"):
        publish(mirror, name, "1")
    publish(mirror, "torch", "2", "gpu")
    publish(tmp_path / "pytorch", "gpu", "2")
    if cpu_build_on:
        publish(tmp_path / cpu_build_on, "torch", "2+cpu")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        closed = f"http://127.0.0.1:{probe.getsockname()[1]}"
    reached = address if cpu_build_on == "pytorch" else closed
    monkeypatch.setenv("WORDSPACE_TORCH_INDEX", f"{reached}/pytorch")
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    pip_conf.write_text(
        f"[install]\nindex-url = {address}/mirror\nextra-index-url =\nfind-links =\n"
        "constraint =\nno-cache-dir = true\n",
        encoding="utf-8",
    )

    (root := tmp_path / "clone").mkdir()
    course = publish(tmp_path / "built", "course", "1", "torch")
    files = {
        "constraints.txt": "gensim==1\ntorch==3 ; sys_platform == 'win32'\ntorch==2\nuv==0\n",
        "pyproject.toml": "[build-system]\nrequires = []\n"
        "build-backend = 'backend'\nbackend-path = ['.']",
        "backend.py": "import shutil\ndef build_editable(folder, *_, **__):\n"
        f"    shutil.copy({str(course)!r}, folder)\n    return {course.name!r}\n",
    }
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    environment = Environment(root)
    venv.create(environment.folder, symlinks=True)
    # This environment borrows the pip and uv of the one that runs the tests.
    [packages] = environment.folder.glob("lib/*/site-packages")
    (packages / "pip").symlink_to(metadata.distribution("pip").locate_file("pip"))
    (packages / "uv-0.dist-info").mkdir()
    (packages / "uv-0.dist-info/METADATA").write_text("Name: uv\nVersion: 0\n", encoding="utf-8")
    environment.python.with_name("uv").symlink_to(uv.find_uv_bin())

    Installer(root, environment.python, environment.succeeds).install([])
    installed = {d.name: d.version for d in metadata.distributions(path=[str(packages)])}
    torch = {"torch": "2+cpu"} if cpu_build_on else {"torch": "2", "gpu": "1"}
    assert installed == {"course": "1", "uv": "0"} | torch
    said = capsys.readouterr().err
    assert ("gigabytes" in said, "slower" in said) == (not cpu_build_on, False)
