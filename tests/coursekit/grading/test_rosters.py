"""Class lists and the platforms' grade sheets, with no code run."""

import csv
import io

import pytest

from coursekit import CourseError
from coursekit.grading.platforms import Person
from coursekit.grading.rosters import read_roster
from coursekit.grading.rosters.base import Score, Terms

CLASS = [Person("007", "Ann Lee"), Person("202100123456", "张三"), Person("=bo")]
MOODLE = "Identifier,Full name,Grade,{}\nParticipant 5,Al,,{}"
CANVAS = "Student,ID,Quiz (5)\nPoints Possible,,{}\nAl,1,"
BLACKBOARD = "Last Name\tFirst Name\tUsername\tQuiz [Total Pts: {} Score] |5\nLee\tAl\tal\t"


def roster(text, people=(), **terms):
    return read_roster("a.csv", text.encode(), Terms("quiz", 7, **terms), people)


def filled(sheet, *scores, delimiter=","):
    _, content = sheet.filled(dict(zip((e.row for e in sheet.entries), scores, strict=False)))
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


@pytest.mark.parametrize(
    "text",
    [
        "007\nzed\n",
        "7,Ann\r\nzed,Zed",
        "Name;ID\nAnn Lee;x1\nZed;zed",
        "二班名单\n学号,姓名\n007,安\nzed,泽",
    ],
)
def test_a_plain_list_comes_back_with_the_scores(text):
    sheet = roster(text, CLASS)
    entries = sheet.match(CLASS)
    assert {student: entry.row for student, entry in entries.items()} == {"007": 0, "zed": 1}
    rows = filled(sheet, Score(6), delimiter=";" if ";" in text else ",")
    assert [row[-1] for row in rows] == ["quiz", "6", ""]


@pytest.mark.parametrize(
    "text",
    [
        "Student Number,Name\n1001,Li Wei\n1002,Li Wei\n1003,Bo",
        "Matrikel,Name\n1001,Li Wei\n1002,Li Wei\n1003,Bo",
        "No.,Name,Roll\n1,Li Wei,1001\n2,Li Wei,1002\n3,Bo,1003",
        "Student,Number\nLi Wei,1001\nLi Wei,1002\nBo,1003",
        "NLP, autumn 2027\nid;name\n1001;Li Wei\n1002;Li Wei\n1003;Bo",
        "NLP, autumn 2027\n\nid\tname\n1001\tLi Wei\n1002\tLi Wei\nid\tname\n1003\tBo",
        "NLP 2027, autumn\n1001,Li Wei\n1002,Li Wei\n1003,Bo",
        "NLP, autumn\nNuméro;Nom\n1001;Li Wei\n1002;Li Wei\n1003;Bo",
        "id,name\n1001.0,Li Wei\n1002.0,Li Wei\n1003.0,Bo",
        'Li Wei,"=""1001"""\nLi Wei,\'1002\nBo,1003',
    ],
)
def test_the_ids_are_in_the_column_that_matches_the_submissions(text):
    people = [Person("1001"), Person("1002")]
    entries = roster(text, people).match(people)
    assert {student: e.row for student, e in entries.items()} == {"1001": 0, "1002": 1, "1003": 2}


def test_files_that_are_named_after_people_leave_namesakes_apart():
    people = [Person("Bo")]
    entries = roster("Roll,Name\n1001,Li Wei\n1002,Li Wei\n1003,Bo", people).match(people)
    assert {student: e.row for student, e in entries.items()} == {"1001": 0, "1002": 1, "Bo": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Roll,Name\n5,Al\n6,Bo", "No column of a.csv .* 'Roll', 'Name'"),
        ("Seat,Roll,Name\n1,2,Al\n2,1,Bo", "Several columns .* 'Seat', 'Roll', 'Name'"),
        ("Title\nName\nLi Wei\nLi Wei", "rows 3 and 4 are both 'Li Wei'"),
        ("id,name\n1,Al\n2.021E+11,Bo", "row 3: a spreadsheet has rounded"),
    ],
)
def test_a_doubtful_list_stops_the_run(text, message):
    with pytest.raises(CourseError, match=message):
        roster(text, [Person("1"), Person("2")])


def test_moodles_numbers_are_not_taken_for_a_lists():
    people = [Person("2", "Ann Lee", platform="moodle")]
    with pytest.raises(CourseError, match="'Ann Lee' has the number 2"):
        roster("id,Name\n1,Ann Lee\n2,Bo Fox", people).match(people)
    text = "No.,Roll,Name\n1,1001,Ann Lee\n2,1002,Bo Fox"
    entries = roster(text, people).match(people)
    assert {student: entry.row for student, entry in entries.items()} == {"2": 0, "1002": 1}


def test_a_namesake_never_gets_anothers_mark():
    sheet = "Identifier,Full name,Grade\nParticipant 1,Al,\nParticipant 2,Al,\nParticipant 3,Bo,"
    people = [Person("al"), Person("9", "Bo", platform="moodle")]
    assert set(roster(sheet).match(people)) == {"1", "2", "3"}
    assert set(roster(sheet).match([Person("bo")])) == {"1", "2", "bo"}


def test_a_doubtful_column_must_be_named():
    sheet = "Student,ID,Quiz 1 (5),Quiz 2 (6)\nPoints Possible,,7,14\nAl,1,3,\n"
    with pytest.raises(CourseError, match=r"--column.*'Quiz 1 \(5\)', 'Quiz 2 \(6\)'"):
        roster(sheet)
    rows = filled(roster(sheet, column="quiz 2"), Score(6.25))
    assert rows[1:] == [["Points Possible", "", "14"], ["Al", "1", "12.5"]]


@pytest.mark.parametrize(
    ("text", "place", "grade"),
    [
        (MOODLE.format("Maximum Grade", '"1,000"'), 2, "892.86"),
        (MOODLE.format("Maximum Grade", "100.000"), 2, "89.29"),
        (MOODLE.format("Maximum Grade", '"7,00"'), 2, "6,25"),
        ("Maximum Grade,Grade,Identifier\n14,,Participant 5", 1, "12.5"),
        (CANVAS.format('"1,000.00"'), 2, "892.86"),
        (CANVAS.format('"1.000,00"'), 2, "892,86"),
        (CANVAS.format('"1\N{NO-BREAK SPACE}000,00"'), 2, "892,86"),
        (BLACKBOARD.format("1,000"), 3, "892.86"),
        (BLACKBOARD.format("3.5"), 3, "3.12"),
    ],
)
def test_a_maximum_is_read_with_its_separators(text, place, grade):
    rows = filled(roster(text), Score(6.25), delimiter="\t" if "\t" in text else ",")
    assert rows[-1][place] == grade


@pytest.mark.parametrize(("most", "message"), [("1.000", "1000 or 1"), ("n/a", "not a number")])
def test_a_doubtful_maximum_stops_the_run(most, message):
    with pytest.raises(CourseError, match=message):
        roster(f"ID,Name,Bewertung,Bestwertung\nTeilnehmer/in5,Al,,{most}", column="Bewertung")


def test_a_damaged_maximum_never_leaves_the_marks_unscaled():
    with pytest.raises(CourseError, match="not a number"):
        roster(CANVAS.format("#REF!"))


def test_moodle_gets_no_grade_that_it_would_skip():
    sheet = roster(MOODLE.format("Maximum Grade", "7.00"))
    assert filled(sheet, Score(7.5))[1][2] == "7"
    assert "get the maximum" in "".join(sheet.notices([7.5], "en"))
    german = (
        "ID,Name,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung),Kommentar\n"
        'Teilnehmer/in5,Al,,"7,00","1. März 2027, 09:00",-,\nTeilnehmer/in6,Bo,,"7,00",-,-,'
    )
    rows = filled(roster(german, column="Bewertung"), Score(6.25, "", "NOW"))
    assert rows[1][2:] == ["6,25", "7,00", "1. März 2027, 09:00", "NOW", ""] and rows[2][5] == "-"


def test_a_moodle_scale_gets_its_own_words():
    text = MOODLE.format("Scale", '"Fail\n Pass\n Merit"')
    grades = [filled(roster(text, scale=[3.5, 6]), Score(x))[1][2] for x in (3.4, 3.5, 6, 8)]
    assert grades == ["Fail", "Pass", "Merit", "Merit"]
    assert filled(roster(text), Score(7))[1][2] == ""
    assert "Fail, Pass, Merit. Say with --scale" in "".join(roster(text).notices([7], "en"))
    with pytest.raises(CourseError, match="--scale needs 2 numbers"):
        roster(text, scale=[3.5])


@pytest.mark.parametrize(
    ("header", "column"),
    [("Identifier,Full name,Status,Group,Grade", ""), ("标识符,全名,状态,小组,成绩", "成绩")],
)
def test_a_groups_members_are_found_by_its_name(header, column):
    rows = ["P 11,Al,-,R&D_1,", "P 12,Bo,-,Team B,", "P 13,Cy,-,R&D_1,"]
    sheet = roster("\n".join([header, *rows]), column=column)
    groups = sheet.groups([Person("12", "Ramp;D 1", platform="moodle")])
    assert [entry.person.id for entry in groups["12"]] == ["11", "13"]
    assert sheet.groups([Person("12", "Team B-Bo", platform="moodle")]) == {}


def test_a_folder_never_gives_its_mark_to_another_who_has_its_number():
    sheet = roster("Identifier,Full name,Grade\nParticipant 12,Bo Fox,")
    with pytest.raises(CourseError, match=r"'Team A' has the number 12, which in a\.csv is Bo Fox"):
        sheet.match([Person("12", "Team A", platform="moodle")])
    for name in ("Fox, Bo", "Team B-Bo Fox", "Participant", "Bo Lee"):
        assert sheet.match([Person("12", name, platform="moodle")])["12"].row == 0
