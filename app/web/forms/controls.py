"""Every control of the form: its place, when it appears, and what its value belongs to.

A control takes its label, hint, type and choices from its field in the `Request`, and a
calculator has it only if it takes that field.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from ...analysis.inputs import FieldSpec
from ...preparing.plates import plate_of
from . import adapting, conditions
from .draft import Draft
from .fields import COLUMN_FIELDS, is_filled
from .widgets import Specs


class Place(StrEnum):
    """Where a control stands. The places in `FOLDS` are folded under their names."""

    LEADING = "leading"
    """These stand above the data. A calculator's `leading` moves further controls here."""
    STEPS = "steps"
    """These stand below the grid, each folded under its own label."""
    WITH_THE_DATA = "with-the-data"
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
    """The declaration of the control for one field."""

    name: str
    """The name of the request's field."""
    when: Callable[[Draft], object] = lambda _: True
    """This tells whether the data call for the control. One that holds a value or an error is shown
    regardless, so that the value can be taken back."""
    adapt: Callable[[Draft, FieldSpec], Specs] = lambda _, spec: {spec.name: spec}
    """This returns the controls by their ids, with labels and choices that suit the data."""
    rows: int = 0
    """The height of its box, if it takes several lines of text."""
    scope: Scope = Scope.ANY_DATA


CONTROLS: Mapping[Place, tuple[Control, ...]] = {
    Place.LEADING: (Control("formula", rows=2), Control("variable", conditions.only_when_set)),
    Place.STEPS: (
        Control("plate_map", lambda draft: plate_of(draft.table), rows=5, scope=Scope.HEADINGS),
        Control("compute", lambda draft: draft.table, rows=2, scope=Scope.HEADINGS),
        Control("where", lambda draft: draft.table, rows=1, scope=Scope.HEADINGS),
        Control("blank", conditions.may_have_references, scope=Scope.HEADINGS),
        Control("control", conditions.may_have_references, scope=Scope.HEADINGS),
    ),
    Place.WITH_THE_DATA: (
        Control("trials", conditions.lacks_totals, rows=1, scope=Scope.VALUES),
        Control("percentages", conditions.only_when_set, scope=Scope.HEADINGS),
        Control("event", conditions.labels_of_y, adapting.event_menu, scope=Scope.HEADINGS),
        Control("unknown_rows", conditions.has_rows_without_x, scope=Scope.HEADINGS),
        Control("group_column", adapt=adapting.group_menu, scope=Scope.HEADINGS),
        Control("y_as", conditions.may_use_y_columns_otherwise, scope=Scope.HEADINGS),
        Control("share", adapt=adapting.share_boxes, scope=Scope.MODEL),
        Control("reference", adapt=adapting.reference_menus, scope=Scope.HEADINGS),
        Control("time_unit", conditions.has_dates),
    ),
    Place.MODELS: (
        Control("models", adapt=adapting.model_boxes),
        Control("formulas", rows=4),
    ),
    Place.OPTIONS: (
        Control("method", conditions.has_choice_of_method, scope=Scope.MODEL),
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
        Control("x_transform", lambda draft: not conditions.has_dates(draft)),
        Control("y_transform"),
        Control("weights", lambda draft: not conditions.has_uncertainties(draft)),
        Control("x_error", conditions.lacks_x_errors, rows=1, scope=Scope.VALUES),
        Control("y_error", conditions.lacks_y_errors, rows=1, scope=Scope.VALUES),
        Control("exposure", lambda draft: not draft.uses_table, rows=1, scope=Scope.VALUES),
        Control("errors", conditions.has_uncertainties),
        Control("standard_errors", adapt=adapting.standard_errors_menu),
        Control("confidence"),
        Control("fixed", adapt=adapting.fixed_boxes, scope=Scope.MODEL),
        Control("start", conditions.is_in_trouble, scope=Scope.MODEL),
        Control("bounds", scope=Scope.MODEL),
        Control("group", conditions.has_one_x_list, rows=1, scope=Scope.VALUES),
        Control("subject", conditions.only_when_set, rows=1, scope=Scope.VALUES),
        Control("exclude", scope=Scope.VALUES),
        Control("missing", conditions.may_hold_codes, scope=Scope.VALUES),
        Control("layout", conditions.may_lie_in_rows),
        Control("decimal", conditions.may_have_either_decimal_mark, scope=Scope.VALUES),
        Control("date_order", conditions.may_hold_dates, scope=Scope.VALUES),
    ),
    Place.PREDICT: (
        Control("predict_x", adapt=adapting.prediction_box, rows=1),
        Control("predict_y", lambda draft: draft.predictors == 1, rows=1),
        Control("replicates", lambda draft: is_filled(draft.fields, "predict_y")),
        Control("cutoff"),
        Control("derive", rows=1, scope=Scope.MODEL),
        Control("unknowns", lambda draft: draft.predictors == 1, rows=3),  # Above its grid.
    ),
    Place.PLOT: (
        Control("title", scope=Scope.HEADINGS),
        Control("x_label", adapt=adapting.x_label_box, scope=Scope.HEADINGS),
        Control("y_label", scope=Scope.HEADINGS),
        Control("x_scale", conditions.x_may_suit_log_axis, scope=Scope.MODEL),
        Control("y_scale", conditions.y_may_suit_log_axis),
        Control("x_min", scope=Scope.HEADINGS),
        Control("x_max", scope=Scope.HEADINGS),
        Control("y_min", scope=Scope.HEADINGS),
        Control("y_max", scope=Scope.HEADINGS),
        Control("draw"),
        Control("curves", conditions.only_when_set, rows=2, scope=Scope.MODEL),
        Control("points", conditions.has_repeated_x),
        Control("size"),
        Control("azimuth", lambda draft: draft.predictors == 2),
    ),
}

_DECLARED = {control.name: control for controls in CONTROLS.values() for control in controls}

GRID_FIELDS = tuple(name for name in COLUMN_FIELDS if name not in _DECLARED)
"""The column fields that have no control but the grid."""


def fields_in(*scopes: Scope) -> tuple[str, ...]:
    """Return the names of the fields whose controls have any of these scopes."""
    return tuple(name for name, control in _DECLARED.items() if control.scope in scopes)
