"""Warnings with their remedies, and what was read."""

from collections.abc import Iterator, Sequence

from ..analysis.data import Data
from ..messages import Note, listing
from ..typography import without_markup
from .content import Action, Paragraph
from .names import column_labels
from .single.rows import excluded_readings

_MOST_BUTTONS = 3
_MOST_NAMED = 50


def note_paragraphs(notes: Sequence[Note], data: Data) -> list[Paragraph]:
    """Warnings, then what was read, then the other notes."""
    warnings = [
        Paragraph(note.message, "warning", _remedies(note))
        for note in notes
        if note.level == "warning"
    ]
    others = [
        Paragraph(note.message, "hint", _remedies(note))
        for note in notes
        if note.level != "warning"
    ]
    return [*warnings, _reading(data), *_exclusions(data), *others]


def _remedies(note: Note) -> list[Action]:
    return [Action(each.label, "set", fields=each.fields) for each in note.remedies]


def _reading(data: Data) -> Paragraph:
    dataset, text = data.dataset, data.dataset.summary
    if data.request.uses_table:
        *predictors, response = map(without_markup, column_labels(data).values())
        text += f" {response} against {listing(predictors)}."
    actions = []
    if "group_column" in data.calculator.takes and not dataset.groups:
        actions = [
            Action(f"Group by {name}", "set", fields={"group_column": name})
            for name in dataset.group_candidates[:_MOST_BUTTONS]
        ]
    return Paragraph(text, "hint", actions)


def _exclusions(data: Data) -> Iterator[Paragraph]:
    dataset = data.dataset
    if not (targets := list(dict.fromkeys(excluded_readings(dataset, _MOST_NAMED)))):
        return
    names = []
    for target in targets:
        row, _, replicate = target.partition(":")
        of = (
            f" of {dataset.replicates.names[int(replicate) - 1]}"
            if dataset.replicates and replicate
            else ""
        )
        names.append(row + of)
    text = f"row{'s' if names[1:] else ''} {listing(names, _MOST_NAMED)}"
    if len(dataset.excluded_rows) > _MOST_NAMED:
        text = f"rows {data.request.exclude}"
    actions = [
        Action(f"Restore row {name}", "toggle_row", target)
        for name, target in zip(names, targets, strict=True)
    ]
    yield Paragraph(f"Excluded: {text}.", "hint", actions if len(actions) <= _MOST_BUTTONS else ())
