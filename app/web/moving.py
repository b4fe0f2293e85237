"""Carry a form's data to another calculator, without the options that do not suit it."""

from ..calculators.catalogue import CALCULATORS
from ..calculators.fields import Choice
from ..calculators.filling import Fields, fill_form, unusable_fields
from ..messages import Note, listing
from .serving.job import Job

_OF_ONE_MODEL = ("method", "fix_", "start", "x_scale", "show")
_NEVER_MISSED = ("method", "x_scale", "show", "degree", "formula", "errors")


def move(job: Job, fields: Fields) -> list[Note]:
    """Removes from `fields` what cannot come along, and says so where the user may miss it."""
    calculator = CALCULATORS[job.name]
    left = [name for name in fields if name.startswith(_OF_ONE_MODEL) and name not in job.overrides]
    missed = [name for name in left if fields.pop(name).strip()]
    count = calculator.predictors.count
    if count and len(chosen := fields.poplist("x_column")) >= count:
        fields.setlist("x_column", chosen[:count])

    form = fill_form(calculator, fields, job.settings.limits)
    unusable = [error.field for error in unusable_fields(calculator, form, fields)]
    unusable += [f.name for f in form if isinstance(f, Choice) and f.data not in f.labels]
    for name in unusable:
        fields.poplist(name)
    if lost := [name for name in missed + unusable if name not in _NEVER_MISSED]:
        return [Note("left_behind", f"Not carried over from the last calculator: {listing(lost)}.")]
    return []
