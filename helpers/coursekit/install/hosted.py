"""Completing `pip install --no-deps` in a hosted notebook, such as Colab's, with no restart."""

import importlib
import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

from coursekit import CourseError


def lacking() -> list[str]:
    """What the host has is kept, however old: replacing it would need a restart, or a new torch."""
    return [
        f"{need.name}{need.specifier}"
        for need in map(Requirement, metadata.requires("wordspace") or [])
        if (not need.marker or need.marker.evaluate({"extra": ""}))
        and not need.name.startswith("jupyterlab")  # the host has its own pages
        and not any(metadata.distributions(name=need.name))
    ]


def prepare() -> None:
    """Install the packages that the lessons need and the host lacks."""
    if missing := lacking():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        done = subprocess.run([*pip, *missing], capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise CourseError(f"pip failed. Run this cell again.\n{done.stderr.strip()}")
        importlib.invalidate_caches()
