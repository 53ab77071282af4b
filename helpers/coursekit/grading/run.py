"""Grading a whole class, so that an interrupted run resumes and no old score looks current."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.data_files import for_checks, handed_out
from coursekit.exercises.source import Sheet, read_sheet
from coursekit.grading.confinement import Confinement
from coursekit.grading.folder import FORMAT, OUTPUTS, open_folder, recorded_students
from coursekit.grading.gradebook import Gradebook
from coursekit.grading.migration import OLD, migrate
from coursekit.grading.pool import mark_all
from coursekit.grading.records import digest
from coursekit.grading.results import Result, Ungradable
from coursekit.grading.standings import Standing
from coursekit.grading.submissions import Naming, read_downloads
from coursekit.source.editions import languages_of
from wordspace.support.progress import progress


@dataclass(frozen=True)
class Options:
    """Those of `wordspace grade`."""

    lang: str = "en"
    jobs: int | None = None
    encoding: str = "utf-8"
    roster: Path | None = None
    column: str = ""
    scale: Sequence[float] = ()
    remove: Sequence[str] = ()
    use: Sequence[str] = ()
    force: bool = False
    late: bool = False
    plain_names: bool = False
    accept_other_versions: bool = False
    regrade: bool = False


@dataclass(frozen=True)
class Graded:
    standings: list[Standing]
    written: list[str]
    notices: list[str]


def grade_class(
    source: Path, submitted: Sequence[Path], path: Path, confinement: Confinement, options: Options
) -> Graded:
    """The outputs describe everyone who was ever graded in the folder at `path`."""
    sheets = _editions(source)
    _require_apart(submitted, path)
    secrets = tuple(secret.resolve() for secret in (source.parent, *submitted, path))
    confinement = replace(confinement, secrets=secrets)
    confinement.require()
    sheet, known = sheets["en"], recorded_students(path)
    naming = Naming(sheet.name, handed_out(sheet), known, options.encoding, options.plain_names)
    downloads = read_downloads(submitted, naming)
    content = _content(sheets)
    grader = [version("wordspace"), FORMAT, confinement.gigabytes, confinement.enabled]
    basis = digest([content, *grader])
    with open_folder(path, sheet.name) as folder:
        notices = []
        if folder.state["format"] == 1:
            migrate(folder, source, basis)
            notices.append(f"Changed scores are now in overrides.csv, and the old files in {OLD}/.")
        folder.state["format"] = FORMAT
        folder.state["last_run"] = [str(source.resolve()), content, options.lang]
        book = Gradebook(folder, sheets, content)
        notices += book.take(downloads, late=options.late, force=options.force)
        book.use(options.use)
        book.remove(options.remove)
        book.enrol(options.roster, options.column, options.scale)
        book.read_copies()
        book.read_decisions()
        for record in book.records.values():
            failed = record.result and record.result.status in ("error", "pending")
            own_basis = book.basis_of(record, basis)
            if options.regrade or failed or record.basis != own_basis:
                record.result, record.basis = None, own_basis
            if options.accept_other_versions:
                record.accepted = content
        folder.withdraw()  # first, so that not even a full disk leaves an old score standing
        book.save()
        book.publish_table()
        try:
            _mark_waiting(book, sheets, confinement, options.jobs)
        finally:
            book.publish(options.lang)
        written = dict.fromkeys(name.split("/")[0] for name in folder.state["written"])
        return Graded(book.standings(), list(written), notices + book.notices("en"))


@contextmanager
def graded_class(path: Path) -> Iterator[tuple[Gradebook, Sheet, str]]:
    """The class as the last run left it, with that run's sheet and language. No code is run."""
    with open_folder(path) as folder:
        name, content, lang = folder.state.get("last_run", ["", "", ""])
        sheets = _editions(Path(name)) if Path(name).is_file() else {}
        if not sheets or _content(sheets) != content:
            raise CourseError(
                f"Run `wordspace grade SOURCE -o {path}` first: the folder is from an older "
                "wordspace, or its source has moved or changed."
            )
        book = Gradebook(folder, sheets, content)
        book.enrol(None, "", ())
        book.read_copies()
        book.read_decisions()
        yield book, sheets.get(lang, sheets["en"]), lang


def _editions(source: Path) -> dict[str, Sheet]:
    """A lost picture changes no mark, so it does not stop the grading."""
    return {lang: read_sheet(source, lang, needs_pictures=False) for lang in languages_of(source)}


def _mark_waiting(
    book: Gradebook, sheets: dict[str, Sheet], limits: Confinement, jobs: int | None
) -> None:
    """Each student by their own edition, whose examples and data may differ."""
    works, files = {}, {}
    for record in book.records.values():
        if not record.result and not record.removed:
            student = record.person.id
            try:
                works[student], files[student] = book.work_of(record)
            except Ungradable as fault:
                record.result = Result(student, fault.args[0], fault.args[1][:500])
                book.folder.save(record)
    for lang, sheet in sheets.items():
        if not (group := {student: work for student, work in works.items() if work.lang == lang}):
            continue
        with closing(mark_all(group, sheet, limits, jobs)) as results:
            for result in progress("Grading", results, total=len(group), unit=" students"):
                record = book.records[result.student.casefold()]
                record.result = replace(result, note=result.note or files[result.student])
                book.folder.save(record)


def _content(sheets: dict[str, Sheet]) -> str:
    """A digest of what decides a mark: the code, the settings and the data files."""
    parts = [
        [repr(e.settings), e.heading.source, e.given, e.stub, e.solution, e.check, e.hidden]
        + [[c.source for c in sheet.template]] * bool(e.settings.vary or e.settings.exam)
        for sheet in sheets.values()
        for e in sheet.exercises
    ]
    files = for_checks(sheets["en"])
    return digest(
        [parts, {n: hashlib.sha256(p.read_bytes()).hexdigest() for n, p in files.items()}]
    )


def _require_apart(submitted: Sequence[Path], folder: Path) -> None:
    outputs = folder.resolve()
    for inputs in map(Path.resolve, submitted):
        if outputs.is_relative_to(inputs) or any(
            inputs.is_relative_to(outputs / o) for o in OUTPUTS
        ):
            raise CourseError(
                f"{folder} would mix grades with the submissions. Choose another folder."
            )
    if not submitted and not folder.is_dir():
        raise CourseError(
            f"Nothing has been graded in {folder} yet. Give a folder or zip to grade."
        )
