"""Warnings with their remedies, and what was read."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ..analysis.inputs import FitInput
from ..messages import Note, listing
from ..typography import without_markup
from .choices import options_of
from .content import Action, Paragraph
from .names import column_labels
from .rows import named_exclusions

_MOST_BUTTONS = 3
"""More excluded rows than this are restored from the table of rows, and not from the note."""
_MOST_NAMED = 50
"""More than this are told as they were typed, where a range is short."""


def note_paragraphs(notes: Sequence[Note], data: FitInput) -> list[Paragraph]:
    """Return the warnings, then what was read, and then the other notes."""
    warnings = [_paragraph(note, "warning") for note in notes if note.level == "warning"]
    others = [_paragraph(note, "hint") for note in notes if note.level != "warning"]
    return [*warnings, _reading(data), *_exclusions(data), *others]


def remedies_of(note: Note) -> list[Action]:
    """Return a button for each remedy, which changes fields or moves to another calculator."""
    return [
        Action(each.label, "move" if each.calculator else "set", each.calculator, each.fields)
        for each in note.remedies
    ]


def _paragraph(note: Note, tone: Literal["warning", "hint"]) -> Paragraph:
    return Paragraph(
        note.message, "question" if note.code == "question" else tone, remedies_of(note)
    )


def _reading(data: FitInput) -> Paragraph:
    text = data.dataset.summary
    if options_of(data).uses_table:
        *predictors, response = map(without_markup, column_labels(data).values())
        text += f" {response} against {listing(predictors)}."
    return Paragraph(text, "hint")


def _exclusions(data: FitInput) -> Iterator[Paragraph]:
    dataset = data.dataset
    if not (named := dict(named_exclusions(dataset, _MOST_NAMED))):
        return
    text = f"row{'s' if len(named) > 1 else ''} {listing([*named.values()], _MOST_NAMED)}"
    if (~dataset.is_outside).sum() > _MOST_NAMED:
        text = f"rows {options_of(data).exclude}"
    actions = [Action(f"Restore row {name}", "toggle_row", each) for each, name in named.items()]
    yield Paragraph(f"Excluded: {text}.", "hint", actions if len(actions) <= _MOST_BUTTONS else ())
