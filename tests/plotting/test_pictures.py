"""The picture suits the result: groups, levels, rankings, comparisons and surfaces."""

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as MatplotlibFigure
from numpy.testing import assert_allclose

from leastwise.models.catalogue import CALCULATORS
from leastwise.plotting.axes import draw_on_axes
from leastwise.plotting.drawing.styles import BLUE, INK, MUTED, PURPLE, STYLES, VERMILION
from leastwise.plotting.plots import plot_named, plots_in
from tests.plotting.reading_back import Figure, example_of, figure_of, result_of

X = np.arange(1.0, 7)
NOISE = np.array([0.2, -0.3, 0.1, 0.3, -0.4, 0.1])
FIRST, SECOND = (each.ravel() for each in np.meshgrid(np.arange(1.0, 6), np.arange(1.0, 5)))


def lines_in_groups(count):
    """The nth has a slope near n."""
    names = [f"g{number}" for number in range(1, count + 1) for _ in X]
    y = np.outer(np.arange(1, count + 1), X) + NOISE
    return result_of("linear", x=np.tile(X, count), y=y.ravel(), group=names), y


@pytest.mark.parametrize("name", CALCULATORS)
def test_every_example_has_its_plots(name):
    result = example_of(name)
    for section in ("beside", "methods", "transformed"):
        for plot in plots_in(result, section):
            assert plot_named(result, plot.name).title == plot.title
            drawing = plot.drawing()
            assert not [
                text for text in Figure(drawing.svg).texts if "-" in text and text[-1].isdigit()
            ]
            assert b"nan " not in drawing.svg


def test_each_group_has_its_own_colour_marker_and_curve():
    result, y = lines_in_groups(8)
    figure = figure_of(result)
    main = figure.panels[0]
    for style, own in zip(STYLES, y, strict=True):
        points = main.dots(style.colour) if style.shape == "o" else main.markers(style.colour)
        assert_allclose(points, [X, own], atol=0.02)
        ((across, up),) = main.lines(style.colour)
        assert_allclose(up, np.polyval(np.polyfit(X, own, 1), across), atol=0.02)
    assert figure.texts[:8] == [f"g{number}" for number in range(1, 9)]
    assert len({style.shape for style in STYLES}) == len({style.colour for style in STYLES}) == 8


def test_twelve_groups_get_a_panel_each():
    result, y = lines_in_groups(12)
    figure = figure_of(result)
    assert len(figure.panels) == 13
    for number, panel in enumerate(figure.panels[:12], 1):
        (name,) = [label for label in figure.labels if label.text == f"g{number}"]
        assert panel.low[0] < name.x < panel.high[0]
        assert 0 < panel.low[1] - name.y < 15
    assert_allclose(figure.panels[8].dots(INK)[1], y[8], atol=0.1)


def test_a_plate_is_one_plot_with_its_parameters_beside():
    result, y = lines_in_groups(96)
    slopes = np.polyfit(X, y.T, 1)[0]
    curves = figure_of(result).panels[0].lines(BLUE)
    assert_allclose([np.polyfit(*curve, 1)[0] for curve in curves], slopes, atol=0.1)
    panel = figure_of(result, "parameters").panels[1]
    heights = [piece[0, 1] for piece in panel.pieces(BLUE, has_round_ends=True)]
    assert_allclose(np.polyval(panel.scale(1), heights), slopes, atol=0.05)


@pytest.mark.parametrize("count", [2, 12, 60])
def test_a_group_outside_a_transform_leaves_the_others_drawn(count):
    x, names = np.append(X - 1, np.tile(X, count)), np.repeat(np.arange(count + 1), 6)
    fields = {"group": [f"g{name}" for name in names], "x_transform": "ln(x)", "exclude": "9"}
    result = result_of("linear", x=x, y=x + np.resize(NOISE, len(x)), **fields)
    assert {"ln(x)", "Excluded"} <= set(figure_of(result).texts)


def test_each_of_twelve_groups_is_named_beneath_its_parameters():
    plot = plot_named(lines_in_groups(12)[0], "parameters")
    assert {f"g{n}" for n in range(1, 13)} <= set(Figure(plot.drawing(is_narrow=True).svg).texts)


def test_a_group_that_cannot_be_fitted_keeps_its_points():
    result = result_of("linear", x=[*X, 3], y=[*X + NOISE, 5], group=[*"aaaaaab"])
    figure = figure_of(result)
    assert "b (not fitted)" in figure.texts
    assert_allclose(figure.panels[0].markers(VERMILION), [[3], [5]], atol=0.01)


@pytest.mark.parametrize(
    "fields",
    [
        {"calculator": "competitive-inhibition"},
        {"calculator": "formula", "formula": "v*x1/(k*(1 + x2/i) + x1)"},
    ],
)
def test_one_curve_for_each_inhibitor_level(fields):
    def rate(substrate, inhibitor):
        return 10 * substrate / (2 * (1 + inhibitor / 3) + substrate)

    figure = figure_of(result_of(x1=FIRST, x2=SECOND, y=rate(FIRST, SECOND), **fields))
    for level, style in enumerate(STYLES[:4], 1):
        ((x, y),) = figure.panels[0].lines(style.colour)
        assert_allclose(y, rate(x, level), atol=0.01)
        assert figure.texts[level - 1].endswith(f" = {level}")


def test_the_best_models_are_drawn():
    result = example_of("compare")
    figure = figure_of(result)
    assert figure.texts[:3] == [entry.title for entry in result.drawn]
    for entry, style in zip(result.drawn, STYLES, strict=False):
        ((x, y),) = figure.panels[0].lines(style.colour)
        assert_allclose(y, entry.fit.surface.values([x]), atol=1)


def test_a_curve_through_the_origin_is_drawn_from_it():
    ((x, y),) = figure_of(example_of("oral-dose")).panels[0].lines(BLUE)
    assert_allclose([x[0], y[0]], 0, atol=0.01)


def test_the_band_has_the_errors_that_the_sentence_has():
    x = np.linspace(1, 100, 80)
    y = x + x**1.5 * np.random.default_rng(0).normal(0, 0.02, 80)
    figure = figure_of(result_of("linear", x=x, y=y))
    ((across, edge),) = figure.panels[0].areas(BLUE)
    across, up = across[33:66], edge[33:66]
    peer = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3", use_t=True)
    assert_allclose(up, peer.get_prediction(sm.add_constant(across)).conf_int()[:, 1], atol=0.05)


def test_lineweaver_burk_reaches_its_intercepts():
    result = result_of("michaelis-menten", x=X, y=8 * X / (2 + X))
    (panel,) = figure_of(result, "lineweaver-burk").panels
    assert_allclose(panel.lines(BLUE)[0][:, 0], [-1 / 2, 0], atol=1e-3)
    assert_allclose(panel.markers(VERMILION), [[0, -1 / 2], [1 / 8, 0]], atol=1e-3)


def test_a_comparison_has_its_identity_line_and_differences():
    y = 1.2 * X + NOISE
    result = result_of("method-comparison", x=X, y=y)
    (identity,) = figure_of(result).panels[0].lines(MUTED)
    assert_allclose(*identity, atol=0.01)
    (panel,) = figure_of(result, "differences").panels
    assert_allclose(panel.dots(INK), [(X + y) / 2, y - X], atol=0.01)
    levels = [line[1, 0] for line in (*panel.lines(BLUE), *panel.lines(VERMILION))]
    spread = 1.96 * np.std(y - X, ddof=1)
    assert_allclose(levels, np.mean(y - X) + np.array([0, -spread, spread]), atol=0.01)


def test_contours_ring_the_stationary_point():
    def height(first, second):
        return 50 - (first - 2.6) ** 2 - 2 * (second - 3) ** 2

    result = result_of("plane", x1=FIRST, x2=SECOND, y=height(FIRST, SECOND), squares=True)
    figure = figure_of(result, "contour")
    assert "Maximum" in figure.texts
    assert_allclose(figure.panels[0].markers(VERMILION), [[2.6], [3]], atol=0.01)
    heights = [height(*line) for line in figure.panels[0].lines(BLUE)]
    assert len(heights) > 4
    assert max(np.abs(each - each.mean().round()).max() for each in heights) < 0.02


def test_coefficients_lie_in_their_intervals_each_on_its_own_scale():
    y = FIRST - 300 * SECOND + np.resize(NOISE, 20)
    result = result_of(
        "multiple", table={"a": FIRST, "b": SECOND, "y": y}, x_column=["a", "b"], y_column="y"
    )
    figure = figure_of(result, "coefficients")
    intervals = sm.OLS(y, np.column_stack([FIRST, SECOND, np.ones(20)])).fit().conf_int()
    ticks = [label for label in figure.labels if label.colour == MUTED]
    for panel, interval in zip(figure.panels, intervals, strict=False):
        figure.labels = [each for each in ticks if 0 < each.y - panel.high[1] < 15]
        bar = panel.pieces(BLUE, has_round_ends=False)[0]
        assert_allclose(np.polyval(panel.scale(0), bar[:, 0]), interval, rtol=1e-3)


def test_forty_unknowns_lie_small_beneath_the_standards():
    unknowns = "\n".join(f"s{n},{reading}" for n, reading in enumerate(np.linspace(1.1, 40.1, 40)))
    figure = figure_of(result_of("linear", x=X, y=X + NOISE, unknowns=unknowns, draw="nothing"))
    assert [shape.colour for shape in figure.shapes if len(shape.pieces) in (6, 40)][-2:] == [
        PURPLE,
        INK,
    ]
    assert 7 < figure.panels[0].lines(BLUE)[0][0].max() < figure.panels[0].limits[0, 1] < 8


@pytest.mark.parametrize(
    "name", ["dose-response", "plane", "mixed-inhibition", "method-comparison"]
)
def test_any_result_goes_on_a_users_axes(name):
    result = example_of(name, y_label="V_{max} in $ per m^2")
    ax = draw_on_axes(result, MatplotlibFigure().add_subplot())
    FigureCanvasAgg(ax.figure).draw()
    points = [line.get_ydata() for line in ax.lines if line.get_marker() in "os^"]
    assert sorted(np.concatenate(points)) == sorted(result.fit.sample.response)


def test_the_leverage_plot_has_externally_studentized_residuals():
    x, y = np.array([1.0, 2, 3, 4, 6, 12]), 2 * X + 4 * NOISE
    across, up = figure_of(result_of("linear", x=x, y=y), "leverage").panels[0].dots(INK)
    influence = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    assert_allclose(across, influence.hat_matrix_diag, atol=0.002)
    assert_allclose(up, influence.resid_studentized_external, atol=0.02)


@pytest.mark.parametrize("points", ["mean-sd", "mean-sem"])
def test_each_mean_and_its_bar_allow_for_its_own_number_of_replicates(points):
    levels = {1: [1.0, 3.0], 2: [2.0, 3.0, 4.0, 7.0], 3: [4.0, 6.0, 11.0]}
    x, y = zip(*((x, y) for x, values in levels.items() for y in values), strict=True)
    marks = plot_named(result_of("linear", x=x, y=y, points=points)).make().parts[0].panels[0].marks
    bars = next(mark.y for mark in marks if mark.kind == "bars" and mark.y.size)
    for (low, high), values in zip(bars, levels.values(), strict=True):
        margin = np.std(values, ddof=1) / (len(values) ** 0.5 if points == "mean-sem" else 1)
        assert_allclose([low, high], np.mean(values) + np.array([-margin, margin]))


def test_an_excluded_wild_point_is_marked_at_the_edge_and_does_not_set_the_axis():
    figure = figure_of(result_of("linear", x=X, y=[1, 2, 3000, 4, 5, 6.1], exclude="3"))
    assert figure.panels[0].limits[1].max() < 8
    assert "Excluded, above the plot" in figure.texts


def test_groups_have_a_lineweaver_burk_plot_of_their_fitted_curves():
    x, half = np.tile(X, 2), np.repeat([2.0, 5.0], 6)
    table = {"S (mM)": x, "v (µM/s)": 10 * x / (x + half), "g": [*"aaaaaabbbbbb"]}
    result = result_of("michaelis-menten", table=table, group_column="g", share="v_max")
    figure = figure_of(result, "lineweaver-burk")
    assert {"1/S (1/mM)", "1/v (1/(µM/s))"} <= {*figure.texts}
    for style, k_m in zip(STYLES, (2, 5), strict=False):
        ((across, up),) = figure.panels[0].lines(style.colour)
        assert_allclose([across, up], [[-1 / k_m, 1], [0, (1 + k_m) / 10]], atol=0.005)


@pytest.mark.parametrize(
    ("name", "fields", "plot", "labels"),
    [
        ("michaelis-menten", {}, "hanes-woolf", {"S (mM)", "S/v (mM/U)"}),
        ("exponential", {}, "linearized", {"x (mM)", "ln y (y in U)"}),
        ("linear", {"y_transform": "ln(y)"}, "", {"c (mM)", "ln(rate) (rate in U)"}),
    ],
)
def test_transformed_axes_have_units(name, fields, plot, labels):
    table = {"c (mM)": X, "rate (U)": 10 * X / (X + 2) + NOISE}
    assert labels <= {*figure_of(result_of(name, table=table, **fields), plot).texts}


def test_a_comparison_has_its_differences_in_percent(api):
    x, y = 10 * X, 11 * X + NOISE
    table = {"Lab (g/L)": x.tolist(), "Meter (g/L)": y.tolist()}
    figure = figure_of(result_of("method-comparison", table=table), "percent-differences")
    assert {"Mean of the two methods (g/L)", "Meter − Lab (% of the mean)"} <= {*figure.texts}
    percents = 100 * (y - x) / ((x + y) / 2)
    assert_allclose(figure.panels[0].dots(INK)[1], percents, atol=0.02)
    limit = api("method-comparison", table=table)["percent_agreement"]["high_limit"]
    assert limit == pytest.approx(percents.mean() + 1.959964 * percents.std(ddof=1))
