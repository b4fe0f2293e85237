"""Every control of the form, and every role that a column can have, is declared here.

A control takes its label, hint, type and choices from its field in the `Request`, and a
calculator has it only if it takes that field.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from ...analysis.inputs import FieldSpec
from . import conditional_controls as conditional
from .situation import Situation


class Place(StrEnum):
    """Where a control stands. The places in `FOLDS` are folded under their names."""

    LEADING = "Above the data"
    STEPS = "Below the grid, each folded under its own label"
    WITH_THE_DATA = "Below the data"
    MODELS = "Models"
    OPTIONS = "Options"
    PREDICT = "Predict"
    PLOT = "Plot"


FOLDS = (Place.MODELS, Place.OPTIONS, Place.PREDICT, Place.PLOT)


class Scope(Enum):
    """What a choice belongs to, and so when the form forgets it."""

    ANY_DATA = auto()
    """It stays until the user changes it."""
    HEADINGS = auto()
    """It speaks of columns, and goes with a table that has other headings."""
    VALUES = auto()
    """It speaks of one set of values, and goes with any other."""
    MODEL = auto()
    """It speaks of one model's parameters, and does not move to another calculator."""


@dataclass(frozen=True)
class Control:
    name: str
    """The name of the request's field."""
    when: Callable[[Situation], object] | None = None
    """Tells whether the data call for the control. One that holds a value or an error is shown
    regardless, so that the value can be taken back."""
    adapt: Callable[[Situation, FieldSpec], Mapping[str, FieldSpec]] | None = None
    """Returns the controls to show by their ids, where labels or choices depend on the data."""
    rows: int = 0
    """The height of its box, if it takes several lines of text."""
    scope: Scope = Scope.ANY_DATA


@dataclass(frozen=True)
class ColumnRole:
    """A role, other than x and y, that one column can be given in the grid."""

    name: str
    label: str

    @property
    def field(self) -> str:
        """Return the name of the request's field that holds the column."""
        return f"{self.name}_column"


COLUMN_ROLES = (
    ColumnRole("x_error", "± x"),
    ColumnRole("y_error", "± y"),
    ColumnRole("group", "Group"),
    ColumnRole("subject", "Subject"),
    ColumnRole("trials", "Out of"),
    ColumnRole("exposure", "Exposure"),
)

CONTROLS: Mapping[Place, tuple[Control, ...]] = {
    # A calculator's `leading` moves further controls here.
    Place.LEADING: (Control("formula", rows=2), Control("variable", conditional.only_when_set)),
    Place.STEPS: (
        Control("plate_map", conditional.has_plate, rows=5, scope=Scope.HEADINGS),
        Control("compute", conditional.has_table, rows=2, scope=Scope.HEADINGS),
        Control("where", conditional.has_table, rows=1, scope=Scope.HEADINGS),
        Control("blank", conditional.may_have_references, scope=Scope.HEADINGS),
        Control("control", conditional.may_have_references, scope=Scope.HEADINGS),
    ),
    Place.WITH_THE_DATA: (
        Control("trials", conditional.lacks_totals, rows=1, scope=Scope.VALUES),
        Control("percentages", conditional.only_when_set, scope=Scope.HEADINGS),
        Control("event", conditional.has_labels_as_y, conditional.event_menu, scope=Scope.HEADINGS),
        Control("unknown_rows", conditional.has_rows_without_x, scope=Scope.HEADINGS),
        Control("group_column", adapt=conditional.group_column_menu, scope=Scope.HEADINGS),
        Control("y_as", conditional.may_use_y_columns_otherwise, scope=Scope.HEADINGS),
        Control("share", adapt=conditional.shared_parameter_boxes, scope=Scope.MODEL),
        Control("reference", adapt=conditional.reference_menus, scope=Scope.HEADINGS),
        Control("time_unit", conditional.has_dates),
    ),
    Place.MODELS: (
        Control("models", adapt=conditional.model_boxes),
        Control("formulas", rows=4),
    ),
    Place.OPTIONS: (
        Control("method", conditional.has_choice_of_method, scope=Scope.MODEL),
        Control("degree"),
        Control("count"),
        Control("shape"),
        Control("baseline"),
        Control("exponent"),
        Control("variance_ratio"),
        Control("acf"),
        Control("interactions"),
        Control("squares"),
        Control("terms", rows=2),
        Control("x_transform", conditional.lacks_dates),
        Control("y_transform"),
        Control("weights", conditional.lacks_uncertainties),
        Control("x_error", conditional.lacks_error_column("x_error"), rows=1, scope=Scope.VALUES),
        Control("y_error", conditional.lacks_error_column("y_error"), rows=1, scope=Scope.VALUES),
        Control("exposure", conditional.lacks_table, rows=1, scope=Scope.VALUES),
        Control("errors", conditional.has_uncertainties),
        Control("standard_errors", adapt=conditional.standard_errors_menu),
        Control("confidence"),
        Control("fixed", adapt=conditional.fixed_parameter_boxes, scope=Scope.MODEL),
        Control("start", conditional.is_in_trouble, scope=Scope.MODEL),
        Control("bounds", scope=Scope.MODEL),
        Control("group", conditional.has_one_x_list, rows=1, scope=Scope.VALUES),
        Control("subject", conditional.only_when_set, rows=1, scope=Scope.VALUES),
        Control("exclude", scope=Scope.VALUES),
        Control("missing", conditional.may_hold_codes, scope=Scope.VALUES),
        Control("layout", conditional.may_lie_in_rows),
        Control("decimal", conditional.may_have_either_decimal_mark, scope=Scope.VALUES),
        Control("date_order", conditional.may_hold_dates, scope=Scope.VALUES),
    ),
    Place.PREDICT: (
        Control("predict_x", adapt=conditional.prediction_box, rows=1),
        Control("predict_y", conditional.has_one_predictor, rows=1),
        Control("replicates", conditional.finds_x_from_y),
        Control("cutoff"),
        Control("derive", rows=1, scope=Scope.MODEL),
        Control("unknowns", conditional.has_one_predictor, rows=3),  # Last, above its grid.
    ),
    Place.PLOT: (
        Control("title", scope=Scope.HEADINGS),
        Control("x_label", adapt=conditional.x_label_box, scope=Scope.HEADINGS),
        Control("y_label", scope=Scope.HEADINGS),
        Control("x_scale", conditional.x_spans_decades, scope=Scope.MODEL),
        Control("y_scale", conditional.y_spans_decades),
        Control("x_min", scope=Scope.HEADINGS),
        Control("x_max", scope=Scope.HEADINGS),
        Control("y_min", scope=Scope.HEADINGS),
        Control("y_max", scope=Scope.HEADINGS),
        Control("draw"),
        Control("curves", conditional.only_when_set, rows=2, scope=Scope.MODEL),
        Control("points", conditional.has_repeated_x),
        Control("size"),
        Control("azimuth", conditional.has_two_predictors),
    ),
}

_DECLARED = {control.name: control for controls in CONTROLS.values() for control in controls}

COLUMN_FIELDS = ("x_column", "y_column", "categorical", *(role.field for role in COLUMN_ROLES))
"""The fields whose values name columns of the table."""
GRID_FIELDS = tuple(name for name in COLUMN_FIELDS if name not in _DECLARED)
"""The column fields that have no control but the grid."""


def fields_in(*scopes: Scope) -> tuple[str, ...]:
    """Return the names of the fields whose controls have any of these scopes."""
    return tuple(name for name, control in _DECLARED.items() if control.scope in scopes)
