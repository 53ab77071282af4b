"""The sets and models that are downloads: getting them, and going on without them."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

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
    return [*(name for name, entry in manifest().items() if "url" in entry), *models()]


def host_of(name: str) -> str:
    return "the Hub" if name in models() else urlsplit(manifest()[name]["url"]).netloc


def is_here(name: str) -> bool:
    """Whether a set or a model can be loaded with no download."""
    if name in models():
        return all(stored_file(name, filename) for filename in models()[name]["sha256"])
    return is_available(name)


def fetch(name: str) -> list[Path]:
    """The files of a set or a model, in the manifest's order, downloaded if need be."""
    if name in models():
        return [model_file(name, filename) for filename in models()[name]["sha256"]]
    return [verified(name)]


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
    """Fetch all that lessons 09 to 11 use. Returns a message for each thing that cannot be had."""
    problems = []
    for name in (*_SETS_OF_LESSONS, *models()):
        try:
            fetch(name)
        except DataError as error:
            problems.append(str(error))
    return problems
