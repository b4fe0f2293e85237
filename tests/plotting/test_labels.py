"""No label is clipped or touches another, as measured from the outlines of its letters."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from leastwise.models.catalogue import CALCULATORS
from leastwise.plotting.drawing.lettering import font
from leastwise.plotting.drawing.scales import Axis, Scale
from leastwise.plotting.drawing.styles import INK
from leastwise.plotting.drawing.ticks import ticks_of
from leastwise.plotting.plots import plot_named, plots_in
from tests.plotting.reading_back import Figure, figure_of, result_of
from tests.samples import lists

LONG = "Concentration of dissolved organic carbon in the filtered supernatant after 48 h (mg/L)"
NAMES = {"title": LONG + " " + LONG, "x_label": LONG, "y_label": LONG}
STEPS, NOISY = np.arange(1.0, 9), np.array([1, 2, 4, 4, 5, 7, 8, 9.0])
PLANE = lists(STEPS * 1e-9, NOISY[::-1] ** 2 * -1e7, NOISY * 123456)


def in_groups(count):
    names = [f"{LONG} {number}" for number in range(count) for _ in STEPS]
    return {**lists(np.tile(STEPS, count) * 1000, np.tile(NOISY, count)), "group": names}


PLOTS = {
    "long names": ("michaelis-menten", {**CALCULATORS["michaelis-menten"].example, **NAMES}),
    "huge and tiny": ("linear", lists(STEPS * 1.5e-31, NOISY * -2.5e47)),
    "timestamps": ("linear", lists(1.7e9 + STEPS / 10, 123456789 + NOISY / 1000)),
    "constant": ("linear", lists(STEPS, np.full(8, 0.1))),
    "seconds": ("linear", {"x": "10:00:01\n10:00:09\n10:00:30", "y": "1,2,4"}),
    "hours": (
        "linear",
        {"x": "2024-03-01 22:00\n2024-03-02 03:30\n2024-03-02 09:00", "y": "1,2,4"},
    ),
    "months": ("linear", {"x": "2023-11-01, 2024-02-01, 2024-06-14", "y": "1,2,4"}),
    "decades": ("x-on-y", {"x": "1961-11-01, 1990-02-01, 2024-06-14", "y": "1,2,4"}),
    "logs": ("power", {**lists(30**STEPS / 1e9, NOISY), "x_scale": "log", "y_scale": "log"}),
    **{f"plane at {angle}": ("plane", {**PLANE, "azimuth": angle}) for angle in range(0, 360, 35)},
    "equation": ("polynomial", {**lists(STEPS, NOISY), "degree": 5, "draw": "equation,band"}),
    **{f"{count} groups": ("linear", in_groups(count)) for count in (8, 12, 48, 60)},
    "terms": ("multiple", {**PLANE, **NAMES, "x_label": f"{LONG};{LONG}"}),
    "named plane": ("plane", {**PLANE, **NAMES, "x_label": f"{LONG};{LONG}"}),
}


def outline(group):
    text = group.find("{*}text")
    words, size = "".join(text.itertext()), float(text.get("font-size"))
    width = text_to_path.get_text_width_height_descent(words, font(size), False)[0]
    left = -width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
    base, cap = float(text.get("y")), float(text.get("y")) - 0.75 * size
    corners = [(left, base), (left + width, base), (left + width, cap), (left, cap)]
    x, y, angle, *_ = *map(float, re.findall(r"-?[\d.]+", group.get("transform"))), 0
    # The slight turn stops edges on one line from counting as crossing.
    place = Affine2D().rotate_deg(angle + 0.01).translate(x, y)
    return words, Path(place.transform([*corners, corners[0]]))


@pytest.mark.parametrize("case", PLOTS)
def test_labels_are_whole_and_apart(case):
    name, fields = PLOTS[case]
    result = result_of(name, **fields)
    for plot in (plot_named(result), *plots_in(result, "beside")):
        for is_narrow in (False, True):
            check_labels(ElementTree.fromstring(plot.drawing(is_narrow=is_narrow).svg))


def check_labels(svg):
    size = np.array(svg.get("viewBox").split()[2:], float)
    outlines = [outline(group) for group in svg.iterfind(".//{*}text/..")]
    assert len(outlines) > 5
    assert [
        text for text, box in outlines if (box.vertices < 0).any() or (box.vertices > size).any()
    ] == []
    pairs = itertools.combinations(outlines, 2)
    assert [(a, b) for (a, first), (b, second) in pairs if first.intersects_path(second)] == []


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("Area (m^2)", "Area (m²)"),
        ("CO_2 and H_2O in mol s^-1", "CO₂ and H₂O in mol s⁻¹"),
        ("Ca^2+, ^{14}C, C_{60}", "Ca²⁺, ¹⁴C, C₆₀"),
        ("x^2+1", "x²+1"),
        *((text, text) for text in ("Petal_Length", "Rep_1", "t_min", "A_1_mg", "$a$ <b> & ^_^")),
    ],
)
def test_scripts(typed, drawn):
    assert drawn in figure_of(result_of("linear", **lists(STEPS, NOISY), x_label=typed)).texts


def test_letters_are_raised_and_lowered():
    result = result_of("linear", **lists(STEPS, NOISY), y_label="V_{max} e^{-kt}")
    spans = ElementTree.fromstring(plot_named(result).file("svg")).findall(".//{*}tspan")
    assert [span.text for span in spans] == ["max", " e", "−kt"]
    assert np.sign(np.cumsum([float(span.get("dy")) for span in spans]).round(1)).tolist() == [
        1,
        0,
        -1,
    ]


def test_the_wide_figure_can_be_read_on_a_phone():
    svg = plot_named(result_of("linear", **lists(STEPS, NOISY))).drawing().svg
    smallest = min(map(float, re.findall(rb'font-size="(.*?)"', svg)))
    assert smallest * 315 / Figure(svg).width >= 10


@pytest.mark.parametrize(
    "y",
    [
        [0.3, 0.30000000000000004, 0.3, 0.3, 0.29999999999999993],
        [1, 1 + 2e-16, 1, 1 + 4e-15, 1],
        [1e15 + step for step in (0, 1, 3, 2, 5)],
        [1e-149, 1e149, 1, 2, 3],
        [1e-140 * (1 + step * 2e-16) for step in range(5)],
        [7] * 5,
    ],
)
@pytest.mark.parametrize("scale", ["linear", "log"])
@pytest.mark.parametrize("name", ["michaelis-menten", "linear"])
def test_any_range_has_an_axis(name, scale, y):
    result = result_of(name, x=[1, 2, 3, 4, 5], y=y, y_scale=scale)
    for section in ("methods", "transformed", "diagnostics"):
        for plot in plots_in(result, section):
            figure = Figure(plot.drawing().svg)
            assert any(label.anchor == "end" for label in figure.labels)


@pytest.mark.parametrize("largest", np.linspace(1, 9.5, 18))
def test_residuals_always_have_a_scale(largest):
    result = result_of("linear", x=[1, 2, 3, 4], y=largest * np.array([1, -1, -1, 1]))
    beneath = Figure(plot_named(result).drawing().svg).panels[1]
    assert beneath.dots(INK)[1].max() == pytest.approx(largest, rel=0.01)


def test_any_ends_give_ticks_in_order_within_the_axis():
    generator = np.random.default_rng(0)
    for _ in range(1500):
        start = generator.choice([-1, 0, 1]) * 10 ** generator.uniform(-320, 308)
        width = generator.choice([abs(start), 1]) * 10 ** generator.uniform(-18, 0)
        ends = float(start), float(start + width / 4)
        is_log, is_limited = generator.random(2) < 0.3
        limits = {"low": ends[0], "high": ends[1]} if is_limited and not is_log else {}
        scale = Scale.spanning(Axis("", is_log, **limits), [np.array(ends)])
        shares, labels = ticks_of(scale, 0, 250, 11)
        assert len(set(labels)) == len(labels) > 0, ends
        assert [-0.02, *shares, 1.02] == sorted([-0.02, *shares, 1.02]), ends
