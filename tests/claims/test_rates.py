"""Quick, seeded versions of benchmarks/claims.py."""

import numpy as np
import pytest
from scipy import stats

import leastwise
from tests.claims.effects import CURVES, are_claimed, design_of, share_claimed, typical_curve
from tests.claims.experiments import (
    NOTHING_THERE,
    SOMETHING_THERE,
    inhibition,
    near_the_threshold,
    share_of,
)
from tests.claims.sentences import contradictions


def most_by_chance(rate, trials):
    return stats.binom.ppf(0.995, trials, rate) / trials


def test_no_curve_in_the_library_finds_an_effect_in_noise_or_a_flat_line():
    random, rates = np.random.default_rng(0), {}
    for name, model in CURVES.items():
        points = design_of(model)
        curve = typical_curve(model, points)
        flat = np.full(len(curve), np.abs(curve).mean())
        responses = [flat, random.normal(curve, curve.std() / 20), random.normal(flat, flat / 10)]
        *known, rates[name] = are_claimed(model, points, responses)
        assert known == [False, True], name
    assert np.mean([*rates.values()]) <= most_by_chance(0.05, len(rates))


@pytest.mark.parametrize(
    "model",
    [CURVES["sine"], CURVES["gaussian"], "a*sin(w*x + p) + c"],
    ids=["sine", "peak", "typed"],
)
def test_a_search_for_a_period_or_a_place_is_allowed_for(model):
    noise = np.random.default_rng(1).normal(10, 1, (16, 30))
    assert share_claimed(model, [np.arange(1.0, 31)], noise) <= most_by_chance(0.05, 16)


@pytest.mark.parametrize("name", NOTHING_THERE)
def test_little_is_claimed_of_nothing(name):
    kind, experiment = NOTHING_THERE[name]
    trials = 4 if "dose" in name else 12 if kind == "differs" else 25
    assert share_of(kind, experiment, trials) <= most_by_chance(
        0.1 if "ρ" in name else 0.05, trials
    )


@pytest.mark.parametrize("name", SOMETHING_THERE)
def test_what_is_there_is_found(name):
    assert share_of(*SOMETHING_THERE[name], 3) > 0.5


def test_no_sentence_contradicts_its_numbers_or_its_claims():
    answers = (near_the_threshold(np.random.default_rng(seed)).to_dict() for seed in range(40))
    assert [fault for answer in answers for fault in contradictions(answer)] == []


def test_a_contradiction_would_be_seen():
    summary = (
        "y rises by 0.4 ± 0.3 per unit of x (95% interval −0.2 to 1.0). It finds none (p = 0.01)."
    )
    assert len([*contradictions({"summary": summary, "claims": [], "notes": []})]) == 3


def test_two_wild_points_do_not_hide_each_other():
    random, x = np.random.default_rng(0), np.geomspace(0.01, 100, 9).repeat(3)
    for _ in range(5):
        y, wild = random.normal(inhibition(x, 1), 3), random.choice(27, 2, replace=False)
        y[wild] += random.choice([-45, 45], 2)
        notes = leastwise.fit("dose-response", x=x, y=y.round(2)).notes
        assert [set(note.rows) for note in notes if note.code == "outlier"] == [set(wild + 1)]


def test_the_advised_weights_do_not_pull_the_fit_low():
    random, x = np.random.default_rng(3), np.geomspace(0.01, 1000, 11).repeat(12)
    y = (2 + 98 * x / (1 + x)) * random.normal(1, 0.12, len(x))
    [note] = leastwise.fit("dose-response", x=x, y=y).notes
    assert note.remedies[0].fields == {"weights": "1/fit2"}
