import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import leastwise
from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT, EIGHT_X, EIGHT_Y

COLUMNS = {"Load": EIGHT_X, "Stretch": EIGHT_Y}
RECORDS = [{"Load": x, "Stretch": y} for x, y in zip(EIGHT_X, EIGHT_Y, strict=True)]
GROUPED = EIGHT | {"group": [*"abababab"]}
KINDS = [("linear", EIGHT), ("linear", GROUPED), ("compare", EIGHT)]


@pytest.mark.parametrize("name", leastwise.calculators)
def test_python_gives_the_answer_of_the_api(api, name):
    example = CALCULATORS[name].example
    assert leastwise.fit(name, **example).to_dict() == api(name, **example)


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pl.Series, iter])
def test_lists_of_any_kind(kind):
    assert (
        leastwise.fit("linear", x=kind(EIGHT_X), y=kind(EIGHT_Y)).parameters["beta"].value == 7 / 11
    )


@pytest.mark.parametrize("table", [COLUMNS, RECORDS, pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS)])
def test_tables_of_any_kind(table):
    fit = leastwise.fit("linear", table, x_column="stretch", y_column="Load")
    assert (fit.parameters["beta"].value, fit.reading.headings["x"]) == (1.5, "Stretch")


@pytest.mark.parametrize("table", [COLUMNS, RECORDS])
def test_json_takes_columns_and_records(api, table):
    assert api("linear", table=table)["parameters"]["beta"]["value"] == 7 / 11


@pytest.mark.parametrize("kind", [str, Path])
def test_a_path(tmp_path, kind):
    pd.DataFrame(COLUMNS).to_excel(tmp_path / "spring.xlsx", index=False)
    assert leastwise.fit("linear", kind(tmp_path / "spring.xlsx")).n == 8


def test_predicting_later_is_asking_at_once():
    asked = leastwise.fit("power", **EIGHT, predict_x=[2, 5], predict_y=3, replicates=2)
    fit = leastwise.fit("power", **EIGHT)
    assert fit.predict(np.array([2, 5])) == asked.predictions
    assert fit.invert(3, replicates=2) == asked.inverse_predictions
    by_group = leastwise.fit("linear", **GROUPED).predict([2])
    assert by_group["b"] == leastwise.fit("linear", x=EIGHT_X[1::2], y=EIGHT_Y[1::2]).predict(2)


def test_keys_are_attributes():
    fit = leastwise.fit("plane", x1=EIGHT_X, x2=EIGHT_Y[::-1], y=EIGHT_Y, rows=True)
    assert {*fit.to_dict()} <= {*dir(fit)}
    assert (fit.sigma_x1, fit.rows[7].row) == (pytest.approx(np.std(EIGHT_X, ddof=1)), 8)
    assert not hasattr(fit, "sigma_x")


@pytest.mark.parametrize(("name", "data"), KINDS)
def test_a_result_prints_shows_plots_and_pickles(name, data):
    fit, ax = leastwise.fit(name, **data), Figure().subplots()
    assert pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict()
    assert fit.summary.split()[-1] in str(fit)
    assert re.search("<table.*<img", fit._repr_html_(), re.S)
    assert fit.plot(ax) is ax
    assert ax.lines


def test_a_result_keeps_its_own_copy_of_the_data():
    x, y = np.array(EIGHT_X, float), np.array(EIGHT_Y, float)
    fit, wanted = (
        leastwise.fit("linear", x=a, y=b, rows=True) for a, b in ((x, y), EIGHT.values())
    )
    x[:], y[:] = 0, 0
    assert pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict() == wanted.to_dict()


@pytest.mark.parametrize(
    ("name", "fields", "field", "words"),
    [
        ("liner", {}, "calculator", "Did you mean linear"),
        ("linear", {"wieghts": "1/x"}, "wieghts", "Did you mean weights"),
        ("linear", {"method": "theil-sen"}, "method", "least-squares and balanced"),
        ("linear", {"degree": 3}, "degree", "cannot use degree"),
        ("linear", {"confidence": 0.95}, "confidence", "such as 95"),
        ("linear", {"download": "png"}, "download", "for the web"),
        ("linear", {"x2": EIGHT_X}, "x2", "cannot use x2"),
        ("linear", {"y": {1, 2, 4}}, "y", "in order"),
        ("linear", {"fix_beta": float("nan")}, "fix_beta", "nan"),
        ("linear", {"table": COLUMNS}, "x", "not both"),
        ("linear", {"table": "absent.csv"}, "table", "cannot be read"),
        ("robust", {"fix_beta": 1}, "fix_beta", "cannot fix"),
        ("robust", {"method": "huber", "exponent": 3}, "exponent", "only power"),
        ("polynomial", {"degree": 2.5}, "degree", "whole number from 1 to 20"),
        ("power", {"fix_c": 1}, "fix_c", "cannot fix"),
    ],
)
def test_no_option_is_ignored(name, fields, field, words):
    with pytest.raises(ValueError, match=words) as refusal:
        leastwise.fit(name, **EIGHT | fields)
    assert isinstance(refusal.value, leastwise.InputError)
    assert pickle.loads(pickle.dumps(refusal.value)).field == field


def test_every_faulty_field_is_named_at_once(api):
    errors = api("polynomial", 422, **EIGHT, degree=0, weights="heavy", fix_alpha="a")["errors"]
    assert {*errors} == {"degree", "weights", "fix_alpha"}


def test_fitting_loads_neither_the_web_nor_plots():
    script = (
        "import sys, leastwise; str(leastwise.fit('hill', x=[1, 2, 3, 5, 9], y=[1, 3, 5, 7, 8]));"
        "print([m for m in ('flask', 'jinja2', 'matplotlib', 'wtforms') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
