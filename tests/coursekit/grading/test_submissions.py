"""Finding students and their code, before any of it runs."""

import json
import struct
import sys
import zipfile
import zlib

import pytest
from nbformat.v4 import new_code_cell

from coursekit import CourseError
from coursekit.exercises.source import read_sheet
from coursekit.grading import files
from coursekit.grading.results import Ungradable, file_name
from coursekit.grading.submissions import Naming, read_downloads
from coursekit.grading.work import Reader
from wordspace.course.exercises import FORMAT


def archive(tmp_path, entries):
    path = tmp_path / "class.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in entries.items():
            file.writestr(name, content)
    return path


def read_submissions(*paths, **options):
    downloads = read_downloads(paths, Naming("quiz", ["menu.csv"], **options))
    return [submission for _, submissions in downloads for submission in submissions]


def students(*paths, **options):
    return [submission.person.id for submission in read_submissions(*paths, **options)]


@pytest.fixture
def read(quiz, tmp_path):
    """One student's work, or the status that says why there is none."""

    def read(*contents):
        texts = [c if isinstance(c, str | bytes) else json.dumps(c) for c in contents]
        entries = {f"ann/{i}.ipynb": text for i, text in enumerate(texts)} | {"bob.ipynb": ""}
        ann, _ = read_submissions(archive(tmp_path, entries))
        try:
            return Reader({"en": read_sheet(quiz)}).work(ann.handins)[0]
        except Ungradable as fault:
            return fault.args[0]

    return read


@pytest.mark.parametrize("wrapper", ["", "week 2/"])
def test_both_layouts_are_found_and_litter_is_not(tmp_path, wrapper):
    names = ["ann.ipynb", "张三/作业 (1).IPYNB", "li.wei/deep/er.ipynb", "bob.pdf", "cy/"]
    names += ["Zoe\u0308.ipynb", "dee\\hw.ipynb", ".DS_Store", ".ipynb_checkpoints/ann-x.ipynb"]
    entries = {wrapper + name: "" for name in names} | {"__MACOSX/._ann.ipynb": ""}
    expected = ["ann", "bob", "cy", "dee", "li.wei", "Zoë", "张三"]
    assert students(archive(tmp_path, entries)) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ann/", "ann/hw.ipynb"], ["ann"]),
        (["1001/quiz.ipynb", "1001/menu.csv"], ["1001"]),
        (["1001/hw.ipynb", "1001/data/notes.txt", "1001/essay.pdf"], ["1001"]),
        (["1001/quiz.ipynb", "1001/quiz (1).ipynb", "1001/scratch.ipynb"], ["1001"]),
        (["quiz.ipynb", "notes.txt"], ["class"]),
        (["week 2/ann.ipynb", "week 2/bo.ipynb", "week 2/menu.csv"], ["ann", "bo"]),
        (["week 2/ann/quiz.ipynb"], ["ann"]),
    ],
)
def test_a_zip_of_one_students_folder_keeps_the_name(tmp_path, names, expected):
    assert students(archive(tmp_path, dict.fromkeys(names, ""))) == expected


@pytest.mark.parametrize("pattern", ["*/*.ipynb", "*"])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["1001/quiz.ipynb"], ["1001"]),
        (["1001/quiz.ipynb", "1001/notes.txt", "1002/quiz.ipynb"], ["1001", "1002"]),
        (["1001/Quiz-1.ipynb", "1002/my answers.ipynb"], ["1001", "1002"]),
        (["1001/quiz.ipynb", "1001/Untitled.ipynb", "1002/hw.ipynb"], ["1001", "1002"]),
        (["1001/hw.ipynb", "1002/hw.ipynb"], ["1001", "1002"]),
        (["Ann Lee_4711_assignsubmission_file/a.ipynb"], ["4711"]),
        (["first/ann.ipynb", "first/bo.ipynb", "late/ann.ipynb"], ["ann", "bo", "ann"]),
        (["first/cy.ipynb", "late/cy.ipynb"], ["cy", "cy"]),
    ],
)
def test_students_folders_or_their_files_can_be_given_one_by_one(
    tmp_path, pattern, names, expected
):
    for path in (tmp_path / name for name in names):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert students(*sorted(tmp_path.glob(pattern), key=str), students={"cy"}) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_names_in_a_zip_that_does_not_state_its_encoding(tmp_path, encoding):
    name = "张三".encode(encoding)
    path = archive(tmp_path, {"Q" * len(name) + ".ipynb": ""})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    assert students(path, encoding=encoding) == ["张三"]
    if encoding == "gbk":
        with pytest.raises(CourseError, match="--encoding gbk"):
            students(path)


def test_the_unicode_path_field_is_honoured_unless_it_is_stale(tmp_path):
    def entry(stored, checked, name):
        info, field = zipfile.ZipInfo(stored), name.encode()
        info.extra = struct.pack("<HHBL", 0x7075, len(field) + 5, 1, zlib.crc32(checked)) + field
        return info

    gbk = "张三.ipynb".encode("gbk")
    entries = [entry("QQQQ.ipynb", gbk, "张三.ipynb"), entry("new.ipynb", b"x", "old.ipynb")]
    path = archive(tmp_path, dict.fromkeys(entries, ""))
    path.write_bytes(path.read_bytes().replace(b"QQQQ.ipynb", gbk))
    assert students(path) == ["new", "张三"]


@pytest.mark.parametrize("wrapper", ["", "download/"])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            [
                "Ann Lee_4711_assignsubmission_file/a.ipynb",
                "Ann Lee_4711_assignsubmission_file/b.csv",
            ],
            ["4711"],
        ),
        (["A_1_assignsubmission_file_/a.ipynb", "B_2_assignsubmission_file_a.ipynb"], ["1", "2"]),
        (["leeann_LATE_77_555_quiz-1.ipynb", "leeann_LATE_77_556_a_1_2.pdf"], ["77"]),
        (
            ["anon_a1B2c_5_q.ipynb", "LATE_anon_zz9_6_q.ipynb", "bo_7_text.html"],
            ["7", "anon_a1B2c", "anon_zz9"],
        ),
        (
            [
                "Q_1_al_attempt_2027-01-02-03-04-05_q.ipynb",
                "Q_1_b_o_attempt_2027-01-02-03-04-05.txt",
            ],
            ["al", "b_o"],
        ),
        (
            ["作业_001_尝试_2027-01-02-03-04-05_q.ipynb", "作业_001_尝试_2027-01-02-03-04-05.txt"],
            ["001"],
        ),
        (
            [
                "yilmazi\u0307pek_71_501_quiz.ipynb",
                "शर्माप्रिया_LATE_72_502_quiz.ipynb",
                "ศรีสุขน้ำผึ้ง_73_503_quiz.ipynb",
                "de_la_cruz_ana_LATE_74_504_my_1_2_quiz.ipynb",
                "a_b_75_text.html",
                "_76_506_quiz.ipynb",
            ],
            ["71", "72", "73", "74", "75", "76"],
        ),
        (["anon_abcde_5_2_q.ipynb", "anon_fghij_6_q.ipynb"], ["anon_abcde", "anon_fghij"]),
        (["Default group_assignsubmission_file/a.ipynb"], ["Default group"]),
        (["hw_2027_1_ann.ipynb", "hw_2027_1_bo.ipynb"], ["hw_2027_1_ann", "hw_2027_1_bo"]),
    ],
)
def test_a_platforms_download_has_no_phantom_student(tmp_path, wrapper, names, expected):
    assert students(archive(tmp_path, {wrapper + name: "" for name in names})) == expected


def test_an_entry_cannot_leave_its_folder_or_pose_as_another_student(tmp_path):
    entries = {"ann.ipynb": "", "../../up.ipynb": "", "/top.ipynb": "", "ann/../x.ipynb": ""}
    found = students(archive(tmp_path, entries))
    assert found == ["../../up", "/top", "ann", "ann/../x"]
    for name in [*found, "..", "NUL", "a\\b", "长" * 200]:
        assert (tmp_path / file_name(name)).resolve().parent == tmp_path.resolve()
        assert len(file_name(name).encode()) < 240
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_an_oversized_or_broken_archive_is_refused_unread(tmp_path, monkeypatch):
    path = archive(tmp_path, {"ann.ipynb": " " * 100_000, "bob.ipynb": ""})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    for limit, value in (("MOST_ARCHIVE_BYTES", 50_000), ("MOST_ENTRIES", 1)):
        with monkeypatch.context() as patch, pytest.raises(CourseError, match="too large"):
            patch.setattr(files, limit, value)
            students(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(CourseError, match="neither a folder nor a sound zip"):
        students(path)
    with pytest.raises(CourseError, match="holds no STUDENT"):
        students(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_is_not_followed(tmp_path, student_copy):
    (tmp_path / "ann.ipynb").symlink_to(student_copy)
    [ann] = read_submissions(tmp_path)
    assert ann.handins[0].fault == "unreadable" and "a link" in ann.handins[0].note


@pytest.mark.parametrize(
    "content",
    ["", "{", "[]", '{"cells": 3}', '{"cells": [{}]}', "[" * 100_000, b"\xff\xd8\xff", "null"],
    ids=range(8),
)
def test_a_corrupt_file(read, content):
    assert read(content) == "unreadable"


def test_files_that_cannot_be_graded(read, answered, monkeypatch):
    other, newer = answered(), answered()
    other.metadata.wordspace.sheet, newer.metadata.wordspace.format = "03_ngram_lm", FORMAT + 1
    assert read(other) == read({"cells": [new_code_cell("x = 1")]}) == "wrong-lesson"
    assert read(newer) == "unreadable"
    assert read(answered(), answered(hand="tokens = 1")) == read(answered(), "{") == "several-files"
    monkeypatch.setattr(files, "MOST_NOTEBOOK_BYTES", 100)
    assert read(answered()) == "too-large"


def test_a_second_file_that_leaves_no_doubt_is_passed_over(read, answered, student_copy):
    lesson = {"cells": [new_code_cell("x = 1")]}
    assert read(student_copy.read_bytes(), answered(), answered(), lesson) == read(answered())


def test_the_same_work_is_found_however_it_was_saved(read, answered):
    clean, text = read(answered()), json.dumps(answered())
    assert clean.cells.keys() == {"hand", "df", "bug"}
    assert read(text.encode("utf-8-sig")) == read(text.replace("\\n", "\\r\\n")) == clean
    bare = [{"cell_type": c.cell_type, "source": c.source} for c in answered().cells]
    assert read({"cells": bare}) == clean
