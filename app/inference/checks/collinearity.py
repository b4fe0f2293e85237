"""Predictors that vary together so closely that their effects cannot be told apart."""

import numpy as np

from ...fitting.fit import Fit
from ...messages import Note, listing
from .findings import CheckContext

_HIGH_VIF = 10
"""The customary limit. A standard error is then over three times what it could be."""


def collinearity(fit: Fit, context: CheckContext) -> Note | None:
    """Return a warning on the numeric predictors whose variance inflation factors are high."""
    sample, terms = fit.sample, fit.terms
    if fit.counts:
        plain = [i for i, column in enumerate(context.dataset.predictors) if not column.levels]
        vifs = np.array([each.vif for each in fit.parameters[1:]])
    else:
        plain = [index for index in range(len(sample.predictors)) if (index,) in terms]
        vifs = np.array([fit.parameters[terms.index((index,))].vif for index in plain])
    if len(plain) < 2 or (vifs <= _HIGH_VIF).all():
        return None
    if len(terms) != len(plain) + 1 or np.isnan(vifs).any():
        # Products share their factors' means, which inflates their VIFs and harms nothing.
        correlations = np.corrcoef([sample.predictors[index] for index in plain])
        correlations = np.asarray(np.nan_to_num(correlations) * (1 - 1e-12))
        np.fill_diagonal(correlations, 1)
        vifs = np.diag(np.linalg.inv(correlations))
    names = [context.predictor_names[plain[place]] for place in np.flatnonzero(vifs > _HIGH_VIF)]
    if not names:
        return None
    message = (
        f"The predictors are nearly dependent, so the separate effects of {listing(names)} are "
        "unreliable. Remove one of them, or add rows in which they vary apart."
    )
    return Note("collinear", message, "warning")
