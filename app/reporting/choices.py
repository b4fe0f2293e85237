"""What a request says about its report. No other file of this package reads the request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

from ..analysis.grouping.result import Group, GroupedFit
from ..analysis.inputs import FitInput, Request
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..messages import counted
from .content import Action, Paragraph


@dataclass(frozen=True)
class ReportOptions:
    """The few fields that a report quotes or follows, under their names in the request."""

    confidence: float
    cutoff: float
    count: int | None
    x_label: str
    y_label: str
    where: str
    exclude: str
    share: Sequence[str]
    show: Sequence[str]
    uses_table: bool


def options_of(data: FitInput) -> ReportOptions:
    """Return the options for the report on these data."""
    return ReportOptions(*_OPTIONS(data.request))


_OPTIONS = attrgetter(*(each.name for each in fields(ReportOptions)))


def chosen_order(result: Result) -> str:
    """Return the order that was chosen for the table of groups, such as "-Km", or else ""."""
    return chosen(result.data.request, "sort")


def chosen(request: Request, kind: str) -> str:
    """Return the last value among the `show` entries of the form kind:value, or else ""."""
    entries = [each for each in request.show if each.startswith(f"{kind}:")]
    return entries[-1].removeprefix(f"{kind}:") if entries else ""


def opened_group(result: Result) -> Group | None:
    """Return the group that the request opens as a full result, if there is one."""
    name = chosen(result.data.request, "group")
    groups = result.fitted if isinstance(result, GroupedFit) and name else []
    return next((group for group in groups if group.name == name), None)


def subject_of(result: Result) -> Result:
    """Return what the page and its files describe: the result or one group, with chosen errors."""
    group = opened_group(result)
    subject = group.result if group else result
    if chosen(result.data.request, "errors") != "usual":
        return subject
    return subject.with_usual_errors if isinstance(subject, SingleFit | GroupedFit) else subject


def error_choice(results: Sequence[SingleFit | GroupedFit]) -> Iterator[Paragraph]:
    """Yield the line that says which errors are shown, where a check has found others to trust.

    `results` are the whole result, and then each of its groups.
    """
    found = [each.checked.sound if isinstance(each, SingleFit) else each.sound for each in results]
    doubted = [(each, s.label) for each, s in zip(results, found, strict=True) if s and s.label]
    if not doubted:
        return
    allowance = " or ".join(dict.fromkeys(label for _, label in doubted))
    scope = "" if doubted[0][0] is results[0] else f" of {counted(len(doubted), 'group')}"
    if doubted[0][0].keeps_usual_errors:
        text = f"The errors and intervals{scope} are the usual ones, which these data put in doubt."
        press, value = f"Show those {allowance}", ""
    else:
        text = f"The errors and intervals{scope} are those {allowance}."
        press, value = "Show the usual ones", "usual"
    yield Paragraph(text, "hint", [Action(press, "set", fields={"show": f"errors:{value}"})])
