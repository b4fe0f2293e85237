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
from tests.pages import labels_in, plot_of
from tests.samples import lists

LONG = "Concentration of dissolved organic carbon in the filtered supernatant after 48 h (mg/L)"
NAMES = {"title": LONG + " " + LONG, "x_label": LONG, "y_label": LONG}
STEPS, NOISY = np.arange(1.0, 9), np.array([1, 2, 4, 4, 5, 7, 8, 9.0])
PLANE = lists(STEPS * 1e-9, NOISY[::-1] ** 2 * -1e7, NOISY * 123456)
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
    **{f"plane at {angle}": ("plane", {**PLANE, "azimuth": angle}) for angle in range(0, 360, 25)},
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


@pytest.mark.parametrize("device", ["Laptop", "Mobile"])
@pytest.mark.parametrize("case", PLOTS)
def test_labels_are_whole_and_apart(client, case, device):
    name, fields = PLOTS[case]
    page = client.post(f"/{name}", json=fields, headers={"User-Agent": device}).text
    svg = ElementTree.fromstring(plot_of(page))
    size = np.array(svg.get("viewBox").split()[2:], float)
    outlines = [outline(group) for group in svg.iterfind(".//{*}text/..")]
    assert len(outlines) > 8
    assert [
        text for text, box in outlines if (box.vertices < 0).any() or (box.vertices > size).any()
    ] == []
    pairs = itertools.combinations(outlines, 2)
    assert [(a, b) for (a, first), (b, second) in pairs if first.intersects_path(second)] == []


def test_dates_are_on_the_axis(client):
    labels = labels_in(plot_of(client.post("/linear", json=PLOTS["months"][1]).text))
    assert {"Mar", "x (2023 to 2024)"} <= set(labels)


def test_large_data_become_density_with_an_outlier_as_a_full_dot(client):
    x, y = np.random.default_rng(0).uniform(0, 1, (2, 50_000))
    y[7] = 3
    svg = plot_of(client.post("/linear", json=lists(x, y)).text).decode()
    dots = re.findall(r'<path d="([^"]*)"[^>]*stroke-linecap: round', svg)
    assert (svg.count("<image"), [path.count("M") for path in dots]) == (2, [1, 1])
    assert len(svg) < 100_000
