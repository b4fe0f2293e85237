"""Any result as its answer, and any answer as JSON."""

import io
from functools import cache
from typing import Any

import msgspec
import numpy as np

from ..analysis.comparing.candidates import Candidate
from ..analysis.comparing.evidence import RankedModel
from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import Comparisons, FailedGroup, Gaps, Group, GroupedFit
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..reporting.description import summary
from ..reporting.second_fit import group_values
from ..reporting.single.named import NamedFit
from ..reporting.tables import row_table
from ..reporting.topics.catalogue import topics_of
from ..reporting.topics.least_squares import sigmas
from . import types
from .filling import filled

Keys = dict[str, Any]

as_json = msgspec.json.Encoder(enc_hook=np.generic.item).encode


@np.errstate(all="ignore")
def answer_of(result: Result) -> types.Answer:
    """Return what the API and Python give for a result."""
    match result:
        case SingleFit():
            fields = (column.field for column in result.dataset.predictors)
            kind = _with_sigmas(tuple(field for field in fields if field != "x"))
            return filled(kind, fit_keys(result))
        case GroupedFit():
            return filled(types.GroupedAnswer, _grouped_keys(result))
        case Ranking():
            return filled(types.RankingAnswer, _ranking_keys(result))


@cache
def _with_sigmas(fields: tuple[str, ...]) -> type[types.FitAnswer]:
    """Return the type of an answer that has sigma_x1, sigma_x2 and so on for these fields."""
    added = [(f"{kind}sigma_{x}", types.Figure) for x in fields for kind in ("", "population_")]
    return msgspec.defstruct("FitAnswer", added, bases=(types.FitAnswer,), kw_only=True)  # type: ignore[return-value]


def _common_keys(result: Result) -> Keys:
    dataset = result.data.dataset
    headings = {column.field: column.heading for column in (*dataset.predictors, dataset.response)}
    reading = {"summary": dataset.summary, "rows_given": dataset.rows_given, "headings": headings}
    return {
        "calculator": result.data.calculator.name,
        "summary": summary(result),
        "claims": result.claims,
        "reading": reading,
        "notes": result.notes,
    }


def fit_keys(result: SingleFit) -> Keys:
    """Return one fit's keys: those that every fit has, its statistics, and those of its topics."""
    named = NamedFit(result)
    keys = _common_keys(result) | _lead_keys(named)
    for topic in topics_of(named):
        keys |= {each.key: each.value.value for each in topic.statistics() if each.key}
        keys |= topic.keys()
    return keys


def _lead_keys(named: NamedFit) -> Keys:
    """Return the keys that a ranking also has, for its best model."""
    fit = named.fit
    keys: Keys = {
        "method": fit.method,
        "equation": named.equation.text,
        "n": fit.sample.size,
        "degrees_of_freedom": fit.statistics.degrees_of_freedom,
    }
    if named.result.data.request.rows:
        # They are JSON already, since a million rows would take seconds as objects.
        row_table(named).write_json(content := io.BytesIO())
        keys["rows"] = msgspec.Raw(content.getvalue())
    return keys


def _grouped_keys(result: GroupedFit) -> Keys:
    return (
        _common_keys(result)
        | vars(result.pooled)
        | {
            "method": result.fitted[0].result.fit.method,
            "n": result.pooled.size,
            "shared": result.shared,
            "groups": [_group(each, result.comparisons) for each in result.groups],
            "reference": result.comparisons.reference or None,
            "pairs": [
                vars(pair) | vars(pair.gaps) for pair in result.with_sound_errors.comparisons.pairs
            ],
            "across_groups": result.across_groups,
            "group_tests": result.tests,
            "group_values": group_values(result),
            "sound": result.sound,
        }
    )


def _group(
    group: Group | FailedGroup, compared: Comparisons
) -> types.GroupAnswer | types.FailedGroupAnswer:
    if isinstance(group, FailedGroup):
        return filled(types.FailedGroupAnswer, group)
    gaps = compared.from_reference.get(group.name, Gaps())
    return filled(types.GroupAnswer, fit_keys(group.result) | vars(group) | vars(gaps))


def _ranking_keys(result: Ranking) -> Keys:
    leader = NamedFit(result.leader.result)
    keys = _common_keys(result) | _ranked_lists(result)
    if not result.groups:
        return keys | _lead_keys(leader) | {each.key: each.value.value for each in sigmas(leader)}
    groups = [
        filled(
            types.GroupRankingAnswer,
            _common_keys(each) | _ranked_lists(each) | {"name": name},
        )
        if isinstance(each, Ranking)
        else types.FailedGroupAnswer(name=name, error=each.message)
        for name, each in result.groups.items()
    ]
    return keys | {
        "method": leader.fit.method,
        "equation": leader.result.model.printed,
        "groups": groups,
    }


def _ranked_lists(result: Ranking) -> Keys:
    """Return the keys that a ranking has both for all the rows and for one group."""
    return {
        "n": result.leader.statistics.size,
        "ranking": [*map(_ranked_keys, result.entries)],
        "omitted": [_candidate_keys(each) | {"reason": each.refusal} for each in result.omitted],
        "nested_tests": [
            vars(each.test) | {"simpler": each.simpler.title, "fuller": each.fuller.title}
            for each in result.nested_tests
        ],
    }


def _candidate_keys(candidate: Candidate) -> Keys:
    fields = candidate.fields
    degree = int(fields["degree"]) if "degree" in fields else None
    return {
        **fields,
        "degree": degree,
        "calculator": candidate.model.name,
        "title": candidate.title,
        "fields": fields,
    }


def _ranked_keys(entry: RankedModel) -> Keys:
    named, statistics, is_of_groups = (
        NamedFit(entry.result),
        entry.statistics,
        len(entry.results) > 1,
    )
    return _candidate_keys(entry.candidate) | {
        "same_as": entry.same_as or None,
        "delta": entry.delta,
        "equation": entry.result.model.printed if is_of_groups else named.equation.text,
        "aicc": statistics.aicc,
        "weight": entry.weight,
        "r_squared": statistics.r_squared,
        "sse": statistics.sum_of_squares,
        "parameters": {} if is_of_groups else {row.name: row for row in named.parameters},
    }
