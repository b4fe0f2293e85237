"""What the user chooses of a figure: its contents, limits, size and format."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import dates
from matplotlib.figure import Figure as MatplotlibFigure
from numpy.testing import assert_allclose
from PIL import Image

from leastwise.messages import InputError
from leastwise.plotting.axes import draw_on_axes
from leastwise.plotting.drawing.styles import BLUE, INK
from leastwise.plotting.plots import plot_named
from tests.plotting.reading_back import example_of, figure_of, result_of
from tests.samples import EIGHT

DATED = {"x": "2023-11-01, 2024-02-01, 2024-06-14", "y": "1,2,4"}
SIGNS = {
    "band": "95% confidence band",
    "prediction": "95% prediction band",
    "residuals": "Residual",
    "methods": "Scatchard",
    "excluded": "Excluded",
    "equation": "R²",
}


@pytest.mark.parametrize(
    ("draw", "shown"),
    [("", {"band", "residuals", "excluded"}), ("nothing", set()), *((k, {k}) for k in SIGNS)],
)
def test_only_what_is_asked_for_is_drawn(draw, shown):
    words = " ".join(figure_of(example_of("michaelis-menten", draw=draw, exclude="2")).texts)
    assert {name for name, sign in SIGNS.items() if sign in words} == shown


def test_the_equation_is_in_the_headings():
    result = result_of("linear", table={"L (m)": [1, 2, 3], "T": [1, -1, -2]}, draw="equation")
    assert "T = 2.33333 − 1.5·L, R²\u00a0=\u00a00.9643" in figure_of(result).texts


@pytest.mark.parametrize(("points", "divisor"), [("mean-sd", 1), ("mean-sem", 3**0.5)])
def test_replicates_as_means(points, divisor):
    y = np.array([[1, 2, 4], [4, 5, 9], [8, 9, 10.0]])
    result = result_of("linear", x=np.repeat([1, 2, 3], 3), y=y.ravel(), points=points)
    main = figure_of(result).panels[0]
    assert_allclose(main.dots(INK), [[1, 2, 3], y.mean(axis=1)], atol=0.01)
    ends = y.mean(axis=1)[:, None] + np.outer(y.std(axis=1, ddof=1) / divisor, [-1, 1])
    assert_allclose([bar[1] for bar in main.lines(INK)[:3]], ends, atol=0.01)


def test_the_shortest_error_bar_shows_beside_its_marker():
    result = result_of("linear", **EIGHT, y_error="0.001")
    caps = figure_of(result).panels[0].pieces(INK, has_round_ends=False)[8:]
    dot = re.search(rb"stroke-width: ([\d.]+); stroke-linecap", plot_named(result).file("svg"))
    assert len(caps) == 16
    assert min(np.ptp(cap[:, 0]) for cap in caps) > float(dot[1]) + 2


def test_limits_are_exact_and_the_line_runs_to_them():
    result = result_of("linear", **EIGHT, x_min="-4", x_max="22", y_min=-5, y_max=25)
    main = figure_of(result).panels[0]
    assert_allclose(main.limits, [[-4, 22], [-5, 25]], atol=0.01)
    assert_allclose(main.lines(BLUE)[0][0, [0, -1]], [-4, 22], atol=0.01)


@pytest.mark.parametrize("unit", ["seconds", "hours", "days", "years"])
def test_a_dated_axis_is_the_same_in_any_unit(unit):
    result = result_of("linear", **DATED, time_unit=unit, x_min="2023-09-15")
    assert {"Nov", "2024", "Mar", "x (2023 to 2024)"} <= set(figure_of(result).texts)
    ax = draw_on_axes(result, MatplotlibFigure().add_subplot())
    days = dates.datestr2num(["2023-09-15", *DATED["x"].split(", ")])
    assert_allclose([ax.get_xlim()[0], *ax.lines[-1].get_xdata()], days, atol=1e-6)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"x_min": "5", "x_max": "5"}, "x_max"),
        ({"y_min": 3, "y_max": 1}, "y_max"),
        ({"x_min": "soon"}, "x_min"),
        ({"x_max": "1 2 3"}, "x_max"),
        ({"x_min": "0", "x_scale": "log"}, "x_min"),
        ({"y": [-1, *EIGHT["y"][1:]], "y_scale": "log"}, "y_scale"),
        ({"draw": "nothing,band"}, "draw"),
    ],
)
def test_a_figure_that_cannot_be_is_refused_beside_its_field(fields, field):
    with pytest.raises(InputError) as refusal:
        figure_of(result_of("linear", **EIGHT | fields))
    assert refusal.value.field == field


def test_an_unknown_plot_is_refused_with_the_names_of_the_others():
    with pytest.raises(InputError, match=r"main, methods, .*lineweaver-burk"):
        plot_named(example_of("michaelis-menten"), "contour")


def test_a_column_is_85_mm_wide_with_lettering_of_7_to_9_points():
    plot = plot_named(result_of("linear", **EIGHT, size="column"))
    svg, image = plot.file("svg").decode(), Image.open(io.BytesIO(plot.file("png")))
    inches = [
        float(re.search(r'width="([\d.]+)pt"', svg)[1]) / 72,
        float(re.search(rb"/MediaBox \[ 0 0 (\S+)", plot.file("pdf"))[1]) / 72,
        image.width / image.info["dpi"][0],
    ]
    assert_allclose(25.4 * np.array(inches), 85, atol=0.01)
    zoom = float(re.search(r"scale\(([\d.]+)", svg)[1])
    assert all(7 < zoom * float(size) < 9 for size in re.findall(r'font-size="(.*?)"', svg))


def test_only_a_surface_turns():
    film = Image.open(io.BytesIO(plot_named(example_of("plane", size="column")).file("gif")))
    first = np.array(film.convert("L"))
    film.seek(12)
    assert film.n_frames == 48
    assert (first != np.array(film.convert("L"))).mean() > 0.05
    with pytest.raises(InputError, match="turn"):
        plot_named(example_of("linear")).file("gif")


def test_drawing_leaves_the_users_settings_alone():
    program = """
import warnings, matplotlib, matplotlib.figure, leastwise
result = leastwise.fit("linear", x=[1, 2, 3], y=[1, 3, 4], title="$5 and $6")
def settings(): return dict(dict.items(matplotlib.rcParams)), list(warnings.filters)
before = settings()
assert "<img" in result._repr_html_()
ax = result.plot(matplotlib.figure.Figure().add_subplot())
assert ax.get_title() == r"\\$5 and \\$6"
assert settings() == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
