"""The equation in the forms that other programs take."""

from collections.abc import Iterator

from ..content import Place, Section, Snippet
from .named import NamedFit


def copy_sections(named: NamedFit) -> Iterator[Section]:
    yield Section("copies", lambda: _snippets(named), Place.FOLDED, "Copy the equation")


def _snippets(named: NamedFit) -> Iterator[Snippet]:
    equation, design = named.equation, named.result.data.design
    places = [
        f"{column.heading or column.field} in {cell}"
        for column, cell in zip(design.columns[:4], equation.cells, strict=False)
    ]
    where = f"with {', '.join(places)}{', and so on' if design.columns[4:] else ''}"
    gives = "" if equation.gives_response else f"; it gives {design.response.label}"
    fields = zip(named.fit.sample.predictor_fields[:4], design.columns, strict=False)
    key = ", ".join(f"{field} is {column.heading}" for field, column in fields if column.heading)
    yield Snippet("text", "Plain text", equation.text, key)
    yield Snippet("spreadsheet", "Spreadsheet", equation.spreadsheet, where + gives)
    yield Snippet(
        "comma-spreadsheet", "Spreadsheet with decimal commas", equation.comma_spreadsheet
    )
    yield Snippet("python", "Python", equation.python)
    yield Snippet("latex", "LaTeX", equation.latex)
