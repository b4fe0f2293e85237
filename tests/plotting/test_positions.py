"""In every format, the marks lie where an independent fit puts them."""

import io

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure as MatplotlibFigure
from numpy.testing import assert_allclose
from PIL import Image

from leastwise.plotting.axes import draw_on_axes
from leastwise.plotting.drawing.styles import BLUE, INK
from leastwise.plotting.plots import plot_named
from tests.plotting.reading_back import Figure, figure_of, pdf_shapes, result_of

X = np.array([1, 2, 3.5, 5, 6, 8, 9, 11, 14])
Y = np.array([2, 1, 6.5, 3, 9, 8, 16, 13, 31])
PEER = sm.OLS(Y, np.vander(X, 3)).fit()


def expected(x):
    return PEER.get_prediction(np.vander(x, 3)).summary_frame()


@pytest.fixture(scope="module")
def result():
    return result_of("polynomial", x=X, y=Y, degree=2, draw="band,prediction,residuals")


@pytest.fixture(params=["svg", "page", "narrow page", "pdf"])
def figure(request, result):
    plot = plot_named(result)
    if "page" in request.param:
        return Figure(plot.drawing(is_narrow="narrow" in request.param).svg)
    figure = figure_of(result)
    if request.param == "pdf":
        figure.shapes = [*pdf_shapes(plot.file("pdf"))]
    return figure


def check_curve(x, y):
    assert_allclose(x[[0, -1]], [1, 14], atol=0.01)
    between = np.linspace(1, 14, 200)
    assert_allclose(np.interp(between, x, y), expected(between)["mean"], atol=0.06)


def check_edges(low, high, kind):
    for (x, y), end in ((low, "lower"), (high, "upper")):
        assert_allclose([x.min(), x.max()], [1, 14], atol=0.01)
        assert_allclose(y, expected(x)[f"{kind}_ci_{end}"], atol=0.02)


def test_points_and_residuals(figure):
    main, beneath = figure.panels
    assert_allclose(main.dots(INK), [X, Y], atol=0.01)
    assert_allclose(beneath.dots(INK), [X, PEER.resid], atol=0.01)


def test_curve(figure):
    (curve,) = figure.panels[0].lines(BLUE, is_dashed=False)
    check_curve(*curve)


def test_bands(figure):
    (band,) = figure.panels[0].areas(BLUE)
    check_edges(*np.split(band, 2, axis=1), "mean")
    check_edges(*figure.panels[0].lines(BLUE, is_dashed=True), "obs")


def colours_at(result, panel, x, y):
    image = Image.open(io.BytesIO(plot_named(result).file("png")))
    figure = figure_of(result)
    columns, rows = (figure.panels[panel].places(x, y) * image.width / figure.width).astype(int)
    return np.asarray(image.convert("RGB"))[rows, columns] / 255


def test_png(result):
    x = np.array([1.5, 2.7, 7.3, 12.5, 13.3])
    known = expected(x)
    inside, outside = known["mean_ci_upper"] - 0.3, known["mean_ci_upper"] + 0.4
    heights = np.concatenate([Y, known["mean"], inside, outside])
    colours = colours_at(result, 0, np.concatenate([X, x, x, x]), heights)
    points, curve, band, paper = np.split(colours, np.cumsum([len(X), len(x), len(x)]))
    assert {to_hex(each) for each in points} == {INK}
    assert {to_hex(each) for each in curve} == {BLUE}
    assert (band[:, 0] < 0.87).all()
    assert (band[:, 2] > 0.85).all()
    assert (paper > 0.9).all()
    assert {to_hex(each) for each in colours_at(result, 1, X, PEER.resid)} == {INK}


def test_a_png_loses_none_of_many_points():
    x, y = np.random.default_rng(0).uniform(0, 10, (2, 150))
    colours = colours_at(result_of("linear", x=x, y=y), 0, x, y)
    assert_allclose(colours, np.tile(to_rgb(INK), (150, 1)), atol=0.01)


def test_axes(result):
    ax = draw_on_axes(result, MatplotlibFigure().add_subplot())
    edges, curve, points = (line.get_xydata().T for line in ax.lines)
    assert_allclose(points, [X, Y])
    check_curve(*curve)
    check_edges(*np.split(edges[:, np.isfinite(edges[0])], 2, axis=1), "obs")
    check_edges(*np.split(ax.patches[0].get_xy().T, 2, axis=1), "mean")
    assert ax.get_xlim()[0] < 1 < 14 < ax.get_xlim()[1] < 16


def test_x_on_y_lies_on_its_side():
    main, beneath = figure_of(result_of("x-on-y", x=X, y=Y)).panels
    slope, intercept = np.polyfit(Y, X, 1)
    ((x, y),) = main.lines(BLUE)
    assert_allclose(x, intercept + slope * y, atol=0.01)
    assert_allclose(main.dots(INK), [X, Y], atol=0.01)
    assert_allclose(beneath.dots(INK)[1], X - intercept - slope * Y, atol=0.01)


def test_transformed_data_are_drawn_as_fitted():
    table = {"T (K)": X + 1, "k": Y}
    figure = figure_of(result_of("linear", table=table, x_transform="1/x", y_transform="ln(y)"))
    assert_allclose(figure.panels[0].dots(INK), [1 / (X + 1), np.log(Y)], atol=0.002)
    assert any("ln(k)" in text for text in figure.texts)


def test_each_point_can_be_pointed_at_where_it_is_drawn():
    table = {"dose": X, "Rep 1": Y, "Rep 2": Y + 2}
    fields = {"x_column": "dose", "y_column": ["Rep 1", "Rep 2"], "exclude": "3:2"}
    drawing = plot_named(result_of("linear", table=table, **fields)).drawing()
    figure, points = Figure(drawing.svg), {point[2]: point for point in drawing.points[::-1]}
    assert len(points) == 18
    assert points["3:2"][3:] == ("Row 3 of Rep 2: dose = 3.5, y = 8.5", True)
    for exclusion, (left, top, *_) in points.items():
        row, replicate = (int(each) - 1 for each in exclusion.split(":"))
        place = np.array([[left * figure.width, top * figure.height]])
        found = figure.panels[0].values(place).ravel()
        assert_allclose(found, [X[row], Y[row] + 2 * replicate], atol=0.01)


def test_large_data_become_shades_with_an_outlier_as_a_full_dot():
    x, y = np.random.default_rng(0).uniform(0, 1, (2, 50_000))
    y[7] = 3
    result = result_of("linear", x=x, y=y)
    drawing = plot_named(result).drawing()
    assert_allclose(Figure(drawing.svg).panels[0].dots(INK).ravel(), [x[7], 3], atol=0.02)
    assert (drawing.svg.count(b"<image"), drawing.points) == (2, [])
    assert len(drawing.svg) < 50_000
    shaded, empty = colours_at(result, 0, np.array([0.33, 0.33]), np.array([0.2, 2.2]))
    assert shaded.max() < 0.8 < empty.min()
