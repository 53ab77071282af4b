"""benchmarks/speed.py has a row for every public call and command. Nothing is timed here."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest
from typer.main import get_command

import wordspace as ws
from coursekit.cli.app import app

UNTIMED = {
    "it chooses a setting": "use_language display.use_style set_output",
    "it is a record, or a look-up": """
        tr get_feature_names_out UnknownWordError evaluate.Interval evaluate.Score
        datasets.Splits display.Box""",
    "it waits for the network": "datasets.missing_downloads",
    "benchmarks/lessons.py times it": "wordspace.build",
    "it is a step of calls that have a row": """
        display.sharp_png count_query for_model each_scores embed forward adopt chosen spaced
        drop_stop_words trained label_scores development_score count_queries""",
}


@pytest.fixture(scope="module")
def timed():
    """The names in the rows' titles. "BPE.load, encode" gives BPE, BPE.load and BPE.encode."""
    pytest.importorskip("gensim")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
        for module in pkgutil.iter_modules(importlib.import_module("calls").__path__, "calls."):
            importlib.import_module(module.name)
        rows = importlib.import_module("calls.rows").ROWS
    names = set()
    for row in rows:
        title = row.call.replace("wordspace ", "wordspace.")
        first, *others = re.findall(r"(?:^|, )([\w.]*)", title)
        owner = first.rpartition(".")[0] or "WordVectors"
        names |= {first, owner, *others}
        names |= {f"{owner}.{name.rpartition('.')[2]}" for name in (first, *others)}
    return names


def public(module, prefix=""):
    for name in getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]:
        if inspect.ismodule(member := getattr(module, name)):
            yield from public(member, f"{prefix}{name}.")
        elif callable(member):
            yield prefix + name, member


def test_every_call_and_command_has_a_row(timed):
    # A method that models share needs a row for one of them.
    spellings = {name: {f"wordspace.{name}"} for name in get_command(app).commands}
    for name, member in public(ws):
        spellings[name, member] = {name}
        for method, code in inspect.getmembers(member) if inspect.isclass(member) else []:
            code = getattr(code, "__func__", code)
            if inspect.isfunction(code) and code.__module__.startswith("wordspace"):
                spellings.setdefault(inspect.unwrap(code), set()).add(f"{name}.{method}")
    untimed = set(" ".join(UNTIMED.values()).split())

    def is_covered(name):
        owner, _, method = name.rpartition(".")
        if method == "fit_transform" and {f"{owner}.fit", f"{owner}.transform"} <= timed:
            return True
        within = {f"{owner}.fit_transform"} if method == "fit" else set()
        return method[0] == "_" or {name, *within} & timed or {name, method} & untimed

    missing = [min(names) for names in spellings.values() if not any(map(is_covered, names))]
    assert not missing, "Add a row in benchmarks/calls/, or give the reason in UNTIMED."
