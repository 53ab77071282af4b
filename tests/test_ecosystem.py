"""Working with scikit-learn, torch and the Embedding Projector."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.sparse import issparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import estimator_html_repr
from sklearn.utils.validation import check_is_fitted

import wordspace as ws

TEA = ws.WordVectors(["绿茶", "好喝", "Hot"], [[1, 0], [0, 0.1], [3, 2]])


@pytest.mark.slow
def test_a_parallel_grid_search_on_raw_chinese_equals_a_serial_one():
    reviews = ws.datasets.reviews("zh").take(range(300))
    texts = pd.Series([text[:60] for text in reviews.texts])
    tokenizer = ws.Tokenizer(stop_words=["的"], user_words=["性价比"])
    ready = ws.LSA(dim=20).fit(texts).vectors_
    grid = [
        {"text": [ws.BagOfWords(), ws.TfIdf()], "text__ngram_range": [(1, 1), (1, 2)]},
        {"text": [ws.BM25(), ws.LSA(dim=20)], "text__tokenizer": [tokenizer]},
        {
            "text": [ws.MeanVectors(ready)],
            "text__vectors": [ready, ready.subset(ready.words[:500])],
        },
        {"text": [ws.MeanVectors(ws.Word2Vec(min_count=2, epochs=40))], "text__vectors__dim": [20]},
    ]
    pipeline = Pipeline([("text", "passthrough"), ("label", LogisticRegression(C=100))])
    serial, parallel = (
        GridSearchCV(pipeline, grid, cv=2, n_jobs=jobs, error_score="raise").fit(
            texts, reviews.labels
        )
        for jobs in (1, 2)
    )
    scores = parallel.cv_results_["mean_test_score"]
    np.testing.assert_allclose(scores, serial.cv_results_["mean_test_score"], atol=0.01)
    assert len(scores) == 9
    assert scores.min() > 0.58  # the two labels are about equally common
    assert list(parallel.predict(["很好，非常喜欢，不错", "太差了，不好"])) == [
        "positive",
        "negative",
    ]


def test_a_document_is_the_mean_of_its_known_words():
    model = ws.MeanVectors(TEA).set_output(transform="pandas")
    table = model.fit_transform(["绿茶很好喝", "HOT hot 绿茶", "咖啡"])
    np.testing.assert_allclose(table, [[0.5, 0.05], [7 / 3, 4 / 3], [0, 0]], rtol=1e-6)
    assert list(table.columns) == ["mean0", "mean1"]
    assert clone(model).vectors is TEA


def test_a_model_is_trained_on_the_fitted_text_alone_with_its_own_tokenizer():
    inner = ws.LSA(dim=2, tokenizer=ws.Tokenizer("char"))
    model = ws.MeanVectors(inner)
    rows = model.fit_transform(iter(["绿茶", "红茶", "白水"]))
    assert sorted(model.vectors_) == sorted("绿红茶白水")
    np.testing.assert_allclose(rows[0], (model.vectors_["绿"] + model.vectors_["茶"]) / 2)
    np.testing.assert_array_equal(model.transform(["绿茶"]), rows[:1])
    assert not hasattr(inner, "vectors_")


@pytest.mark.parametrize("vectors", ["vectors.txt", ws.TfIdf()], ids=repr)
def test_what_has_no_vectors_is_explained(vectors):
    with pytest.raises(TypeError, match=r"WordVectors\.load"):
        ws.MeanVectors(vectors).fit(["green tea"])


def test_an_embedding_can_be_trained_without_changing_the_vectors():
    assert not TEA.to_torch().weight.requires_grad
    embedding, hot = TEA.to_torch(freeze=False), torch.tensor(TEA.vocabulary["hot"])
    embedding(hot).sum().backward()
    torch.optim.SGD(embedding.parameters(), lr=1).step()
    assert (embedding(hot).tolist(), TEA["hot"].tolist()) == ([2, 1], [3, 2])


def test_the_projector_gets_one_visible_label_for_each_row(tmp_path):
    labels = {
        "绿茶": "绿茶", "green tea": "green tea", "-": "-", "a\tb\n": r"a\tb\n",
        "\u3000": r"\u3000", " ": "' '", "=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)",
    }  # fmt: skip
    vectors = ws.WordVectors(list(labels), np.random.default_rng(0).normal(size=(8, 3)))
    vectors.save_projector(folder := tmp_path / "new")
    assert (folder / "metadata.tsv").read_bytes().decode().split("\n") == [*labels.values(), ""]
    values = np.loadtxt(folder / "vectors.tsv", np.float32, delimiter="\t", encoding="ascii")
    np.testing.assert_array_equal(values, vectors.matrix)


@pytest.mark.parametrize(
    "model", [ws.MeanVectors(TEA), ws.MeanVectors(ws.LSA(dim=2)), ws.LSA(dim=2)], ids=repr
)
def test_pandas_output_keeps_the_index(model):
    texts = pd.Series(["绿茶好喝", "hot tea", "hot 绿茶"], index=["x", "y", "z"])
    with config_context(transform_output="pandas"):
        for table in (clone(model).fit_transform(texts), clone(model).fit(texts).transform(texts)):
            assert list(table.index) == ["x", "y", "z"]


@pytest.mark.parametrize("model", [ws.BagOfWords(), ws.TfIdf(), ws.BM25()], ids=repr)
def test_sparse_rows_stay_sparse_under_pandas_output(model):
    texts, labels = pd.Series(["green tea", "hot coffee"]), ["tea", "coffee"]
    pipeline = Pipeline([("text", model), ("label", LogisticRegression())])
    with config_context(transform_output="pandas"):
        assert issparse(clone(model).fit(texts).transform(texts))
        assert (
            list(pipeline.set_output(transform="pandas").fit(texts, labels).predict(texts))
            == labels
        )


@pytest.mark.parametrize("tokenizer", [None, ws.Tokenizer(user_words=["New York"])], ids=repr)
def test_a_phrase_gets_its_own_vector_or_that_of_its_words(tokenizer):
    whole = ws.WordVectors(["new_york", "new", "big"], [[4, 0], [0, 1], [0, 2]])
    parts = ws.WordVectors(["new", "york"], [[4, 0], [0, 2]])
    documents = ["New York", ["new york"], ["new_york"], "big New York"]
    rows = ws.MeanVectors(whole, tokenizer=tokenizer).fit_transform(documents)
    assert rows.tolist() == [[4, 0]] * 3 + [[2, 1]]
    assert parts.average(documents, tokenizer).tolist() == [[2, 1]] * 4
    with pytest.warns(UserWarning, match="zero vector.*'los_angeles'"):
        parts.average([["york"], ["los_angeles"]], tokenizer)
    assert parts.average([]).shape == (0, 2)
    assert parts.average([""]).tolist() == [[0, 0]]


def test_settings_are_read_and_set_as_scikit_learns_are():
    model = ws.BM25(k1=2, tokenizer=ws.BPE(300))
    assert repr(model) == "BM25(k1=2, tokenizer=BPE(size=300))"
    assert model.get_params()["tokenizer__size"] == 300
    assert model.set_params(tokenizer__size=400, tokenizer=ws.BPE()).tokenizer.size == 400
    with pytest.raises(ValueError, match=r"no setting 'k2'\. It has k1, b"):
        model.set_params(k2=1)


@pytest.mark.parametrize("routing", [False, True])
def test_a_pipeline_shows_itself_and_knows_whether_it_is_fitted(routing):
    pipeline = Pipeline([("text", ws.TfIdf(tf="sublinear")), ("label", LogisticRegression())])
    with config_context(enable_metadata_routing=routing):
        with pytest.raises(NotFittedError):
            check_is_fitted(pipeline[0])
        check_is_fitted(pipeline.fit(["green tea", "hot coffee"], [0, 1])[0])
    assert "sublinear" in repr(pipeline) and "TfIdf" in estimator_html_repr(pipeline)
