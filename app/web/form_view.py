"""What the page shows of the form: its controls, refilled, and the table's drop-downs."""

import base64
from dataclasses import dataclass
from functools import cached_property

from ..calculators.calculator import Predictors
from ..calculators.fields import Choice
from ..formula.tokens import FormulaError
from ..typography import subscripted
from .visit import COLUMN_FIELDS, Visit, column_values

_FOLDS = {
    "Options": (
        *("method", "exponent", "variance_ratio", "interactions", "fix_", "acf", "start"),
        *("weights", "x_error", "y_error", "errors"),
        *("confidence", "exclude", "decimal", "date_order"),
    ),
    "Predict": ("predict_x", "predict_y", "replicates"),
    "Plot": ("title", "x_label", "y_label", "x_scale", "y_scale", "azimuth"),
}
_MOST_COLUMNS_OFFERED = 500


@dataclass(frozen=True)
class Picker:
    """One drop-down of a table's columns."""

    name: str
    id: str
    label: str
    chosen: str
    blank: str
    """What choosing no column means."""


@dataclass(frozen=True)
class FormView:
    visit: Visit

    @property
    def can_add_list(self) -> bool:
        is_open = self.visit.calculator.predictors in (Predictors.ANY, Predictors.AS_IN_FORMULA)
        return is_open and len(self.visit.lists) <= self.visit.limits.predictors

    @property
    def folds(self) -> dict[str, list[str]]:
        form, leading = self.visit.form, self.visit.calculator.leading_fields
        fixed = [name for name in form._fields if name.startswith("fix_")]
        return {
            title: [
                name
                for entry in entries
                for name in (fixed if entry == "fix_" else [entry])
                if name in form and name not in leading
            ]
            for title, entries in _FOLDS.items()
        }

    def is_open(self, names: list[str]) -> bool:
        """A fold stays open while it holds a message, or anything that changes the answer."""
        fields = [self.visit.form[name] for name in names]
        return any(name in self.visit.errors for name in names) or any(
            field.data != field.default if isinstance(field, Choice) else field.data
            for field in fields
            if field.name not in _FOLDS["Plot"]
        )

    @cached_property
    def column_options(self) -> dict[str, str]:
        """Without a table, only those that were chosen."""
        table, form = self.visit.table, self.visit.form
        if table is None:
            return {v: v for name in COLUMN_FIELDS if name in form for v in form[name].data or ()}
        values = column_values(table)[:_MOST_COLUMNS_OFFERED]
        pairs = zip(values, table.headings, strict=False)
        return {value: _option_label(value, heading) for value, heading in pairs}

    def chosen(self, name: str) -> list[str]:
        """The columns really used, if the data were read."""
        table, report = self.visit.table, self.visit.report
        if table is None or report is None:
            return list(self.visit.form[name].data or ())
        dataset = report.dataset
        roles = dataset.predictors, [dataset.response], [dataset.x_error], [dataset.y_error]
        values, columns = column_values(table), roles[COLUMN_FIELDS.index(name)]
        places = [place for column in columns if column for place in column.positions]
        return [values[place - 1] for place in places]

    @property
    def pickers(self) -> list[Picker]:
        def picker(name: str, index: int, label: str, blank: str) -> Picker:
            chosen = "".join(self.chosen(name)[index : index + 1])
            return Picker(name, f"{name}-{index}" if index else name, label, chosen, blank)

        pickers = []
        if self.visit.calculator.predictors is not Predictors.ANY:
            for index, name in enumerate(self.visit.lists[:-1]):
                pickers.append(
                    picker("x_column", index, f"{subscripted(name)} column", "Automatic")
                )
        pickers.append(picker("y_column", 0, "y column", "Automatic"))
        if len(self.column_options) > len(self.visit.lists):
            for index in range(1, len(self.chosen("y_column")) + 1):
                pickers.append(picker("y_column", index, f"Replicate y, no. {index + 1}", "None"))
            for name in COLUMN_FIELDS[2:]:
                if name in self.visit.form:
                    pickers.append(picker(name, 0, f"Uncertainty of {name[0]}", "None"))
        return pickers

    @property
    def sheets(self) -> list[str]:
        table, fields = self.visit.table, self.visit.fields
        if table is not None and table.sheets:
            return list(table.sheets)
        return fields.getlist("sheets") if self.visit.workbook else []

    @property
    def kept_workbook(self) -> str:
        workbook = self.visit.workbook
        return base64.b64encode(workbook).decode() if workbook else ""

    @property
    def formula_fault(self) -> tuple[str, str, str] | None:
        """The formula before, at and after the character at fault."""
        error = self.visit.refusal
        if not isinstance(error, FormulaError) or error.position is None:
            return None
        text, place = self.visit.form["formula"].data, error.position
        return text[:place], text[place : place + 1] or " ", text[place + 1 :]


def _option_label(value: str, heading: str) -> str:
    if not heading:
        return f"Column {value.removeprefix('#')}"
    return heading if value == heading else f"{heading} ({value})"
