"""A whole term on each platform, through the commands, with no mark or comment lost."""

import csv
import io
import json
import shutil
import zipfile

import pytest

from coursekit.cli.app import app
from wordspace.cli import errors

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bubblewrap")]
PEOPLE = {"ann": ("Ann", "Lee"), "bo": ("波", "张"), "cy": ("Cy", "=Roe"), "di": ("Di", "Fox")}
NO_EMPTY = "SOLUTION\nright = spread\ndef spread(x): return right(x) + 0 * x[0]"
ADDED = """
```python
greeting = "hello"
```

## One more

```python tags=["stub"]
letters = ...
```

```python tags=["solution"]
letters = len(greeting)
```

```python tags=["check"]
same(letters)
```

```toml
name = "more"
points = 0.5
```
"""


def by_person(values):
    return dict(zip(PEOPLE, values, strict=True))


class Moodle:
    ids = by_person(["4711", "4712", "4713", "4714"])
    sheet, encoding, delimiter, scale = "Grades.csv", "utf-8-sig", ",", 100 / 8
    returned = "Ann Lee_4711_assignsubmission_file_feedback.html"

    def files(self, who, text, late):
        start = f"{' '.join(PEOPLE[who])}_{self.ids[who]}_assignsubmission"
        return {f"{start}_file/my quiz.ipynb": text, f"{start}_onlinetext/onlinetext.html": "Hi"}

    def rows(self):
        yield ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Feedback comments"]
        for who, name in PEOPLE.items():
            status = "Submitted for grading" + " - 2 days late" * (who == "cy")
            yield [f"Participant {self.ids[who]}", " ".join(name), status, "", "100.00", ""]

    def marks(self, rows):
        assert rows[2][5] == "spread: Appeal upheld, &lt;b&gt;好&lt;/b&gt;; why: Thin."
        return [row[3] for row in rows[1:]]


class Canvas:
    ids = by_person(["77", "78", "79", "80"])
    sheet, encoding, delimiter, scale = "Grades.csv", "utf-8-sig", ",", 1
    returned = "leeann_77_5770_feedback.ipynb"

    def files(self, who, text, late):
        name = "".join(PEOPLE[who][::-1]).lower().strip("=")
        start = f"{name}_{'LATE_' * late}{self.ids[who]}_5{self.ids[who]}"
        return {f"{start}0_project-1.ipynb": text, f"{start}1_notes_2_3.pdf": "%PDF"}

    def rows(self):
        yield ["Student", "ID", "SIS Login ID", "Section", "Essay (11)", "Project (12)", "Score"]
        yield ["", "", "", "", "Manual Posting", "", ""]
        yield ["    Points Possible", "", "", "", "10.00", "8.00", "(read only)"]
        for who, (first, last) in PEOPLE.items():
            yield [f"{last}, {first}", self.ids[who], who, "A", "9.00", "", "90"]

    def marks(self, rows):
        assert rows[0] == ["Student", "ID", "SIS Login ID", "Section", "Project (12)"]
        return [row[4] for row in rows[3:]]


class Blackboard:
    ids = by_person(["a_lee", "00123", "croe", "dfox"])
    sheet, encoding, delimiter, scale = "gc_NLP.xls", "utf-16", "\t", 2
    returned = None

    def files(self, who, text, late):
        start = f"Week_2 Quiz_{self.ids[who]}_attempt_2027-03-{11 + late}"
        receipt = f"Name: {' '.join(PEOPLE[who])} ({self.ids[who]})\r\nAssignment: Week_2 Quiz"
        attempts = {f"{start}-09-00-00": "{", f"{start}-10-30-00": text}
        notebooks = {f"{name}_project.ipynb": content for name, content in attempts.items()}
        return notebooks | {f"{name}.txt": receipt for name in attempts}

    def rows(self):
        yield ["Last Name", "First Name", "Username", "Week_2 Quiz [Total Pts: 16 Score] |6646"]
        for who, (first, last) in PEOPLE.items():
            yield [last, first, self.ids[who], ""]

    def marks(self, rows):
        assert [row[2] for row in rows[1:]] == list(self.ids.values())
        return [row[3] for row in rows[1:]]


@pytest.mark.parametrize(
    "platform", [Moodle(), Canvas(), Blackboard()], ids=lambda p: type(p).__name__
)
def test_a_term(platform, project, answering, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private").mkdir()
    source, out, ids = tmp_path / "private" / "project.md", tmp_path / "out", platform.ids
    for path in (project, project.with_name("menu.csv")):
        shutil.copy(path, source.parent)

    def wordspace(*arguments):
        assert errors.run(app, list(map(str, arguments))) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    def grade(*arguments):
        wordspace("grade", source, *arguments, "-o", "out", "--jobs", 1)
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
        assert set(rows) <= set(ids.values())
        return {who: rows[student] for who, student in ids.items() if student in rows}

    def scores(rows):
        return [row["score"] or row["status"] for row in rows.values()]

    def download(name, notebooks, late=False):
        with zipfile.ZipFile(name, "w") as archive:
            for who, notebook in notebooks.items():
                for entry, text in platform.files(who, json.dumps(notebook), late).items():
                    archive.writestr(entry, text)
        return name

    def page(name):
        return (out / name).read_text("utf-8")

    def decide(*rows):
        with (out / "overrides.csv").open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    assert "menu.csv" in wordspace("assign", source, "-o", "release")
    answered = answering(source, tmp_path / "release" / "project.ipynb")
    with open(platform.sheet, "w", encoding=platform.encoding, newline="") as file:  # noqa: PTH123
        csv.writer(file, delimiter=platform.delimiter).writerows(platform.rows())

    first = {
        "ann": answered(why="<script>Signs cancel."),
        "bo": answered(spread=NO_EMPTY, why="嗯"),
    }
    rows = grade(download("first.zip", first), "--roster", platform.sheet)
    assert scores(rows) == ["needs-marking", "needs-marking", "missing", "missing"]
    assert (rows["bo"]["spread"], rows["ann"]["spread"]) == ("3.75", "4")
    assert "&lt;script&gt;Signs cancel." in page("answers.html")
    assert f"{ids['ann']},why,," in page("answers.html")
    assert ("Attempt 2 of 2" in page("summary.html")) == isinstance(platform, Blackboard)

    # The written answers are marked and an appeal is upheld, in a spreadsheet that drops zeros.
    decide([ids["ann"], "why", "1.75", "Nearly."], [ids["bo"].lstrip("0"), "why", "0.5", "Thin."])
    decide([ids["bo"].lstrip("0"), "spread", "4", "Appeal upheld, <b>好</b>"])
    assert scores(grade()) == ["7.25", "6", "missing", "missing"]

    late = download("late.zip", {"cy": answered(slope="from sympy import diff as slope")}, True)
    rows = grade(late, *["--late"] * isinstance(platform, Blackboard))
    assert scores(rows) == ["7.25", "6", "4", "missing"]
    assert [row["late"] for row in rows.values()] == ["", "", "yes", ""]
    assert "Ann" in rows["ann"]["name"] and not rows["cy"]["name"].startswith("=")

    grade(download("again.zip", {"ann": answered(why="Signs would cancel out.")}, True))
    assert "The answer to why has changed since row 2" in page("summary.html")

    # The source gains a given cell and a question that no copy has.
    source.write_text(source.read_text("utf-8") + ADDED, encoding="utf-8")
    decided = (out / "overrides.csv").read_bytes()
    assert scores(grade("first.zip")) == [*["other-version"] * 3, "missing"]
    assert "Signs would cancel out." in page("answers.html")
    assert (out / "overrides.csv").read_bytes() == decided
    decide([ids["ann"], "more", "0.5", ""])
    assert scores(grade("--regrade", "--accept-other-versions")) == ["7.75", "6", "4", "missing"]
    assert page("summary.html").count("has changed since") == 1

    feedback = page(f"feedback/{ids['bo']}.html")
    assert "changed this from 3.75 to 4" in feedback and "Appeal upheld, &lt;b&gt;好" in feedback
    assert "Nearly." in page(f"feedback/{ids['ann']}.html")
    [upload] = out.glob("upload.*")
    text = io.StringIO(upload.read_bytes().decode(platform.encoding), newline="")
    *marks, unmarked = platform.marks(list(csv.reader(text, delimiter=platform.delimiter)))
    assert list(map(float, marks)) == [round(x * platform.scale, 2) for x in (7.75, 6, 4)]
    assert unmarked == ""
    assert (out / "feedback.zip").exists() == bool(platform.returned)
    if platform.returned:
        with zipfile.ZipFile(out / "feedback.zip") as archive:
            names = {name.replace("LATE_", ""): name for name in archive.namelist()}
            assert len(names) == 3 and b"7.75 of 8" in archive.read(names[platform.returned])
    assert not any("<script" in path.read_text("utf-8") for path in out.rglob("*.html"))
