"""Errors by subject, against refits that leave each one out, and the warning that offers them."""

import numpy as np
import pytest
from scipy import stats

import leastwise

VISITS = 5


def study(seed, subjects=12, spread=2.0):
    """Each subject has a level of its own, and is in one of two arms that do not differ."""
    random, who = np.random.default_rng(seed), np.repeat(np.arange(subjects), VISITS)
    visit = np.tile(np.arange(1.0, VISITS + 1), subjects)
    score = 20 + visit + random.normal(0, spread, subjects)[who] + random.normal(0, 1, who.size)
    arm = np.array(["placebo", "drug"])[who % 2]
    return {
        "Who": [f"p{n}" for n in who],
        "Arm": arm.tolist(),
        "Visit": visit,
        "Score": score.round(2),
    }


def fit(table, calculator="linear", **fields):
    columns = {"x_column": "Visit", "y_column": "Score"}
    return leastwise.fit(calculator, table, **columns | fields).to_dict()


def jackknife(design, y, who, weights=1.0):
    """Returns the coefficients, and their covariance from leaving out each subject."""
    roots = np.sqrt(weights * np.ones(len(y)))

    def solved(rows):
        return np.linalg.lstsq((design * roots[:, None])[rows], (y * roots)[rows])[0]

    values = solved(slice(None))
    moves = np.array([solved(np.array(who) != each) for each in set(who)]) - values
    return values, moves.T @ moves


def codes_of(answer):
    parts = [answer, *answer.get("groups", [])]
    return {note["code"] for part in parts for note in part["notes"] if note["level"] == "warning"}


@pytest.mark.parametrize("weights", ["none", "1/x"])
def test_the_errors_are_those_of_leaving_out_each_subject(weights):
    table = {name: column[2:] for name, column in study(1).items()}
    x = table["Visit"]
    design, given = np.column_stack([x**0, x]), 1 / x if weights == "1/x" else 1.0
    values, covariance = jackknife(design, table["Score"], table["Who"], given)
    answer = fit(table, subject_column="Who", weights=weights)
    assert answer["covariance"]["matrix"] == pytest.approx(covariance)
    p = 2 * stats.t.sf(values[1] / covariance[1, 1] ** 0.5, 11)
    assert answer["parameters"]["beta"]["p"] == pytest.approx(p)
    usual = fit(table, subject_column="Who", weights=weights, standard_errors="usual")
    assert usual["parameters"] == fit(table, weights=weights)["parameters"]


@pytest.mark.parametrize("is_crossed", [False, True])
@pytest.mark.parametrize("share", ["", "beta"])
def test_groups_follow_the_subjects(is_crossed, share):
    table = study(2)
    if is_crossed:
        table["Who"] = [f"p{row // (2 * VISITS)}" for row in range(len(table["Who"]))]
    x, is_drug = table["Visit"], np.array(table["Arm"]) == "drug"
    design = np.column_stack([x**0, is_drug, x, *([] if share else [is_drug * x])])
    values, covariance = jackknife(design, table["Score"], table["Who"])
    p = 2 * stats.t.sf(abs(values[1]) / covariance[1, 1] ** 0.5, len(set(table["Who"])) - 1)
    answer = fit(table, subject_column="Who", group_column="Arm", share=share)
    assert answer["groups"][1]["differences"]["alpha"]["p"] == pytest.approx(p)
    assert answer["group_tests"]["parameters"]["alpha"]["p"] == pytest.approx(p)
    if share:
        error = answer["groups"][0]["parameters"]["beta"]["standard_error"]
        assert error == pytest.approx(covariance[2, 2] ** 0.5)


@pytest.mark.parametrize("calculator", ["michaelis-menten", "exponential", "poisson"])
def test_copies_of_a_subjects_rows_add_no_certainty(calculator):
    table = study(3)
    table["Score"] = table["Score"].round()
    copied = {name: np.tile(column, 3).tolist() for name, column in table.items()}
    once, thrice = (fit(each, calculator, subject_column="Who") for each in (table, copied))
    assert thrice["covariance"]["matrix"] == pytest.approx(
        np.array(once["covariance"]["matrix"]), rel=1e-4
    )


def test_unnamed_subjects_are_warned_of_and_allowed_for():
    answer = fit(study(4))
    (note,) = (each for each in answer["notes"] if each["code"] == "dependent_rows")
    named = fit(study(4), **note["remedies"][0]["fields"])
    assert answer["sound"]["parameters"]["alpha"]["low"] == named["parameters"]["alpha"]["low"]
    assert codes_of(named) == set()


def test_what_replicates_share_is_told_from_a_wrong_shape():
    random, x = np.random.default_rng(5), np.arange(1.0, 13)

    def codes(means, **fields):
        columns = {f"y{copy}": (means + random.normal(0, 0.1, 12)).round(3) for copy in (1, 2, 3)}
        return codes_of(leastwise.fit("linear", {"x": x} | columns, **fields).to_dict())

    jittered = 2 * x + random.normal(0, 1, 12)
    assert codes(jittered) == {"dependent_rows"}
    assert codes(jittered, standard_errors="cluster") == set()
    assert codes(2 * x + 0.1 * x * x) == {"lack_of_fit"}


def test_a_group_with_one_subject_is_refused_by_name():
    with pytest.raises(leastwise.InputError, match="without “p1”"):
        fit(study(6, subjects=3), subject_column="Who", group_column="Arm")


def test_subjects_bring_no_false_claims_and_independent_rows_no_warning():
    def differs(seed, **fields):
        claims = fit(study(seed), group_column="Arm", **fields)["claims"]
        return any(claim["kind"] == "differs" for claim in claims)

    assert sum(differs(seed, subject_column="Who") for seed in range(60)) <= 6
    assert sum(differs(seed) for seed in range(60)) <= 7
    assert sum("dependent_rows" in codes_of(fit(study(seed, spread=0))) for seed in range(100)) <= 1


@pytest.mark.parametrize("fields", [{}, {"subject_column": "Who"}])
@pytest.mark.parametrize("grouping", [{}, {"group_column": "Arm", "share": "beta"}])
def test_the_page_says_what_its_errors_allow_for(client, fields, grouping):
    table = study(7)
    rows = [[*table], *zip(*table.values(), strict=True)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    sent = {"table": text, "x_column": "Visit", "y_column": "Score"} | fields | grouping
    for download in ("xlsx", ""):
        response = client.post("/linear", data=sent | {"download": download})
        assert response.status_code == 200
    assert ("Allow for Who" in response.text) == (not fields)
    assert "allowing for each Who" in response.text or "allowing for the subjects" in response.text


def test_one_active_group_beside_a_flat_one_is_answered():
    doses, who = np.tile(10.0 ** np.arange(-2, 3), 12), np.repeat(np.arange(12), 5)
    y = np.where(who % 2, 100, 5 + 95 / (1 + doses)) + np.random.default_rng(77).normal(0, 3, 60)
    answer = leastwise.fit("dose-response", x=doses, y=y.round(1), group=who % 2, subject=who)
    assert "group 1 is inactive" in answer.summary.lower()
