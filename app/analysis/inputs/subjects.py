"""Which standard errors a request asks for, given that its rows may be of repeated subjects."""

import numpy as np

from ...inference.jackknife import Subjects
from ...inference.standard_errors import CLUSTER, ESTIMATORS, Estimator, by_subject
from ...messages import InputError
from ...reading import Dataset
from .request import Request

SUBJECT = "subject"


def chosen_estimator(request: Request, dataset: Dataset) -> Estimator | None:
    """Return the estimator of the standard errors, or None for the usual ones."""
    chosen, column = request.standard_errors, dataset.further.get(SUBJECT)
    if column and chosen in ("auto", CLUSTER):
        codes = column.values.astype(np.int64)
        subjects = Subjects.labelled(column.heading or SUBJECT, column.levels, dataset.rows, codes)
        # The rows of one subject alone, as in a fit for each, need no allowance for others.
        return by_subject(subjects) if np.ptp(codes) else None
    if chosen != CLUSTER:
        return ESTIMATORS.get(chosen)
    if len(np.unique(dataset.rows)) == len(dataset.rows) and request.y_as != "groups":
        message = "These errors need to know the subjects. Give a column the role Subject."
        raise InputError("standard_errors", message)
    return by_subject(Subjects.of_rows(dataset.rows))
