"""What the request's `show` field chooses: a group to open, a set of errors, an order of rows."""

from collections.abc import Iterator, Sequence

from ..analysis.grouping.result import Group, GroupedFit
from ..analysis.inputs import Request
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..messages import counted
from .content import Action, Paragraph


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
