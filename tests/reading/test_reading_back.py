"""A downloaded CSV, sent again with no choice of columns, gives the same fit."""

import io

import pytest

TABLE = (
    "Made-up readings\nday,dose,kind,batch,a,b,sd\n"
    "2024-01-01,1,=total,8,2.1,2.4,5%\n2024-01-03,2,'b;+1,4,3.7,3.1,4%\n"
    "2024-01-04,3,=total,4,6.2,6.6,5%\n2024-01-09,4,'b;+1,8,6.9,7.7,3%\n"
    "2024-01-11,5,=total,8,10.4,9.8,5%\n2024-01-12,7,'b;+1,4,12.1,12.9,4%\n"
    "2024-01-19,8,=total,4,16.3,15.2,2%\n2024-01-20,9,'b;+1,8,15.5,16.4,4%\n"
)


@pytest.mark.parametrize(
    ("calculator", "columns", "options"),
    [
        ("linear", {"x_column": "dose", "y_column": "a", "group_column": "kind"}, {}),
        (
            "linear",
            {"x_column": "dose", "y_column": "a", "group_column": "batch"},
            {"share": "beta"},
        ),
        ("linear", {"y_column": ["a", "b"], "y_as": "groups"}, {"time_unit": "hours"}),
        ("linear", {"y_column": ["a", "b"], "y_error_column": "sd", "exclude": "2:2"}, {}),
        ("linear", {"x_column": "dose", "y_column": "a"}, {"y_transform": "ln(y)"}),
        (
            "multiple",
            {"x_column": ["dose", "kind", "batch"], "y_column": "a", "categorical": "batch"},
            {},
        ),
        ("multiple", {"x_column": ["dose"], "y_column": "a"}, {"terms": "ln(b)"}),
        ("multiple", {"x_column": ["dose", "kind"], "y_column": "a"}, {"terms": "dose^2*kind"}),
    ],
)
def test_same_fit(client, api, calculator, columns, options):
    def figures(answer):
        fits = answer.get("groups", [answer])
        return {
            (fit.get("name"), name): parameter["value"]
            for fit in fits
            for name, parameter in fit["parameters"].items()
        }

    fields = {"table": TABLE, **columns, **options}
    csv = client.post(f"/{calculator}", data=fields | {"download": "csv"})
    assert csv.mimetype == "text/csv"
    again = client.post(
        f"/api/{calculator}", data=options | {"file": (io.BytesIO(csv.data), "a.csv")}
    )
    assert again.status_code == 200, again.text
    assert figures(again.json) == pytest.approx(figures(api(calculator, **fields)), rel=1e-9)
