"""Columns that are computed from others: those of `compute`, and those that a formula needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..formula.ambiguities import logarithm_questions
from ..formula.pasted import script_of
from ..formula.script import plain_names
from ..headings import Headings, short_name
from ..messages import InputError, Note, named_rows
from ..reading import Choices, Limits, Table, assign_roles
from ..reading.choices import is_predictor
from .expressions import AGGREGATES, evaluate_over
from .scope import Scope

MAX_COLUMNS = 20
"""Each computed column is as long as the data."""
UNDEFINED = "undefined"
"""The code of the warning about rows in which a computed column has no value."""

_MOST_ROWS_NAMED = 1000
"""More rows than this are too many to offer for exclusion."""
_LINE_END = re.compile(r"\n|;(?=[^;\n]*=)")
_DEFINITION = re.compile(r"""\s*(?:(["'`])(.+?)\1|([^=<>!]*?))\s*(?:=(?!=)|<-|:=)(.*)""")


def with_computed_columns(table: Table, text: str, choices: Choices) -> Table:
    """Return the table with a column for each line such as "qe = (C0 - Ce)*V/m".

    A line that takes an existing heading replaces that column. A constant, such as "V = 0.05",
    becomes a column only if no later line uses it.
    """
    lines = [line for line in map(str.strip, _LINE_END.split(text)) if line[:1] not in ("", "#")]
    if len(lines) > MAX_COLUMNS:
        raise InputError("compute", f"At most {MAX_COLUMNS} columns can be computed.")
    constants: dict[str, float] = {}
    unused: dict[str, str] = {}
    roles = _unheaded_roles(table)
    for line in lines:
        heading, expression = _heading_and_expression(line)
        scope = Scope(table, choices, "compute", constants, roles)
        values = evaluate_over(expression, scope)
        unused = {name: each for name, each in unused.items() if name not in scope.used_constants}
        if values.ndim:
            constants.pop(short_name(heading), None)
            table = _with_column(table, heading, values, scope)
        elif np.isfinite(values):
            constants[short_name(heading)], unused[short_name(heading)] = float(values), heading
        else:
            raise InputError("compute", f"“{line[:60]}” is not a number.")
    for name, heading in unused.items():
        scope = Scope(table, choices, "compute", roles=roles)
        table = _with_column(table, heading, np.full(table.rows, constants[name]), scope)
    return table.with_notes(*logarithm_questions(text, "compute"))


def with_formula_columns(table: Table, formula: str, choices: Choices) -> Table:
    """Return the table with the columns that a typed model needs, each headed by its own text.

    These are a left side of several columns, as in killed/tested ~ …, and a test of a label, as in
    (Sex == "Male").
    """
    parts = [computed_left_side(formula, table.names), *_tests_of_labels(formula, table)]
    for part in dict.fromkeys(filter(None, parts)):
        scope = Scope(table, choices, "formula")
        values = np.broadcast_to(evaluate_over(part, scope), table.rows)
        table = _with_column(table, part, values, scope)
    return table


def with_default_roles_kept(choices: Choices, table: Table, limits: Limits) -> Choices:
    """Return the choices with x or y, where it is not chosen, as it was before any was computed.

    Otherwise, with ln(Dose) chosen as x, the column Dose would be left over to become y.
    """
    added = table.columns[table.width :]
    count = len(table.columns) - sum(not each.is_typed and each.moments is None for each in added)
    if count == len(table.columns) or (any(choices.x_columns) and choices.y_columns):
        return choices
    names = replace(table.names, all=table.headings[:count])
    before = replace(table, names=names, columns=table.columns[:count], added=count - table.width)

    def old(chosen: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in chosen if all(i < count for i in table.names.matches(name)))

    plain = replace(
        choices,
        x_columns=old(choices.x_columns),
        y_columns=old(choices.y_columns),
        y_error_column="".join(old([choices.y_error_column])),
        group_column="".join(old([choices.group_column])),
        extra_columns=(),
    )
    try:
        roles = assign_roles(before, plain, limits, ()).columns
    except InputError:  # The fit needs a computed column.
        return choices
    xs = tuple(table.names.value(each[0]) for role, each in roles.items() if is_predictor(role))
    return replace(
        choices,
        x_columns=choices.x_columns if any(choices.x_columns) else xs,
        y_columns=choices.y_columns or tuple(map(table.names.value, roles["y"])),
    )


def computed_left_side(formula: str, headings: Headings) -> str:
    """Return the formula's left side if it is more than a transform of one column, or else ""."""
    if not re.search("[=~∼]", formula):
        return ""
    model = script_of(formula, headings).model
    left = model.left
    names = [name for name in plain_names(left) if name.lower() not in AGGREGATES]
    is_aggregated = any(token.text.lower() in AGGREGATES for token in left[:-1])
    if (len(names) > 1 or is_aggregated) and any(map(headings.has, names)):
        end = model.right[0].position if model.right else len(formula)
        return re.sub(r"\s*(?:[=~∼]|<-|:=)\s*$", "", formula[left[0].position : end])
    return ""


def _tests_of_labels(formula: str, table: Table) -> Iterator[str]:
    right = script_of(formula, table.names).right_sides if re.search("[=!]=", formula) else []
    for column, sign, label, after in zip(right, right[1:], right[2:], right[3:], strict=False):
        if sign.text in ("==", "!=") and column.kind == label.kind == "name":
            index = table.names.in_formula(column.text)
            if index is not None and table.is_text(index):
                yield formula[column.position : after.position].rstrip()


def _heading_and_expression(line: str) -> tuple[str, str]:
    """Return the two sides of a line. A line with no name is its own heading."""
    if not (definition := _DEFINITION.fullmatch(line)):
        return line, line
    heading, expression = definition[2] or definition[3], definition[4].strip()
    if not expression:
        raise InputError("compute", f"Write what “{heading[:40]}” is after the =.")
    return heading or expression, expression


def _unheaded_roles(table: Table) -> Mapping[str, int]:
    """Return the columns that x and y stand for in a table that has no headings to name them by."""
    if table.lists:
        return {name: index for index, name in enumerate(table.lists)}
    return {} if any(table.headings) else dict(zip("xy", table.numeric, strict=False))


def _with_column(table: Table, heading: str, values: Floats, scope: Scope) -> Table:
    """Return the table with these values under this heading, and gaps where they are undefined."""
    notes = scope.notes
    if not (is_finite := np.isfinite(values)).all():
        values = np.where(is_finite, values, np.nan)
        rows = np.flatnonzero(~is_finite & ~scope.gaps()) + 1
        message = (
            f"{heading} has no value in {named_rows(rows)}, where a cell is no number or the "
            "result is undefined, as it is after a division by zero."
        )
        if not is_finite.any():
            raise InputError(scope.field, f"{heading} has no value in any row.")
        if len(rows):
            named = tuple(rows.tolist()) if len(rows) <= _MOST_ROWS_NAMED else ()
            notes = [*notes, Note(UNDEFINED, message, "warning", rows=named)]
    table = replace(table, inputs=table.inputs.union(scope.used)).with_notes(*notes)
    existing = [i for i, each in enumerate(table.headings) if heading in (each, short_name(each))]
    if not existing and heading in scope.roles:
        existing = [scope.roles[heading]]
    if len(existing) != 1 or scope.field != "compute":
        return table.with_column(heading, values)
    # After Time = Time/60, the unit in the old heading "Time (s)" would be wrong.
    headings = [
        heading if i in existing and each else each for i, each in enumerate(table.headings)
    ]
    table = replace(
        table.with_values(existing[0], values), names=replace(table.names, all=tuple(headings))
    )
    return table.with_notes(Note("column_replaced", f"{heading} holds the computed values."))
