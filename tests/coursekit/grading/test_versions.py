"""Work that is handed in again, or by a group, through the command."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from coursekit.cli.app import app
from coursekit.grading import gradebook
from wordspace.cli import errors

pytestmark = pytest.mark.slow
TF = "def document_frequency(documents):\n    return Counter(sum(documents, []))"


class Lecturer:
    def __init__(self, quiz, capsys):
        self.quiz, self.capsys, self.told = quiz, capsys, ""

    def grade(self, *arguments, fails=False):
        command = ["grade", str(self.quiz), *arguments, "-o", "graded", "--jobs", "1"]
        code = errors.run(app, [*command, "--unconfined"])
        self.told = "".join(self.capsys.readouterr())
        assert bool(code) == fails, self.told
        return {
            row["student"]: (row["score"] or row["status"]) + " late" * bool(row["late"])
            for row in table("grades.csv")
        }


@pytest.fixture
def lecturer(quiz, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Lecturer(quiz, capsys)


def output(name):
    return Path("graded", name).read_text("utf-8-sig")


def table(name):
    return list(csv.DictReader(io.StringIO(output(name))))


def download(name, notebooks):
    with zipfile.ZipFile(name, "w") as archive:
        for entry, notebook in notebooks.items():
            archive.writestr(entry, json.dumps(notebook))
    return name


def decide(rows):
    with Path("graded/overrides.csv").open("a", encoding="utf-8") as file:
        file.write(rows)


def test_another_assignments_download_changes_nothing(lecturer, answered):
    other = answered()
    other.metadata.wordspace.sheet = "essay"
    wrong = download("essay.zip", dict.fromkeys(["ann.ipynb", "bo.ipynb", "zed.ipynb"], other))
    assert lecturer.grade(wrong) == {}
    right = download("quiz.zip", {"ann.ipynb": answered(), "bo.ipynb": answered(df=TF)})
    assert lecturer.grade(right) == lecturer.grade(wrong) == {"ann": "7", "bo": "5"}
    assert "another assignment's download: essay.zip" in lecturer.told
    assert set(lecturer.grade(wrong, "--force").values()) == {"wrong-lesson"}
    assert lecturer.grade(right) == {"ann": "7", "bo": "5", "zed": "wrong-lesson"}


def test_what_cannot_be_graded_never_replaces_graded_work(lecturer, answered, student_copy):
    other = answered()
    other.metadata.wordspace.sheet = "essay"
    again = {
        "wrong-lesson.ipynb": other,
        "unreadable.ipynb": "corrupt",
        "no-notebook.pdf": "",
        "blank.ipynb": json.loads(student_copy.read_bytes()),
        "several-files/a.ipynb": answered(),
        "several-files/b.ipynb": answered(df=TF),
    }
    marks = {Path(name.split("/")[0]).stem: "7" for name in again}
    assert lecturer.grade(download("a.zip", {f"{s}.ipynb": answered() for s in marks})) == marks
    assert lecturer.grade(download("a.zip", again)) == marks
    for reason in marks:
        assert f"({reason}), whose other work still counts" in lecturer.told
        assert f'--use "{reason}=2"' in lecturer.told
    assert output("summary.html").count("were passed over") == 5
    assert lecturer.grade("--use", "blank=2") == marks | {"blank": "0"}


def test_the_lecturer_chooses_between_work_on_time_and_late(lecturer, answered):
    first = download("first.zip", {"leeann_77_501_quiz.ipynb": answered(df=TF)})
    late = download("late.zip", {"leeann_LATE_77_601_quiz.ipynb": answered()})
    assert lecturer.grade(first) == {"77": "5"}
    assert lecturer.grade(late) == {"77": "7 late"} and '--use "77=1"' in lecturer.told
    assert all(f"automatic marks: {points}" in output("summary.html") for points in (5, 7))
    assert lecturer.grade(first) == {"77": "7 late"} and "given before" in lecturer.told
    assert lecturer.grade(first, "--force") == {"77": "5"}
    assert lecturer.grade("--use", "77=2") == {"77": "7 late"}
    assert lecturer.grade("--use", "77=1") == lecturer.grade(late) == {"77": "5"}
    later = download("late.zip", {"leeann_LATE_77_701_quiz.ipynb": answered(hand="")})
    assert lecturer.grade(later) == {"77": "5"} and "you chose another" in lecturer.told
    assert lecturer.grade("--remove", "77") == {}
    assert lecturer.grade("--use", "77=3") == {"77": "6 late"}
    lecturer.grade("--use", "77=4", fails=True)
    assert "the versions of 77 are 1, 2, 3" in lecturer.told


def test_every_attempt_of_one_download_is_kept(lecturer, answered):
    attempts = [answered(df=TF), answered(), "corrupt"]
    names = [f"Quiz_al_attempt_2027-03-1{day}-09-00-00_quiz.ipynb" for day in range(3)]
    handed = download("gc.zip", dict(zip(names, attempts, strict=True)))
    assert lecturer.grade(handed) == lecturer.grade(handed) == {"al": "7"}
    assert "Attempt 2 of 3 counts" in output("summary.html")
    assert lecturer.grade("--use", "al=1") == lecturer.grade(handed) == {"al": "5"}


def test_canvas_gets_feedback_that_opens_as_the_notebook_it_will_be_called(lecturer, answered):
    code = "# <script> costs $1 or $2\n\n\n# ```\nSOLUTION"
    lecturer.grade(download("a.zip", {"leeann_77_501_quiz.ipynb": answered(df=code)}))
    decide('77,df,1.5,"Good.\n\n# *Not* a heading"\n')
    lecturer.grade()
    with zipfile.ZipFile("graded/feedback.zip") as archive:
        notebook = nbformat.reads(archive.read("leeann_77_501_feedback.ipynb"), as_version=4)
    nbformat.validate(notebook)
    page = BeautifulSoup(MarkdownIt().render(notebook.cells[0].source), "html.parser")
    assert "Score: 6.5 of 7" in page.text and "Good.\n\n# *Not* a heading" in page.text
    assert code.removesuffix("SOLUTION") in page.text and not page.script
    assert [tag.text for tag in page.select("em")] == ["tea"]


def test_a_moodle_groups_mark_goes_to_its_members(lecturer, answered, monkeypatch):
    teams = {11: "Team A", 12: "Team B", 13: "Team A", 14: "Team C"}
    rows = [f"Participant {n},Student {n},{team},,7.00,-" for n, team in teams.items()]
    header = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)"
    Path("Grades.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    folders = {"Team A_12": answered(df=TF), "Team B_13": answered()}
    handed = {f"{name}_assignsubmission_file/quiz.ipynb": work for name, work in folders.items()}
    began = datetime.now(UTC).replace(microsecond=0)
    marks = lecturer.grade(download("a.zip", handed), "--roster", "Grades.csv")
    assert marks == {"11": "5", "12": "7", "13": "5", "14": "missing"}
    assert [row["Grade"] for row in table("upload.csv")] == ["5", "7", "5", ""]
    first = [row["Last modified (grade)"] for row in table("upload.csv")]
    assert datetime.fromisoformat(first[0]) >= began and first[3] == "-"

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2100, 1, 1, tzinfo=tz)

    monkeypatch.setattr(gradebook, "datetime", Later)
    decide("Team A,df,1,Nearly.\nTeam A,adjustment,-1,\nStudent 13,adjustment,-0.5,Absent.\n")
    assert lecturer.grade() == marks | {"11": "5", "13": "4.5"}
    later = "2100-01-01T00:00:00+00:00"
    dates = [row["Last modified (grade)"] for row in table("upload.csv")]
    assert dates == [later, first[1], later, "-"]
    with zipfile.ZipFile("graded/feedback.zip") as archive:
        assert len(archive.namelist()) == 2
        shared = archive.read("Team A_12_assignsubmission_file_feedback.html").decode()
    assert "Nearly." in shared and "Absent." not in shared
    assert "Absent." in output("feedback/13.html")
    decided = Path("graded/overrides.csv").read_bytes()
    decide("12,bug,0,\n")
    lecturer.grade(fails=True)
    assert "could be 'Team A or '12" in lecturer.told
    Path("graded/overrides.csv").write_bytes(decided)
    lecturer.grade(download("mail.zip", {"12.ipynb": answered(bug="")}), fails=True)
    assert "both a student and Team A" in lecturer.told
    lecturer.grade(download("mail.zip", {"Student 12.ipynb": answered(bug="")}))
    assert [row["Grade"] for row in table("upload.csv")] == ["5", "3", "4.5", ""]


def test_a_files_name_is_never_offered_as_a_command(lecturer, answered):
    for notebook in (answered(), "corrupt"):
        lecturer.grade(download("a.zip", {"$(date).ipynb": notebook}))
    assert '--use "STUDENT=2"' in lecturer.told and "STUDENT=2" in output("summary.html")


def test_a_total_is_never_below_zero(lecturer, answered):
    lecturer.grade(download("a.zip", {"ann.ipynb": answered(df=TF), "bo.ipynb": answered()}))
    decide("ann,adjustment,-6,\nbo,adjustment,-6,\n")
    assert lecturer.grade() == {"ann": "0", "bo": "1"}


def test_a_folder_of_format_2_opens_whole(lecturer, quiz):
    """There, 78 handed in again late, another assignment replaced 79's work, and 80 was removed."""
    with zipfile.ZipFile(quiz.parent / "format2" / "graded.zip") as archive:
        archive.extractall()
    before = {name: output(name) for name in ("grades.csv", "upload.csv", "overrides.csv")}
    marks = {"77": "6.5", "78": "5.5 late", "79": "wrong-lesson", "81": "missing"}
    assert lecturer.grade() == marks and "Removed: 80." in lecturer.told
    assert before == {name: output(name) for name in before} and not Path("graded/edited").exists()
    assert "hand has changed since row 3" in output("summary.html")
    assert "但是 count each once" in output("feedback/77.html")
    assert json.loads(output("wordspace-grades.json"))["format"] == 3
    assert lecturer.grade("first.zip") == marks | {"79": "3"}
    assert lecturer.grade("--use", "78=2")["78"] == "5.5"
