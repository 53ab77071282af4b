import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws

GUIDE = """Read this first.

# Tea

## Brewing

Boil water. Add leaves.

```
# no heading
```

## Storing
Keep it dry.

# Coffee
"""


def test_a_heading_stays_with_its_text():
    parts = ws.chunks([GUIDE.replace("\n", "\r\n")])
    assert parts == [
        "Read this first.",
        "# Tea\n## Brewing\nBoil water. Add leaves.\n\n```\n# no heading\n```",
        "# Tea\n## Storing\nKeep it dry.",
        "# Coffee",
    ]
    assert (parts[2].source, parts[2].id, parts[2].heading) == (0, "0 #3", "# Tea\n## Storing")


@pytest.mark.parametrize(
    "heading",
    ["Refunds", "Refunds\n-------", "第一章 退款", "Part 1\nRefunds\n=======", "2. Refunds"],
)
def test_headings_of_plain_text(heading):
    parts = ws.chunks([f"{heading}\n\nWe pay you back. It takes a week."], size=4, overlap=0)
    assert parts == [f"{heading}\nWe pay you back.", f"{heading}\nIt takes a week."]


def test_a_poem_has_no_headings():
    poem = "\n\n".join(["a line"] * 5) + "\n\nThe end."
    assert [(part, part.heading) for part in ws.chunks([poem])] == [(poem, "")]


def test_chinese_is_counted_in_characters_and_cut_at_sentence_ends():
    parts = ws.chunks(["我爱喝绿茶。他喝水。“你呢？”她不喝咖啡。"], size=9, overlap=3)
    assert parts == ["我爱喝绿茶。他喝水。", "他喝水。“你呢？”", "“你呢？”她不喝咖啡。"]


@given(
    st.lists(st.sampled_from([" ", " ", ". ", "\n"]), max_size=60), st.integers(1, 12), st.data()
)
def test_no_word_is_lost_and_no_limit_is_passed(gaps, size, data):
    overlap = data.draw(st.integers(0, size // 2))
    text = "".join(f"w{n}{gap}" for n, gap in enumerate(gaps))
    parts = [part.split() for part in ws.chunks([text], size, overlap)]
    assert list(dict.fromkeys(word for part in parts for word in part)) == text.split()
    assert all(0 < len(part) <= size for part in parts)
    assert all(min(overlap, 1) <= len(set(a) & set(b)) <= overlap for a, b in pairwise(parts))


def test_chunks_of_files_are_searched_and_lead_back_to_their_source(tmp_path):
    (tmp_path / "guide.md").write_text(GUIDE, encoding="utf-8")
    (tmp_path / "lines.txt").write_text("Title\n\nGreen tea.\nHot tea.", encoding="utf-8")
    for path in (tmp_path, tmp_path / "guide.md"):
        parts = pickle.loads(pickle.dumps(ws.chunks(ws.read_documents(path))))
        [(best, _)] = ws.BM25().fit(parts).search("storing")
        assert (parts[best].source, parts[best][-12:]) == ("guide.md", "Keep it dry.")
    by_line = ws.chunks(ws.read_documents(tmp_path / "lines.txt"))
    assert [part.id for part in by_line] == ["line 1 #1", "line 3 #1", "line 4 #1"]
    book = ws.chunks(ws.read_documents(tmp_path / "lines.txt", paragraphs=True))
    assert book == ["Title\nGreen tea.\nHot tea."]


def test_bad_input():
    for settings in ({"size": 0}, {"overlap": -1}, {"overlap": 200}):
        with pytest.raises(ValueError, match=next(iter(settings))):
            ws.chunks(["tea"], **settings)
    with pytest.raises(TypeError, match="list of documents"):
        ws.chunks("green tea")
    assert ws.chunks(["", " \n "]) == []
