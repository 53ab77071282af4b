import inspect
import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

import wordspace as ws
from wordspace import display
from wordspace.display import listing
from wordspace.neural.huffman import HuffmanTree
from wordspace.neural.kernels import cbow_step

WORDS = ["绿茶", "$$", r"$\bad$", "_x", "café", "咖啡", "水", "tea"]
VECTORS = ws.WordVectors(WORDS, np.random.default_rng(0).normal(size=(8, 5)))


@pytest.fixture(autouse=True)
def fresh_matplotlib():
    with plt.rc_context():
        yield
    plt.close("all")


def drawn(ax):
    """Render the figure, which fails the test on a missing glyph, and return its texts."""
    ax.figure.savefig(io.BytesIO(), format="png")
    return {text.get_text().split("\n")[0] for text in ax.figure.findobj(plt.Text)}


def test_a_missing_glyph_does_fail():
    with pytest.raises(UserWarning, match="missing from"):
        drawn(display.bars({"\u0915": 1}))


@pytest.mark.parametrize(
    "plot",
    [
        lambda **kw: display.word_map(VECTORS, WORDS, "tsne", **kw),
        lambda **kw: display.word_map(VECTORS, {word: [word] for word in WORDS}, "pca", **kw),
        lambda **kw: display.heatmap(VECTORS.matrix, WORDS, WORDS[:5], **kw),
        lambda **kw: display.heatmap(csr_array(np.eye(8)), WORDS, WORDS, numbers=".1f", **kw),
        lambda **kw: display.bars(zip(WORDS, range(-4, 4), strict=True), xlabel="余弦", **kw),
        lambda **kw: display.loss_curves({word: [1, -1] for word in WORDS}, ylabel="损失", **kw),
        lambda **kw: display.huffman_tree(HuffmanTree(range(1, 9)), WORDS, highlight="水", **kw),
    ],
)
def test_any_label_is_drawn_as_text(plot):
    assert drawn(plot(title="标题 $$")) >= {*WORDS, "标题 $$"}


def test_the_style_draws_chinese_beside_negative_ticks():
    display.use_style()
    _, ax = plt.subplots()
    ax.plot([-2, 2], label="绿茶")
    ax.legend()
    assert drawn(ax) >= {"绿茶", "\N{MINUS SIGN}2.0"}


def test_a_diagram_draws_its_boxes_and_arrows():
    boxes = {"a": display.Box("输入", 0, 0), "b": display.Box("$W x$", 2, 0)}
    assert drawn(display.diagram(boxes, [("a", "b", "查表")])) >= {"输入", "$W x$", "查表"}


def test_the_plotted_data_are_the_given_data():
    image = display.heatmap([[1, -2]], ["r"], ["a", "b"]).images[0]
    assert (image.get_array().tolist(), image.get_clim()) == ([[1, -2]], (-2, 2))
    line = display.loss_curves({"run": [4, 2, 0]}, smooth=2).lines[0]
    assert line.get_xydata().tolist() == [[2, 3], [3, 1]]
    assert [bar.get_width() for bar in display.bars({"a": 3, "b": 1}).patches] == [3, 1]


def test_pca_keeps_the_distances_of_flat_data():
    circle = np.array([[np.cos(t), np.sin(t), 0] for t in (0, 1, 2, 4)])
    np.testing.assert_allclose(pdist(display.project(circle * [[1], [2], [3], [4]])), pdist(circle))


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize("matrix", [[[1], [-1]], np.ones((3, 2)), np.eye(3)])
def test_tiny_inputs_can_be_projected(method, matrix):
    assert np.isfinite(display.project(np.array(matrix), method)).all()


def test_labels_at_one_point_do_not_cover_each_other():
    ax = display.word_map(ws.WordVectors(WORDS, np.ones((8, 2))), WORDS)
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        (lambda: display.heatmap(np.eye(2), ["a"], ["a", "b"]), "1 row labels"),
        (lambda: display.heatmap(np.ones((201, 1)), ["a"] * 201, ["b"]), "Pass a slice"),
        (lambda: display.word_map(VECTORS, ["tea"]), "at least 2 words"),
        (lambda: display.word_map(VECTORS, "tea"), "words is a list"),
        (lambda: display.word_map(VECTORS, ["tea"] * 501), "at most 500"),
        (lambda: display.huffman_tree(HuffmanTree([1, 2]), ["a"]), "1 words for 2 leaves"),
        (lambda: ws.show("cosine"), "not their names"),
    ],
)
def test_bad_input(plot, message):
    with pytest.raises((TypeError, ValueError), match=message):
        plot()


def test_show_displays_the_real_source(monkeypatch):
    shown = []
    monkeypatch.setattr(listing, "display", lambda bundle, raw: shown.append(bundle))
    ws.show(ws.cosine, cbow_step)
    source = inspect.getsource(ws.cosine) + "\n\n" + inspect.getsource(cbow_step.py_func)
    assert shown == [{"text/markdown": f"```python\n{source}```", "text/plain": source}]


def test_the_neighbour_table():
    vectors = ws.WordVectors(["a", "<b>", "c"], [[1, 0], [1, 1], [0, 1]])
    table = display.neighbour_table({"mine": vectors}, ["a", "c"], top=2)
    assert table.to_dict() == {"mine": {"a": "<b>, c", "c": "<b>, a"}}


@pytest.mark.parametrize("shape", [(3, 1), (5, 40), (80, 6)])
def test_a_map_is_scikit_learns_pca(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    expected = PCA(2, svd_solver="full").fit_transform(np.pad(normalize(rows), [(0, 0), (0, 1)]))
    np.testing.assert_allclose(ws.display.project(rows), expected, 0, 1e-12)


def test_bars_labelled_in_per_cent_have_an_axis_in_per_cent():
    ax = display.bars({"a": 0.8, "b": 0.1}, numbers=".0%")
    assert "40%" in [label.get_text() for label in ax.get_xticklabels()]
