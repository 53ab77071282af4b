"""A class as it stands in an open folder: records, roster and decisions, and their outputs."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.source import Sheet
from coursekit.grading import overrides
from coursekit.grading.copies import Copy, Register, read_register, register_path, with_own_values
from coursekit.grading.exports import feedback_zip, grades_table
from coursekit.grading.folder import EDITED, Folder
from coursekit.grading.intake import Intake
from coursekit.grading.members import Member, members
from coursekit.grading.names import find
from coursekit.grading.platforms import Person
from coursekit.grading.published import has_explanations, matching_solutions
from coursekit.grading.records import Record, digest
from coursekit.grading.reports import pages
from coursekit.grading.results import Ungradable
from coursekit.grading.rosters import read_roster
from coursekit.grading.rosters.base import Roster, Score, Terms
from coursekit.grading.standings import Standing, standing
from coursekit.grading.submissions import Submission
from coursekit.grading.tables import MOST_BYTES, to_csv
from coursekit.grading.work import Reader, Work
from wordspace.language import tr

_WHOSE_COPY = (
    "other-copy: the copy is not the one that {} lists for that student, or they cannot be found "
    "there. Give a --roster that has both of their ids, or mark those exercises in overrides.csv."
)
_NO_SEED = (
    "other-copy: {} is not beside the source. Put it back, or run assign again with the same "
    "--roster and --seed."
)


class Gradebook:
    """Nothing is written before `save`, so bad input leaves the folder as it was."""

    def __init__(self, folder: Folder, sheets: dict[str, Sheet], source: str) -> None:
        self.folder, self._sheets, self._source = folder, sheets, source
        self.records, self.reader = folder.records(), Reader(sheets)
        self._before = dict(self.records)
        self._roster: Roster | None = None
        self._class: list[Member] = []
        self._sent_by_hand: set[str] = set()  # in this run, under no platform's name
        self._register: Register | None = None
        self._given: dict[str, list[Copy]] = {}  # by the id of who handed in
        self._decisions: overrides.Decisions = {}

    def take(
        self, downloads: Iterable[tuple[Path, list[Submission]]], *, late: bool, force: bool
    ) -> list[str]:
        """Returns what the lecturer should know of work that was replaced or passed over."""
        intake = Intake(self.records, self.reader, late=late, force=force)
        for path, submissions in downloads:
            intake.take(path, submissions)
            self._sent_by_hand |= {s.person.id for s in submissions if not s.person.platform}
        return list(intake.report())

    def use(self, choices: Iterable[str]) -> None:
        """Each is STUDENT=VERSION."""
        for choice in choices:
            student, sign, number = choice.rpartition("=")
            if not sign:
                raise CourseError(f"--use takes a student and a version, as in {choice}=1.")
            record = self._record(student, "--use")
            versions = {str(version.number): version for version in record.versions}
            if not (version := versions.get(number.strip())):
                raise CourseError(f"--use: the versions of {student} are {', '.join(versions)}.")
            chosen = replace(record.counting(version), is_chosen=True)
            self.records[record.person.id.casefold()] = chosen

    def remove(self, students: Iterable[str]) -> None:
        for student in students:
            self._record(student, "--remove").removed = True

    def enrol(self, path: Path | None, column: str, scale: Sequence[float]) -> None:
        """The folder keeps its roster, so that no later run leaves an old sheet to upload."""
        saved, sheet = self.folder.state["roster"], self._sheets["en"]
        if path:
            with path.open("rb") as file:
                content = base64.b64encode(file.read(MOST_BYTES + 1)).decode()
            if saved and saved["content"] != content:
                saved["changes"] = {}
            saved = (saved or {}) | {"name": path.name, "content": content}
        if saved:
            saved = {"column": "", "scale": [], "changes": {}} | saved
            saved |= {"column": column or saved["column"], "scale": [*scale] or saved["scale"]}
            terms = Terms(sheet.name, sheet.points, saved["column"], saved["scale"])
            people = [record.person for record in self.records.values()]
            table = base64.b64decode(saved["content"])
            self._roster = read_roster(saved["name"], table, terms, people)
            if scale and not self._roster.steps:
                raise CourseError(f"--scale: {saved['name']} takes points, and has no scale.")
        elif column or scale:
            raise CourseError("--column and --scale are about the --roster, and there is none.")
        self.folder.state["roster"] = saved
        self._class = members(self.records.values(), self._roster)
        doubtful = self._sent_by_hand & {member.person.id for member in self._class}
        for group in filter(None, (member.group for member in self._class)):
            if (number := group.group_number) in doubtful:
                raise CourseError(
                    f"{number} is the number of both a student and {group.id}. Name the file after "
                    "the student's full name, or put it in a folder named as the group's is."
                )

    def read_copies(self) -> None:
        """The folder keeps who was given what, in case the file is lost or begun anew next term."""
        saved = self.folder.state.get("copies")
        kept = Register.from_dict(saved) if saved else None
        found = read_register(register_path(self._sheets["en"]))
        if kept and found and kept.seed == found.seed:
            kept.copies |= found.copies
        if register := kept or found:
            self._register, self.folder.state["copies"] = register, asdict(register)
            for person, record, entry, _ in self._class:
                copy = register.copy_of(person, entry)
                self._given.setdefault(record.person.id, []).extend([copy] if copy else [])

    def basis_of(self, record: Record, common: str) -> str:
        given = [[copy.student, copy.draw] for copy in self._given.get(record.person.id, [])]
        return digest([common, given]) if self._register else common

    def work_of(self, record: Record) -> tuple[Work, str]:
        """With the values to check it by, and a note of its file and of whose copy it is."""
        work, note = self.reader.work(record.handins)
        given = self._given.get(record.person.id, [])
        work = with_own_values(work, given, self._register, self._sheets["en"])
        if work.foreign and work.owner:
            note += f" ({tr('made for {}', work.lang).format(work.owner)})"
        return work, note

    def people(self) -> list[Person]:
        return [*{p.id: p for m in self._class for p in (m.person, m.group) if p}.values()]

    def read_decisions(self) -> None:
        path, past = self.folder.path / overrides.FILE, self.folder.state["exercises"]
        self._decisions = overrides.read_overrides(path, self.people(), self._sheets["en"], past)
        for member in self._class:
            record, group = member.record, member.group
            for person in filter(None, (group, member.person)):
                if decisions := self._decided(person, group):
                    # A new row was written about the work that the folder held until now.
                    nothing = Record(record.person, []) if self._before else record
                    seen = self._before.get(record.person.id.casefold(), nothing)
                    seen = replace(seen, decided=record.decided)
                    overrides.note_work(seen, decisions, self._answers(seen))

    def save(self) -> None:
        names = [exercise.name for exercise in self._sheets["en"].exercises]
        self.folder.state["exercises"] = sorted({*self.folder.state["exercises"], *names})
        self.folder.save_state()
        for record in self.records.values():
            self.folder.save(record)
        with suppress(FileExistsError), (self.folder.path / overrides.FILE).open("xb") as file:
            file.write(to_csv([overrides.HEADER]))

    def standings(self) -> list[Standing]:
        return [self._standing(member) for member in self._class if not member.record.removed]

    def publish_table(self) -> list[Path]:
        table = grades_table(self.standings(), self._sheets["en"])
        return self.folder.publish({"grades.csv": table})

    def publish(self, lang: str) -> list[Path]:
        """Returns where the outputs that a person had edited were put."""
        standings, sheet = self.standings(), self._sheets["en"]
        outputs = {"grades.csv": grades_table(standings, sheet)}
        outputs |= pages(standings, self._sheets, lang, self.notices(lang))
        if archive := feedback_zip(standings, outputs, self._sheets):
            outputs["feedback.zip"] = archive
        if self._roster:
            entries = {member.person.id: member.entry for member in self._class}
            scores = {
                entry.row: self._score(own, own.total)
                for own in standings
                if (entry := entries[own.person.id]) and own.total is not None
            }
            outputs.update([self._roster.filled(scores)])
        return self.folder.publish(outputs)

    def notices(self, lang: str) -> list[str]:
        """What the lecturer should know of the whole folder."""
        notices = []
        if edited := sorted(path.name for path in self.folder.path.glob(f"{EDITED}/*")):
            text = (
                "Files that you edited are kept in edited/: {}. Only overrides.csv changes marks."
            )
            notices.append(tr(text, lang).format(", ".join(edited)))
        if self._roster:
            totals = (own.total or 0 for own in self.standings())
            notices += self._roster.notices(totals, lang)
        if any(own.status == "other-copy" for own in self.standings()):
            text = _WHOSE_COPY if self._register else _NO_SEED
            notices.append(tr(text, lang).format(register_path(self._sheets["en"]).name))
        if removed := [record.person.id for record in self.records.values() if record.removed]:
            notices.append(tr("Removed: {}.", lang).format(", ".join(removed)))
        return notices

    def _record(self, student: str, option: str) -> Record:
        try:
            person = find(student, (record.person for record in self.records.values()))
        except ValueError as fault:
            raise CourseError(f"{option}: {fault}.") from None
        return self.records[person.id.casefold()]

    def _decided(self, person: Person, group: Person | None) -> dict[str, overrides.Decision]:
        own = self._decisions.get(person.id, {})
        if not group or group is person:
            return own
        return overrides.for_member(person.id, own, self._decisions.get(group.id, {}))

    def _standing(self, member: Member) -> Standing:
        person, record, entry, group = member
        own = standing(
            person,
            record,
            decisions := self._decided(person, group),
            self._answers(record) if decisions else {},
            self._sheets["en"],
            accepts_copy=record.accepted == self._source,
            on_roster=bool(entry) or not self._roster,
        )
        sheet = self._sheets.get(own.result.lang, self._sheets["en"])
        own = replace(
            own,
            like_solutions=matching_solutions(own.result, sheet),
            is_solution_notebook=has_explanations(record.handins, sheet),
        )
        return replace(own, group=self._standing(Member(group, record, entry))) if group else own

    def _score(self, own: Standing, total: float) -> Score:
        """The folder remembers when each student's row of the sheet last changed."""
        comment = "; ".join(f"{name}: {text}" for name, text in own.comments)
        saved = self.folder.state["roster"]
        row = digest([total, comment, self._sheets["en"].points, saved["scale"]])
        if saved["changes"].get(own.person.id, [""])[0] != row:
            saved["changes"][own.person.id] = [row, datetime.now(UTC).isoformat(timespec="seconds")]
        return Score(total, comment, saved["changes"][own.person.id][1])

    def _answers(self, record: Record) -> dict[str, str]:
        try:
            work, _ = self.reader.work(record.handins)
        except Ungradable:
            return {}
        return {e.name: work.answer(e.name) for e in self._sheets["en"].exercises}
