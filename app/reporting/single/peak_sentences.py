"""What the peaks calculator found: how many peaks, where, and how the area is divided."""

from dataclasses import dataclass

from ...messages import counted, listing
from ...models.peaks.model import PeakModel
from ...models.peaks.shapes import MOST_PEAKS, SHAPES
from ..choices import options_of
from ..phrases import bracketed, is_determined, joined, plus_minus
from .named import NamedFit, ParameterRow
from .narrative import Findings, Narrative


@dataclass(frozen=True)
class PeakNarrative(Narrative):
    """Tells the number and the positions of the peaks, and then their areas."""

    model: PeakModel

    def heading(self) -> str:
        """Return the model's title, since the equation of several peaks would fill the screen."""
        return self.model.title

    def findings_without_effect(self) -> Findings:
        noise = f"the noise in {self.named.response}"
        return Findings(f"No peak stands out from {noise}{self.test_of_effect()}.")

    def findings(self) -> Findings:
        named, peaks = self.named, peak_rows(self.named)
        noun = "dip" if peaks[0]["height"].value < 0 else "peak"
        found = counted(len(peaks), f"{SHAPES[self.model.layout.shape].title} {noun}")
        if options_of(named.result.data).count or not self.model.tried:
            lead = f"The fit of {found} puts {'them' if peaks[1:] else 'it'}"
        else:
            lead = f"By BIC, the data show {found},"
        chief = f"{lead} at {_listed(peaks, 'position')}{bracketed(named.allowance, named.size)}."
        if peaks[1:]:
            areas = f"Their shares of the area are {_listed(peaks, 'share')}."
        else:
            areas = f"Its FWHM is {_listed(peaks, 'fwhm')}, and its area {_listed(peaks, 'area')}."
        is_doubtful = any(map(named.has_note, ("peak_shape", "peak_doubtful", "peak_count")))
        doubt = "That number of peaks is in doubt." if is_doubtful else ""
        return Findings(joined([chief, self.too_few_points(), doubt]), areas)


def peak_rows(named: NamedFit) -> list[dict[str, ParameterRow]]:
    """Return each peak's figures by their kind, such as position or area, from the left."""
    peaks: dict[str, dict[str, ParameterRow]] = {}
    for row in (*named.parameters, *named.derived):
        kind = row.name.rstrip("0123456789")
        if kind != row.name and not row.is_typed:
            peaks.setdefault(row.name.removeprefix(kind), {})[kind] = row
    return [*peaks.values()]


def _listed(peaks: list[dict[str, ParameterRow]], kind: str) -> str:
    rows = [peak[kind] for peak in peaks]
    values = [plus_minus(row) if is_determined(row) else "undetermined" for row in rows]
    unit = rows[0].unit
    return f"{listing(values, MOST_PEAKS)}{unit if unit in ('', '%') else ' ' + unit}"
