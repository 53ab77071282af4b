"""Text files as people really save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.text import files, tables

DOCS = ["我爱喝绿茶，你呢", "Green tea; hot, please", 'She said "no"']
LINES = "\n".join(DOCS) + "\n"
TABLE = 'id,text\n1,我爱喝绿茶，你呢\n2,"Green tea; hot, please"\n3,"She said ""no"""\n'
TABS = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(DOCS))
RECORDS = "".join(json.dumps({"id": 1, "text": text}, ensure_ascii=False) + "\n" for text in DOCS)
CLEAN = {"a.txt": LINES, "a.csv": TABLE, "a.tsv": TABS, "a.jsonl": RECORDS}
SAVED = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n  \n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(ws.read_documents(tmp_path / name, **settings))

    return write_and_read


def test_the_sample_is_300_stories_on_every_pass():
    documents = ws.read_documents(str(ws.datasets.sample_file()))
    first = list(documents)
    assert len(first) == 300
    assert first == list(documents) == list(pickle.loads(pickle.dumps(documents)))
    assert first == ws.datasets.lee().background


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", CLEAN)
def test_every_format_as_people_save_it(read, name, way):
    content = SAVED[way](CLEAN[name]).encode()
    assert read(name, content) == read(f"{name}.gz".upper(), gzip.compress(content)) == DOCS


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", CLEAN)
def test_another_encoding_is_named_and_never_guessed(read, name, encoding):
    content = CLEAN[name].encode(encoding)
    with pytest.raises(ValueError, match=rf"{name} is not UTF-8.*--encoding gbk.*utf-16"):
        read(name, content)
    assert read(name, content, encoding=encoding) == DOCS


def test_utf_16_that_happens_to_be_valid_utf_8_is_refused(read):
    with pytest.raises(ValueError, match=r"zero byte.*--encoding"):
        read("a.txt", "green tea".encode("utf-16-le"))


def test_the_locale_changes_nothing(tmp_path):
    (tmp_path / "a.txt").write_bytes("绿茶\n".encode())
    code = "import wordspace as ws; print(ascii(list(ws.read_documents('a.txt'))))"
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=plain)
    assert printed.decode("ascii").strip() == ascii(["绿茶"])


def test_only_line_ends_separate_documents(read):
    assert read("a.txt", "a\u2028b\x85c\x0cd\ne") == ["a\u2028b\x85c\x0cd", "e"]


def test_reading_is_lazy(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"green tea\n" * 10_000 + b"\xff")
    documents = ws.read_documents(tmp_path / "a.txt")
    assert next(iter(documents)) == "green tea"
    with pytest.raises(ValueError, match=r"not UTF-8 \(somewhere after line 9,"):
        list(documents)


def test_tokens_are_split_at_any_space_and_kept_as_written(read):
    assert read("a.txt", "我\u3000喝  Tea ，\n", pretokenized=True) == [["我", "喝", "Tea", "，"]]
    assert read("a.jsonl", '{"text": ["我", "喝"]}', pretokenized=True) == [["我", "喝"]]


@pytest.mark.parametrize(
    "content",
    [
        "id;Review\n1;hot, green tea\n2;绿茶\n",
        "sep=;\nid;Review\n1;hot, green tea\n2;绿茶\n",
        'Tea, 2024,\n,\nid, REVIEW \n1, "hot, green tea"\n,\n2,绿茶,,\n3,\n',
        'Review,\nid,review\n1,"hot, green tea"\n2,绿茶\n',
        'Review\n\nid,review\n1,"hot, green tea"\nid,review\n2,绿茶\n',
        '\ufeff"Review","id"\r\n"hot, green tea","1"\r\n"绿茶","2"\r\n',
        ',Ｒｅｖｉｅｗ\n0,"hot, green tea"\n1,绿茶\n',
        "review\nhot, green tea\n绿茶\n",
        'review\n"hot, green tea"\n绿茶\n',
        "id|review\n1|hot, green tea\n2|绿茶\n",
    ],
)
@pytest.mark.filterwarnings("ignore:Left out . rows? with no text")
def test_tables_as_spreadsheets_save_them(read, content):
    assert read("a.csv", content, column="review") == ["hot, green tea", "绿茶"]


@pytest.mark.parametrize("delimiter", ",;\t")
@given(texts=st.lists(st.text('茶a ,;|"\n', min_size=1).filter(str.strip), min_size=1, max_size=5))
def test_whatever_a_csv_writer_writes_comes_back(tmp_path_factory, delimiter, texts):
    table, path = io.StringIO(), tmp_path_factory.getbasetemp() / "written.csv"
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    path.write_bytes(table.getvalue().encode())
    expected = ["\n".join(line.rstrip() for line in text.strip().split("\n")) for text in texts]
    assert list(ws.read_documents(path)) == expected


@pytest.mark.parametrize(
    "texts", [['"Great" tea', "hot"], ['"Great tea', "hot"], ['"Great tea', 'six inches is 6"']]
)
def test_a_quote_in_a_program_s_tsv_is_text(read, texts):
    assert read("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)) == texts


def test_a_header_taken_from_the_first_line_is_the_likeliest_one(tmp_path):
    rng, pieces = random.Random(0), ["text", "text", "a", "1", '"', " ", *",,;\t|"]
    for _ in range(3000):
        first = rng.choice(["", "text,", "id;text;", '"text"|']) + "".join(rng.choices(pieces, k=2))
        head = [first + "\n", *("".join(rng.choices(pieces, k=5)) + "\n" for _ in range(3))]
        layouts = []
        for find in (tables._named, tables._likeliest):
            try:
                layouts.append(find(tmp_path, head, "text"))
            except ValueError as error:
                layouts.append(str(error))
        assert layouts[0] == layouts[1], head


def test_a_numbered_column_means_no_header(read):
    assert read("a.txt", "体育\t球队, 赢了\n2\t绿茶, 好喝\n", column=2) == [
        "球队, 赢了",
        "绿茶, 好喝",
    ]
    assert read("a.csv", "hot, green tea\n绿茶\n", column=1) == ["hot, green tea", "绿茶"]


def test_a_long_cell_is_read(read):
    assert read("a.csv", f"id,text\n1,{'tea ' * 50_000}end\n") == ["tea " * 50_000 + "end"]


def test_json_lines_may_have_bare_texts_and_missing_ones(read):
    content = '{"Body": "a"}\n{"body": null}\n{"body": NaN}\n"b"\n'
    with pytest.warns(UserWarning, match="2 rows with no text.*line 2; line 3"):
        assert read("a.jsonl", content, column="body") == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("a.csv", "Title\nid,body\n1,a\n", {}, "no column 'text'; it starts with 'id', 'body'"),
        ("a.csv", "Text,TEXT\na,b\n", {}, "several columns named 'text'"),
        ("a.csv", "id,text\n1,hot, green\n", {}, "line 2: expected 2 cells and found 3"),
        ("a.csv", "id,text\n1,hot\ngreen\n", {}, "line 3: expected 2 cells and found 1"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,"hot\n3,tea\n', {}, "line 4: a quote is not closed"),
        ("a.csv", "1,a\n2,b\n", {"column": 3}, "columns run from 1 to 2"),
        ("a.csv", "id,text\n", {}, "holds no text"),
        ("a.csv", "", {}, "holds no text"),
        ("a.txt", "\ufeff\n \n", {}, "holds no text"),
        ("a.txt", "a", {"encoding": "ansi2"}, "'ansi2' is not an encoding"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}', {}, "line 2: no field 'text'; it has 'body'"),
        ("a.jsonl", '{"text": 3}', {}, "line 1: expected text and found 3"),
        ("a.json", '[\n{"text": "a"}\n{}]', {}, "line 3: not one whole JSON value"),
        ("a.json", '["a", 3]', {}, "item 2: expected text and found 3"),
        (
            "a.csv",
            "id,type,content\n1,image,a\n2,text,b\n3,text,c\n",
            {},
            "'id', 'type', 'content'",
        ),
        ("a.csv", ",type,content\n0,text,a\n1,text,b\n", {}, "starts with 'type', 'content'"),
        ("a.csv", "type;content\nText;a\nimage;b\n", {}, "starts with 'type', 'content'"),
        ("a.csv", "1,image,a\n2,text,b\n3,video,c\n", {}, "no column 'text'"),
        ("a.csv", "id,tags\n1,a|text|b\n2,c\n", {}, "starts with 'id', 'tags'"),
        ("a.csv", 'id,body\n1,"a\n\ntext\nb"\n2,c\n', {}, "starts with 'id', 'body'"),
        ("a.csv", "kind\nimage\ntext\nvideo\n", {}, "starts with 'kind'"),
        ("a.csv", "id,text\n1,a\n", {"id_column": "key"}, "no column 'key'.*--id-column"),
        ("a.jsonl", '{"text": "a"}', {"id_column": "key"}, "no field 'key'.*--id-column"),
        ("a.txt", "a", {"id_column": "key"}, "not a table"),
        ("a.csv", "text\na", {"paragraphs": True}, "cannot be a paragraph"),
        ("a.xml", "<p>tea</p>", {}, "tags would become words"),
        ("a.pptx", b"PK\xff", {}, "not plain text. Export it"),
        ("a.txt.bz2", "plain", {}, "not a .bz2 file"),
        ("a.txt.xz", "plain", {}, "not a .xz file"),
        pytest.param("a.jsonl", "[" * 100_000, {}, "not one whole JSON value", id="nested"),
        ("a.txt.gz", "plain", {}, "not a .gz file"),
        pytest.param("a.txt.gz", gzip.compress(b"tea")[:-9], {}, "is damaged", id="cut"),
        ("a.json", '{"id": [1], "text": ["a", "b"]}', {}, "not columns of one length"),
        ("a.jsonl", '{"id": [1], "text": ["a"]}\n' * 2, {"id_column": "id"}, "line 1: .*one value"),
        ("a.xlsx", "PK", {}, "not a workbook"),
    ],
)
def test_a_bad_file_names_the_cause(read, name, content, settings, message):
    with pytest.raises(ValueError, match=message):
        read(name, content, **settings)


def test_a_wrong_path_fails_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.txt"):
        ws.read_documents(tmp_path / "absent.txt")
    with pytest.raises(ValueError, match=r"has no \.txt"):
        ws.read_documents(tmp_path)
    with pytest.raises(ValueError, match="path is empty"):
        ws.read_documents("")


@pytest.mark.filterwarnings("ignore:Left out 1 file with no text")
def test_a_folder_is_a_document_a_file(tmp_path):
    for name, content in {
        "b.TXT": "\ufeffgreen\r\ntea\r\n".encode(),
        "茶/1.txt.gz": gzip.compress("绿茶".encode()),
        "a.md": b"hot",
        "empty.txt": b"",
        ".DS_Store": b"\0",
        ".ipynb_checkpoints/a.md": b"hot",
        "Thumbs.db": b"\0",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    expected = [("a.md", "hot"), ("b.TXT", "green\ntea"), ("茶/1.txt.gz", "绿茶")]
    assert list(ws.read_documents(tmp_path).named()) == expected
    (tmp_path / "c.csv").write_bytes(b"id,body\n1,cold\n")
    with pytest.warns(UserWarning, match=r"4 of the 5 files.*Left out: 'c\.csv'"):
        assert list(ws.read_documents(tmp_path).named()) == expected
    with pytest.warns(UserWarning, match="1 of the 5 files"):
        rows = ws.read_documents(tmp_path, column="body")
    assert list(rows.named()) == [("c.csv, line 2", "cold")]


def test_input_past_a_limit_is_refused(read, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="cell is over 10,000,000 characters"):
        read("a.csv", "id,text\n1," + "a" * (tables.LONGEST_CELL + 1))
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"tea\n" * 1000))
    with pytest.raises(ValueError, match="over the limit of"):
        list(files.stream_lines(tmp_path / "a.gz", "utf-8", largest=1000))
    monkeypatch.setattr(files, "LONGEST_LINE", 10)
    with pytest.raises(ValueError, match="line 2: over the limit of 10 characters"):
        read("a.txt", "tea\ngreen tea, hot\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows would really fill the disk")
def test_a_huge_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(files.LARGEST_TEXT + 1)
    with pytest.raises(ValueError, match="over the limit of 10,000 MB"):
        ws.read_documents(tmp_path)
    (tmp_path / "a.txt").unlink()


def test_other_compressions(read):
    content = TABLE.encode()
    assert read("a.csv.bz2", bz2.compress(content)) == DOCS
    assert read("a.csv.xz", lzma.compress(content)) == DOCS


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array(read, indent):
    records = [{"text": text} for text in DOCS]
    assert read("a.json", "\ufeff\n" + json.dumps(records, indent=indent)) == DOCS
    assert read("a.json", json.dumps(DOCS, indent=indent)) == DOCS


@pytest.mark.filterwarnings("ignore:Left out 1 row with no text")
def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in [["Tea, 2024"], [], ["ID", "Text"], [17, "绿茶"], [18, None], [None, 2024]]:
        book.active.append(row)
    book.save(path)
    assert list(ws.read_documents(path, id_column="id").named()) == [
        ("17", "绿茶"),
        ("row 6", "2024"),
    ]
    with pytest.raises(ValueError, match="no column 'body'; it starts with 'ID', 'Text'"):
        list(ws.read_documents(path, column="body"))
    with pytest.raises(ValueError, match=r"is a workbook\. Export it as CSV"):
        ws.read_word_pairs(path)
    book.create_sheet("More").append(["text"])
    book.save(path)
    with pytest.warns(UserWarning, match="Left out: 'More'"):
        assert list(ws.read_documents(path)) == ["绿茶", "2024"]


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", "text,Key\ntea,007\n茶,b\n", {"id_column": "key"}),
        ("a.tsv", "007\ttea\nb\t茶\n", {"column": 2, "id_column": 1}),
        (
            "a.json",
            '[{"key": "007", "text": "tea"}, {"key": "b", "text": "茶"}]',
            {"id_column": "key"},
        ),
    ],
)
def test_documents_carry_the_user_s_ids(tmp_path, name, content, columns):
    (tmp_path / name).write_bytes(content.encode())
    named = ws.read_documents(tmp_path / name, **columns).named()
    assert list(named) == [("007", "tea"), ("b", "茶")]


def test_paragraphs_are_unwrapped(read):
    book = "Green tea\r\nis hot.\r\n \r\n\r\n我爱喝绿\r\n茶。"
    assert read("a.txt", book, paragraphs=True) == ["Green tea is hot.", "我爱喝绿茶。"]
    assert read("a.txt", "我 喝\n茶", paragraphs=True, pretokenized=True) == [["我", "喝", "茶"]]


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.csv", "id,text\n1,a\n2,\n3,b\n", "line 3"),
        ("a.csv", "id,text\n1,a\n,\n3,b\n,\n,\n", "line 3"),
        ("a.csv", "id,text\n1,a\n2,b\n3, \n", "line 4"),
        ("a.csv", "id,text\n1,a\nid,text\n2,b\n", "line 3"),
        ("a.csv", "text\na\n\nb\n\n", "line 3"),
        ("a.json", '["a", null, "b"]', "item 2"),
    ],
)
def test_a_row_that_is_left_out_is_announced(read, name, content, place):
    with pytest.warns(UserWarning, match=rf"Left out 1 row with no text in .*: {place}\. Pos"):
        assert read(name, content) == ["a", "b"]


def test_an_empty_file_in_a_folder_is_announced(read, tmp_path):
    read("b.txt", "tea")
    (tmp_path / "a.txt").touch()
    with pytest.warns(UserWarning, match=r"Left out 1 file with no text in .*: a\.txt"):
        assert list(ws.read_documents(tmp_path)) == ["tea"]


COLUMNS = {"id": [1.0, 2.0], "text": ["green tea", "绿茶"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(COLUMNS)),
        ("a.jsonl", json.dumps(COLUMNS)),
        ("a.json", json.dumps(COLUMNS, indent=2)),
        ("a.json", pd.DataFrame(COLUMNS).to_json()),
        ("a.json", pd.DataFrame(COLUMNS).to_json(orient="records", lines=True)),
    ],
)
def test_json_may_hold_a_table_by_columns(read, tmp_path, name, content):
    assert read(name, content) == COLUMNS["text"]
    named = ws.read_documents(tmp_path / name, id_column="id").named()
    assert dict(named) == {"1": "green tea", "2": "绿茶"}


def test_a_list_in_one_of_several_objects_is_still_one_text(read):
    line = '{"text": ["green", "tea"], "tags": ["a", "n"]}'
    assert read("a.jsonl", f"{line}\n{line}") == ["green tea"] * 2
    assert read("a.json", f"[{line}]") == ["green tea"]
    assert read("a.json", '{"text": ["green", "tea"]}') == ["green", "tea"]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["id", "text"], [date(2024, 5, 1), "green_x000D_\ntea"], [2, "绿茶"]]:
        book.active.append(row)
    return book


def read_book(book, folder):
    book.save(folder / "a.xlsx")
    return dict(ws.read_documents(folder / "a.xlsx", id_column="id").named())


SHEET = {"2024-05-01": "green\r\ntea", "2": "绿茶"}


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_passed_over(book, tmp_path, state):
    old = book.create_sheet("Old", 0)
    old.append(["id", "text"])
    old.append([1, "stale"])
    old.sheet_state, book.active = state, 1
    assert read_book(book, tmp_path) == SHEET


def test_a_cover_sheet_is_passed_over(book, tmp_path):
    book.create_sheet("Cover", 0).append(["Exported in May"])
    with pytest.warns(UserWarning, match="Left out: 'Cover'"):
        assert read_book(book, tmp_path) == SHEET


def test_a_hidden_sheet_of_an_opendocument_file_is_passed_over(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell}</table:table-row>"
    table = f'<table:table table:name="{{0}}" table:style-name="{{0}}">{row}{row}</table:table>'
    table = table.replace("{}", "text", 1).replace("{}", "{0}")
    style = '<style:style style:name="old"><style:table-properties table:display="false"/>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        tables = table.format("old") + table.format("new")
        file.writestr("content.xml", f"<d>{style}</style:style>{tables}</d>")
    assert list(ws.read_documents(tmp_path / "a.ods")) == ["new"]


@pytest.mark.parametrize("stored", ["<v />", "<v>0</v>", "<v>7</v>"])
def test_a_formula_needs_a_stored_value(book, tmp_path, stored):
    book.active.append([3, "=3+4"])
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", stored.encode(), old.read(name)))
    documents = ws.read_documents(tmp_path / "a.xlsx")
    if "7" in stored:
        assert list(documents)[-1] == "7"
    else:
        with pytest.raises(ValueError, match="row 4: the formula in column 2 has no stored value"):
            list(documents)


def test_an_error_in_a_cell_is_no_text(book, tmp_path):
    book.active.append([3, "#N/A"])
    with pytest.warns(UserWarning, match="Left out 1 row.*row 4"):
        assert read_book(book, tmp_path) == SHEET


def test_a_stray_cell_far_away_costs_no_memory(book, tmp_path):
    book.active["XFD5000"] = "x"
    tracemalloc.start()
    try:
        with pytest.warns(UserWarning, match="with no text"):
            assert read_book(book, tmp_path) == SHEET
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
