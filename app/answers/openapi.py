"""The API's description of itself, made from the declarations and the request and answer types."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from ..analysis.inputs import FIELDS, Fields, fields_of
from ..analysis.suggesting.suggestions import READING_FIELDS, SuggestionList
from ..models.catalogue import CALCULATORS, FAMILIES
from ..models.declaration import Calculator, Model, Predictors
from . import types

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_LIST = {"type": ["string", "array"], "description": "Values, as text or as an array."}
_FILE = {"type": "string", "contentMediaType": "application/octet-stream"}
_REFUSALS = {
    "413": "The request is over the size limit.",
    "422": "Bad input, or work past a limit.",
    "503": "The server is busy. Try again after Retry-After seconds.",
}


@cache
def calculator_list() -> types.CalculatorList:
    """Return the answer to `GET /api`, which lists every calculator."""
    return types.CalculatorList(
        calculators=[
            types.CalculatorEntry(
                name=each.name,
                title=each.title,
                family=family.name,
                model=each.printed,
                parameters=[parameter.name for parameter in each.parameters],
                methods=[method.name for method in each.methods],
                derived=[d.name for d in each.derived] if isinstance(each, Model) else [],
            )
            for family in FAMILIES
            for each in family.members
        ]
    )


@cache
def openapi_document() -> Json:
    """Return the OpenAPI 3.1 document for every calculator."""
    answers = (types.FitAnswer, types.GroupedAnswer, types.RankingAnswer, types.Refusal)
    parts = (
        Fields,
        types.GroupAnswer,
        types.GroupRankingAnswer,
        types.FailedGroupAnswer,
        types.CalculatorList,
        SuggestionList,
    )
    _, schemas = msgspec.json.schema_components([*answers, *parts], ref_template=_REFERENCE)
    schemas["FitAnswer"]["patternProperties"] = {
        r"^(population_)?sigma_x\d+$": {"type": ["number", "null"]}
    }
    shared = schemas.pop("Fields")["properties"]
    schemas |= {f"field.{name}": schema for name, schema in shared.items()}
    listed = {"200": _response("Every calculator.", _reference("CalculatorList"))}
    paths = {"/api": {"get": {"operationId": "list-calculators", "responses": listed}}}
    for name, calculator in CALCULATORS.items():
        schemas[f"request.{name}"] = _request(calculator, shared)
        paths[f"/api/{name}"] = {"post": _operation(calculator)}
    reading = {name: _reference(f"field.{name}") for name in READING_FIELDS}
    schemas["request.suggest"] = {"type": "object", "properties": reading}
    suggested = _response("The likeliest first.", _reference("SuggestionList"))
    about = "Suggest a fit", "The calculators that suit a table, each with its fields."
    paths["/api/suggest"] = {"post": _posted("suggest", *about, suggested)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Leastwise", "version": version("leastwise")},
        # Relative to this document, so that it holds under any path prefix.
        "servers": [{"url": ".."}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {s: _response(why, _reference("Refusal")) for s, why in _REFUSALS.items()},
        },
    }


def _reference(name: str) -> Json:
    return {"$ref": _REFERENCE.format(name=name)}


def _response(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _request(calculator: Calculator, shared: Json) -> Json:
    properties: Json = {}
    for name, spec in fields_of(calculator.name).items():
        properties[name] = _reference(f"field.{name}")
        if spec != FIELDS[name]:
            own = {"default": spec.default, "description": spec.hint}
            properties[name] = (
                shared[name] | own | ({"enum": [*spec.choices]} if spec.choices else {})
            )
    lists = ("x1", "x2") if calculator.predictors is Predictors.TWO else ("x",)
    properties |= dict.fromkeys((*lists, "y"), _LIST)
    patterns: Json = {} if calculator.predictors.count else {r"^x[1-9]\d*$": _LIST}
    if "fixed" in calculator.takes:
        properties |= {
            f"fix_{each.name}": {"type": "number", "description": f"Holds {each.symbol}."}
            for each in calculator.parameters
        }
        if isinstance(calculator, Model) and calculator.has_open_terms:
            patterns["^fix_"] = {"type": "number"}
    return {"type": "object", "properties": properties, "patternProperties": patterns}


def _operation(calculator: Calculator) -> Json:
    kinds = ["FitAnswer"] if isinstance(calculator, Model) else ["RankingAnswer"]
    if "group" in calculator.takes and isinstance(calculator, Model):
        kinds.append("GroupedAnswer")
    answered = _response(
        "The result, or the file that `download` asks for.", {"oneOf": [*map(_reference, kinds)]}
    )
    answered["content"]["*/*"] = {"schema": _FILE}
    description = f"{calculator.printed}. {calculator.purpose}"
    return _posted(calculator.name, calculator.title, description, answered)


def _posted(name: str, summary: str, description: str, answered: Json) -> Json:
    """Return an operation that takes its fields as JSON, as a form, or as a form with a file."""
    request = _reference(f"request.{name}")
    with_file = {"allOf": [request, {"type": "object", "properties": {"file": _FILE}}]}
    return {
        "operationId": name,
        "summary": summary,
        "description": description,
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {"schema": request},
                "application/x-www-form-urlencoded": {"schema": request},
                "multipart/form-data": {"schema": with_file},
            },
        },
        "responses": {"200": answered}
        | {status: {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS},
    }
