import json
import os
import shutil

import pytest

from wordspace.datasets import pretrained


@pytest.fixture(scope="session")
def english(need_model):
    need_model(pretrained.ENGLISH_ENCODER, *pretrained.ENCODER_FILES)
    return pretrained.ENGLISH_ENCODER


@pytest.fixture(scope="session")
def multilingual(need_model):
    need_model(pretrained.MULTILINGUAL_ENCODER, *pretrained.ENCODER_FILES)
    return pretrained.MULTILINGUAL_ENCODER


@pytest.fixture
def folder(english, tmp_path):
    """The English encoder in a folder of the user's."""
    for name in pretrained.ENCODER_FILES:
        source, copy = pretrained.model_file(english, name), tmp_path / "model" / name
        copy.parent.mkdir(exist_ok=True)
        if name.endswith(".safetensors") and os.name != "nt":  # Windows needs rights for a link
            copy.symlink_to(source)
        else:
            shutil.copyfile(source, copy)
    return tmp_path / "model"


@pytest.fixture
def change(folder):
    """Adds settings to one of the folder's JSON files."""

    def add(name, more):
        settings = json.loads((folder / name).read_bytes()) if (folder / name).exists() else {}
        changed = settings + more if isinstance(more, list) else settings | more
        (folder / name).write_text(json.dumps(changed), encoding="utf-8")

    return add


@pytest.fixture(autouse=True)
def _own_vector_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSPACE_VECTOR_CACHE", str(tmp_path / "vectors"))
