"""Bringing an output folder of format 1, which was an nbgrader course, up to date."""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from coursekit import CourseError
from coursekit.files import replace_file
from coursekit.grading.folder import FORMAT, Folder
from coursekit.grading.handins import Handin, parse_handin
from coursekit.grading.overrides import ADJUSTMENT, FILE, HEADER, as_cell
from coursekit.grading.platforms import Person, identify
from coursekit.grading.records import Record
from coursekit.grading.results import Result
from coursekit.grading.tables import to_csv
from wordspace.course.exercises.verdicts import figure
from wordspace.support.escapes import spreadsheet_text

OLD = "format-1"
_OUTPUTS = ("grades.csv", "summary.html", "feedback", "gradebook.db", "autograded")
_OWNERS = """
    JOIN base_cell AS cell ON cell.id = cell_id
    JOIN submitted_notebook AS notebook ON notebook.id = mark.notebook_id
    JOIN submitted_assignment AS handed ON handed.id = notebook.assignment_id
"""
_GRADES = f"""
    SELECT student_id, cell.name, auto_score, manual_score, extra_credit, max_score
    FROM grade AS mark {_OWNERS} JOIN grade_cells ON grade_cells.id = cell_id
"""
_COMMENTS = f"""
    SELECT student_id, cell.name, manual_comment FROM comment AS mark {_OWNERS}
    WHERE manual_comment != ''
"""


def migrate(folder: Folder, source: Path, basis: str) -> None:
    """Scores stand while the source is the same file. The old outputs move to format-1/."""
    folder.require_closed([*_OUTPUTS, FILE])
    paths = sorted(folder.path.glob("autograded/*/*/*.ipynb"))
    records = [_record(path, source, basis) for path in paths]
    people = _people(records)
    for record in sorted(
        records, key=lambda r: (not r.handins[0].fault, people[r.person.id].attempt)
    ):
        assert record.result
        person = people[record.person.id]  # of a platform's several "students", the last one stays
        folder.save(
            replace(record, person=person, result=replace(record.result, student=person.id))
        )
    rows, exercises = _decisions(folder.path / "gradebook.db", people)
    overrides, content = folder.path / FILE, to_csv([HEADER, *rows])
    if rows and overrides.exists() and overrides.read_bytes() != content:
        raise CourseError(
            f"The changed scores in gradebook.db must go into {overrides}, which exists. "
            "Rename it, run this again, and then add its rows to the new one."
        )
    if rows:
        replace_file(overrides, content)
    folder.state |= {"format": FORMAT, "exercises": exercises}
    folder.save_state()
    (folder.path / OLD).mkdir(exist_ok=True)
    for path in (folder.path / name for name in _OUTPUTS):
        if path.exists():
            path.rename(folder.path / OLD / path.name)


def _record(path: Path, source: Path, basis: str) -> Record:
    content = path.read_bytes()
    try:
        saved = json.loads(content)["metadata"]["wordspace"]["grading"]
    except (ValueError, KeyError):  # an editor dropped our part, but the answers may be there
        student = path.parents[1].name
        saved = {"basis": {}, "result": {"student": student, "status": "pending", "marks": {}}}
    result = Result.from_dict(saved["result"])
    if result.marks or not saved["basis"]:
        handin = parse_handin(result.note or path.name, content)
    else:
        handin = Handin(result.note, result.status, result.note)
    is_current = saved["basis"].get("source") == hashlib.sha256(source.read_bytes()).hexdigest()
    return Record(Person(result.student), [handin], result=result, basis=basis * is_current)


def _people(records: list[Record]) -> dict[str, Person]:
    """Format 1 took each of a platform's files for a student, and dropped its ending."""
    names = {}
    for student in (record.person.id for record in records):
        is_receipt, is_page = (
            re.search(r"(-\d\d){5}$", student),
            student.endswith(("_text", "_link")),
        )
        names[student] = student + (".txt" if is_receipt else ".html" if is_page else "")
    found = identify(names.values(), {})
    return {student: found.get(name) or Person(student) for student, name in names.items()}


def _decisions(book: Path, people: dict[str, Person]) -> tuple[list[list[str]], list[str]]:
    """The rows of overrides.csv, and the names of the exercises."""
    if not book.exists():
        return [], []
    try:
        with closing(sqlite3.connect(f"{book.resolve().as_uri()}?mode=ro", uri=True)) as db:
            grades, remarks = db.execute(_GRADES).fetchall(), db.execute(_COMMENTS).fetchall()
    except sqlite3.Error as error:
        raise CourseError(f"{book} cannot be read ({error}), so it was left as it is.") from None
    points: dict[tuple[str, str], float] = defaultdict(float)
    comments = {}

    def place(student: str, cell: str) -> tuple[str, str]:
        return people.get(student, Person(student)).id, cell.partition("-")[2]

    for student, cell, automatic, manual, extra, most in grades:
        if manual is not None or extra:
            score = ((automatic or 0) if manual is None else manual) + (extra or 0)
            owner, name = place(student, cell)
            points[owner, name] = min(max(score, 0), most)
            if score != points[owner, name]:
                points[owner, ADJUSTMENT] += score - points[owner, name]
    for student, cell, text in remarks:
        comments[place(student, cell)] = spreadsheet_text(text)
    rows = [
        [
            as_cell(key[0]),
            key[1],
            figure(points[key]) if key in points else "",
            comments.get(key, ""),
        ]
        for key in sorted({*points, *comments})
    ]
    return rows, sorted({cell.partition("-")[2] for _, cell, *_ in grades})
