"""Any result's description and summary."""

import numpy as np

from ..analysis.grouped import GroupedFit
from ..analysis.ranking import Ranking
from ..analysis.run import Result
from ..analysis.single import SingleFit
from .content import Description
from .grouped.description import describe_groups
from .grouped.sentences import group_summary
from .ranking import describe_ranking, ranking_summary
from .single.description import describe_fit
from .single.named import NamedFit
from .single.sentences import fit_summary


def opened(result: Result) -> Result:
    """The group that the request opens, or else the result itself."""
    if isinstance(result, GroupedFit) and (name := chosen(result, "group")):
        return next((group.result for group in result.fitted if group.name == name), result)
    return result


def chosen(result: Result, kind: str) -> str:
    """The last value among the request's `show` entries of the form kind:value."""
    entries = [each for each in result.data.request.show if each.startswith(f"{kind}:")]
    return entries[-1].removeprefix(f"{kind}:") if entries else ""


@np.errstate(all="ignore")
def describe(result: Result) -> Description:
    match result:
        case SingleFit():
            return describe_fit(result)
        case GroupedFit():
            return describe_groups(result)
        case Ranking():
            return describe_ranking(result)


@np.errstate(all="ignore")
def summary(result: Result) -> str:
    """What was found, in a sentence or two."""
    match result:
        case SingleFit():
            return fit_summary(NamedFit(result))
        case GroupedFit():
            return group_summary(result)
        case Ranking():
            return ranking_summary(result)
