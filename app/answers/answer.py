"""Any result as its answer, and any answer as JSON."""

import msgspec
import numpy as np

from ..analysis.grouped import FailedGroup, Group, GroupedFit
from ..analysis.ranking import Ranking
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..fitting.nested import FTest
from ..reporting.description import summary
from ..reporting.equations import printed_equation
from . import types
from .single import (
    by_name,
    claim_answers,
    copied,
    fit_answer,
    fit_keys,
    note_answers,
    reading_answer,
    row_keys,
    sigma_keys,
)

as_json = msgspec.json.Encoder(enc_hook=np.generic.item).encode


@np.errstate(all="ignore")
def answer_of(result: Result) -> types.Answer:
    match result:
        case SingleFit():
            return fit_answer(result)
        case GroupedFit():
            return _grouped(result)
        case Ranking():
            return _ranking(result)


def _grouped(result: GroupedFit) -> types.GroupedAnswer:
    tests = result.tests
    return copied(
        types.GroupedAnswer,
        result.pooled,
        calculator=result.model.name,
        method=result.fitted[0].result.fit.method,
        n=result.pooled.size,
        summary=summary(result),
        claims=claim_answers(result.claims),
        shared=result.shared,
        groups=[_group(group) for group in result.groups],
        group_tests=types.GroupTestsAnswer(
            whole=_test(tests.whole),
            parameters={n: copied(types.TestAnswer, t) for n, t in tests.parameters.items()},
            heights=_test(tests.heights),
        ),
        reading=reading_answer(result.data.dataset),
        notes=note_answers(result.notes),
    )


def _test(test: FTest | None) -> types.TestAnswer | None:
    return copied(types.TestAnswer, test) if test else None


def _group(group: Group | FailedGroup) -> types.GroupAnswer | types.FailedGroupAnswer:
    if isinstance(group, FailedGroup):
        return copied(types.FailedGroupAnswer, group)
    return types.GroupAnswer(
        name=group.name,
        differences=by_name(types.Difference, group.differences.values()),
        ratios=by_name(types.Interval, group.ratios.values()),
        **fit_keys(group.result),
    )


def _ranking(result: Ranking) -> types.RankingAnswer:
    ranking = [
        copied(
            types.RankedAnswer,
            entry,
            method=entry.method or None,
            formula=entry.formula or None,
            same_as=entry.same_as or None,
            equation=printed_equation(entry.fit, result.data.design).text,
            aicc=entry.fit.statistics.aicc,
            r_squared=entry.fit.statistics.r_squared,
            sse=entry.fit.statistics.sum_of_squares,
            parameters=by_name(types.BriefParameter, entry.fit.parameters),
        )
        for entry in result.entries
    ]
    best = result.single(result.entries[0])
    return types.RankingAnswer(
        calculator=result.data.calculator.name,
        method=best.fit.method,
        equation=ranking[0].equation,
        n=best.fit.sample.size,
        summary=summary(result),
        claims=claim_answers(result.claims),
        ranking=ranking,
        omitted=[
            copied(types.OmittedAnswer, each, formula=each.formula or None)
            for each in result.omitted
        ],
        reading=reading_answer(result.data.dataset),
        notes=note_answers(result.notes),
        **sigma_keys(best),
        **row_keys(best),
    )
