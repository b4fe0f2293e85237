"""What the page shows of the form, and what its script must change in the one that it has."""

from ...analysis.inputs import is_field
from ...formula.tokens import FormulaError
from ...formula.variables import WhichVariableError
from ...plotting.choices import default_drawn
from ..forms.draft import Draft
from ..forms.fields import is_filled
from ..forms.layout import Layout
from ..forms.source import as_carried
from ..forms.steps import remember
from .grid_view import DataGrid, unknowns_grid
from .share import link_without_data, share_link

_MEANINGS = {
    "response": "Response",
    "variable": "From the data",
    "parameter": "To fit",
    "definition": "Defined",
    "unused": "Not used",
}


class FormView:
    """What the templates need besides the draft. Making it brings the form's memory up to date."""

    def __init__(self, draft: Draft) -> None:
        self._draft, memory, submission = draft, draft.memory, draft.submission
        if draft.result:
            self.link = share_link(draft)
            self.link_without_data = link_without_data(draft.result.data, draft.table)
        self.layout = Layout(draft)
        self.grid = DataGrid(draft, draft.table) if draft.table and draft.has_table else None
        self.unknowns = unknowns_grid(draft)
        remember(draft, self.grid.roles if self.grid else {})
        self.is_whole = "whole_form" in draft.fields or memory.controls != self.layout.checksum
        """Whether the script needs all the controls, since its form lacks the right ones."""
        memory.controls = self.layout.checksum

        has_text = is_filled(draft.fields, "table")
        self.is_from_file = draft.reads_file or bool(memory.source.file)
        self.is_too_long_to_edit = draft.has_table and not has_text
        has_other_parts = memory.source.sheets or memory.source.encoding
        is_needed = has_other_parts or not has_text or not draft.has_table
        is_wanted = self.is_from_file or not draft.uses_table
        self.carried_file: str | None = None
        """The file, if a later request may need it and no script holds it. Empty if too large."""
        if draft.file and is_needed and is_wanted and not submission.is_in_place:
            self.carried_file = as_carried(draft.file, submission.settings)

    def changes(self) -> dict[str, list[str]]:
        """Return the values that the script must put in the form, by field."""
        fields, sent = self._draft.fields, self._draft.submission.fields
        changes = {
            name: fields.getlist(name)
            for name in {*fields, *sent}
            if fields.getlist(name) != sent.getlist(name) and is_field(name)
        }
        drawn = fields.getlist("draw") or [*default_drawn(self._draft.calculator.name)]
        return changes | {"draw": drawn}

    def repeated(self) -> list[tuple[str, str]]:
        """Return the controls and sections that were asked for, which the next request repeats."""
        names = ("open",) if self._draft.result else ("open", "show")  # A result has its own.
        return [(name, value) for name in names for value in self._draft.fields.getlist(name)]

    def sheet(self) -> str:
        """Return the sheet that the table's text stands for, unless a note names it already."""
        table, sheets = self._draft.table, self._draft.memory.source.sheets
        is_named = table is None or any(note.code == "sheets" for note in table.notes)
        return self._draft.part("sheet") if sheets and not is_named else ""

    def formula_fault(self) -> tuple[str, str, str] | None:
        """Return the formula before, at and after the character at fault, if one is."""
        error = self._draft.error
        if (
            not isinstance(error, FormulaError)
            or error.position is None
            or error.field != "formula"
        ):
            return None
        text, place = self._draft.fields.get("formula", "").replace("\r\n", "\n"), error.position
        return text[:place], text[place : place + 1] or " ", text[place + 1 :]

    def variables(self) -> tuple[str, ...]:
        """Return the names in the formula of which the user must say which is x."""
        error = self._draft.error
        return tuple(error.choices) if isinstance(error, WhichVariableError) else ()

    def understood(self) -> dict[str, list[str]]:
        """Return the names in a typed formula, by what they were taken for."""
        result, table = self._draft.result, self._draft.table
        formula = result.data.formula if result else None
        names: dict[str, list[str]] = {}
        for each in formula.meanings if formula else ():
            heading = table.names.label(each.column) if table and each.column is not None else ""
            name = each.name if heading in ("", each.name) else f"{each.name} = “{heading}”"
            names.setdefault(_MEANINGS[each.role], []).append(name)
        return names
