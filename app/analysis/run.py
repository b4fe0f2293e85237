"""From a request to its result, for the page, the API and Python alike."""

import re
from dataclasses import replace

import numpy as np

from ..messages import InputError
from ..models.catalogue import CALCULATORS
from ..models.declaration import Model
from ..reading import Limits, Table
from .comparing.ranking import Ranking, rank
from .grouping.fitting import fit_groups, pooling_note
from .grouping.result import GroupedFit
from .inputs import FitInput, Request, open_source, read_data, refusal_of_labels
from .single import SingleFit, build_result

Result = SingleFit | GroupedFit | Ranking


@np.errstate(all="ignore")
def analyse(request: Request, limits: Limits, table: Table | None = None) -> Result:
    """Return the request's result. `table` is from `open_source`, if the caller has opened it."""
    try:
        table = table or open_source(request, limits)
        return fit_data(read_data(request, table, limits))
    except InputError as error:
        if table and (refusal := refusal_of_labels(error, table, request.calculator)):
            raise refusal from None
        if request.uses_table and re.fullmatch(r"x\d*|y", error.field):
            raise InputError(f"{error.field[0]}_column", error.message, error.remedies) from None
        raise


@np.errstate(all="ignore")
def fit_data(data: FitInput) -> Result:
    """Return one fit, a fit to each group, or a ranking of models, as the input calls for."""
    if notes := pooling_note(data):
        data = replace(data, notes=tuple(dict.fromkeys([*data.notes, *notes])))
    if not isinstance(model := data.calculator, Model):
        return rank(data)
    if data.dataset.groups:
        return fit_groups(model, data)
    if data.request.share:
        raise InputError("share", "Parameters are shared among groups. Choose what to group by.")
    if any(data.request.reference) and "terms" not in CALCULATORS[data.request.calculator].takes:
        raise InputError("reference", "The reference is a group. Choose what to group by.")
    return build_result(model, data, model.fit(data.sample(), data.options))
