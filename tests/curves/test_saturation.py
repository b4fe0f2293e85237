import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from leastwise.fitting.options import Options
from leastwise.fitting.weighting import weight_by_rule
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from tests.samples import sample_of

fit_langmuir, fit_michaelis_menten = (
    CALCULATORS["langmuir"].fit,
    CALCULATORS["michaelis-menten"].fit,
)
# Treloar's puromycin data, treated cells.
S = np.repeat([0.02, 0.06, 0.11, 0.22, 0.56, 1.1], 2)
V = np.array([76.0, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200])
PUROMYCIN = sample_of(S, V)
ANSWERS = {
    "v-nlls": (212.68374314, 0.064121281682),
    "n-nlls": (220.00065525, 0.077575342287),
    "lineweaver-burk": (195.80270885, 0.048406533867),
    "eadie-hofstee": (193.86771075, 0.043523603575),
    "scatchard": (209.18268612, 0.056272400627),
    "hanes-woolf": (216.21689884, 0.067914866319),
}


def normal_distances(v_max, k_m, acf):
    """By a search along the curve for each point."""

    def distance(s, v):
        def squared(t):
            return (t - s) ** 2 + (acf * (v_max * t / (k_m + t) - v)) ** 2

        nearest = minimize_scalar(squared, bounds=(0, 2), options={"xatol": 1e-12})
        return np.sqrt(nearest.fun) * np.sign(v - v_max * s / (k_m + s))

    return np.array([*map(distance, S, V)])


@pytest.mark.parametrize("method", ANSWERS)
def test_each_method_in_both_notations(method):
    v_max, k_m = ANSWERS[method]
    fit = fit_michaelis_menten(PUROMYCIN, Options(method))
    assert fit.values == pytest.approx({"v_max": v_max, "k_m": k_m}, rel=1e-6)
    assert ({method, *fit.alternatives}, fit.notes) == (set(ANSWERS), ())
    isotherm = fit_langmuir(PUROMYCIN, Options(method))
    assert isotherm.values == pytest.approx({"gamma_max": v_max, "k": 1 / k_m}, rel=1e-6)
    assert isotherm.parameters[1].t == pytest.approx(fit.parameters[1].t, rel=0.1)

    assert fit.normal_distances.acf == pytest.approx(S.std() / V.std())
    unexplained = np.mean(normal_distances(v_max, k_m, fit.normal_distances.acf) ** 2) / S.var()
    assert [
        fit.normal_distances.eta_star_squared,
        isotherm.normal_distances.eta_star_squared,
    ] == pytest.approx([1 - unexplained] * 2)


@pytest.mark.parametrize("y", [V, 200 * S / (0.06 + S) + V / 1e6, V * 1e-120])
@pytest.mark.parametrize("method", [*ANSWERS][2:])
def test_a_line_beside_the_answer_has_the_figures_that_it_has_when_chosen(method, y):
    def figures(fit):
        line, points = fit.linearized.line, [np.array([0.5])]
        sums = [float(total) for row in line.normal_equations.sums for total in row]
        errors = [p.standard_error for p in (*fit.parameters, *line.parameters)]
        bands = [*fit.mean_variances(points), *line.mean_variances(points)]
        return [*fit.values.values(), *errors, *bands, *sums, line.r, line.statistics.r_squared]

    beside = fit_michaelis_menten(sample_of(S, y), Options()).alternatives[method]
    chosen = fit_michaelis_menten(sample_of(S, y), Options(method))
    assert figures(beside) == pytest.approx(figures(chosen), rel=1e-10, abs=0)


def test_the_profile_interval_of_km():
    k_m = fit_michaelis_menten(PUROMYCIN, Options()).parameters[1]
    expected = (0.008280949498, 0.046920342035, 0.086156913427)
    assert (k_m.standard_error, k_m.low, k_m.high) == pytest.approx(expected)


def test_normal_distances_sum_to_zero_with_a_given_factor():
    values = [*fit_michaelis_menten(PUROMYCIN, Options("n-nlls", acf=0.005)).values.values()]
    assert values == pytest.approx([219.98286, 0.07730849], rel=1e-5)
    assert normal_distances(*values, 0.005).sum() == pytest.approx(0, abs=1e-7)


def test_with_one_value_fixed_the_other_minimises_normal_distances():
    fit = fit_michaelis_menten(PUROMYCIN, Options("n-nlls", fixed={"k_m": 0.1}))
    best = minimize_scalar(
        lambda v: sum(normal_distances(v, 0.1, fit.normal_distances.acf) ** 2), (200, 250)
    )
    assert fit.values == pytest.approx({"v_max": best.x, "k_m": 0.1})


def test_n_nlls_has_jackknife_errors():
    fit = fit_michaelis_menten(PUROMYCIN, Options("n-nlls", acf=0.005))
    samples = (sample_of(np.delete(S, i), np.delete(V, i)) for i in range(12))
    refits = [fit_michaelis_menten(s, Options("n-nlls", acf=0.005)) for s in samples]
    errors = np.sqrt(11) * np.std([[*refit.values.values()] for refit in refits], axis=0)
    assert [p.standard_error for p in fit.parameters] == pytest.approx(errors)
    band = fit.mean_variances([np.array([0.3])])[0]
    at_point = [refit.surface.values([np.array([0.3])]) for refit in refits]
    assert band == pytest.approx(11 * np.var(at_point), rel=0.1)


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("method", sorted(ANSWERS.keys() - {"n-nlls"}))
@pytest.mark.parametrize("model", [fit_michaelis_menten, fit_langmuir])
def test_fixing_a_parameter_at_its_estimate_leaves_the_other(model, method, index):
    free = model(PUROMYCIN, Options(method))
    name, value = free.parameters[index].name, free.parameters[index].value
    held = model(PUROMYCIN, Options(method, fixed={name: value}))
    assert held.values == pytest.approx(free.values, rel=1e-9)
    assert held.parameters[1 - index].standard_error < free.parameters[1 - index].standard_error


def test_a_row_at_the_origin_is_left_out_of_the_lines_alone():
    fit = fit_michaelis_menten(sample_of([0, *S], [0, *V]), Options("hanes-woolf"))
    assert [*fit.values.values()] == pytest.approx(ANSWERS["hanes-woolf"])
    assert (fit.statistics.size, fit.linearized.line.sample.size) == (13, 12)
    assert "left out row 1." in fit.notes[0].message


def test_a_curve_that_bends_upwards_gets_a_warning():
    [note] = fit_michaelis_menten(sample_of(S, S + S**2 / 2), Options()).notes
    assert (note.code, "negative" in note.message) == ("undetermined", True)


def test_only_v_nlls_takes_weights():
    sample = sample_of(S, V, weighting=weight_by_rule("1/y", V, PUROMYCIN.rows, of_response=True))
    assert fit_michaelis_menten(sample, Options()).alternatives == {}
    with pytest.raises(InputError, match="only the v-NLLS method"):
        fit_michaelis_menten(sample, Options("n-nlls"))


def test_n_nlls_states_its_row_limit():
    fit = fit_michaelis_menten(sample_of(np.tile(S, 1000), np.tile(V, 1000)), Options())
    assert "n-nlls" not in fit.alternatives
    assert "at most 10,000 rows" in fit.notes[0].message
