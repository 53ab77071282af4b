"""The files of pretrained models: from a folder, or downloaded once from the Hugging Face Hub."""

import json
import os
import re
from pathlib import Path
from typing import Any

from wordspace.datasets.store import (
    CARRY,
    DataError,
    DownloadError,
    UnreachableError,
    cache_folder,
    models,
)
from wordspace.language import tr, tr_name
from wordspace.support.progress import progress
from wordspace.text.files import FilePath

GPT2 = "openai-community/gpt2"
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
ENCODER_FILES = [
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer.json",
    "model.safetensors",
]


class NoSuchFileError(DataError):
    """The model was found, and has no file of that name."""


def model_folder(model: FilePath) -> Path | None:
    """The folder that holds a model, or None if `model` is a name to ask the Hub for."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"model must be a name, such as {ENGLISH_ENCODER!r}, or a folder.")
    if model and (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    if not (isinstance(model, str) and _HUB_NAME.fullmatch(model)):
        raise DataError(
            f"{str(model)!r} is neither a folder nor a model's full name, "
            f"such as {ENGLISH_ENCODER}."
        )
    return folder if (folder := _own_copy(model)).is_dir() else None


def model_file(model: FilePath, filename: str) -> Path:
    """The path of one file of a model. Once it has been downloaded, no network is used."""
    if (folder := model_folder(model)) is None:
        return _from_hub(str(model), filename)
    if not (folder / filename).is_file():
        raise NoSuchFileError(f"{folder} has no {filename}. Copy it there from the model's page.")
    return folder / filename


def model_settings(model: FilePath, filename: str) -> Any:
    """The content of one of a model's JSON files."""
    path = model_file(model, filename)
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: object) -> DataError:
    return DataError(f"{path} cannot be read ({error}). Delete it, and get it again.")


def stored_file(name: str, filename: str) -> Path | None:
    """A file of one of the Hub's models, if it can be had with no download."""
    if _own_copy(name).is_dir():
        return path if (path := _own_copy(name) / filename).is_file() else None
    if name in models() and (carried := cache_folder() / carried_path(name, filename)).is_file():
        return carried
    cached = _hub().try_to_load_from_cache(name, filename, revision=_revision(name))
    return Path(cached) if isinstance(cached, str) else None


def carried_path(name: str, filename: str) -> str:
    """Where in the cache `wordspace download --from` puts a file. Windows needs it short."""
    return f"carried/{models()[name]['revision'][:12]}/{filename}"


def _revision(name: str) -> str | None:
    """The lessons' text describes one revision of their models. Others are the newest."""
    return models().get(name, {}).get("revision")


def _hub() -> Any:
    import huggingface_hub as hub  # slow to import, and lessons 01 to 08 never need it
    from huggingface_hub import constants  # not an attribute of the package until imported

    if os.environ.get("HF_ENDPOINT") and "HF_HUB_DISABLE_XET" not in os.environ:
        constants.HF_HUB_DISABLE_XET = True  # or large files would not come from the mirror
    # A notebook would show these in red: Windows' want of links, each retry, a plea to log in.
    constants.HF_HUB_DISABLE_SYMLINKS_WARNING = True
    if "HF_HUB_VERBOSITY" not in os.environ:
        hub.logging.set_verbosity_error()
    return hub


def _own_copy(name: str) -> Path:
    return cache_folder() / "models" / name


def _from_hub(name: str, filename: str) -> Path:
    if stored := stored_file(name, filename):
        return stored
    hub = _hub()

    def bar(total: int | None = None, **_: object) -> Any:
        size = f", {total / 1e6:,.1f} MB" if total else ""
        return progress(f"Downloading {filename} of {name}{size}", total=total, unit="B")

    try:
        return Path(hub.hf_hub_download(name, filename, revision=_revision(name), tqdm_class=bar))
    except hub.errors.RemoteEntryNotFoundError:
        raise NoSuchFileError(f"{name} has no {filename}, which wordspace needs.") from None
    except Exception as error:  # the Hub's client, its HTTP library and Xet share no base class
        silent = isinstance(error, hub.errors.LocalEntryNotFoundError)
        cause = tr("no connection") if silent else type(error).__name__
        fault = tr(
            "Could not download {} of {} ({}). Check the name and the network, or set"
            " HF_ENDPOINT to a mirror, or copy the files of {} into {}."
        ).format(filename, name, cause, f"https://huggingface.co/{name}", _own_copy(name))
        raise (UnreachableError if silent else DownloadError)(
            fault + (f" {tr_name(CARRY)}" if name in models() else "")
        ) from error
