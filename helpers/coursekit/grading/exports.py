"""What goes to a spreadsheet or back to the platform."""

import io
import zipfile
from collections.abc import Mapping

from coursekit.exercises.source import Sheet
from coursekit.grading.overrides import ADJUSTMENT
from coursekit.grading.reports import feedback_notebook
from coursekit.grading.results import page_name
from coursekit.grading.standings import Standing, authors
from coursekit.grading.tables import is_altered_by_excel, to_csv
from wordspace.course.exercises.verdicts import figure
from wordspace.support.escapes import spreadsheet_text

_FIRST = ("student", "status", "score", "max_score")
_LAST = (ADJUSTMENT, "id", "name", "late")


def grades_table(standings: list[Standing], sheet: Sheet) -> bytes:
    names = [
        f"{e.name} (exercise)" if e.name in _FIRST + _LAST else e.name for e in sheet.exercises
    ]
    rows = [[*_FIRST, *names, *_LAST]]
    for own in standings:
        student = spreadsheet_text(own.person.id)
        scores = [own.total, sheet.points, *(line.points for line in own.lines.values())]
        scores.append(own.adjustment.points if own.adjustment else None)
        cells = ["" if score is None else figure(score) for score in scores]
        # Only this form keeps digits as they are when Excel opens a CSV. It holds nothing else.
        exact = f'="{student}"' if is_altered_by_excel(student) else student
        late = "yes" if own.person.late else ""
        rows.append([student, own.status, *cells, exact, spreadsheet_text(own.person.name), late])
    return to_csv(rows)


def feedback_zip(
    standings: list[Standing], pages: Mapping[str, bytes], sheets: dict[str, Sheet]
) -> bytes | None:
    """The feedback of those who have a score, under the names that the platform takes back."""
    files = {}
    for own in authors(standings):
        name = own.person.feedback.replace("/", " ").replace("\\", " ")
        if not name or own.total is None:
            continue
        if own.person.platform != "canvas":
            files[name] = pages[page_name(own.person.id)]
        elif any(handin.fault != "no-notebook" for handin in own.record.handins):
            # Canvas hands it over under the name of the student's own file, which is a notebook's.
            files[f"{name.removesuffix('.html')}.ipynb"] = feedback_notebook(own, sheets)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, feedback in files.items():
            archive.writestr(zipfile.ZipInfo(name), feedback, zipfile.ZIP_DEFLATED)
    return content.getvalue() if files else None
