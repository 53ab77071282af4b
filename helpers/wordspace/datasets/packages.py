"""The packages that only lessons 12 and 13 import, as wheels that the manifest pins."""

import importlib
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from wordspace.datasets.store import CARRY, DataError, UnreachableError, locate, manifest, verified
from wordspace.language import tr, tr_name

_PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def wheels() -> list[str]:
    return [name for name, entry in manifest().items() if "version" in entry]


def not_installed() -> list[str]:
    """A version that the user installed is left as it is."""
    return [name for name in wheels() if not find_spec(name.replace("-", "_"))]


def wheel_file(name: str) -> Path:
    """pip fetches it, since pip knows the user's mirror and proxy."""
    if not (path := locate(name)).exists():
        pip = _PIP if find_spec("pip") else [_uv(), "tool", "run", "pip"]
        pin = f"{name}=={manifest()[name]['version']}"
        patience = ["--retries=1", "--timeout=30"]
        only_this = ["--no-deps", "--only-binary=:all:", f"--dest={path.parent}"]
        if cause := _failure(*pip, "download", *patience, *only_this, pin):
            fault = tr(
                "Could not download the package {} ({}). Check the network, or give pip a mirror"
                " with `pip config set global.index-url URL`."
            ).format(pin, cause)
            raise UnreachableError(f"{fault} {tr_name(CARRY)}")
    return verified(name)


def install(names: list[str]) -> None:
    """With no dependencies, so that no second torch arrives and no loaded package is replaced."""
    downloaded = [name for name in names if not locate(name).exists()]
    companions = [pin for name in downloaded for pin in manifest()[name].get("companions", [])]
    files = [str(wheel_file(name)) for name in names]
    if find_spec("pip"):
        installer = [*_PIP, "install", "--no-compile"]
    else:
        installer = [_uv(), "pip", "install", f"--python={sys.executable}"]
    if cause := _failure(*installer, "--no-deps", *files, *companions):
        raise DataError(
            tr(
                "Could not install the packages ({}). Run `%pip install sentence-transformers` in"
                " a cell, then restart the kernel."
            ).format(cause)
        )
    importlib.invalidate_caches()


def _uv() -> str:
    if uv := shutil.which("uv"):
        return uv
    raise DataError(tr("This Python has neither pip nor uv. Run `python -m ensurepip` first."))


def _failure(*command: str) -> str | None:
    """The last line that a failed installer wrote."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    last_line = done.stderr.strip().rpartition("\n")[2].strip()
    return (last_line or f"status {done.returncode}") if done.returncode else None
