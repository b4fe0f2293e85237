import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT

DATES = {"x": ["2024-01-01", "2024-02-01", "2024-03-05", "2024-04-01"], "y": [1, 2, 4, 4]}
CATEGORY = {"dose": EIGHT["x"], "kind": [*"abababab"], "y": EIGHT["y"]}


@pytest.fixture(scope="module")
def document(client):
    return client.get("/api/openapi.json").json


@pytest.fixture(scope="module")
def check(client, document):
    """Send a request, which must match its schema, as the answer must, with no key left over."""
    schemas = {
        name: schema | {"additionalProperties": False} if "properties" in schema else schema
        for name, schema in document["components"]["schemas"].items()
    }

    def match(content, value):
        schema = content["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": {"schemas": schemas}}).validate(value)

    def send(name, fields):
        operation = document["paths"][f"/api/{name}"]["post"]
        match(operation["requestBody"], fields)
        match(operation["responses"]["200"], client.post(f"/api/{name}", json=fields).json)

    return send


def test_the_document_is_valid(document):
    validate(document)
    assert {*document["paths"]} == {
        "/api",
        "/api/suggest",
        *(f"/api/{name}" for name in CALCULATORS),
    }


def test_the_index_lists_every_calculator(client):
    entries = {entry["name"]: entry for entry in client.get("/api").json["calculators"]}
    assert [*entries] == [*CALCULATORS]
    assert entries["langmuir"]["parameters"] == ["gamma_max", "k"]
    assert entries["langmuir"]["family"] == "adsorption"


@pytest.mark.parametrize("name", CALCULATORS)
def test_each_example_matches_the_document(check, name):
    check(name, {field: text for field, text in CALCULATORS[name].example.items() if field != "n"})


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("linear", EIGHT | {"group": [*"aaaabbbc"], "predict_x": 2, "rows": True}),
        ("linear", EIGHT | {"y_error": 0.1, "derive": "x0 = -alpha/beta", "fix_alpha": 1}),
        ("linear", EIGHT | {"unknowns": "Sample,A,B\nS1,3,3.2", "predict_y": [3, 90]}),
        ("linear", DATES | {"predict_x": "2024-05-01", "predict_y": 3}),
        ("x-on-y", EIGHT | {"predict_x": 3, "predict_y": 3}),
        ("robust", EIGHT | {"method": "theil-sen"}),
        ("method-comparison", EIGHT | {"predict_x": [2]}),
        ("hill", EIGHT | {"group": [*"abababab"], "share": ["h"]}),
        ("compare", EIGHT | {"formulas": "a*sqrt(x)", "models": ["linear"], "rows": True}),
        (
            "plane",
            {**CALCULATORS["plane"].example, "n": 12, "squares": True, "predict_x": [[1, 2]]},
        ),
        ("multiple", {"table": CATEGORY, "x_column": ["dose", "kind"], "predict_x": [[3, "b"]]}),
    ],
)
def test_other_answers_match_the_document(check, name, fields):
    check(name, fields)


def test_the_check_notices_a_refusal(check):
    with pytest.raises(Exception, match="not valid under any"):
        check("linear", {"x": [1], "y": [1, 2]})
