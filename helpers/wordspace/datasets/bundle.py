"""One zip file of downloads, to carry to computers that have no network."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wordspace.datasets.optional import downloads, fetch
from wordspace.datasets.pretrained import carried_path
from wordspace.datasets.store import DataError, cache_folder, has_hash, manifest, models
from wordspace.support.progress import progress
from wordspace.support.writing import replacing

_AGAIN = "Make it again with `wordspace download --to FILE`, and copy it whole."


class _Member(NamedTuple):
    path: str  # in the zip file, and in the cache
    sha256: str


def may_be_carried(name: str) -> bool:
    return name in models() or manifest()[name].get("redistribute", True)


def pack(names: Iterable[str], bundle: Path) -> None:
    """Weights hardly compress, so the files are stored as they are."""
    with replacing(bundle) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for name in progress("Packing", list(names)):
            for member, source in zip(_members(name), fetch(name), strict=True):
                if not has_hash(source, member.sha256):
                    raise DataError(f"{source} is not the course's version. Delete it, and repeat.")
                archive.write(source, member.path)


def unpack(bundle: Path, names: Iterable[str]) -> list[str]:
    """Put those of `names` that the bundle holds into the cache, and return their names.

    The manifest alone says where a file goes, and what it must contain.
    """
    try:
        with zipfile.ZipFile(bundle) as archive:
            paths = set(archive.namelist())
            held = [name for name in downloads() if paths >= {m.path for m in _members(name)}]
            if not held:
                raise DataError(f"{bundle} holds none of this version's downloads. {_AGAIN}")
            taken = [name for name in names if name in held]
            for name in progress("Unpacking", taken):
                for member in _members(name):
                    _extract(archive, member, (manifest() | models())[name]["bytes"])
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DataError(f"{bundle} is damaged or is no bundle ({error}). {_AGAIN}") from None
    return taken


def _members(name: str) -> list[_Member]:
    if name in models():
        hashes = models()[name]["sha256"]
        return [_Member(carried_path(name, filename), hashes[filename]) for filename in hashes]
    return [_Member(manifest()[name]["path"], manifest()[name]["sha256"])]


def _extract(archive: zipfile.ZipFile, member: _Member, size: int) -> None:
    target = cache_folder() / member.path
    if target.is_file() and has_hash(target, member.sha256):
        return  # Windows could not replace a model that a running lesson has open
    wrong = zipfile.BadZipFile(f"{member.path} is not the expected file")
    if archive.getinfo(member.path).file_size > 2 * size:  # Windows' line ends add some
        raise wrong
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache_folder()) as folder:
        draft = Path(folder, "draft")
        with archive.open(member.path) as source, draft.open("wb") as file:
            shutil.copyfileobj(source, file)
        if not has_hash(draft, member.sha256):
            raise wrong
        with draft.open("rb") as checked, replacing(target) as file:  # with the folder's rights
            shutil.copyfileobj(checked, file)
