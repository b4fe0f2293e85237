"""The form as it stands between what was sent and the request that is made of it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ...analysis.inputs import FIELDS
from ...messages import Note, listing
from ...models.declaration import Calculator
from ...reading import Table
from ..serving.submission import Fields
from .controls import COLUMN_FIELDS
from .lists import filled_lists, is_filled
from .memory import FieldChecksums, Memory, checksum

PART_FIELDS = ("sheet", "block", "layout")
"""The fields that say which of a source's tables is meant."""


@dataclass
class Draft:
    calculator: Calculator
    fields: Fields
    """The fields as the form will show them."""
    sent: Fields
    memory: Memory
    uses_table: bool
    file: bytes | None
    """The file at hand, which may be kept only for its other sheets."""
    reads_file: bool = False
    is_from_workbook: bool = False
    """Whether a saved analysis has taken the place of all that the form held."""
    is_other_source: bool = False
    """Whether the file or the text is another one than last time, and not a corrected one."""
    stale: list[str] = field(default_factory=list)
    """The fields that were set for other values. They are not used, but stay in the form until
    the new data have been fitted: half-typed data may be on their way back to the old ones."""
    unknowns: Table | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def has_data(self) -> bool:
        has_table = self.file is not None or is_filled(self.fields, "table")
        return has_table or bool(filled_lists(self.fields))

    @property
    def is_other_table(self) -> bool:
        """Return whether the source, or the part of it that is asked for, has changed."""
        before = self.memory.source.part
        changed = (before[name] != self.part(name) for name in PART_FIELDS if name in before)
        return self.is_other_source or any(changed)

    def part(self, name: str) -> str:
        """Return the sheet, block, layout or encoding that is asked for; empty if automatic."""
        return self.fields.get(name, "") if is_chosen(self.fields, name) else ""

    def choices(self, names: Iterable[str]) -> FieldChecksums:
        """Return a checksum for each of these fields that is set, in the form or aside."""
        aside = self.memory.set_aside
        return {
            name: checksum(*aside.get(name) or self.fields.getlist(name))
            for name in names
            if name in aside or is_chosen(self.fields, name)
        }

    def carried_over(self, remembered: FieldChecksums) -> list[str]:
        """Return the fields that are still as remembered. Others were set for the new data."""
        return [name for name, now in self.choices(remembered).items() if now == remembered[name]]

    def forget(self, names: Collection[str], reason: str) -> None:
        """Clear these fields, and tell the user which they were."""
        labels = [label_of(name) for name in names if is_chosen(self.fields, name)]
        for name in names:
            self.fields.poplist(name)
            self.memory.set_aside.pop(name, None)
        if labels:
            cleared = listing([*dict.fromkeys(labels)], 12)
            self.notes.append(Note("choices_cleared", f"Cleared, because {reason}: {cleared}."))

    def request_fields(self) -> tuple[Fields, list[Note]]:
        """Return the fields to calculate with, and notes on any that are left out.

        The form also holds those of its other tab, of other methods and of earlier values.
        """
        kept = ((name, each) for name, each in self.fields.lists() if name not in self.stale)
        fields = Fields({name: values for name, values in kept if any(values)})
        fields["source"] = "table" if self.uses_table else "lists"
        if "memory" not in self.fields:  # A link or a program means every field that it sends.
            return fields, []
        for name in ("n",) if self.uses_table else (*PART_FIELDS, *COLUMN_FIELDS, "y_as"):
            fields.poplist(name)
        return fields, _drop_options_of_other_methods(self.calculator, fields)


def is_chosen(fields: Fields, name: str) -> bool:
    """Return whether a field holds anything but its default."""
    is_default = name in FIELDS and fields.getlist(name) == [str(FIELDS[name].default)]
    return is_filled(fields, name) and not is_default


def label_of(name: str) -> str:
    """Return what a note calls a field."""
    if name in ("x_column", "y_column", "categorical"):
        return "the columns’ roles"
    if name in ("unknown_name_column", "unknown_columns", "dilution_column"):
        return "the roles of the unknowns’ columns"
    return f"“{FIELDS[name].label}”" if name in FIELDS else name.replace("fix_", "the fixed ")


def _drop_options_of_other_methods(calculator: Calculator, fields: Fields) -> list[Note]:
    """Remove them and say so: an exponent left in the form must not block a method with none."""
    notes = []
    for chosen in calculator.methods:
        if chosen.name == fields.get("method"):
            others = {name for method in calculator.methods for name in method.adds}
            for name in sorted(others - chosen.adds - calculator.takes):
                if is_filled(fields, name) and not FIELDS[name].is_default(fields.pop(name)):
                    message = f"“{FIELDS[name].label}” is not used by the method {chosen.label}."
                    notes.append(Note("option_unused", message))
    return notes
