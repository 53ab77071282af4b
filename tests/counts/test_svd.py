import numpy as np
import pytest
from scipy.sparse import diags_array, random_array
from scipy.stats import entropy, pearsonr
from sklearn.decomposition import TruncatedSVD

import wordspace as ws
from wordspace.counts import svd
from wordspace.counts.lsa import entropy_weights
from wordspace.counts.svd import truncated_svd
from wordspace.vectors.geometry import unit_rows

# The index terms of the nine titles in Deerwester et al. (1990).
TITLES = [
    "human interface computer",
    "computer user system response time survey",
    "interface user system eps",
    "human system system eps",
    "user response time",
    "trees",
    "trees graph",
    "trees graph minors",
    "survey graph minors",
]


def test_deerwester():
    model = ws.LSA(dim=9, weighting="count").fit(TITLES)
    assert model.components_.shape == (9, 12)
    expected = [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]
    assert model.singular_values_.round(2).tolist() == expected


def test_lee_documents(gensim):
    preprocess_string = gensim.parsing.preprocess_string  # stems, as the known answer did
    lee = ws.datasets.lee()
    model = ws.LSA(dim=200).fit(map(preprocess_string, lee.background))
    rows = unit_rows(model.transform(map(preprocess_string, lee.documents)))
    pairs = np.triu_indices(50, k=1)
    correlation = pearsonr((rows @ rows.T)[pairs], lee.ratings[pairs]).statistic
    assert correlation == pytest.approx(0.606, abs=0.02)


@pytest.mark.parametrize("shape", [(40, 30), (30, 40)])
@pytest.mark.parametrize("dim", [1, 5, 15, 30])
def test_any_seed_gives_the_same_best_fit(shape, dim, monkeypatch):
    monkeypatch.setattr(svd, "_DENSE_CELLS", 0)
    monkeypatch.setattr(svd, "_DENSE_SIDE", 0)
    matrix = random_array(shape, density=0.3, rng=0)
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)
    first = truncated_svd(matrix, dim, seed=0)
    for seed in range(3):
        U, s, Vt = truncated_svd(matrix, dim, seed)
        np.testing.assert_allclose(s, exact[:dim])
        np.testing.assert_allclose(U, first[0], atol=1e-8)
        assert (U[np.abs(U).argmax(axis=0), np.arange(dim)] > 0).all()
        assert np.sum((matrix - U * s @ Vt) ** 2) == pytest.approx(np.sum(exact[dim:] ** 2))


def test_a_matrix_of_lower_rank_than_dim():
    _, s, _ = truncated_svd(np.ones((30, 30)), 4)
    np.testing.assert_allclose(s, [30, 0, 0, 0], atol=1e-6)


def test_repeated_singular_values_are_all_found():
    _, s, _ = truncated_svd(np.diag([3] * 6 + list(np.linspace(2, 1, 60))), 6)
    np.testing.assert_allclose(s, 3)


def test_a_word_in_every_document_has_no_direction():
    model = ws.LSA(dim=2).fit(["tea", "tea a", "tea b", "tea c", "tea d"])
    assert not model.transform(["tea"]).any()


def test_a_failed_refit_leaves_the_model_as_it_was():
    model = ws.LSA(dim=3).fit(TITLES)
    before = model.transform(TITLES)
    with pytest.raises(ValueError, match="dim=3"):
        model.fit(["w x", "y z"])
    np.testing.assert_array_equal(model.transform(TITLES), before)


def test_too_many_dimensions_are_refused():
    with pytest.raises(ValueError, match=r"dim=10 is more than.*Lower dim to 9"):
        ws.LSA(dim=10).fit(TITLES)


def test_entropy_weights():
    counts = ws.BagOfWords().fit_transform(["even half once", "even half", "even", "even"])
    assert entropy_weights(counts) == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize("weighting", ["log_entropy", "tfidf", "count"])
def test_lsa_links_documents_that_share_no_word(weighting):
    model = ws.LSA(dim=2, weighting=weighting)
    np.testing.assert_allclose(model.fit_transform(TITLES), model.transform(TITLES), atol=1e-12)
    query, related, unrelated = model.transform(["human computer", TITLES[2], TITLES[6]])
    assert ws.cosine(query, related) > 0.9 > 0.2 > ws.cosine(query, unrelated)


@pytest.mark.parametrize("weighting", ["log_entropy", "tfidf", "count"])
@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_lsa_by_hand(weighting, power):
    counts = np.array([[5, 1, 0], [1, 0, 2], [2, 3, 0], [0, 1, 0]])  # documents by a, b, c
    texts = [["a"] * a + ["b"] * b + ["c"] * c for a, b, c in counts]
    A = {
        "log_entropy": unit_rows(np.log(1 + counts) * (1 - entropy(counts) / np.log(4))),
        "tfidf": unit_rows(counts * (np.log(5 / (1 + np.array([3, 3, 1]))) + 1)),
        "count": counts,
    }[weighting]
    U, s, _ = np.linalg.svd(A.T, full_matrices=False)
    model = ws.LSA(dim=2, weighting=weighting, power=power).fit(texts)
    np.testing.assert_allclose(model.singular_values_, s[:2])
    np.testing.assert_allclose(abs(model.transform(texts)), abs(A @ U[:, :2]), atol=1e-12)
    np.testing.assert_allclose(abs(model.vectors_.matrix), abs(U * s**power)[:, :2], atol=1e-6)


def test_repeated_documents_give_the_same_fit_twice():
    rng = np.random.default_rng(0)
    texts = [list(map(str, rng.integers(5000, size=80))) for _ in range(40)]
    first, second = (ws.LSA(dim=50, seed=0).fit(texts * 50) for _ in range(2))
    np.testing.assert_array_equal(first.components_, second.components_)
    once = ws.LSA(dim=40, weighting="count").fit(texts).singular_values_
    many = ws.LSA(dim=50, weighting="count").fit(texts * 50).singular_values_
    np.testing.assert_allclose(many, np.r_[once * np.sqrt(50), np.zeros(10)])
    assert np.count_nonzero(first.singular_values_) == first.components_.any(axis=1).sum() == 40


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("copies", [12, 15, 16, 17, 20, 500])
def test_no_copy_of_a_singular_value_is_missed_in_a_large_matrix(copies, exact):
    values = np.r_[[3.0] * copies, np.linspace(2.5, 0, 2100 - copies)]
    U, s, Vt = truncated_svd(diags_array(values), 20, exact=exact)
    np.testing.assert_allclose(s, values[:20], rtol=1e-9 if exact else 1e-2)
    for directions in (U.T, Vt):
        np.testing.assert_allclose(directions @ directions.T, np.eye(20), atol=1e-4)


@pytest.mark.parametrize("exact", [True, False])
def test_copies_are_found_between_larger_and_smaller_values(exact):
    values = np.r_[np.linspace(9, 4, 10), [3.0] * 40, np.linspace(2.9, 0, 2050)]
    _, s, _ = truncated_svd(diags_array(values), 60, exact=exact)
    np.testing.assert_allclose(s, values[:60], rtol=1e-9 if exact else 1e-2)


def test_a_matrix_with_one_singular_value_fills_every_dimension():
    U, s, _ = truncated_svd(diags_array(np.ones(2100)), 40, exact=False)
    np.testing.assert_allclose(s, 1, rtol=1e-4)
    np.testing.assert_allclose(U.T @ U, np.eye(40), atol=1e-4)


def test_the_rough_fit_of_real_text_is_nearly_exact_and_no_worse_than_scikit_learns():
    rows = ws.TfIdf().fit_transform(ws.datasets.reviews("en").texts[:700])
    exact = np.sqrt(np.linalg.eigvalsh((rows @ rows.T).toarray())[:-51:-1])
    _, s, _ = truncated_svd(rows, 50, exact=False)
    np.testing.assert_allclose(s, exact, rtol=2e-3)
    assert s @ s >= np.sum(TruncatedSVD(50, random_state=0).fit(rows).singular_values_ ** 2)


@pytest.mark.parametrize("weighting", ["log_entropy", "tfidf", "count"])
def test_many_queries_get_the_answers_that_each_gets_alone(weighting):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(200, size=12)) for _ in range(100)]
    model = ws.LSA(dim=10, weighting=weighting).fit(texts)
    queries = ["", "absent", *(text[:14] for text in texts[:30])]
    for query, hits in zip(queries, model.search_many(queries), strict=True):
        assert hits == model.search(query)
