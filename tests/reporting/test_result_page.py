import html
import re
from urllib.parse import parse_qs

import numpy as np
import pytest

import leastwise
from leastwise.models.catalogue import CALCULATORS
from leastwise.reporting.plain import as_html
from tests.pages import element, text_of
from tests.reporting.support import TWO_ENZYMES, page_of, table_in
from tests.samples import EIGHT

CARS = "wt\thp\tfuel\tmpg\n" + "\n".join(
    f"{wt}\t{hp}\t{fuel}\t{40 - 4 * wt - hp / 50 + (fuel == 'b') + 0.1 * (-1) ** hp:.2f}"
    for wt, hp, fuel in zip([2, 3, 4, 2, 3, 5, 4, 1], range(81, 240, 21), "abababba", strict=True)
)
HOSTILE = "<b>&\"'"


def result_text(page):
    result = page[page.index('<h2 class="equation') :].partition('<details id="about"')[0]
    return text_of(re.sub(r"<pre.*?</pre>", "", result, flags=re.S))


def pressed(page, label):
    """The fields that a button sets."""
    value = re.search(rf'name="set" value="([^"]*)"[^>]*>{re.escape(label)}</button>', page)[1]
    return {k: v for k, (v,) in parse_qs(html.unescape(value), keep_blank_values=True).items()}


@pytest.mark.parametrize("name", CALCULATORS)
def test_every_example_reads_cleanly(client, name):
    sections = ["working", "calibration", "standards", "parameters", "copies", "data"]
    text = result_text(page_of(client, name, **CALCULATORS[name].example, show=sections))
    assert not re.findall(
        r".{,20}(?:\b(?:nan|inf)\b|\w_\w|(?<![\w)])-\d|\de-\d|[a-z]\.[A-Z][a-z])", text
    )


def test_headings_name_the_equation_and_the_parameters(client, api):
    fields = {"table": CARS, "x_column": ["wt", "hp", "fuel"], "y_column": "mpg"}
    page = page_of(client, "multiple", **fields)
    pattern = r"mpg = [\d.]+ − [\d.]+·wt − [\d.]+·hp \+ [\d.]+·\[fuel = b\]"
    assert re.fullmatch(pattern, element(page, "equation"))
    names = [row[0] for row in table_in(page, "Parameters")[1:]]
    assert names == ["Intercept", "wt", "hp", "fuel = b"]
    assert "x₁" not in result_text(page)
    assert "fuel is compared with a." in page
    assert "x1" in api("multiple", **fields)["equation"]


def test_a_formula_says_how_its_names_were_understood(client):
    table = "S (mM)\tv\n1\t20\n2\t33\n5\t56\n10\t71\n20\t84"
    page = page_of(client, "formula", table=table, formula="v = Vmax*S/(Km + S)")
    assert "S is the column “S (mM)”; v is a column; Vmax and Km are parameters." in text_of(page)


def test_tables_are_rounded_until_all_digits_are_asked_for(client):
    page = page_of(client, "linear", **EIGHT)
    assert table_in(page, "Parameters")[2][:5] == ["β", "0.636", "0.057", "0.498", "0.775"]
    page = page_of(client, "linear", **EIGHT, **pressed(page, "Show all digits"))
    assert table_in(page, "Parameters")[2][1] == f"{7 / 11:.15g}"


def test_a_cell_that_is_typeset_keeps_a_form_that_pastes_as_a_number(client):
    page = page_of(client, "linear", x=EIGHT["x"], y=[-y * 1e-9 for y in EIGHT["y"]])
    assert ' data-plain="-6.36e-10">−6.36×10⁻¹⁰</td>' in page


def test_folded_sections_are_made_only_when_opened(client):
    standards = {"x": [0, 10, 20, 30], "y": [0.1, 1.0, 2.1, 2.9]}
    closed = page_of(client, "linear", **standards)
    for key, words in (("working", "<math"), ("calibration", "LOD"), ("copies", "\\,x")):
        assert f'name="show" value="{key}"' in closed
        assert words not in closed
        assert words in page_of(client, "linear", **standards, show=key)


def test_x_from_y_has_both_intervals_labelled(client, api):
    (answer,) = api("linear", **EIGHT, predict_y=5)["inverse_predictions"]
    headings, row = table_in(page_of(client, "linear", **EIGHT, predict_y=5), "x from y")
    assert headings[3::2] == ["95% interval for an unknown, from", "For the line itself, from"]
    ends = [answer[key] for key in ("low", "high", "mean_low", "mean_high")]
    assert [*map(float, row[3:])] == pytest.approx(ends, abs=0.051)


def test_chi_squared_comes_with_its_reduced_value_and_sound_errors(client):
    page = page_of(client, "linear", **EIGHT, y_error="0.1", show="goodness")
    figures = dict(table_in(page, "Statistics"))
    assert figures["Reduced χ² near 1 if the error bars are right"] == "42.4"
    assert table_in(page, "Parameters")[2][2] == "0.057"


def test_a_robust_line_leads_with_its_robust_scale(client):
    page = page_of(client, "robust", **CALCULATORS["robust"].example)
    assert float(re.search(r"Robust scatter ([\d.]+)", result_text(page))[1]) < 0.3


def test_unknowns_lead_the_plot_and_standards_are_read_back(client):
    unknowns = "Sample\tA\tB\tDilution\n" + "".join(
        f"s{y}\t{y}\t{y}\t10\n" for y in range(1, 14, 2)
    )
    page = page_of(client, "linear", x=[1, 2, 3, 4], y=[2.5, 3.5, 5.5, 8.5], unknowns=unknowns)
    assert page.index("<h3>Unknowns") < page.index('id="plot"') < page.index("<h3>Standards")
    rows = table_in(page, "Unknowns")[1:]
    assert [float(row[1]) for row in rows] == [5 * y for y in range(1, 14, 2)]
    assert [row[4] for row in rows[:5:2]] == [
        "Below the limit of detection",
        "",
        "Above the standards",
    ]
    recoveries = [row[-1] for row in table_in(page, "Standards read back")[1:]]
    assert recoveries == ["125.0", "87.5", "91.7", "106.2"]


def test_a_likely_group_is_offered_and_a_parameter_can_be_shared(client):
    rows = zip(*TWO_ENZYMES.values(), strict=True)
    fields = {"table": "S,v,strain\n" + "\n".join(",".join(map(str, row)) for row in rows)}
    fields |= pressed(page_of(client, "michaelis-menten", **fields), "Group by strain")
    page = page_of(client, "michaelis-menten", **fields)
    assert [row[0] for row in table_in(page, "Parameters by group")] == [
        "strain",
        "wild type",
        "mutant",
    ]
    fields |= pressed(page, "Same in all groups")
    page = page_of(client, "michaelis-menten", **fields)
    headings, first, second = table_in(page, "Parameters by group")
    assert (headings[1], first[1]) == ("Vmax, shared", second[1])
    assert pressed(page, "Let it differ") == {"share": ""}


def test_a_group_opens_as_a_full_result(client):
    opening = pressed(page_of(client, "michaelis-menten", **TWO_ENZYMES), "mutant")
    page = page_of(client, "michaelis-menten", **TWO_ENZYMES, **opening)
    alone = page_of(client, "michaelis-menten", x=TWO_ENZYMES["x"][6:], y=TWO_ENZYMES["y"][6:])
    assert table_in(page, "Parameters") == table_in(alone, "Parameters")
    assert "All groups" in page


def test_many_groups_get_a_sortable_table_with_their_warnings(client):
    x = np.tile(np.arange(10.0), 30)
    y = (x + np.tile([0.1, -0.1, 0, 0.1, 0, -0.1, 0.1, 0, -0.1, 0], 30)).round(1)
    y[74] += 9
    page = page_of(client, "linear", x=[*x], y=[*y], group=[f"g{i // 10}" for i in range(300)])
    rows = table_in(page, "Parameters by group")[1:]
    assert [(row[0], row[-1]) for row in rows if row[-1]] == [("g7", "Outlier")]
    assert "sortable" in page
    assert page.count("data-sort=") >= 30 * 6


def test_excluded_replicates_are_named_and_can_be_restored(client):
    table = "x,Rep 1,Rep 2\n1,2,2.2\n2,4,4.1\n3,6,9\n4,8,8.2\n5,10,9.9"
    page = page_of(client, "linear", table=table, exclude="1, 3:2", show="data")
    assert "Excluded: rows 1 and 3 of Rep 2." in text_of(page)
    assert "3 readings were excluded." in text_of(page)
    assert re.findall(r'value="([\d:]+)"[^>]*>Restore<', page) == ["1", "1", "3:2"]


def test_users_text_stays_text(client):
    fields = TWO_ENZYMES | {"group": [HOSTILE] * 6 + ["b"] * 6, "x_label": f"a{HOSTILE}"}
    for show in ("intervals", "data", f"group:{HOSTILE}"):
        page = page_of(client, "linear", **fields, predict_x=2, show=show)
        assert "<b>" not in page
        assert HOSTILE in result_text(page)
    assert "<b>" not in as_html(leastwise.fit("linear", **fields)._analysed)


def test_the_printed_summary_has_the_same_tables_without_the_buttons():
    text = repr(leastwise.fit("michaelis-menten", **TWO_ENZYMES))
    assert text.startswith("v = Vmax·S/(Km + S)\n\nVmax differs between wild type and mutant")
    assert re.search(r"\nmutant +(59|60)\.\d+ ", text)
    assert "Same in all groups" not in text


def test_a_method_comparison_gives_the_bias_and_the_limits_of_agreement(client, api):
    fields = {**CALCULATORS["method-comparison"].example, "predict_x": "5"}
    answer, page = (
        api("method-comparison", **fields),
        page_of(client, "method-comparison", **fields),
    )
    headings, row = table_in(page, "Bias at chosen levels")
    bias = float(row[headings.index("Bias")])
    assert bias == pytest.approx(answer["predictions"][0]["bias"], abs=0.005)
    lower = table_in(page, "Agreement")[3][1].replace("−", "-")
    assert float(lower) == pytest.approx(answer["agreement"]["low_limit"], abs=0.005)


def test_each_further_plot_can_be_downloaded(client):
    example = CALCULATORS["michaelis-menten"].example
    page = page_of(client, "michaelis-menten", **example, show=["transformed", "methods-plot"])
    addresses = set(re.findall(r'formaction="([^"]*figure=[^"]*)"', page))
    files = {
        client.post(f"/{each}", data={**example, "download": "svg"}).data for each in addresses
    }
    assert len(addresses) == len(files) == 5
    assert all(b"<svg" in content[:400] for content in files)


def test_an_unknown_between_the_blank_and_the_lowest_standard_is_flagged(client):
    standards = {"x": [0, 10, 20, 30], "y": [0.1, 1.0, 2.1, 2.9]}
    page = page_of(client, "linear", **standards, unknowns="Sample\tA\nlow\t0.5\nmid\t1.5")
    assert [row[4] for row in table_in(page, "Unknowns")[1:]] == ["Below the lowest standard", ""]
