"""Correct digits on NIST's reference problems: `python -m benchmarks.accuracy`.

Every tool runs with its default settings, and returns its estimates and their standard errors.
With the argument `pyeq3` it times the search with no start beside that package's instead.
"""

import re
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from itertools import starmap
from pathlib import Path
from string import ascii_uppercase

import lmfit
import numpy as np
import statsmodels.api as sm
from scipy.optimize import curve_fit

from benchmarks.harness import milliseconds, print_table
from leastwise.fitting.options import Options
from leastwise.formula.evaluation import evaluate
from leastwise.formula.expression import Equation
from leastwise.formula.parser import parse
from leastwise.models.catalogue import LIBRARY
from leastwise.solvers.exact.models import fit_linear_terms
from tests.curves.declaring import fit_formula
from tests.curves.nist import as_start, digits, linear_problems, nonlinear_problems
from tests.samples import sample_of


def terms_of(problem):
    """For each of NIST's coefficients B0, B1, …, the predictors that it multiplies."""
    orders = {name: int(name[1:]) for name in problem.values}
    if len(problem.sample.predictors) == 1:
        return {name: (0,) * order for name, order in orders.items()}
    return {name: (order - 1,) if order else () for name, order in orders.items()}


def design_of(problem):
    columns = np.array(problem.sample.predictors)
    return np.column_stack([columns[list(t)].prod(axis=0) for t in terms_of(problem).values()])


def model_of(problem):
    predictors = problem.sample.predictors
    expression = parse(problem.formula, len(predictors))
    return lambda values: evaluate(
        Equation(expression, dict(zip(problem.values, values, strict=True))), predictors
    )


def estimates_of(fit, problem):
    found = {parameter.name: parameter for parameter in fit.parameters}
    return np.transpose([(found[n].value, found[n].standard_error) for n in problem.values])


def run_r(problem, columns, formula, start=None):
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
        rows = np.column_stack([problem.sample.response, *columns.values()])
        np.savetxt(table.name, rows, "%.17g", ",", header=",".join(["y", *columns]), comments="")
        starts = as_start(start).split(", ") if start else []
        command = ["Rscript", Path(__file__).with_suffix(".R"), table.name, formula, *starts]
        printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    if not printed:
        raise RuntimeError("R found no fit")
    return np.array(printed.replace("NA", "nan").split(), dtype=float).reshape(2, -1)


def leastwise_linear(problem):
    fixed = {} if "B0" in problem.values else {"B0": 0}
    fit = fit_linear_terms(problem.sample, {"B0": (), **terms_of(problem)}, Options(fixed=fixed))
    return estimates_of(fit, problem)


def r_linear(problem):
    return run_r(problem, dict(zip(problem.values, design_of(problem).T, strict=True)), "y ~ 0 + .")


def statsmodels_linear(problem):
    fit = sm.OLS(problem.sample.response, design_of(problem)).fit()
    return fit.params, fit.bse


def leastwise_nonlinear(problem, start):
    options = Options(start=start or {})
    return estimates_of(fit_formula(problem.formula, problem.sample, options), problem)


def r_nonlinear(problem, start):
    columns = dict(zip(problem.sample.predictor_fields, problem.sample.predictors, strict=True))
    formula = "y ~ " + problem.formula.replace("arctan", "atan")
    return run_r(problem, columns, formula, start or dict.fromkeys(problem.values, 1))


def scipy_nonlinear(problem, start):
    model, first = model_of(problem), [*(start or dict.fromkeys(problem.values, 1.0)).values()]
    values, covariance = curve_fit(lambda _, *v: model(v), None, problem.sample.response, first)
    return values, np.sqrt(np.diag(covariance))


def lmfit_nonlinear(problem, start):
    model, response = model_of(problem), problem.sample.response
    first = lmfit.create_params(**(start or dict.fromkeys(problem.values, 1.0)))
    found = lmfit.minimize(lambda p: model(p.valuesdict().values()) - response, first).params
    return np.array([(p.value, p.stderr) for p in found.values()], dtype=float).T


LINEAR = {"Leastwise": leastwise_linear, "R lm": r_linear, "statsmodels": statsmodels_linear}
NONLINEAR = {
    "Leastwise": leastwise_nonlinear,
    "R nlsLM": r_nonlinear,
    "SciPy curve_fit": scipy_nonlinear,
    "lmfit": lmfit_nonlinear,
}


def attempt(tool, problem, *start):
    try:
        return tool(problem, *start)
    except (RuntimeError, ValueError):
        return np.full((2, len(problem.values)), np.nan)


def digit_rows(tools, problems, starts):
    table = {}
    for problem in problems:
        found = [attempt(tool, problem, *starts(problem)) for tool in tools.values()]
        certified = problem.values.values(), problem.errors.values()
        table[problem.name] = [[*map(digits, answer, certified)] for answer in found]
    every = list(table.values())
    table |= {"median": np.median(every, axis=0), "worst": np.min(every, axis=0)}
    for name, pairs in table.items():
        yield name, *(f"{values:.1f} / {errors:.1f}" for values, errors in pairs)


def reaches_minimum(tool, problem, start):
    residuals = model_of(problem)(attempt(tool, problem, start)[0]) - problem.sample.response
    return problem.is_minimum(residuals @ residuals)


def success_rows(problems):
    for label, index in (("none", None), ("NIST's far one", 0), ("NIST's near one", 1)):
        cases = [(p, None if index is None else p.starts[index]) for p in problems]
        yield label, *(sum(reaches_minimum(t, *case) for case in cases) for t in NONLINEAR.values())


def pyeq3_sse(formula, names, sample):
    import pyeq3  # optional

    # Its names may hold only letters, and its variable is X.
    words = {name: f"q{letter}" for name, letter in zip(names, ascii_uppercase, strict=False)}
    words |= {"x": "X", "ln": "log"}
    formula = re.sub(r"\w+", lambda word: words.get(word[0], word[0]), formula).replace("^", "**")
    equation = pyeq3.Models_2D.UserDefinedFunction.UserDefinedFunction("SSQABS", "Default", formula)
    rows = zip(sample.predictors[0].tolist(), sample.response.tolist(), strict=True)
    text = "\n".join(f"{x!r} {y!r}" for x, y in rows)
    pyeq3.dataConvertorService().ConvertAndSortColumnarASCII(text, equation, False)
    return equation.CalculateAllDataFittingTarget(equation.Solve())


def nist_searches(problems):
    """Our fit, then what pyeq3 is given, then the certified SSE."""
    for p in problems:
        if len(p.sample.predictors) == 1:
            ours = partial(fit_formula, p.formula, p.sample, Options(intervals=False))
            yield ours, (p.formula, p.values, p.sample), p.sse


def library_searches():
    """The same for each example that pyeq3 has the functions for. The better SSE is the answer."""
    for model in (model for family in LIBRARY for model in family.members):
        if (
            "x" in model.example
            and not model.methods
            and not re.search(r"m(in|ax)\(", model.formula)
        ):
            sample = sample_of(*(model.example[field].split(",") for field in "xy"))
            ours = partial(model.fit, sample, Options(intervals=False))
            yield ours, (model.formula, model.curve.names, sample), np.inf


def search_row(title, searches):
    """Each tool finds the estimates alone, with no start."""
    solved, seconds = [], []
    for ours, theirs, certified in searches:
        times = [time.process_time()]
        sums = [ours().statistics.sum_of_squares]
        times.append(time.process_time())
        sums.append(pyeq3_sse(*theirs))
        seconds.append(np.diff([*times, time.process_time()]))
        solved.append(np.array(sums) <= min(certified, *sums) * (1 + 1e-6) + 1e-20)
    medians = np.median(seconds, axis=0)
    counts = np.sum(solved, axis=0)
    return (
        title,
        len(solved),
        *counts,
        *map(milliseconds, medians),
        f"{medians[1] / medians[0]:.0f}",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers overflow on their way, and say so
    nonlinear = list(nonlinear_problems())
    if "pyeq3" in sys.argv:
        headings = ["problems", "count", "Leastwise solves", "pyeq3 solves"]
        searches = {"NIST, typed": nist_searches(nonlinear), "library": library_searches()}
        rows = starmap(search_row, searches.items())
        print_table([*headings, "Leastwise, median", "pyeq3, median", "ratio"], rows)
        sys.exit()
    print_table(["problem", *LINEAR], digit_rows(LINEAR, linear_problems(), lambda _: ()))
    print_table(["start", *NONLINEAR], success_rows(nonlinear))
    print_table(["problem", *NONLINEAR], digit_rows(NONLINEAR, nonlinear, lambda p: p.starts[1:]))
