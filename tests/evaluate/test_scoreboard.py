import copy
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from sklearn.base import BaseEstimator
from sklearn.preprocessing import FunctionTransformer

import wordspace as ws
from wordspace import evaluate
from wordspace.datasets import Labelled
from wordspace.evaluate import Scoreboard
from wordspace.evaluate.contest import fingerprint
from wordspace.evaluate.word_tests import course_tests

WORDS = [f"{topic}{i}" for topic in "ab" for i in range(10)]
PAIRS = [(a, b, float(a[0] == b[0])) for a in WORDS for b in WORDS if a < b]
TESTS = {
    "pairs": partial(evaluate.word_similarity, pairs=[*PAIRS, ("a0", "unseen", 1.0)]),
    "tags": partial(evaluate.tag_agreement, tags={word: word[0] for word in WORDS}),
}
PERFECT = ws.WordVectors(WORDS, np.repeat(np.eye(2), 10, axis=0))


def labelled(documents):
    return Labelled([" ".join(d) for d in documents], [d[0][0] for d in documents])


@pytest.fixture(scope="module")
def empty(two_topics):
    train, test = labelled(two_topics[:21]), labelled([*two_topics[-20:], two_topics[-22]])
    return Scoreboard(two_topics, train, test, TESTS, few=8, many=12)


@pytest.fixture
def board(empty):
    return copy.deepcopy(empty)


def test_baselines_and_coverage_are_always_there(board):
    table = board.table()
    assert list(table.index) == ["random vectors", "majority label", "coverage"]
    assert table.loc["majority label", "many labels"] == 11 / 21
    assert table.loc["coverage", "pairs"] == 190 / 191
    assert abs(table.loc["random vectors", "pairs"]) < 0.2


def test_each_method_gets_the_tests_that_apply(board):
    table = board.fit("bag", ws.BagOfWords()).fit("LSA", ws.LSA(dim=2)).table()
    assert table.loc["bag"].isna().tolist() == [True, True, False, False, False, True]
    assert table.loc["LSA", ["tags", "many labels", "words known"]].tolist() == [1, 1, 1]
    assert table.loc["LSA", "seconds"] >= 0
    assert board.vectors["LSA"].words == list(board.vocabulary)


def test_no_fit_sees_a_test_text_however_it_is_cut():
    copies = ["北京 大学 don't", ["北", "京大学", "don", "t"], "北京大学，ＤＯＮ’Ｔ！"]
    train = Labelled(["good tea", copies[2], "bad tea", "good"], ["+", "+", "-", "+"])
    corpus = [*copies, "good tea", "bad tea", "good rare"]
    test = Labelled(["北京大学 don't", "tea rare"], ["+", "-"])
    board, seen = Scoreboard(corpus, train, test, {}, min_count=2, few=2, many=3), []

    class Spy(ws.BagOfWords):
        def fit(self, corpus):
            seen.extend(corpus)
            return super().fit(corpus)

    board.fit("spy", Spy())
    assert seen == [["good", "tea"], ["tea"], ["good"]]
    assert board.train == (seen, ["+", "-", "+"], ["good tea", "bad tea", "good"])
    assert board.test.documents == [[], ["tea"]]


def test_a_copy_with_a_reply_added_is_a_copy_but_a_common_opening_is_not():
    review = ["房间", "很", "干净", "服务", "也好"] * 3
    assert fingerprint([*review, "宾馆", "反馈"]) == fingerprint(review)
    assert fingerprint([*review[:5], "宾馆"]) != fingerprint(review)


def test_extra_words_order_case_and_scale_do_not_change_a_row(board):
    words = [*(f"extra{i}" for i in range(20)), *(word.upper() for word in WORDS[::-1])]
    other = ws.WordVectors(words, 64 * np.vstack([PERFECT.matrix, PERFECT.matrix[::-1]]))
    table = board.add("perfect", PERFECT).add("other", other).table().drop(columns="seconds")
    assert table.loc["perfect"].tolist() == table.loc["other"].tolist() == pytest.approx([1] * 5)


def test_skipping_words_is_paid_for(board):
    some = PERFECT.subset([*WORDS[:6], *WORDS[10:16]])
    assert TESTS["pairs"](some).value == pytest.approx(1)
    row = board.add("some", some).table().loc["some"]
    assert row["words known"] == row["tags"] == 0.6
    assert row["pairs"] < 0.6


def test_a_name_used_again_replaces_its_row(board):
    board.add("mine", PERFECT).fit("mine", ws.BagOfWords())
    assert np.isnan(board.table().loc["mine", "pairs"])
    assert "mine" not in board.vectors


def test_bad_input_is_named_and_leaves_the_board_alone(board, two_topics):
    before = repr(board)
    with pytest.raises(ValueError, match="another language"):
        board.add("mine", ws.WordVectors(["茶"], [[1]]))
    with pytest.raises(TypeError, match="use fit"):
        board.add("mine", ws.GloVe())
    with pytest.raises(TypeError, match="neither"):
        board.fit("mine", ws.NgramModel())
    with pytest.raises(ValueError, match="own rows"):
        board.add("coverage", PERFECT)
    with pytest.raises(ValueError, match="many=12000 and 9 training"):
        Scoreboard(two_topics, labelled(two_topics[:9]), labelled(two_topics[-9:]), {})
    assert repr(board) == before


def test_any_transformer_can_enter(board):
    is_a = FunctionTransformer(lambda documents: [[d[0][0] == "a"] for d in documents])
    assert board.fit("mine", is_a).table().loc["mine", "few labels"] == 1


def test_the_test_labels_choose_nothing():
    """Were the penalty chosen on the test set, both label sets would get their own best."""
    rng = np.random.default_rng(0)
    train, test = rng.normal(size=(60, 8)), rng.normal(size=(200, 8))
    labels, answers = (rng.choice(["+", "-"], n).tolist() for n in (60, 200))
    flipped = ["+" if answer == "-" else "-" for answer in answers]
    [a], [b] = (evaluate.learning_curve(train, labels, test, y, [20]) for y in (answers, flipped))
    assert a.value + b.value == pytest.approx(1)


def test_a_draw_uses_no_label_but_its_own():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(379, 30)) + rng.normal(size=(379, 1))
    labels = np.where(rows[:, 0] > rows[:, 1], "+", "-").tolist()
    spoilt = labels[:40] + rng.choice(["+", "-"], 39).tolist()
    [a], [b] = (
        evaluate.learning_curve(rows[:79], known, rows[79:], labels[79:], [40])
        for known in (labels[:79], spoilt)
    )
    assert a.value > 0.6
    assert (a.outcomes.values == b.outcomes.values).all()


def test_settings_are_chosen_on_development_data_alone(board):
    class Grouping(BaseEstimator):
        def __init__(self, by="topic"):
            self.by = by

        def fit(self, corpus):
            by_parity = ws.WordVectors(WORDS, np.tile(np.eye(2), (10, 1)))
            self.vectors_ = PERFECT if self.by == "topic" else by_parity
            return self

    with pytest.raises(ValueError, match="no development tests"):
        board.choose(Grouping(), by=["topic", "parity"])
    parity = {word: str(int(word[1]) % 2) for word in WORDS}
    board.development = {"parity": partial(evaluate.tag_agreement, tags=parity)}
    assert board.choose(Grouping(), by=["topic", "parity"]) == {"by": "parity"}


def test_rows_are_ranked_only_where_their_gap_is_clear(board):
    board.add("one", PERFECT).add("same", PERFECT).fit("bag", ws.BagOfWords())
    assert board.ranks()["pairs"].dropna().to_dict() == {"one": 1, "same": 1, "random vectors": 3}
    assert board.gap("one", "random vectors")["pairs"].low > 0.7
    assert list(board.gap("one", "bag")) == ["few labels", "many labels"]
    with pytest.raises(ValueError, match="no row 'two'"):
        board.gap("one", "two")


def test_a_ready_encoder_reads_raw_text_and_says_what_it_learnt_from(board):
    encoder = FunctionTransformer(lambda texts: [[text.startswith("a")] for text in texts])
    board.add("theirs", encoder, trained_on="a billion pairs")
    assert board.table().loc["theirs", "few labels"] == 1
    assert "a billion pairs" in repr(board)


def test_rare_pairs_reward_a_model_that_can_spell(two_topics):
    class Speller:
        vectors_ = PERFECT

        def fit(self, corpus):
            return self

        def vector(self, word):
            return PERFECT[word[0] + "0"]

    rare = [("a0", "a1", 1), ("a0", "ax", 1), ("a0", "bx", 0), ("b0", "by", 1)]
    train, test = labelled(two_topics[:21]), labelled(two_topics[-20:])
    board = Scoreboard(two_topics, train, test, {}, rare_pairs=rare, few=8, many=12, test_size=5)
    scores = board.fit("spells", Speller()).add("cannot", PERFECT).table()["Rare Words"]
    assert scores[["spells", "cannot", "coverage"]].tolist() == pytest.approx([1, 1 / 3, 1])
    assert len(board.test.labels) == 5


def test_no_item_is_both_for_development_and_for_testing(need):
    need("mturk287")
    tests = course_tests("en")
    seen, unseen = (
        {frozenset(pair[:2]) for test in side.values() for pair in test.keywords.get("pairs", ())}
        for side in tests
    )
    assert len(seen) > 600 and len(unseen) > 800 and not seen & unseen
    assert "MTurk-287" in tests.development
    assert "MTurk-287" not in course_tests("en", optional=False).development


def test_the_chinese_sets_are_used_only_from_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WORDSPACE_DATA", str(tmp_path))
    monkeypatch.setattr(ws.datasets, "word_tags", dict)
    monkeypatch.setattr("pooch.retrieve", lambda *_, **__: pytest.fail("a download"))
    assert list(course_tests("zh").test) == ["tag agreement"]


def test_the_chinese_sets_are_added_when_present(monkeypatch, need):
    need("wordsim240", "wordsim297", "ca8_semantic", "ca8_morphological")
    monkeypatch.setattr(ws.datasets, "word_tags", dict)
    assert len(course_tests("zh").test) == 5
    assert len(course_tests("zh", optional=False).test) == 1


def test_names_stay_text_and_only_ours_are_translated(board, monkeypatch):
    monkeypatch.setattr("wordspace.language._chosen", "zh")
    html = board.add("<b>$x^$</b>", PERFECT)._repr_html_()
    assert "&lt;b&gt;$x^$" in html
    assert "随机向量" in html
    ws.display.score_chart(board).canvas.draw()
    plt.close()


def test_bars_run_from_the_baseline_to_the_score(board):
    table = board.add("mine", PERFECT).table()
    pairs, _, few, *_ = ws.display.score_chart(table).axes
    plt.close()
    for ax, start in ((pairs, table["pairs"]["random vectors"]), (few, 11 / 21)):
        bar = ax.patches[0]
        assert (bar.get_x(), bar.get_x() + bar.get_width()) == pytest.approx((start, 1))
        assert to_hex(bar.get_facecolor()).upper() == ws.display.BLUE


def test_orange_marks_all_that_the_best_does_not_clearly_beat(board):
    some = PERFECT.subset([*WORDS[:5], *WORDS[10:15]])
    board.add("best", PERFECT).add("close", PERFECT.subset(WORDS[1:])).add("poor", some)
    tags = ws.display.score_chart(board).axes[1]
    plt.close()
    colours = [to_hex(bar.get_facecolor()).upper() for bar in tags.patches[:3]]
    assert colours == [ws.display.ORANGE, ws.display.ORANGE, ws.display.BLUE]
    behind = board.gap("poor", "best")["tags"]
    assert list(tags.lines[2].get_xdata()) == pytest.approx([1 + behind.low, 1 + behind.high])


def test_an_interval_table_has_a_dash_where_a_test_does_not_apply(board):
    board.add("mine", PERFECT).fit("bag", ws.BagOfWords())
    table = ws.display.interval_table({name: board.gap("mine", name) for name in ("mine", "bag")})
    assert table["pairs"].tolist() == ["0.000 [0.000, 0.000]", "–"]


@pytest.mark.slow
def test_the_sampled_nnlm_learns_the_topics_and_repeats_itself(board):
    from wordspace.neural.sampled_nnlm import SampledNNLM

    for name in ("once", "again"):
        board.fit(name, SampledNNLM(epochs=10, sample=0))
    assert board.table().loc["once", "tags"] > 0.9
    assert (board.vectors["once"].matrix == board.vectors["again"].matrix).all()
