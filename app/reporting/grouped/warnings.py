"""Each group's warnings: in a word for the table of groups, and in full."""

from collections.abc import Iterator

from ...analysis.grouping.result import FailedGroup, Group, GroupedFit
from ...messages import Note, counted, listing
from ..content import Action, Cell, Paragraph, Place, Prose, ResultSection, ResultTable
from ..names import group_name
from ..notes import remedies_of

_MOST_TOLD_AT_ONCE = 2
"""The warnings of more groups than this would push the plot off the screen."""
_IN_A_WORD = {
    "at_bound": "At a bound",
    "error_bars": "Beyond its error bars",
    "influential": "Rests on one row",
    "not_converged": "Did not settle",
    "not_unique": "One of several lines",
}


def opening(group: Group | FailedGroup) -> Cell:
    """Return a group's name, as a button if it has a result to open."""
    return _opening(group.name, group.name) if isinstance(group, Group) else group.name


def in_a_word(group: Group | FailedGroup) -> str:
    """Return a word or two for each of a group's warnings."""
    if isinstance(group, FailedGroup):
        return "Not fitted"
    codes = dict.fromkeys(note.code for note in _warnings(group))
    return ", ".join(_IN_A_WORD.get(c) or c.replace("_", " ").capitalize() for c in codes)


def warning_paragraphs(result: GroupedFit) -> Iterator[Paragraph]:
    """Yield the warnings of a few groups in full, or else the names of the many that have some."""
    warned = _warned(result)
    if len(warned) > _MOST_TOLD_AT_ONCE:
        names = listing([group_name(result.data, group.name) for group in warned])
        yield Paragraph(f"{counted(len(warned), 'group')} have warnings: {names}.", "warning")
        return
    for group in warned:
        name, actions = group_name(result.data, group.name), []
        if isinstance(group, Group):
            actions = [action for note in _warnings(group) for action in remedies_of(note)]
            actions.append(_opening(group.name, f"Open {name}"))
        yield Paragraph(f"{name}: {_in_full(group)}", "warning", actions)


def warning_sections(result: GroupedFit) -> Iterator[ResultSection]:
    """Yield the table of warnings, if there were too many to tell above the plot."""
    if len(warned := _warned(result)) > _MOST_TOLD_AT_ONCE:
        rows = [(opening(group), _in_full(group)) for group in warned]
        table = ResultTable("Warnings by group", ["Group", Prose("Warning")], rows, len(rows) > 8)
        yield ResultSection("warnings", lambda: [table], Place.FOLDED, table.title, "Warnings")


def _opening(name: str, label: str) -> Action:
    return Action(
        label, "set", "", {"show": f"group:{name}"}, "" if label != name else f"Open {name}"
    )


def _warnings(group: Group) -> list[Note]:
    """Return a group's warnings. That it is flat is said in the summary and in the table."""
    return [n for n in group.result.notes if n.level == "warning" and n.code != "no_effect"]


def _warned(result: GroupedFit) -> list[Group | FailedGroup]:
    return [each for each in result.groups if isinstance(each, FailedGroup) or _warnings(each)]


def _in_full(group: Group | FailedGroup) -> str:
    if isinstance(group, FailedGroup):
        return f"Not fitted. {group.error}"
    return " ".join(note.message for note in _warnings(group))
