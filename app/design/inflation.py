"""Variance inflation factors that do not depend on where the predictors' scales start."""

from dataclasses import replace
from fractions import Fraction
from math import isnan

from ..fitting.fit import Fit
from ..fitting.parts import NormalEquations
from ..fitting.statistics import rounded
from ..solvers.exact.rationals import fraction, rationals


def with_centred_vifs(fit: Fit, equations: NormalEquations) -> Fit:
    """Return the fit with the VIFs that it has when squares and products are about the means.

    Far from 0, x² rises almost in step with x. That inflates both VIFs, and harms nothing.
    """
    terms, sums = equations.terms, equations.sums
    free = [index for index, each in enumerate(fit.parameters) if not isnan(each.vif)]
    if not free:
        return fit
    means = [total / sums[0][0] for total in sums[0]]
    places = {terms[index]: place for place, index in enumerate(free)}
    # (a − ā)(b − b̄) is ab − b̄a − āb, apart from a constant.
    centring = [[Fraction(row == column) for column in free] for row in free]
    for term, place in places.items():
        if len(term) == 2 and all((factor,) in places for factor in term):
            for one, other in (term, term[::-1]):
                centring[place][places[one,]] -= means[terms.index((other,))]
    about_means = rationals([[sums[i][j] - means[i] * sums[0][j] for j in free] for i in free])
    mixing = rationals(centring)
    products = mixing * about_means * mixing.transpose()
    inverse, parameters = products.inv(), list(fit.parameters)
    for place, index in enumerate(free):
        vif = rounded(fraction(inverse[place, place] * products[place, place]))
        parameters[index] = replace(parameters[index], vif=vif)
    return replace(fit, parameters=tuple(parameters))
