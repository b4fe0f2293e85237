"""The readings of a plate's wells, and the replicates among them that disagree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..messages import Note, Remedy, listing
from .plates import Plate

MOST_CV = 15
"""The usual limit for the precision of an assay is this many percent."""

_NOISE_MULTIPLE = 5
"""This many times the weaker replicates' median SD is 3.4 times the noise of duplicates."""
_FEWEST_SETS = 6
"""The weaker half of fewer sets is too small to have a median that means anything."""
_MOST_REMEDIES = 6
"""Each remedy is a button, and more would bury the warning."""


@dataclass(frozen=True, eq=False)
class Wells:
    """A plate as it was fitted."""

    plate: Plate
    readings: Floats
    """The values as the plate reader gave them, row by row, with NaN where a well has no number."""
    is_used: Mask
    """Whether the map labels the well, and it is not excluded."""
    disagreeing: tuple[list[int], ...]
    """The wells of each set of replicates that disagree, by their index."""

    def notes(self, exclude: str, references: Mask) -> list[Note]:
        """Return a warning that names the replicates that disagree, if there are any.

        It offers to add a well to `exclude`, unless that is one of a blank's or a control's.
        """
        names, labels = self.plate.wells, self.plate.labels
        sets = [
            f"{' '.join(labels[wells[0]]).strip()} ({', '.join(names[well] for well in wells[:8])})"
            for wells in self.disagreeing
        ]
        message = (
            f"Replicate wells disagree, with a CV above {MOST_CV}%: {listing(sets, 12)}. "
            "Leave out a well that you know to be faulty, or measure the sample again."
        )
        remedies = [
            Remedy(f"Exclude {names[well]}", {"exclude": f"{exclude}, {well + 1}".lstrip(", ")})
            for wells in self.disagreeing
            for well in wells
            if not references[well]
        ]
        offered = tuple(remedies[:_MOST_REMEDIES])
        return [Note("replicates_disagree", message, "warning", remedies=offered)] if sets else []


def wells_of(plate: Plate, readings: Floats, excluded: Mask) -> Wells:
    """Return the plate with its wells' values of y, and the replicates that disagree."""
    is_used = plate.is_labelled & ~excluded
    sets = (
        disagreeing_wells(np.where(is_used, readings, np.nan), plate.labels) if plate.labels else []
    )
    return Wells(plate, readings, is_used, tuple(sets))


def disagreeing_wells(readings: Floats, labels: Sequence[tuple[str, ...]]) -> list[list[int]]:
    """Return each set of wells with the same labels whose readings' CV is above the limit.

    Near zero, any noise is a large CV. So a set must also scatter more than the weaker half of
    the plate does, if there are enough sets to tell. A well that is not in use holds NaN.
    """
    wells = defaultdict(list)
    for well in np.flatnonzero(~np.isnan(readings)).tolist():
        wells[labels[well]].append(well)
    if not (sets := [each for each in wells.values() if len(each) > 1]):
        return []
    sizes = np.abs([readings[each].mean() for each in sets])
    deviations = np.array([readings[each].std(ddof=1) for each in sets])
    weaker = deviations[sizes <= np.median(sizes)]
    noise = _NOISE_MULTIPLE * np.median(weaker) if len(sets) >= _FEWEST_SETS else 0
    is_wide = (100 * deviations > MOST_CV * sizes) & (deviations > noise)
    return [sets[index] for index in np.flatnonzero(is_wide)]
