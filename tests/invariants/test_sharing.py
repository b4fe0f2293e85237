"""Groups that share every parameter are the pooled fit, and a joint fit is checked like any."""

import numpy as np
import pytest
from scipy import stats

import leastwise
from tests.invariants.examples import MODELS, example_of, figures

SHARING = [name for name, model in MODELS.items() if "share" in model.takes]
DOSES = np.repeat(10 ** np.arange(-2, 2.1, 0.5), 2)


def codes(result):
    return {note.code for note in result.notes}


def twice(name):
    """Return the example with a second run beside it, and the group of each row."""
    fields = example_of(name)
    size, y = len(fields["y"]), fields["y"]
    again = y * np.random.default_rng(0).normal(1, 0.01, size)
    doubled = {k: np.tile(v, 2) if isinstance(v, np.ndarray) else v for k, v in fields.items()}
    is_measured = "weights" in MODELS[name].takes
    return doubled | ({"y": np.append(y, again)} if is_measured else {}), np.repeat([0, 1], size)


def assert_sharing_everything_is_pooling(name, fields, groups):
    pooled = leastwise.fit(name, **fields)
    joint = leastwise.fit(name, **fields, group=groups, share=list(pooled.parameters))
    assert joint.degrees_of_freedom == pooled.degrees_of_freedom
    assert joint.sse == pytest.approx(pooled.sse, nan_ok=True)
    for group in joint.groups:
        assert group.degrees_of_freedom == pooled.degrees_of_freedom
        assert figures(group, "value", "standard_error", "low", "high") == pytest.approx(
            figures(pooled, "value", "standard_error", "low", "high"), rel=1e-5, nan_ok=True
        )
    return pooled


@pytest.mark.parametrize("name", SHARING)
def test_sharing_everything_is_the_pooled_fit_with_weights_and_at_a_bound(name):
    model, (fields, groups) = MODELS[name], twice(name)
    if "weights" in model.takes:
        # The groups' mean weights differ, so each must be put on the scale of all.
        errors = np.linspace(1, 2, len(groups)) * (1 + 2 * groups)
        fields |= {"x_error" if "x_error" in model.takes else "y_error": errors, "errors": "scaled"}
    if "bounds" in model.takes:
        first = next(iter(leastwise.fit(name, **fields).parameters.items()))
        fields["bounds"] = f"{first[0]} >= {first[1].value + first[1].standard_error / 2:.12g}"
    pooled = assert_sharing_everything_is_pooling(name, fields, groups)
    assert ("at_bound" in codes(pooled)) == ("bounds" in fields)


@pytest.mark.parametrize("name", ["linear", "power", "exponential", "logarithmic", "dose-response"])
def test_sharing_everything_is_the_pooled_fit_by_default(name):
    assert_sharing_everything_is_pooling(name, *twice(name))


@pytest.mark.parametrize("weights", ["1/x2", "1/y", "1/fit2"])
@pytest.mark.parametrize("name", ["linear", "michaelis-menten"])
def test_sharing_everything_is_the_pooled_fit_with_a_rule_for_the_weights(name, weights):
    fields, _ = twice(name)
    lower_half = fields["x"] < np.median(fields["x"])
    assert_sharing_everything_is_pooling(name, fields | {"weights": weights}, lower_half)


def test_a_weighted_joint_curve_is_the_exact_joint_line():
    x, groups = np.arange(1.0, 17), np.repeat([0, 1], 8)
    y = np.random.default_rng(1).normal(3 + 2 * x + 5 * groups, 0.1 * x)
    fields = {"x": x, "y": y, "group": groups, "weights": "1/x2", "share": "b"}
    exact, searched = (
        leastwise.fit("formula", formula="a + b*x", bounds=bounds, **fields)
        for bounds in ("", "a < 1000")
    )
    roots = 1 / x
    design = np.c_[1 - groups, groups, x] * roots[:, None]
    solution, [sse], *_ = np.linalg.lstsq(design, y * roots)
    errors = np.sqrt(np.linalg.inv(design.T @ design).diagonal() * sse / 13)
    for fit in (exact, searched):
        assert figures(fit.groups[1], "value") == pytest.approx(solution[1:])
        assert figures(fit.groups[1], "standard_error") == pytest.approx(errors[1:])
    assert searched.group_tests.whole.f == pytest.approx(exact.group_tests.whole.f)


def test_a_bound_that_one_group_meets_gives_back_its_degree_of_freedom():
    random = np.random.default_rng(2)
    y = [low + 95 / (1 + DOSES) + random.normal(0, 2, DOSES.size) for low in (-8, 8)]
    fields = {"x": np.tile(DOSES, 2), "y": np.ravel(y), "group": np.repeat([0, 1], DOSES.size)}
    apart, together = (
        leastwise.fit("dose-response", **fields, bounds="bottom >= 0", share=share)
        for share in ("", "hill")
    )
    assert (apart.degrees_of_freedom, together.degrees_of_freedom) == (36 - 7, 36 - 6)


def test_a_difference_with_each_groups_own_errors_has_welchs_degrees_of_freedom():
    random, x = np.random.default_rng(3), np.append(np.arange(6.0), np.linspace(0, 5, 40))
    groups = np.repeat([0, 1], [6, 40])
    y = random.normal(x, np.where(groups, 0.1, 1))
    fit = leastwise.fit("linear", x=x, y=y, group=groups, standard_errors="hc3")
    variances = np.square([group.parameters["beta"].standard_error for group in fit.groups])
    welch = variances.sum() ** 2 / (variances**2 / [4, 38]).sum()
    difference = fit.groups[1].differences["beta"]
    margin = stats.t.ppf(0.975, welch) * variances.sum() ** 0.5
    assert difference.high - difference.value == pytest.approx(margin)


def test_a_wrong_curve_is_warned_of_whatever_is_shared():
    x, random = np.repeat(2.0 ** np.arange(-1, 7), 3), np.random.default_rng(4)
    y = [top * x**3 / (64 + x**3) + random.normal(0, 0.2, x.size) for top in (10, 15)]
    fields = {"x": np.tile(x, 2), "y": np.ravel(y), "group": np.repeat([0, 1], x.size)}
    for share in ("k_m", "v_max", "k_m, v_max"):
        fit = leastwise.fit("michaelis-menten", **fields, share=share)
        assert all("lack_of_fit" in codes(group) for group in fit.groups)


@pytest.mark.parametrize(("name", "slope"), [("linear", "beta"), ("logarithmic", "b")])
def test_parallel_lines_through_a_bend_are_warned_of(name, slope):
    x, groups = np.tile(np.arange(1.0, 13), 2), np.repeat([0, 1], 12)
    y = np.random.default_rng(5).normal(5 * groups + x + 0.15 * x**2, 0.2)
    fit = leastwise.fit(name, x=x, y=y, group=groups, share=slope)
    assert all("curvature" in codes(group) for group in fit.groups)


def test_the_rows_of_a_joint_fit_have_the_leverages_of_the_whole():
    x, groups = np.tile(np.arange(1.0, 9), 2) ** 2, np.repeat([0, 1], 8)
    y = np.random.default_rng(6).normal(x + groups)
    fit = leastwise.fit("linear", x=x, y=y, group=groups, share="beta", rows=True)
    basis = np.linalg.qr(np.c_[1 - groups, groups, x]).Q
    found = [row["leverage"] for group in fit.to_dict()["groups"] for row in group["rows"]]
    assert found == pytest.approx(np.square(basis).sum(axis=1))


@pytest.mark.parametrize("seed", range(2))
def test_an_inactive_compound_unsettles_no_other(seed):
    random = np.random.default_rng(seed)
    halves = np.append(10 ** random.uniform(-1, 1, 7), np.inf)
    y = 5 + 95 / (1 + DOSES / halves[:, None]) + random.normal(0, 4, (8, DOSES.size))
    fields = {"x": np.tile(DOSES, 8), "y": y.ravel(), "group": np.repeat(range(8), DOSES.size)}
    *active, flat = leastwise.fit("dose-response", **fields, share="bottom, top").groups
    assert not any(codes(group) & {"not_converged", "undetermined"} for group in active)
    assert codes(flat) & {"no_effect", "undetermined"}
