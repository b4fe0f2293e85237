"""One submission's way from its fields to a report, keeping all that the page must show again."""

import base64
from functools import cached_property

import msgspec
import numpy as np

from ..analysis.decoding import decode
from ..analysis.run import Result, analyse
from ..calculators.catalogue import CALCULATORS as FORMS
from ..calculators.filling import fill_form, list_names
from ..messages import InputError
from ..models.catalogue import CALCULATORS
from ..reading.pairing import row_mask
from ..reading.tables import Table, open_file, open_text
from ..reporting.report import Report
from .fields import fields_by_name
from .moving import move
from .serving.job import Job
from .serving.settings import MEGABYTE

COLUMN_FIELDS = ("x_column", "y_column", "x_error_column", "y_error_column")
MOST_BYTES_KEPT = MEGABYTE


class Visit:
    def __init__(self, job: Job) -> None:
        self.job, self.calculator, self.limits = job, FORMS[job.name], job.settings.limits
        self.fields, self.upload = job.submission.fields.copy(), job.submission.upload
        self.action = self.fields.get("action", "")
        self.errors: dict[str, list[str]] = {}
        self.notes = move(job, self.fields) if self.action == "move" else []
        self.changed: set[str] = set()
        """Controls that the page's script must update."""
        self.table: Table | None = None
        self.result: Result | None = None
        self.report: Report | None = None
        self.refusal: InputError | None = None
        self.needs_file_again = False

        if self.fields.get("example"):
            for name, value in self.calculator.example.items():
                self.fields.setdefault(name, value)
        for button, name in (("preset", "formula"), ("turn_to", "azimuth")):
            if pressed := self.fields.get(button):
                self.fields[name] = pressed
                self.changed.add(name)
        self.form = fill_form(self.calculator, self.fields, self.limits, self.action == "add_list")

    @cached_property
    def lists(self) -> list[str]:
        return [*list_names(self.form), "y"]

    @property
    def has_lists(self) -> bool:
        return any(self.form.entry(name) for name in self.lists)

    @property
    def has_table(self) -> bool:
        return self.upload is not None or bool(self.form.entry("table"))

    @property
    def uses_table(self) -> bool:
        """With its tab chosen, a missing table is asked for, and never made up for by the lists."""
        source = self.fields.get("source")
        return source == "table" or (self.has_table and not (source and self.has_lists))

    @property
    def asks_for_result(self) -> bool:
        if self.action in ("refill", "add_list"):
            return False
        if self.action == "move" or "preset" in self.fields:
            has_model = "formula" not in self.form or bool(self.form.entry("formula"))
            return has_model and (self.has_lists or self.has_table)
        return (
            self.job.is_api or bool(self.job.body) or any(name in self.form for name in self.fields)
        )

    @cached_property
    def workbook(self) -> bytes | None:
        """An upload of several sheets, which the form carries so that another can be chosen."""
        if self.upload is not None:
            is_kept = (
                self.table and len(self.table.sheets) > 1 and len(self.upload) < MOST_BYTES_KEPT
            )
            return self.upload if is_kept else None
        try:
            return base64.b64decode(self.fields.get("workbook", "")) or None
        except ValueError:
            return None

    def calculate(self) -> None:
        try:
            if self.uses_table:
                self._open_table()
            if not self.asks_for_result:
                return
            if row := self.fields.get("toggle_row"):
                self._set("exclude", _toggled(self.form.entry("exclude"), row, self.limits.rows))
            fields = fields_by_name(self.fields) | {
                name: self.form[name].data for name in self.changed
            }
            fields["source"] = "table" if self.uses_table else "lists"
            if self.table:
                fields["table"] = "opened"
                fields |= {
                    name: self.form[name].data for name in COLUMN_FIELDS if name in self.form
                }
            request = decode(CALCULATORS[self.job.name], fields, self.limits)
            request = msgspec.structs.replace(request, notes=tuple(self.notes))
            self.result = analyse(request, self.limits, self.table)
            self.report = Report.of(self.result)
        except InputError as error:
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        self.errors |= error.by_field()
        self.refusal = error
        self.report = None

    def _set(self, name: str, value: str) -> None:
        self.form[name].data = value
        self.changed.add(name)

    def _open_table(self) -> None:
        sheet = self.form.entry("sheet")
        content = self.upload
        if content is None and sheet != self.fields.get("sheet_shown", sheet):
            content = self.workbook
        if content is not None:
            self.table = open_file(content, sheet, self.limits)
            if not self.job.is_api:
                text = self.table.as_text(MOST_BYTES_KEPT)
                self.needs_file_again = text is None
                self._set("table", text or "")
        elif self.has_table:
            self.table = open_text(self.form.entry("table"), self.limits)
        elif self.asks_for_result:
            again = "columns_shown" in self.fields
            raise InputError(
                "file", f"Choose {'the file again' if again else 'a file'}, or paste a table."
            )

        # The drop-downs were made for an earlier table if they name what this one lacks.
        if self.table and "columns_shown" in self.fields:
            chosen = [self.form[name] for name in COLUMN_FIELDS if name in self.form]
            offered = column_values(self.table)
            if any(value not in offered for field in chosen for value in field.data):
                for field in chosen:
                    field.data = []


def column_values(table: Table) -> list[str]:
    """What the drop-downs send for each column: its heading if that is its own, else its place."""
    folded = [heading.casefold() for heading in table.headings]
    return [
        heading if heading and folded.count(heading.casefold()) == 1 else f"#{place}"
        for place, heading in enumerate(table.headings, 1)
    ]


def _toggled(exclusions: str, row: str, most_rows: int) -> str:
    rows = np.flatnonzero(row_mask(exclusions, most_rows) ^ row_mask(row, most_rows)) + 1
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return ", ".join(
        f"{run[0]}-{run[-1]}" if run.size > 1 else f"{run[0]}" for run in runs if run.size
    )
