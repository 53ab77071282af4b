"""Each student's marks as they stand: the automatic ones, and over them a person's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from coursekit.exercises.source import Sheet
from coursekit.grading.overrides import ADJUSTMENT, Decision, has_changed
from coursekit.grading.platforms import Person
from coursekit.grading.records import Record
from coursekit.grading.results import HOLDS, Result


@dataclass(frozen=True)
class Line:
    automatic: float | None  # None if it was not graded, or is held for a person
    decision: Decision | None
    is_stale: bool  # the answer has changed since the decision

    @property
    def is_decided(self) -> bool:
        return self.decision is not None and self.decision.points is not None

    @property
    def points(self) -> float | None:
        return self.decision.points if self.decision and self.is_decided else self.automatic


@dataclass(frozen=True)
class Standing:
    person: Person
    record: Record
    result: Result
    status: str
    lines: dict[str, Line]
    adjustment: Decision | None
    uncounted: dict[str, Decision]  # about exercises that the source no longer has
    on_roster: bool
    group: "Standing | None" = None  # the one that handed this work in
    like_solutions: list[str] = field(default_factory=list)  # exercises whose answers match them
    is_solution_notebook: bool = False

    @property
    def total(self) -> float | None:
        """None until every exercise has its mark, so that a part is never taken for the whole."""
        points = [line.points for line in self.lines.values()]
        extra = (self.adjustment and self.adjustment.points) or 0
        return None if None in points else max(0, sum(filter(None, points)) + extra)

    @property
    def comments(self) -> list[tuple[str, str]]:
        decisions = {name: line.decision for name, line in self.lines.items()}
        decisions.setdefault(ADJUSTMENT, self.adjustment)
        return [(name, d.comment) for name, d in decisions.items() if d and d.comment]

    @property
    def is_stale(self) -> bool:
        return any(line.is_stale for line in self.lines.values())

    @property
    def urgency(self) -> tuple[int, float]:
        """Those without a score come first, then those with a doubt, then the lowest scores."""
        doubtful = self.is_stale or self.uncounted or not self.on_roster or self.status != "ok"
        doubtful = doubtful or self.record.passed_over
        copied = self.like_solutions or self.is_solution_notebook
        if self.total is None:
            return (1 if self.status in ("needs-marking", "missing") else 0), 0
        return (2 if doubtful or copied or not self.total else 3), self.total


def authors(standings: Iterable[Standing]) -> list[Standing]:
    """One for each piece of work: a group stands for its members."""
    return list({(own.group or own).person.id: own.group or own for own in standings}.values())


def standing(
    person: Person,
    record: Record,
    decisions: Mapping[str, Decision],
    answers: Mapping[str, str],
    sheet: Sheet,
    *,
    accepts_copy: bool,
    on_roster: bool,
) -> Standing:
    result = record.result or Result(person.id, "pending")
    lines, holds = {}, set()
    for exercise in sheet.exercises:
        name, settings = exercise.name, exercise.settings
        mark, automatic = result.marks.get(name), None
        held = mark.held if mark and not (accepts_copy and mark.held == "other-version") else ""
        if mark and not held:
            automatic = mark.verdict.earns(settings.points, settings.part_points)
        is_stale = name in decisions and has_changed(record, name, decisions[name], answers)
        lines[name] = Line(automatic, decisions.get(name), is_stale)
        holds |= {held} if lines[name].points is None else set()
    status = next((hold for hold in HOLDS if hold in holds), result.status)
    if not result.marks and all(line.is_decided for line in lines.values()):
        status = "by-hand"
    rest = {name: decision for name, decision in decisions.items() if name not in lines}
    adjustment = rest.pop(ADJUSTMENT, None)
    return Standing(person, record, result, status, lines, adjustment, rest, on_roster)
