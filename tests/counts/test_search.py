import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.counts import duplicates
from wordspace.vectors.geometry import best_first

DOCUMENTS = ["green tea", "hot tea", "hot strong coffee", "绿茶好喝", "green tea"]
MODELS = [ws.BM25(), ws.TfIdf(), ws.LSA(dim=4)]


@pytest.fixture(scope="module")
def zipf():
    rng = np.random.default_rng(0)
    return [[f"w{n % 300}" for n in rng.zipf(1.3, rng.integers(12))] for _ in range(400)]


def test_bm25_equals_bm25s_but_for_its_constant_factor(zipf):
    ours, peer = ws.BM25().fit(zipf), bm25s.BM25(k1=1.2, b=0.75)
    peer.index(zipf, show_progress=False)
    for query in filter(None, zipf[:30]):
        scores = ours.scores(query)
        np.testing.assert_allclose(scores, 2.2 * peer.get_scores(query), rtol=1e-5)
        ranked = [(i, scores[i]) for i in np.argsort(-scores, kind="stable") if scores[i]]
        assert ours.search(query, top=7) == ranked[:7]
        assert ours.search(query, top=10**20) == ranked


@pytest.mark.parametrize(
    "model",
    [
        ws.TfIdf(),
        ws.TfIdf(tf="share", idf="plus_one", norm="l1"),
        ws.TfIdf(tf="sublinear", norm=None, ngram_range=(1, 3)),
        *(ws.LSA(dim=20, weighting=name) for name in ("log_entropy", "tfidf", "count")),
    ],
    ids=repr,
)
def test_a_score_is_the_cosine_of_transformed_rows(model, zipf):
    rows, query = model.fit_transform(zipf), ["w1", "w2", "w2", "w5", "unknown"]
    cosines = [ws.cosine(model.transform([query]), rows[[i]]) for i in range(len(zipf))]
    hits = model.search(query)
    assert [score for _, score in hits] == pytest.approx(sorted(cosines, reverse=True)[:10])
    assert [score for _, score in hits] == pytest.approx([cosines[i] for i, _ in hits])


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_many_queries(model):
    queries = ["Green", "", "milk", "绿茶"]
    found = model.fit(DOCUMENTS).search_many(iter(queries), top=2)
    assert found == [model.search(query, top=2) for query in queries]
    assert [[i for i, _ in hits] for hits in found] == [[0, 4], [], [], [3]]
    with pytest.raises(TypeError, match="not one str"):
        model.search_many("green tea")


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("top", [1, 10, 201])
def test_queries_in_batches_equal_queries_one_by_one(model, top, zipf):
    queries = [" ".join(tokens) + " milk" for tokens in zipf[:65]]
    found = model.fit(zipf).search_many([["W1", "w1"], *queries], top)
    assert found == [model.search(query, top) for query in ["w1 w1", *queries]]
    assert found == [model.search(query, 400)[:top] for query in ["w1 w1", *queries]]


@pytest.mark.parametrize("size", [1, 10, 400])
def test_similarity_equals_the_dense_product(zipf, size):
    model = ws.TfIdf().fit(zipf)
    rows = model.transform(zipf[:size]).toarray()
    np.testing.assert_allclose(model.similarity(zipf[:size]), rows @ rows.T, atol=1e-14)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_list_of_queries_is_never_taken_for_one_in_silence(model):
    model.fit(DOCUMENTS)
    with pytest.raises(ValueError, match="search_many"):
        model.search(["tea", "hot coffee"])
    with pytest.raises(TypeError, match="search_many"):
        model.search([["green", "tea"], ["coffee"]])
    with pytest.warns(UserWarning, match="search_many"):
        model.search(["绿茶好喝", "咖啡很苦"])


@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.6, 0.8, 1])
@pytest.mark.parametrize("crowd", [3, 100])
def test_near_duplicates_equal_a_comparison_of_every_pair(zipf, threshold, crowd, monkeypatch):
    monkeypatch.setattr(duplicates, "_CELLS_AT_ONCE", 2_000)
    monkeypatch.setattr(duplicates, "_CROWD", crowd)
    model = ws.TfIdf().fit(zipf)
    earlier = np.tril(model.similarity(zipf), k=-1).round(10)
    expected = {(i, row.argmax()): row.max() for i, row in enumerate(earlier)}
    found = model.near_duplicates(threshold)
    assert len(found) > 10
    assert {i: c for i, _, c in found} == pytest.approx(
        {i: cosine for (i, _), cosine in expected.items() if cosine >= threshold}
    )
    assert all(earlier[i, j] == pytest.approx(cosine) for i, j, cosine in found)


def test_near_copies_are_not_listed_pair_by_pair(monkeypatch):
    rng, scored, real = np.random.default_rng(0), [], duplicates._dot_products
    monkeypatch.setattr(
        duplicates, "_dot_products", lambda *a: scored.append(len(a[1])) or real(*a)
    )
    letters = [[*map(str, range(80)), f"name{rng.integers(900)}", f"n{i}"] for i in range(1500)]
    model = ws.TfIdf().fit(letters)
    earlier = np.tril(model.similarity(letters), k=-1).round(10)
    found = model.near_duplicates(0.3)
    assert sorted((i, j) for i, j, _ in found) == list(enumerate(earlier.argmax(axis=1)))[1:]
    assert sum(scored) < 10 * len(letters)


@given(st.lists(st.sampled_from([-np.inf, 0, 1, 2, 3]), max_size=20), st.integers(1, 5))
def test_best_first_is_a_stable_sort(values, top):
    scores = np.repeat(np.array(values, float), 37)[1:]
    expected = [i for i in np.argsort(-scores, kind="stable") if scores[i] > -np.inf]
    assert best_first(scores, top) == expected[:top]


NAMES = ["a", "b", "c", "d", "e"]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("given", [list, iter, np.array])
def test_hits_carry_the_users_ids(model, given):
    expected = [(NAMES[i], score) for i, score in model.fit(DOCUMENTS).search("hot tea")]
    model.fit(given(DOCUMENTS), ids=given(NAMES))
    assert model.search("hot tea") == expected == model.search_many(["hot tea"])[0]
    assert type(model.search("hot tea")[0][0]) is str
    assert model.fit(DOCUMENTS).search("coffee")[0][0] == 2


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("given", [list, iter])
def test_named_documents_bring_their_ids(model, given, tmp_path):
    rows = "".join(f"{name},{text}\n" for name, text in zip(NAMES, DOCUMENTS, strict=True))
    (tmp_path / "t.csv").write_text(f"key,text\n{rows}", encoding="utf-8")
    named = ws.read_documents(tmp_path / "t.csv", id_column="key").named()
    assert model.fit(given(named)).search("coffee")[0][0] == "c"


def test_near_duplicates_carry_ids():
    assert ws.TfIdf().fit(DOCUMENTS, ids=NAMES).near_duplicates() == [("e", "a", 1.0)]


@pytest.mark.parametrize("given", [list, iter])
@pytest.mark.parametrize(
    ("ids", "message"),
    [(NAMES[:4], "4 ids for 5"), ([*NAMES, "f"], "6 ids for 5"), ([1, 2, 3, 4, 2], "the id 2")],
)
def test_wrong_ids_are_refused_and_the_old_fit_stays(given, ids, message):
    model = ws.BM25().fit(["milk"], ids=["old"])
    with pytest.raises(ValueError, match=message):
        model.fit(given(DOCUMENTS), ids=ids)
    assert model.search("milk")[0][0] == "old"


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("ids", [None, NAMES, [4, 3, 2, 1, 0], [(n, 1) for n in NAMES]])
def test_an_explanation_sums_to_the_score(model, ids):
    query = "green green tea coffee milk"
    hits = model.fit(DOCUMENTS, ids=ids).search(query)
    assert len(hits) == 4
    for hit in hits:
        parts = model.explain(query, hit)
        assert parts == model.explain(query, hit[0])
        assert sum(part for _, part in parts) == pytest.approx(hit[1])
    assert [word for word, _ in model.explain(query, hits[0])][:2] == ["green", "tea"]
    with pytest.raises(ValueError, match="No fitted document has the id 9"):
        model.explain(query, 9)
