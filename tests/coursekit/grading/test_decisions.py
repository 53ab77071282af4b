"""Overrides and alike answers, with no code run."""

import pytest

from coursekit import CourseError
from coursekit.exercises.source import read_sheet
from coursekit.grading.likeness import alike
from coursekit.grading.overrides import as_cell, read_overrides
from coursekit.grading.platforms import Person

CLASS = [Person("007", "Ann Lee"), Person("202100123456", "张三"), Person("=bo")]
CLASS += [Person("08", "Al"), Person("8", "Al")]
HEADER = "student,exercise,points,comment\n"


@pytest.fixture
def read(quiz, tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "overrides.csv").write_bytes(text.encode(encoding))
        found = read_overrides(tmp_path / "overrides.csv", CLASS, read_sheet(quiz), ["old"])
        return {(s, e): (d.points, d.comment) for s in found for e, d in found[s].items()}

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "007,df,1.5,好 work", "utf-8"),
        (HEADER.replace("\n", "\r\n") + "7,DF , 1.5,好 work\r\n,,,\r\n8,df,,\r\n", "utf-8-sig"),
        ("sep=;\nStudent;Exercise;Points;Comment\n'007;df;1,5;好 work", "utf-8"),
        ("comment\tpoints\texercise\tstudent\tmine\n好 work\t1.5\tdf\tann  lee\tx", "utf-16"),
        (HEADER + HEADER + '"=""007""",df,"1,5","好 work"', "utf-8"),
        (HEADER + "007\tdf\t1,5\t好 work\n", "utf-8"),
        (HEADER + "007;df;1,5;好 work,,\n", "utf-8"),
        (HEADER + '"007,df,1.5,好 work",,,\n', "utf-8"),
        (HEADER + '"007\tdf\t1.5\t好 work"\n007\thand\t\t\n007\tbug\t\t\nAnn Lee,,,', "utf-8"),
        (HEADER.replace(",", ";") + "007,df,1.5,好 work;;;\n", "utf-8"),
        (f'"{HEADER.strip()}"\n"007,df,1.5,好 work"\n', "utf-8"),
        ("Quiz 1, marks\n\n" + HEADER.replace(",", ";") + "7.0;df;1,5;好 work\n", "utf-8"),
    ],
)
def test_a_row_is_read_however_it_was_saved(read, text, encoding):
    assert read(text, encoding) == {("007", "df"): (1.5, "好 work")}


def test_a_pasted_comment_keeps_its_commas(read):
    assert read(HEADER + "007\tdf\t1\tNeat, but slow") == {("007", "df"): (1, "Neat, but slow")}


def test_each_id_survives_in_the_form_that_we_offer(read):
    rows = "".join(f"'{as_cell(p.id).lstrip(chr(39))},old,9,\n" for p in CLASS)
    assert [student for student, _ in read(HEADER + rows)] == [person.id for person in CLASS]
    assert [as_cell(person.id)[0] for person in CLASS] == [*"''''8"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Anne Lee,df,1,", "row 3: there is no student 'Anne Lee' .did you mean 'Ann Lee'"),
        ("007,bugs,1,", "row 3: there is no exercise 'bugs'"),
        ("007,df,20,", "row 3: df takes 0 to 2 points, and not 20"),
        ("007,df,-1,", "df takes 0 to 2"),
        ("007,adjustment,-8,", "takes -7 to 7"),
        ("007,df,nan,", "'nan' is not a number"),
        ("007,df,1,5", "row 3: the points could be 1 or 1,5"),
        ("007,df,1,5,", "row 3: the points could be 1 or 1,5"),
        ("007,df,,1.5", "row 3: 1.5 stands under comment"),
        ("007 df 1.5", "row 3: there is no student '007 df 1.5'"),
        ("007|df|1.5|", "row 3: there is no student"),
        ("007,df 1.5,,", "row 3: there is no exercise 'df 1.5'"),
        ("007\tdf2\t1.5", "row 3: there is no"),
        ("007,df,1,5,good", "more cells than the header"),
        ('007,df,1,"open\n007,bug,1,', "row 3: check its quotes"),
        ("7,hand,0,", "row 3: row 2 is about the same answer"),
        ("8,df,1,", "could be '08 or '8"),
        ("Al,df,1,", "could be '08 or '8"),
        ("2.021E+11,df,1,", "a spreadsheet has rounded an id"),
    ],
)
def test_a_fault_is_named_with_its_row(read, row, message):
    with pytest.raises(CourseError, match=message):
        read(f"{HEADER}007,hand,1,\n{row}")


def test_a_file_that_is_no_such_table(read):
    with pytest.raises(CourseError, match="CSV UTF-8"):
        read(HEADER + "张三,df,1,", "gbk")
    with pytest.raises(CourseError, match="must begin with the row"):
        read("007,df,1,")
    with pytest.raises(CourseError, match="must begin with the row"):
        read(f"007,df,1,\n{HEADER}")


def test_a_renamed_copy_is_listed_and_what_many_write_is_not():
    odd = """def df(docs):
    table = {}
    for i in range(len(docs)):
        for w in sorted(set(docs[i]), key=len, reverse=True):
            if w not in table.keys():
                table[w] = 0
            table[w] = table[w] + 1
    return dict(table.items())"""
    usual = "def df(docs):\n    return Counter(w for d in docs for w in set(d))"
    short = "def df(docs):\n    return {w: sum(w in d for d in docs) for w in sum(docs, [])}"
    answers = {f"s{i}": usual for i in range(20)} | {"x": short, "y": short, "ann": odd}
    answers["bob"] = odd.replace("table", "out").replace("= 0", "= 0  # my own work")
    assert alike(answers, [usual, short], is_code=True) == [["ann", "bob"]]
    assert alike(dict.fromkeys(answers, odd), [usual], is_code=True) == []
    assert alike({"x": usual, "y": usual}, [], is_code=True) == []
    words = "因为差值有正有负，直接相加会互相抵消，所以先平方再求平均，最后开方还原单位。"
    texts = {"ann": words, "bob": f"我认为{words}", "cy": "符号会抵消。", "di": "符号会抵消。"}
    assert alike(texts, [], is_code=False) == [["ann", "bob"]]
