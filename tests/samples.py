"""Samples for tests of the core."""

import numpy as np

from leastwise.fitting.sample import Sample

EIGHT_X = [1, 3, 4, 6, 8, 9, 11, 14]
EIGHT_Y = [1, 2, 4, 4, 5, 7, 8, 9]
EIGHT = {"x": EIGHT_X, "y": EIGHT_Y}


def sample_of(*columns, **extras):
    """The predictors, then the response."""
    *predictors, response = (np.asarray(column, dtype=float) for column in columns)
    fields = ("x",) if len(predictors) == 1 else tuple(f"x{i + 1}" for i in range(len(predictors)))
    return Sample(tuple(predictors), response, np.arange(1, len(response) + 1), fields, **extras)


def lists(*columns):
    """The same as fields for the API."""
    sample = sample_of(*columns)
    named = zip((*sample.predictor_fields, "y"), (*sample.predictors, sample.response), strict=True)
    return {name: values.tolist() for name, values in named}
