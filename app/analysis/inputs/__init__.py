"""The input side of an analysis: from fields to a `Request`, and from that to a `FitInput`."""

from .choosing import SAME_Y, choices_of, choose, formula_lines, named_models, refusing_line
from .count_columns import counts_in
from .counting import counts_of, event_of, sizes_of
from .data import read_data
from .decoding import (
    data_value,
    decode,
    field_meant,
    is_blank,
    is_field,
    one_column_each,
    typed_value,
)
from .discrete_response import refusal_of_labels
from .fields import FIELDS, FieldSpec, fields_of
from .fit_input import FitInput
from .questions import Questions, read_questions, read_request, with_prepared_unknowns
from .request import Fields, Request
from .source import open_source, opening_steps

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
    "counts_in",
    "counts_of",
    "data_value",
    "decode",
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
