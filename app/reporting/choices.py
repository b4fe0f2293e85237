"""What the request's `show` field chooses: a group to open, a set of errors, an order of rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..analysis.grouped import Group, GroupedFit
from ..analysis.request import Request
from ..analysis.run import Result
from ..analysis.single import SingleFit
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
    if isinstance(subject, GroupedFit):
        groups = (
            replace(each, result=each.result.with_usual_errors) if isinstance(each, Group) else each
            for each in subject.groups
        )
        return replace(subject, groups=tuple(groups))
    return subject.with_usual_errors if isinstance(subject, SingleFit) else subject


def error_choice(fits: Iterable[SingleFit]) -> Iterator[Paragraph]:
    """Yield the line that says which errors are shown, where a check has found others to trust."""
    doubted = [(fit, fit.checked.sound) for fit in fits if fit.checked.sound]
    labels = " or ".join(dict.fromkeys(sound.label for _, sound in doubted))
    if not doubted:
        return
    if doubted[0][0].sound:
        text = f"Errors, intervals and tests are those {labels}."
        press, value = "Show the usual ones", "usual"
    else:
        text = "These are the usual errors and intervals, which the warning puts in doubt."
        press, value = f"Show those {labels}", ""
    yield Paragraph(text, "hint", [Action(press, "set", fields={"show": f"errors:{value}"})])
