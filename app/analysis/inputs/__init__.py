"""The input side of an analysis: from fields to a `Request`, and from that to a `FitInput`."""

from .choosing import choices_of, choose, completed_choices
from .compared import SAME_Y, formula_lines, named_models, refusing_line
from .count_columns import counts_in
from .counting import counts_of, event_of, sizes_of
from .data import read_data
from .decoding import decode, field_meant, is_field
from .designing import design_of
from .discrete_response import refusal_of_labels
from .fields import FIELDS, FieldSpec, fields_of
from .fit_input import FitInput
from .questions import Questions, read_questions, read_request, with_prepared_unknowns
from .request import Fields, Request
from .source import open_source, opening_steps
from .values import data_value, is_blank, one_column_each, typed_value

__all__ = [
    "FIELDS",
    "SAME_Y",
    "FieldSpec",
    "Fields",
    "FitInput",
    "Questions",
    "Request",
    "choices_of",
    "choose",
    "completed_choices",
    "counts_in",
    "counts_of",
    "data_value",
    "decode",
    "design_of",
    "event_of",
    "field_meant",
    "fields_of",
    "formula_lines",
    "is_blank",
    "is_field",
    "named_models",
    "one_column_each",
    "open_source",
    "opening_steps",
    "read_data",
    "read_questions",
    "read_request",
    "refusal_of_labels",
    "refusing_line",
    "sizes_of",
    "typed_value",
    "with_prepared_unknowns",
]
