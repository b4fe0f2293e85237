"""Seeded problems, against statsmodels, R and direct maximization."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

import leastwise
from leastwise.solvers.likelihood import problem
from tests.in_r import run_r

LINKS = {"logit": sm.families.links.Logit(), "probit": sm.families.links.Probit()}
KINDS = ["logit", "probit", "logit totals", "probit totals", "poisson", "poisson exposure"]
DOSES = np.array([0, 1, 2, 4, 8, 16.0])


def seeded(kind, seed, rows=60):
    """The fields of a problem, and a function that fits any of its terms in statsmodels."""
    rng = np.random.default_rng(seed)
    year, size, level = rng.normal(2000, 5, rows), rng.lognormal(-7, 0.5, rows), np.arange(rows) % 3
    terms = np.column_stack([np.ones(rows), year, size, level == 1, level == 2])
    linear = 0.08 * (year - 2000) + 300 * size - 0.5 * (level == 2)
    fields = {"x1": year, "x2": size, "x3": [*np.array(["a", "b", "c"])[level]], "rows": True}
    link, *has_sizes = kind.split()
    sizes = rng.integers(2, 30, rows) if has_sizes else np.ones(rows, int)
    if link == "poisson":
        y = rng.poisson(sizes * np.exp(linear))
        fields |= {"calculator": "poisson", "exposure": sizes if has_sizes else None}
        outcome, options = y, {"family": sm.families.Poisson()}
    else:
        y = rng.binomial(sizes, LINKS[link].inverse(linear))
        fields |= {"calculator": "logistic", "method": link, "trials": sizes if has_sizes else None}
        outcome, options = np.c_[y, sizes - y], {"family": sm.families.Binomial(LINKS[link])}

    def peer(kept=slice(None), offset=0.0):
        offset = offset + np.log(sizes) * (link == "poisson")
        return sm.GLM(outcome, terms[:, kept], offset=offset, **options).fit(tol=1e-13)

    return fields | {"y": y}, terms, peer


def column(fit, key):
    return [getattr(each, key) for each in fit.parameters.values()]


@pytest.mark.parametrize("kind", KINDS)
def test_estimates_tests_and_diagnostics_are_those_of_statsmodels(kind):
    fields, terms, peer = seeded(kind, len(kind))
    fit, full = leastwise.fit(**fields, predict_x=[[2003, 0.001, "c"]]), peer()
    np.testing.assert_allclose(column(fit, "value"), full.params, 1e-7)
    np.testing.assert_allclose(column(fit, "standard_error"), full.bse, 1e-6)
    figures = fit.deviance, fit.null_deviance, fit.aic, fit.dispersion
    expected = full.deviance, peer([0]).deviance, full.aic, full.pearson_chi2 / full.df_resid
    np.testing.assert_allclose(figures, expected, 1e-7)

    without = [[0, 2, 3, 4], [0, 1, 3, 4], [0, 1, 2]]
    rises = [peer(kept).deviance - full.deviance for kept in without]
    np.testing.assert_allclose([test.f * test.df1 for test in fit.term_tests], rises, 1e-6)
    assert fit.parameters["beta2"].p == pytest.approx(stats.chi2.sf(rises[1], 1), 1e-6)

    for place, (low, high) in enumerate(zip(column(fit, "low"), column(fit, "high"), strict=True)):
        others = np.arange(5) != place
        for end in (low, high):
            rise = peer(others, end * terms[:, place]).deviance - full.deviance
            assert rise == pytest.approx(stats.chi2.ppf(0.95, 1), 1e-6)

    [at], predicted = fit.predictions, full.get_prediction([[1, 2003, 0.001, 0, 1]], offset=0)
    expected = [*predicted.predicted_mean, *predicted.conf_int()[0]]
    np.testing.assert_allclose([at.y, at.mean_low, at.mean_high], expected, 1e-6)
    residuals = [row.deviance_residual for row in fit.rows]
    np.testing.assert_allclose(residuals, full.resid_deviance, atol=1e-6)
    leverages = full.get_hat_matrix_diag(observed=False)
    np.testing.assert_allclose([row.leverage for row in fit.rows], leverages, 1e-6)


@pytest.mark.parametrize("kind", ["logit", "probit totals", "poisson exposure"])
def test_many_rows_give_the_same_by_way_of_a_few(kind, monkeypatch):
    monkeypatch.setattr(problem, "_FEW_ROWS", 2000)
    fields, _, peer = seeded(kind, 2, rows=9000)
    fit, full = leastwise.fit(**fields | {"rows": False}), peer()
    np.testing.assert_allclose(column(fit, "value"), full.params, 1e-7)
    rise = peer([0, 2, 3, 4]).deviance - full.deviance
    assert fit.term_tests[0].f == pytest.approx(rise, 1e-4)
    margins = np.subtract(column(fit, "high"), column(fit, "value"))
    np.testing.assert_allclose(margins, 1.96 * full.bse, 0.03)


def test_r_gives_the_same_intervals_influence_and_robust_errors(tmp_path):
    fields, terms, _ = seeded("probit totals", 5, rows=30)
    np.savetxt(tmp_path / "rows", np.c_[fields["y"], fields["trials"], terms[:, 1:]])
    printed = run_r(
        f"""d <- read.table("{(tmp_path / "rows").as_posix()}")
        fit <- glm(cbind(V1, V2 - V1) ~ V3 + V4 + V5 + V6, binomial("probit"), d, epsilon = 1e-14)
        x <- model.matrix(fit) * sqrt(weights(fit, "working"))
        moves <- (x %*% vcov(fit)) * resid(fit, "pearson") / (1 - hatvalues(fit))
        cat(sprintf("%.12g", c(suppressMessages(confint(fit))[, 1], rstudent(fit),
          cooks.distance(fit), sqrt(colSums(moves^2)))))""",
        tmp_path,
    )
    lows, studentized, distances, errors = np.split(np.array(printed.split(), float), [5, 35, 65])
    fit = leastwise.fit(**fields)
    np.testing.assert_allclose(column(fit, "low"), lows, 1e-3)  # R interpolates its profile.
    np.testing.assert_allclose([row.studentized for row in fit.rows], studentized, 1e-5)
    np.testing.assert_allclose([row.cooks_distance for row in fit.rows], distances, 1e-5)
    robust = leastwise.fit(**fields, standard_errors="hc3")
    np.testing.assert_allclose(column(robust, "standard_error"), errors, 1e-5)


def test_the_area_counts_pairs_and_halves_their_ties():
    x, y = np.array([1, 1, 2, 2, 3, 3, 4, 4, 5]), np.array([0, 0, 1, 0, 0, 1, 1, 1, 1])
    area = stats.mannwhitneyu(x[y == 1], x[y == 0]).statistic / (5 * 4)
    assert leastwise.fit("logistic", x=x, y=y).auc == pytest.approx(area)
    grouped = leastwise.fit(
        "logistic", x=[1, 2, 3, 4, 5], y=[0, 1, 1, 2, 1], trials=[2, 2, 2, 2, 1]
    )
    assert grouped.auc == pytest.approx(area)
    table = leastwise.fit("logistic", x=x, y=y, cutoff=0.8).classification
    assert (table.true_yes, table.false_no, table.false_yes, table.true_no) == (3, 2, 0, 4)


def test_firths_estimates_add_a_half_to_each_cell_of_a_table():
    fit = leastwise.fit("logistic", x=[0, 1], y=[0, 7], trials=[9, 12])
    assert fit.parameters["beta1"].ratio.value == pytest.approx(7.5 / 5.5 / (0.5 / 9.5), 1e-8)
    counts = leastwise.fit("poisson", x=["a", "a", "b", "b"], y=[0, 0, 3, 4])
    assert counts.parameters["beta1[b]"].ratio.value == pytest.approx(7.5 / 0.5, 1e-8)
    assert "separation" in {note.code for note in counts.notes} & {note.code for note in fit.notes}


@pytest.mark.parametrize("link", LINKS)
def test_firths_estimates_maximize_the_penalized_likelihood(link):
    x, y = np.array([1, 2, 3, 4, 4, 6, 9.0]), np.array([0, 0, 0, 0, 1, 1, 1])
    terms, inverse = np.c_[np.ones(7), x], LINKS[link]

    def loss(values):
        mean = inverse.inverse(terms @ values)
        weights = inverse.inverse_deriv(terms @ values) ** 2 / (mean * (1 - mean))
        penalty = np.linalg.slogdet(terms.T * weights @ terms)[1] / 2
        return -stats.bernoulli.logpmf(y, mean).sum() - penalty

    best = optimize.minimize(loss, [0, 0], method="Nelder-Mead", tol=1e-11).x
    fit = leastwise.fit("logistic", x=x, y=y, method=link)
    np.testing.assert_allclose(column(fit, "value"), best, 1e-6)


def deviance_of_doses(dead, alpha, beta, natural):
    mean = natural + (1 - natural) * np.append(0, special.ndtr(alpha + beta * np.log10(DOSES[1:])))
    return -2 * stats.binom.logpmf(dead, 50, mean).sum()


def test_groups_with_natural_responses_share_a_slope():
    dead = [[5, 8, 15, 27, 40, 48], [0, 1, 4, 11, 24, 41]]
    fields = {"x": np.tile(DOSES, 2), "y": np.ravel(dead), "trials": 50, "group": [*"aaaaaabbbbbb"]}

    def loss(values):
        first, second, beta, natural = values
        return deviance_of_doses(dead[0], first, beta, natural) + deviance_of_doses(
            dead[1], second, beta, 0
        )

    best = optimize.minimize(
        loss, [-1, -2, 2, 0.1], method="Nelder-Mead", tol=1e-10, options={"maxfev": 5000}
    )
    a, b = leastwise.fit("lethal-dose", **fields, share="beta").groups
    found = [
        a.parameters["alpha"],
        b.parameters["alpha"],
        b.parameters["beta"],
        a.parameters["natural"],
    ]
    np.testing.assert_allclose([each.value for each in found], best.x, 1e-6)

    apart = leastwise.fit("lethal-dose", **fields)
    own = [
        deviance_of_doses(y, *column(g, "value")) for y, g in zip(dead, apart.groups, strict=True)
    ]
    assert apart.group_tests.parameters["beta"].f == pytest.approx(best.fun - sum(own), 1e-5)


def test_groups_that_share_a_slope_have_the_errors_of_a_model_with_a_category():
    rng = np.random.default_rng(3)
    dose, group = np.tile(DOSES[1:], 3), np.repeat(["a", "b", "c"], 5)
    y = rng.binomial(20, special.expit(np.log(dose / 4) + 0.6 * (group == "b")))
    terms = np.c_[group[:, None] == ["a", "b", "c"], np.log10(dose)]
    full = sm.GLM(np.c_[y, 20 - y], terms, sm.families.Binomial()).fit(tol=1e-13)
    fit = leastwise.fit(
        "lethal-dose", x=dose, y=y, trials=20, group=group, share="beta", method="logit"
    )
    errors = [each.parameters["alpha"].standard_error for each in fit.groups]
    np.testing.assert_allclose(
        [*errors, fit.groups[1].parameters["beta"].standard_error], full.bse, 1e-6
    )
    difference = fit.groups[1].differences["alpha"]
    assert difference.standard_error == pytest.approx(full.t_test([-1, 1, 0, 0]).sd.item(), 1e-6)


def test_overdispersed_groups_are_compared_as_by_a_quasi_binomial_model():
    dose, group = np.tile(DOSES[1:], 2), np.repeat(["a", "b"], 5)
    y = np.array([9, 8, 31, 27, 48, 1, 9, 6, 28, 29])
    terms, counts = np.c_[np.ones(10), np.log10(dose), group == "b"], np.c_[y, 50 - y]
    one, full = (sm.GLM(counts, x, sm.families.Binomial()).fit() for x in (terms[:, :2], terms))
    dispersion = full.pearson_chi2 / 7
    fit = leastwise.fit(
        "lethal-dose", x=dose, y=y, trials=50, group=group, share="beta", method="logit"
    )
    test = fit.sound.group_tests.whole
    assert (test.f, test.df2) == pytest.approx(((one.deviance - full.deviance) / dispersion, 7))
    error = fit.pairs[0].differences["alpha"].standard_error
    assert error == pytest.approx(full.bse[2] * np.sqrt(dispersion), 1e-5)


def test_fiellers_limits_are_where_the_band_meets_the_probability():
    fields = {"x": DOSES, "y": [0, 2, 3, 9, 12, 18], "trials": 20}
    fit = leastwise.fit("lethal-dose", **fields, predict_y=0.9)
    dose, [asked] = fit.derived["ld90"], fit.inverse_predictions
    low, high = fit.predict([dose.low, dose.high])
    assert [low.mean_high, high.mean_low] == pytest.approx([0.9, 0.9])
    assert [asked.x, asked.low, asked.high] == pytest.approx([dose.value, dose.low, dose.high])
    # Controls of which none died add nothing, not even a degree of freedom.
    dosed = leastwise.fit("lethal-dose", x=DOSES[1:], y=fields["y"][1:], trials=20)
    assert (fit.n, fit.dispersion, fit.aic) == pytest.approx((6, dosed.dispersion, dosed.aic))
