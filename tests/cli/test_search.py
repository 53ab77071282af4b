from pathlib import Path

import pytest

import wordspace as ws

TEXTS = ["The room was clean, and quiet.", "绿茶很好喝", "the room was CLEAN and quiet", "Hot tea"]


@pytest.fixture
def table(wordspace):
    rows = "".join(f'00{n},"{text}"\r\n' for n, text in enumerate(TEXTS))
    Path("a.csv").write_bytes(f"\ufeffref,text\r\n{rows}".encode())


@pytest.mark.parametrize("method", ["bm25", "tfidf", "lsa"])
def test_search_gives_the_user_s_own_ids(wordspace, table, method):
    rows = wordspace(f"search a.csv --id-column ref --json --method {method}", "Quiet room").json
    assert [(row["document"], row["text"]) for row in rows] == [
        ("000", TEXTS[0]),
        ("002", TEXTS[2]),
    ]


def test_search_is_bm25_and_names_lines_by_default(wordspace, table):
    [(_, score)] = ws.BM25().fit(TEXTS).search("绿茶")
    assert wordspace("search a.csv 绿茶 --json").json == [
        {"document": "line 3", "score": score, "text": TEXTS[1]}
    ]


def test_a_pretokenized_query_is_split_as_the_text_is(wordspace):
    Path("t.txt").write_bytes(b"e-mail me\nmail e")
    [row] = wordspace("search t.txt e-mail --pretokenized --json").json
    assert row["text"] == "e-mail me"


def test_no_match_and_no_query_are_said(wordspace, table):
    done = wordspace("search a.csv coffee --json")
    assert (done.status, done.json) == (0, [])
    assert "No document matches 'coffee'" in done.err
    assert "query is empty" in wordspace("search a.csv", " ").err


def test_similar_lists_near_duplicates(wordspace, table):
    assert wordspace("similar a.csv --id-column ref --json").json == [
        {"document": "002", "similar_to": "000", "cosine": 1, "text": TEXTS[2]}
    ]
    assert "Lower --threshold" in wordspace("similar docs.txt").err


def test_keywords_carry_ids_and_no_weight_of_zero_or_less(wordspace, table):
    assert wordspace("keywords a.csv --id-column ref --json").json[3]["document"] == "003"
    rows = wordspace("keywords docs.txt --idf plus_one --json").json
    assert all(item["weight"] > 0 for row in rows for item in row["keywords"])


def test_chunks_are_listed_searched_and_read_back(wordspace):
    Path("a.md").write_bytes(b"# Refunds\n\nWe pay you back. It takes a week.\n\n# Post\n\nFree.")
    listed = wordspace("chunks a.md --size 4 --json")
    assert listed.json[1] == {
        "id": "a.md #2",
        "source": "a.md",
        "heading": "# Refunds",
        "text": "# Refunds\nIt takes a week.",
    }
    assert "1 document from a.md: one a file" in listed.read[0]
    Path("parts.json").write_text(listed.out, encoding="utf-8")
    hits = wordspace("search a.md week --chunks --size 4 --json").json
    assert hits == wordspace("search parts.json week --id-column id --json").json
    assert [row["document"] for row in hits] == ["a.md #2"]


def test_search_says_that_it_left_rows_out(wordspace):
    Path("b.csv").write_bytes(b"id,text\n1,\n2,green tea\n")
    done = wordspace("search b.csv tea --json")
    assert "Left out 1 row with no text in b.csv: line 2" in done.err
    assert done.json[0]["document"] == "line 3"
