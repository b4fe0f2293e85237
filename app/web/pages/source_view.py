"""What the form shows of where its table came from: the file, its sheets and their tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from ...analysis.fields import FIELDS, FieldSpec
from ..forms.draft import Draft
from ..forms.files import as_carried
from ..forms.lists import is_filled
from ..forms.memory import Memory
from ..forms.widgets import Specs, rendered
from ..serving.job import Job
from .outcome import Outcome

_MOST_BLOCKS_OFFERED = 500


@dataclass(frozen=True)
class SourceView:
    parts: Sequence[Markup]
    """The choices of a sheet and of a table in it."""
    is_file: bool
    carried_file: str
    is_too_large_to_carry: bool


def source_view(
    job: Job, draft: Draft, memory: Memory, parts: Specs, errors: Mapping[str, str]
) -> SourceView:
    """The page's script holds the file itself."""
    is_needed = bool(memory.sheets) or not is_filled(draft.fields, "table")
    file = draft.file if is_needed and not job.is_in_place else None
    carried = as_carried(file, job.settings) if file else ""
    controls = [*rendered(parts, draft.fields, errors).values()]
    return SourceView(controls, bool(memory.file), carried, bool(file) and not carried)


def part_specs(memory: Memory, outcome: Outcome) -> dict[str, FieldSpec]:
    specs = {}
    if memory.sheets:
        sheets = {"": "The first with data"} | {name: name for name in memory.sheets}
        specs["sheet"] = replace(FIELDS["sheet"], choices=sheets)
    if outcome.table and len(outcome.table.blocks) > 1:
        blocks = {"": "Automatic"} | {
            str(number): f"{number}. {block.title} ({block.rows:,} × {block.columns:,})"
            for number, block in enumerate(outcome.table.blocks[:_MOST_BLOCKS_OFFERED], 1)
        }
        specs["block"] = replace(FIELDS["block"], hint="", choices=blocks)
    return specs
