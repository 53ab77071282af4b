import numpy as np
import pytest
from sklearn.metrics import ndcg_score

import wordspace as ws
from wordspace.evaluate import retrieval


def test_by_hand():
    result = retrieval([[(3, 0.9), (1, 0.5)], [], ["a", "b", "c"]], [1, 0, {"a", "c"}], top=2)
    second = 1 / np.log2(3)
    assert result[:3] == pytest.approx([1.5 / 3, 1.5 / 3, (second + 1 / (1 + second)) / 3])


def test_graded_ndcg_is_scikit_learn_s():
    rng = np.random.default_rng(0)
    scores, gains = rng.random((20, 30)), rng.integers(4, size=(20, 30))
    ours = retrieval(np.argsort(-scores), [dict(enumerate(row)) for row in gains])
    assert ours.ndcg == pytest.approx(ndcg_score(gains, scores, k=10))


@pytest.mark.parametrize("arguments", [([], []), ([[1]], [1, 2]), ([[1]], [[]]), ([[1, 1]], [1])])
def test_a_test_that_cannot_be_scored_is_refused(arguments):
    with pytest.raises(ValueError, match="relevant document"):
        retrieval(*arguments)


DOCUMENTS = [f"tea number{n}" for n in range(40)]
IDS = [f"d{n}" for n in range(40)]


def test_ids_go_from_the_search_to_its_score():
    rankings = ws.BM25().fit(DOCUMENTS, ids=IDS).search_many(["number7", "tea"])
    assert retrieval(rankings, ["d7", "d1"]).mrr == 0.75


@pytest.mark.parametrize(("ids", "relevant"), [(None, ["d7"]), (None, [{"7": 1}]), (IDS, [7])])
def test_two_ways_of_naming_documents_are_refused(ids, relevant):
    with pytest.raises(ValueError, match=r"name documents like .*ids="):
        retrieval(ws.BM25().fit(DOCUMENTS, ids=ids).search_many(["number7"]), relevant)


def test_numbers_that_never_meet_get_a_warning():
    with pytest.warns(UserWarning, match="No relevant document is in any"):
        assert retrieval([[0, 1], [1, 2]], [1001, 1002]).mrr == 0


@pytest.mark.parametrize(
    ("searched", "as_given"), [(10, lambda x: x), (2, lambda x: x), (10, list)]
)
def test_rankings_that_were_cut_too_soon_are_refused(searched, as_given):
    index = ws.BM25().fit(DOCUMENTS)
    rankings = list(map(as_given, index.search_many(["tea"], top=searched)))
    with pytest.raises(ValueError, match=f"stop at {searched} documents.*top 100"):
        retrieval(rankings, [{0, 30}], top=100)
    assert retrieval(rankings, [{0, 30}], top=searched).recall == 0.5
    assert retrieval(index.search_many(["tea"], top=100), [{0, 30}], top=100).recall == 1


def test_a_search_that_ran_out_of_matches_was_not_cut():
    index = ws.BM25().fit([*DOCUMENTS[:7], "coffee"])
    assert retrieval(index.search_many(["tea"]), [{0, 7}]).recall == 0.5


def test_scores_are_never_taken_for_an_order():
    assert retrieval([{"a": 0.1, "b": 0.9}], ["b"]).mrr == 1
    with pytest.raises(ValueError, match="hold scores"):
        retrieval(np.array([[0.1, 0.9]]), [1])
    with pytest.raises(TypeError, match="as lists"):
        retrieval([[0], [1]], {0: 1, 1: 0})
