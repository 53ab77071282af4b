import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.patches import Rectangle

from wordspace import display


@pytest.fixture
def canvas():
    display.use_style("en")
    yield display.Canvas()
    plt.close("all")


def texts(canvas):
    return {text.get_text(): text.get_position() for text in canvas.ax.texts}


def test_each_number_stands_in_its_cell_with_a_true_sign(canvas):
    grid = canvas.array(np.array([[1.26, -2], [-0.01, 4]]), numbers=".1f")
    cell = grid.row(0).column(1)
    assert texts(canvas).keys() == {"1.3", "−2.0", "0.0", "4.0", "(2, 2)"}
    assert texts(canvas)["−2.0"] == pytest.approx((cell.x, cell.y))
    assert cell.x > grid.x and cell.y < grid.y


def test_the_figure_grows_to_hold_every_label(canvas):
    grid = canvas.array([[1, 2]], name="a name wider than its array", rows=["$5 绿茶 $6"])
    canvas.arrow(grid, canvas.box("softmax", below=grid, gap=2), "a long label")
    canvas.figure.canvas.draw()
    for text in canvas.ax.texts:
        assert all(canvas.figure.bbox.contains(*p) for p in text.get_window_extent().corners())
    inch = np.diff(canvas.ax.transData.transform([(0, 0), (1, 1)]), axis=0)
    assert inch.ravel() == pytest.approx([canvas.figure.dpi, -canvas.figure.dpi])


def test_a_negative_bar_points_the_other_way(canvas):
    canvas.bars([0.5, -0.25], length=2)
    assert [p.get_width() for p in canvas.ax.patches if isinstance(p, Rectangle)] == [1, -0.5]


@pytest.mark.parametrize(
    ("values", "labels"), [(np.ones((2, 2, 2)), {}), ([], {}), ([[1, 2]], {"rows": ["a", "b"]})]
)
def test_what_cannot_be_drawn_is_refused(canvas, values, labels):
    with pytest.raises(ValueError, match=r"a vector or a matrix|a label for each"):
        canvas.array(values, **labels)
