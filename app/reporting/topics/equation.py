"""The equation: how to read it, and the forms of it that other programs take."""

from collections.abc import Iterator

from ...reading import Column
from ..content import Paragraph, Place, ResultSection, Snippet
from ..single.formula_names import understanding
from ..values import column_text
from .topic import Keys, Topic


class EquationTopic(Topic):
    """The remarks on how the equation is meant, and its copies."""

    def remarks(self) -> Iterator[Paragraph]:
        named = self.named
        if named.result.model.x_is_response and named.fit.values["beta"]:
            solved = named.equation.solved_for_predictor(named.variables)
            yield Paragraph(f"Solved for {named.predictor}: {solved}", "hint")
        if formula := named.result.data.formula:
            yield Paragraph(understanding(named, formula), "hint")

    def sections(self) -> Iterator[ResultSection]:
        yield ResultSection("copies", self._snippets, Place.FOLDED, "Copy the equation")

    def keys(self) -> Keys:
        return {"equations": self.named.equation}

    def _snippets(self) -> Iterator[Snippet]:
        named = self.named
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
            "spreadsheet",
            "Spreadsheet",
            equation.spreadsheet,
            "; ".join(filter(None, [where, gives])),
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
