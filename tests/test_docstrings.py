"""Every public name explains itself and its parameters, and the examples in docstrings run."""

import doctest
import importlib
import inspect
import re
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

import wordspace as ws
from wordspace.datasets.pretrained import ENCODER_FILES, ENGLISH_ENCODER

PACKAGE = Path(ws.__file__).parent
WITH_EXAMPLES = [
    ".".join(["wordspace", *path.relative_to(PACKAGE).with_suffix("").parts])
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
MAIN_NAMES = [
    "BagOfWords", "BM25", "BPE", "Cooccurrence", "cosine", "FastText", "GloVe", "LSA",
    "MeanVectors", "NgramModel", "one_hot", "Phrases", "PPMI", "TfIdf", "tokenize", "Tokenizer",
    "Word2Vec", "WordVectors",
]  # fmt: skip


def public(module, prefix=""):
    for name in getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]:
        if inspect.ismodule(member := getattr(module, name)):
            yield from public(member, f"{prefix}{name}.")
        elif callable(member):
            yield prefix + name, member
            if inspect.isclass(member):
                yield from methods(member, f"{prefix}{name}.")


def methods(kind, prefix):
    """Those that we wrote, with properties."""
    for name, member in inspect.getmembers(kind):
        code = (
            member.func if isinstance(member, cached_property) else getattr(member, "fget", member)
        )
        is_ours = (
            inspect.isroutine(code)
            and getattr(code, "__module__", None)
            and code.__module__.startswith("wordspace")
        )
        if is_ours and name[0] != "_":
            yield prefix + name, member


def fault(member):
    text = (
        inspect.cleandoc(member.__doc__ or "")
        if inspect.isclass(member)
        else inspect.getdoc(member)
    )
    if not text or text.startswith(f"{getattr(member, '__name__', '')}("):  # a dataclass's own
        return "no docstring"
    prose = text.partition(">>>")[0]
    parameters = inspect.signature(member).parameters if callable(member) else []
    return [p for p in parameters if p != "self" and not re.search(rf"\b{p}\b", prose)]


def test_every_public_name_has_a_docstring_that_names_each_parameter():
    names = dict(public(ws))
    assert {"BM25.explain", "WordVectors.words", "evaluate.gap", "datasets.toy"} <= names.keys()
    faults = [f"{name}: {found}" for name, member in names.items() if (found := fault(member))]
    assert not faults, "\n".join(faults)


def test_the_main_names_have_an_example():
    assert not [name for name in MAIN_NAMES if ">>>" not in getattr(ws, name).__doc__]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_run(name, tmp_path, monkeypatch, need_model):
    if name.endswith((".bert", ".encoders")):
        need_model(ENGLISH_ENCODER, *ENCODER_FILES)
    monkeypatch.chdir(tmp_path)
    module = importlib.import_module(name)
    failed, attempted = doctest.testmod(module, extraglobs={"ws": ws, "np": np}, verbose=False)
    assert failed == 0 < attempted
