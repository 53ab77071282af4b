from pathlib import Path

import pandas as pd
import pytest

from wordspace.evaluate.representations import USUAL

COMMAND = "compare a.csv --column 评论 --label 类别"


@pytest.fixture(autouse=True)
def _table(wordspace, two_topics):
    texts = [" ".join([*words, f"x{n} y{n} z{n}"]) for n, words in enumerate(two_topics[:60])]
    labels = ["Good", "bad", " good", "BAD"] * 15
    table = pd.DataFrame({"评论": [*texts, texts[0], "hm"], "类别": [*labels, "good", None]})
    table.to_csv("a.csv", encoding="utf-8-sig")


def test_a_table_advice_and_a_chart(wordspace):
    done = wordspace(f"{COMMAND} --method counts --method lsa -o chart.svg")
    header, first, _, baseline, advice = done.out.splitlines()
    assert header.split() == ["method", "accuracy", "low", "high", "seconds", "verdict", "chart"]
    assert first.split()[:2] == ["counts", "1.000"]
    assert baseline.split()[:3] == ["majority", "label", "0.500"]
    assert advice.endswith("Start with counts.")
    assert "1 with no label, the first at line 63" in done.err
    assert "1 copies and near-copies. Tested 60 of the other 60" in done.err
    assert "majority label" in Path("chart.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_every_method_runs_by_default(wordspace):
    rows = wordspace(f"{COMMAND} --json").json
    assert {row["method"] for row in rows if row["accuracy"] > 0.9} == set(USUAL)
    assert (rows[-1]["verdict"], rows[-1]["gap"], rows[-1]["seconds"]) == ("baseline", -0.5, None)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare a.csv --column 评论", "Name the column with --label,"),
        ("compare docs.txt", "not a table, so it has no column 'label'"),
        (f"{COMMAND} -o chart.txt", "must end in"),
        (f"{COMMAND} --model a/b", "--model is for"),
    ],
)
def test_mistakes(wordspace, command, message):
    done = wordspace(command)
    assert done.status == 1 and message in done.err
