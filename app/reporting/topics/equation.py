"""The equation: how to read it, and the forms of it that other programs take."""

from collections.abc import Iterator

from ...reading import Column
from ..content import Paragraph, Place, ResultSection, Snippet
from ..single.formula_names import understanding
from ..single.named import NamedFit
from ..values import column_text
from .topic import Topic


def _remarks(named: NamedFit) -> Iterator[Paragraph]:
    if named.result.model.x_is_response and named.fit.values["beta"]:
        solved = named.equation.solved_for_predictor(named.variables)
        yield Paragraph(f"Solved for {named.predictor}: {solved}", "hint")
    if formula := named.result.data.formula:
        yield Paragraph(understanding(named, formula), "hint")


def _snippets(named: NamedFit) -> Iterator[Snippet]:
    equation, design = named.equation, named.result.data.design
    places = [
        f"{column.label or column.field} in {place}"
        for column, place in zip(design.columns[:4], equation.cells, strict=False)
    ]
    where = f"with {', '.join(places)}{', and so on' if design.columns[4:] else ''}"
    response, gives = design.response.column, ""
    if not equation.gives_response:
        gives = f"it gives {design.response.label}"
    elif response.date_origin:
        gives = f"it gives {_meaning_of(response)}"
    fields = zip(named.fit.sample.predictor_fields[:4], design.columns, strict=False)
    key = ", ".join(
        f"{field} is {what}" for field, column in fields if (what := _meaning_of(column))
    )
    yield Snippet("text", "Plain text", equation.text, key)
    yield Snippet(
        "spreadsheet", "Spreadsheet", equation.spreadsheet, "; ".join(filter(None, [where, gives]))
    )
    yield Snippet(
        "comma-spreadsheet", "Spreadsheet with decimal commas", equation.comma_spreadsheet
    )
    yield Snippet("python", "Python", equation.python, gives)
    yield Snippet("latex", "LaTeX", equation.latex)


def _meaning_of(column: Column) -> str:
    """Return what a column's numbers stand for."""
    return (
        f"{column.time_unit} since {column_text(0, column)}" if column.date_origin else column.label
    )


EQUATION = Topic(
    remarks=_remarks,
    sections=lambda named: [
        ResultSection("copies", lambda: _snippets(named), Place.FOLDED, "Copy the equation")
    ],
    keys=lambda named: {"equations": named.equation},
)
