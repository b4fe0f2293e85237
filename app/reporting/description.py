"""Any result's description and summary."""

from dataclasses import replace

import numpy as np

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import GroupedFit
from ..analysis.run import Result
from ..analysis.single import SingleFit
from .content import Description
from .grouped.description import describe_groups
from .phrases import joined
from .preparation import condition_sentence, correction_sentences, preparation_sections
from .ranking import describe_ranking
from .ranking_sentences import ranking_summary
from .second_fit import second_fit_sections
from .single.description import describe_fit
from .single.named import NamedFit
from .topics.catalogue import narrative_of, narrative_of_groups


@np.errstate(all="ignore")
def describe(result: Result) -> Description:
    """Return the sentences and tables that make up the page, the workbook and the printout."""
    description = _description_of(result)
    keys = [section.key for section in description.sections]
    place = keys.index("groups") + 1 if "groups" in keys else 0
    added = [*second_fit_sections(result), *preparation_sections(result)]
    return replace(
        description,
        summary=joined([description.summary, condition_sentence(result.data)]),
        method=joined([description.method, correction_sentences(result.data)]),
        sections=[*description.sections[:place], *added, *description.sections[place:]],
    )


@np.errstate(all="ignore")
def summary(result: Result) -> str:
    """Return what was found, in a sentence or two."""
    return joined([_finding_of(result), condition_sentence(result.data)])


def _description_of(result: Result) -> Description:
    match result:
        case SingleFit():
            return describe_fit(result)
        case GroupedFit():
            return describe_groups(result)
        case Ranking():
            return describe_ranking(result)


def _finding_of(result: Result) -> str:
    match result:
        case SingleFit():
            return narrative_of(NamedFit(result.with_sound_errors)).summary()
        case GroupedFit():
            return narrative_of_groups(result).summary()
        case Ranking():
            return ranking_summary(result)
