"""A scoreboard's rows, read as scores, gaps and ranks."""

import math
from typing import NamedTuple

import pandas as pd

from wordspace.evaluate import report
from wordspace.evaluate.intervals import Interval, gap, ranks
from wordspace.evaluate.score import Score


class Row(NamedTuple):
    scores: dict[str, Score]
    seconds: float
    words_known: float
    trained_on: str


class Results:
    """`rows` holds each method's scores, with what it did on every item of every test."""

    def __init__(self, random: Row, majority: float) -> None:
        self.rows = {report.RANDOM: random}
        self.tests, self.majority = list(random.scores), majority

    def table(self) -> pd.DataFrame:
        """The scores, then the baselines and each test's coverage. NaN: it does not apply."""
        cells = {
            name: {test: score.value for test, score in row.scores.items()}
            | {report.SECONDS: row.seconds, report.WORDS: row.words_known}
            for name, row in self._in_order().items()
        }
        cells[report.MAJORITY] = dict.fromkeys(report.LABELS, self.majority)
        asked = self.rows[report.RANDOM].scores
        cells[report.COVERAGE] = {test: score.coverage for test, score in asked.items()}
        columns = [*self.tests, report.SECONDS, report.WORDS]
        return pd.DataFrame(list(cells.values()), list(cells), columns, dtype=float)

    def gap(self, first: str, second: str) -> dict[str, Interval]:
        """Row `first` minus row `second`, with its paired 95% interval, on each shared test."""
        for name in (first, second):
            if name not in self.rows:
                raise ValueError(f"There is no row {name!r}. The rows are {list(self.rows)}.")
        taken = {test: self._takers(test) for test in self.tests}
        return {t: gap(s[first], s[second]) for t, s in taken.items() if {first, second} <= set(s)}

    def behind_best(self, test: str) -> dict[str, Interval]:
        """Each row minus the one that scores highest on a test, with its paired interval."""
        scores = self._takers(test)
        if not scores:
            return {}
        best = max(scores.values(), key=lambda score: score.value)
        return {name: gap(score, best) for name, score in scores.items()}

    def ranks(self) -> pd.DataFrame:
        """1 plus the number of rows that are clearly ahead, so rows too close to call share one."""
        columns = {test: ranks(self._takers(test)) for test in self.tests}
        return pd.DataFrame(columns, list(self._in_order()), dtype="Int64")

    def _in_order(self) -> dict[str, Row]:
        return dict(sorted(self.rows.items(), key=lambda item: item[0] == report.RANDOM))

    def _takers(self, test: str) -> dict[str, Score]:
        if test not in self.tests:
            raise ValueError(f"There is no test {test!r}. The tests are {self.tests}.")
        scores = {name: row.scores.get(test) for name, row in self._in_order().items()}
        return {n: s for n, s in scores.items() if s and s.outcomes and not math.isnan(s.value)}

    def _readable(self) -> pd.DataFrame:
        sources = {name: row.trained_on for name, row in self.rows.items()}
        return report.readable(self.table(), sources)

    def __repr__(self) -> str:
        return str(self._readable().to_string())

    def _repr_html_(self) -> str:
        return str(self._readable().to_html())
