"""The names of a scoreboard's own rows and columns, and how its numbers are written."""

import math
from collections.abc import Mapping

import pandas as pd

from wordspace.language import tr_name

RANDOM, MAJORITY, COVERAGE = "random vectors", "majority label", "coverage"
LABELS, SECONDS, WORDS = ("few labels", "many labels"), "seconds", "words known"
RARE, TRAINED_ON = "Rare Words", "trained on"


def require_free(name: str) -> None:
    if name in (RANDOM, MAJORITY, COVERAGE):
        raise ValueError(f"{name!r} is one of the scoreboard's own rows. Choose another name.")


def written(value: float, row: str, column: str) -> str:
    if math.isnan(value):
        return "–"
    if row == COVERAGE or column == WORDS:
        return f"{value:.0%}" if value == 1 else f"{min(value, 0.99):.0%}"
    return f"{value:.1f}" if column == SECONDS else f"{value:z.3f}"


def readable(table: pd.DataFrame, sources: Mapping[str, str]) -> pd.DataFrame:
    cells = [
        [written(value, name, c) for c, value in row.items()] for name, row in table.iterrows()
    ]
    shown = pd.DataFrame(cells, table.index.map(tr_name), table.columns.map(tr_name))
    if any(sources.values()):
        shown[tr_name(TRAINED_ON)] = [sources.get(name, "") for name in table.index]
    return shown
