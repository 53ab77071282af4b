"""Taking new work into the records: which version counts, and what the lecturer is told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.grading.names import use_option
from coursekit.grading.records import Record, Version
from coursekit.grading.results import Ungradable
from coursekit.grading.submissions import Submission
from coursekit.grading.work import Reader

_MOST_NAMED = 12
_ANSWERED = "answered"


class Intake:
    """Every version is kept. The newest counts, unless it is less gradable than what is there."""

    def __init__(
        self, records: dict[str, Record], reader: Reader, *, late: bool, force: bool
    ) -> None:
        self._records, self._reader, self._late, self._force = records, reader, late, force
        self._foreign: list[str] = []
        self._replaced: dict[str, str] = {}  # by student: the option that undoes it
        self._passed_over: dict[str, tuple[str, str]] = {}  # by student: the reason, and likewise

    def take(self, download: Path, submissions: Sequence[Submission]) -> None:
        states = [self._state(Version(each.person, each.handins)) for each in submissions]
        strays = states.count("wrong-lesson")
        is_foreign = strays > max(1, 4 * states.count(_ANSWERED)) and not self._force
        if is_foreign:  # whose students may have other ids, and would stay in the class for good
            self._foreign.append(f"{download} ({strays} of other exercises)")
        for submission, state in zip(submissions, states, strict=True):
            if state == _ANSWERED or not is_foreign:
                self._receive(submission, state)

    def report(self) -> Iterator[str]:
        for download in self._foreign:
            yield (
                f"Passed over as another assignment's download: {download}. "
                "To take it all the same, give it again with --force."
            )
        by_reason = defaultdict(list)
        for reason, choice in self._passed_over.values():
            by_reason[reason].append(choice)
        for reason, choices in by_reason.items():
            yield (
                f"Passed over the files of {len(choices)} ({reason}), whose other work still "
                f"counts. To count these, add {_options(choices)}, or give them with --force."
            )
        if self._replaced:
            yield (
                f"New work replaces the earlier work of {len(self._replaced)}, which is kept. To "
                f"go back, add {_options([*self._replaced.values()])}, or give it with --force."
            )

    def _receive(self, submission: Submission, state: str) -> None:
        key, sent = submission.person.id.casefold(), submission.person
        person = replace(sent, late=sent.late or self._late)
        new = Version(person, submission.handins, submission.origin, submission.attempts)
        if not (record := self._records.get(key)):
            self._records[key] = Record(**vars(new))
            return
        person = replace(person, id=record.person.id, name=person.name or record.person.name)
        if not person.platform:  # work sent by other means still goes back through the platform
            person = replace(record.person, late=person.late)
        known = next((old for old in record.versions if old.files == new.files), None)
        if known:  # only Canvas says anew whether it was late
            was_late = sent.late if sent.platform == "canvas" else known.person.late
            new = replace(known, person=replace(person, late=was_late), attempts=new.attempts)
        else:
            new = replace(new, person=person, number=record.versions[-1].number + 1)
        self._passed_over.pop(key, None)
        if new.number == record.number:
            removed = record.removed and not self._force
            self._records[key] = replace(record.counting(new), removed=removed)
        elif reason := self._objection(record, new, state, submission.origin):
            others = [other for other in record.others if other.number != new.number]
            self._records[key] = replace(record, others=[*others, new], passed_over=True)
            self._passed_over[key] = reason, use_option(person.id, new.number)
        else:
            if self._state(record) == _ANSWERED:
                self._replaced.setdefault(key, use_option(person.id, record.number))
            if self._replaced.get(key) == use_option(person.id, new.number):  # it is back already
                del self._replaced[key]
            new = replace(new, origin=submission.origin)
            self._records[key] = replace(record.counting(new), is_chosen=False)

    def _objection(self, record: Record, new: Version, state: str, origin: str) -> str:
        """Why the new version does not take the place of the one that counts, if it does not."""
        if self._force:
            return ""
        if record.is_chosen:
            return "you chose another version"
        gain = _worth(state) - _worth(self._state(record))
        if gain:
            return state if gain < 0 else ""
        if new.person.attempt and new.person.attempt < record.person.attempt:
            return "an earlier attempt"
        # A file that was put back in the same folder or zip is meant to count again.
        is_known = new.files in [*record.earlier, *(other.files for other in record.others)]
        return "given before" if is_known and origin != record.origin else ""

    def _state(self, version: Version) -> str:
        try:
            work, _ = self._reader.work(version.handins)
        except Ungradable as fault:
            return str(fault.args[0])
        return _ANSWERED if work.cells or work.prose else "blank"


def _worth(state: str) -> int:
    return {_ANSWERED: 2, "no-notebook": 0}.get(state, 1)


def _options(choices: list[str]) -> str:
    shown = " ".join(choices[:_MOST_NAMED])
    return shown + " and so on (summary.html lists all)" * (len(choices) > _MOST_NAMED)
