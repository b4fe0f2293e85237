"""What the form shows of where its table came from: the file, its sheets and their tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from ...analysis.inputs import FIELDS, FieldSpec
from ...reading import ENCODINGS
from ..forms.draft import Draft
from ..forms.files import as_carried
from ..forms.lists import is_filled
from ..forms.widgets import Specs, rendered
from ..serving.job import Job
from .outcome import Outcome

_MOST_BLOCKS_OFFERED = 500


@dataclass(frozen=True)
class SourceView:
    parts: Sequence[Markup]
    """The menus of the sheet, the encoding and the table."""
    is_file: bool
    is_file_refused: bool
    """Whether a file was sent that holds no table, so that the script must let go of it."""
    is_too_long_to_edit: bool
    carried_file: str
    is_too_large_to_carry: bool


def source_view(
    job: Job, draft: Draft, outcome: Outcome, parts: Specs, errors: Mapping[str, str]
) -> SourceView:
    """Return the menus, and the file if a later request may need it and no script holds it."""
    source, has_text = draft.memory.source, is_filled(draft.fields, "table")
    is_needed = bool(source.sheets or source.encoding) or not has_text or not outcome.has_table
    is_wanted = draft.reads_file or bool(source.file)
    file = draft.file if is_needed and (is_wanted or not draft.uses_table) else None
    carried = as_carried(file, job.settings) if file and not job.is_in_place else ""
    return SourceView(
        [*rendered(parts, draft.fields, errors).values()],
        is_file=is_wanted,
        is_file_refused="file" in errors and not draft.reads_file,
        is_too_long_to_edit=outcome.has_table and not has_text,
        carried_file=carried,
        is_too_large_to_carry=bool(file) and not carried and not job.is_in_place,
    )


def part_specs(draft: Draft, outcome: Outcome) -> dict[str, FieldSpec]:
    """Return the menus of the sheet, the encoding and the table, where there is a choice."""
    specs = {}
    if sheets := draft.memory.source.sheets:
        unchosen = {} if draft.part("sheet") else {"": "Choose a sheet"}
        specs["sheet"] = replace(FIELDS["sheet"], choices=unchosen | {n: n for n in sheets})
    if (used := draft.memory.source.encoding) or draft.part("encoding"):
        automatic = "Automatic" if draft.part("encoding") else f"Automatic: {used}"
        encodings = {"": automatic} | ENCODINGS
        specs["encoding"] = replace(FIELDS["encoding"], hint="", choices=encodings)
    if outcome.table and len(outcome.table.blocks) > 1:
        blocks = {"": "Automatic"} | {
            str(number): f"{number}. {block.title} ({block.rows:,} × {block.columns:,})"
            for number, block in enumerate(outcome.table.blocks[:_MOST_BLOCKS_OFFERED], 1)
        }
        specs["block"] = replace(FIELDS["block"], hint="", choices=blocks)
    return specs
