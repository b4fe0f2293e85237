"""Predictors that vary together so closely that their effects cannot be told apart."""

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.sample import Sample
from ...messages import Note, listing
from .findings import CheckContext

HIGH_VIF = 10
"""The customary limit. A standard error is then over three times what it could be."""


def collinearity(fit: Fit, context: CheckContext) -> Note | None:
    """Return a warning on the numeric predictors whose variance inflation factors are high."""
    plain = [index for index in range(len(fit.sample.predictors)) if (index,) in fit.terms]
    vifs = np.array([fit.parameters[fit.terms.index((index,))].vif for index in plain])
    if len(plain) < 2 or (vifs <= HIGH_VIF).all():
        return None
    if len(fit.terms) != len(plain) + 1 or np.isnan(vifs).any():
        # Products share their factors' means, which inflates their VIFs and harms nothing.
        vifs = unweighted_vifs(fit.sample, plain)
    return collinearity_note(plain, vifs, context)


def unweighted_vifs(sample: Sample, predictors: list[int]) -> Floats:
    """Return the variance inflation factors that these predictors would have by themselves."""
    correlations = np.corrcoef([sample.predictors[index] for index in predictors])
    correlations = np.asarray(np.nan_to_num(correlations) * (1 - 1e-12))  # so never singular
    np.fill_diagonal(correlations, 1)
    return np.diag(np.linalg.inv(correlations))


def collinearity_note(predictors: list[int], vifs: Floats, context: CheckContext) -> Note | None:
    """Return the warning on those of the predictors whose factors are high, if any are."""
    names = [context.predictor_names[predictors[at]] for at in np.flatnonzero(vifs > HIGH_VIF)]
    if not names:
        return None
    message = (
        f"The predictors are nearly dependent, so the separate effects of {listing(names)} are "
        "unreliable. Remove one of them, or add rows in which they vary apart."
    )
    return Note("collinear", message, "warning")
