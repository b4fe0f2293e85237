"""Any result's description and summary."""

import numpy as np

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouped import GroupedFit
from ..analysis.run import Result
from ..analysis.single import SingleFit
from .content import Description
from .grouped.description import describe_groups
from .grouped.sentences import group_summary
from .ranking import describe_ranking
from .ranking_sentences import ranking_summary
from .single.description import describe_fit
from .single.named import NamedFit
from .single.sentences import fit_summary


@np.errstate(all="ignore")
def describe(result: Result) -> Description:
    """Return the sentences and tables that make up the page, the workbook and the printout."""
    match result:
        case SingleFit():
            return describe_fit(result)
        case GroupedFit():
            return describe_groups(result)
        case Ranking():
            return describe_ranking(result)


@np.errstate(all="ignore")
def summary(result: Result) -> str:
    """Return what was found, in a sentence or two."""
    match result:
        case SingleFit():
            return fit_summary(NamedFit(result))
        case GroupedFit():
            return group_summary(result)
        case Ranking():
            return ranking_summary(result)
