import pytest

import wordspace as ws


def test_an_upload_is_found_beside_the_notebook_first_and_then_above_it(tmp_path, monkeypatch):
    (tmp_path / "zh").mkdir()
    monkeypatch.chdir(tmp_path / "zh")
    (tmp_path / "笔记.txt").write_text("绿茶", "utf-8")
    assert ws.read_own("笔记.txt") == ["绿茶"]
    (tmp_path / "zh" / "笔记.txt").write_text("红茶", "utf-8")
    assert ws.read_own("笔记.txt") == ["红茶"]


@pytest.mark.parametrize(("content", "advice"), [(None, "notes.txt"), (b"\xc2\xcc\xb2\xe8", "gbk")])
def test_a_notebook_shows_the_advice_and_no_traceback(tmp_path, content, advice):
    if content:
        (tmp_path / "notes.txt").write_bytes(content)
    with pytest.raises(ValueError, match=advice) as raised:
        ws.read_own(tmp_path / "notes.txt")
    assert raised.value._render_traceback_() == [str(raised.value)]


def test_pages_are_whole_files_under_their_names(tmp_path, monkeypatch):
    (tmp_path / "notes" / "old").mkdir(parents=True)
    (tmp_path / "notes" / "茶.txt").write_text("绿茶\n红茶", "gbk")
    (tmp_path / "notes" / "old" / "茶.txt").write_text("花茶", "gbk")
    (tmp_path / "zh").mkdir()
    monkeypatch.chdir(tmp_path / "zh")
    assert ws.read_own_pages("notes", "gbk") == {"old/茶.txt": "花茶", "茶.txt": "绿茶\n红茶"}
    assert ws.read_own_pages("notes/茶.txt", "gbk") == {"茶.txt": "绿茶\n红茶"}
    with pytest.raises(ValueError, match="gbk") as raised:
        ws.read_own_pages("notes")
    assert raised.value._render_traceback_() == [str(raised.value)]
