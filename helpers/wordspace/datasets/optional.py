"""The sets and models that are downloads: getting them, and going on without them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from wordspace.datasets import packages
from wordspace.datasets.pretrained import model_file, stored_file
from wordspace.datasets.store import (
    DataError,
    DownloadError,
    is_available,
    manifest,
    models,
    verified,
)
from wordspace.language import tr
from wordspace.support.checks import require_choice

_SETS_OF_LESSONS = ("rare_words", "wordsim240", "wordsim297", "xquad_en", "xquad_zh")
_out_of_reach: set[str] = set()  # a blocked host would cost each later cell another wait


def downloads() -> list[str]:
    """The names of all that can be downloaded."""
    sets = [name for name, entry in manifest().items() if "url" in entry]
    return [*sets, *packages.wheels(), *models()]


def host_of(name: str) -> str:
    if name in packages.wheels():
        return "the package index"
    return "the Hub" if name in models() else urlsplit(manifest()[name]["url"]).netloc


def _whole(name: str) -> str:
    """The Hub's name for a model. The manifest may list its large files under another."""
    return str(models()[name].get("part_of", name))


def is_here(name: str) -> bool:
    """Whether a set or a model can be loaded with no download."""
    if name in models():
        return all(stored_file(_whole(name), filename) for filename in models()[name]["sha256"])
    return is_available(name)


def fetch(name: str) -> list[Path]:
    """The files of a set or a model, in the manifest's order, downloaded if need be."""
    if name in models():
        return [model_file(_whole(name), filename) for filename in models()[name]["sha256"]]
    return [packages.wheel_file(name) if name in packages.wheels() else verified(name)]


def megabytes(names: list[str]) -> float:
    """How much of these is still to download."""
    return sum((manifest() | models())[name]["bytes"] for name in names if not is_here(name)) / 1e6


def get_ready(*names: str) -> None:
    """Install transformers and sentence-transformers if they are missing, and fetch these models.

    It first prints the size of whatever it must download. The kernel needs no restart.
    Call it before importing either package.

    names: models of the lessons, such as "google/flan-t5-small".
    """
    for name in names:
        require_choice(models(), name=name)
    # Read when transformers is imported, which would otherwise fetch code, and write in red.
    os.environ.setdefault("USE_HUB_KERNELS", "0")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    lacking = packages.not_installed()
    if absent := [name for name in (*lacking, *names) if not is_here(name)]:
        notice = tr("Downloading {:,.0f} MB, once: {}")
        print(notice.format(megabytes(absent), ", ".join(absent)), flush=True)
    if lacking:
        packages.install(lacking)
        print(tr("Installed: {}").format(", ".join(lacking)))
    for name in names:
        fetch(name)


def model_path(name: str) -> str:
    """The folder with the course's revision of a model, which is downloaded if need be.

    transformers and sentence-transformers take it in place of the name, and then use no network.

    name: a model of the lessons, such as "google/flan-t5-small".
    """
    require_choice(models(), name=name)
    files: dict[str, Path] = {}
    for part in dict.fromkeys([_whole(name), name]):
        files.update(zip(models()[part]["sha256"], fetch(part), strict=True))
    folder = files["config.json"].parent
    for filename, path in files.items():
        if path != folder / filename:  # it was downloaded, and the others came in a bundle
            (folder / filename).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, folder / filename)
    return str(folder)


def can_get(*names: str) -> bool:
    """Whether these sets and models are here, or could be downloaded just now.

    If not, it prints a line that says how to get them, so that a lesson can go on without.

    names: as `wordspace download` takes them, such as "xquad_en".
    """
    for name in names:
        require_choice([*manifest(), *models()], name=name)
    absent = [name for name in names if not is_here(name)]
    if _out_of_reach.isdisjoint(absent):
        with suppress(DownloadError):
            for name in absent:
                fetch(name)
    if absent := [name for name in absent if not is_here(name)]:
        _out_of_reach.update(absent)
        notice = tr("Skipped: this part needs a download that failed. To try again, run: {}")
        print(notice.format(f"wordspace download {' '.join(absent)}"))
    return not absent


def missing_downloads() -> list[str]:
    """Fetch the sets and models of lessons 09 to 13. Returns a message for each that fails."""
    problems = []
    for name in (*_SETS_OF_LESSONS, *models()):
        try:
            fetch(name)
        except DataError as error:
            problems.append(str(error))
    return problems
