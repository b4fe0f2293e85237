"""A form on its way from what was sent to what is shown. `steps.py` takes it along that way."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ...analysis.inputs import Request
from ...analysis.run import Result
from ...formula.pasted import formula_shape
from ...messages import InputError, Note, listing
from ...models.declaration import Calculator, Predictors
from ...reading import Dataset, Limits, Table
from ..submission import Fields, Submission
from .fields import PART_FIELDS, is_chosen, label_of, predictor_lists
from .memory import FieldChecksums, Memory, checksum


@dataclass
class Draft:
    """A form's fields and memory, with the request, the table and the result that they give."""

    calculator: Calculator
    submission: Submission
    fields: Fields
    """The fields as the form will show them."""
    memory: Memory
    file: bytes | None
    """The file at hand, which may be kept only for its other sheets."""
    uses_table: bool
    reads_file: bool = False
    is_from_workbook: bool = False
    """Whether a saved analysis has taken the place of all that the form held."""
    is_other_source: bool = False
    """Whether the file or the text is another one than last time, and not a corrected one."""
    stale: list[str] = field(default_factory=list)
    """The fields that were set for other values. They are not used, but stay in the form until
    the new data have been fitted: half-typed data may be on their way back to the old ones."""
    notes: list[Note] = field(default_factory=list)
    """What the form did to the user's choices."""
    request: Request | None = None
    """The request without its faulty fields, so that the grid is shown whatever they are."""
    table: Table | None = None
    unknowns: Table | None = None
    result: Result | None = None
    error: InputError | None = None

    @property
    def limits(self) -> Limits:
        return self.submission.settings.limits

    @property
    def dataset(self) -> Dataset | None:
        """The data that were fitted, if any were."""
        return self.result.data.dataset if self.result else None

    @property
    def has_table(self) -> bool:
        """Whether a table was read. A single cell, as a stray key makes, is none."""
        return self.table is not None and self.table.rows * len(self.table.columns) > 1

    @property
    def is_other_table(self) -> bool:
        """Whether the source, or the part of it that is asked for, has changed."""
        changed = (
            self.has_changed(name) for name in PART_FIELDS if name in self.memory.source.part
        )
        return self.is_other_source or any(changed)

    @cached_property
    def predictors(self) -> int:
        """The number of predictors that the controls are for, once the fit has been tried."""
        if self.dataset:
            return len(self.dataset.predictors)
        if self.calculator.predictors is Predictors.AS_IN_FORMULA:
            return self.formula_shape()[0]
        return self.calculator.predictors.count or self.open_lists

    @property
    def open_lists(self) -> int:
        """The number of predictors' lists, on a calculator that takes any number of them."""
        at_first = 2 if "x2" in self.calculator.example else 1
        return max([at_first, *predictor_lists(self.fields).values()])

    def formula_shape(self) -> tuple[int, tuple[str, ...]]:
        """Return the number of predictors in the typed formula, and its parameters' names."""
        formula, variable = self.fields.get("formula", ""), self.fields.get("variable", "")
        return formula_shape(formula, self.table.headings if self.table else (), variable)

    def part(self, name: str) -> str:
        """Return the sheet, block, layout or encoding that is asked for; empty if automatic."""
        return self.fields.get(name, "") if is_chosen(self.fields, name) else ""

    def has_changed(self, name: str) -> bool:
        """Return whether that `part` is another one than last time."""
        return self.part(name) != self.memory.source.part.get(name)

    def checksums(self, names: Iterable[str]) -> FieldChecksums:
        """Return a checksum for each of these fields that is set, in the form or aside."""
        aside = self.memory.set_aside
        return {
            name: checksum(*aside.get(name) or self.fields.getlist(name))
            for name in names
            if name in aside or is_chosen(self.fields, name)
        }

    def carried_over(self, remembered: FieldChecksums) -> list[str]:
        """Return the fields that are still as remembered. Others were set for the new data."""
        return [name for name, now in self.checksums(remembered).items() if now == remembered[name]]

    def forget(self, names: Collection[str], reason: str) -> None:
        """Clear these fields, and tell the user which they were."""
        labels = [label_of(name) for name in names if is_chosen(self.fields, name)]
        for name in names:
            self.fields.poplist(name)
            self.memory.set_aside.pop(name, None)
        if labels:
            cleared = listing([*dict.fromkeys(labels)], 12)
            self.notes.append(Note("choices_cleared", f"Cleared, because {reason}: {cleared}."))
