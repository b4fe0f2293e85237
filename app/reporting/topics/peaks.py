"""The peaks of a spectrum or a chromatogram: their table, and how their number was chosen."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...models.peaks.model import PeakModel
from ...models.peaks.search import least_bic
from ...rounding import to_uncertainty, whole
from ..content import PLUS_MINUS, Element, Paragraph, Place, ResultSection, ResultTable
from ..estimates import Columns, error_of, quotable
from ..single.peak_sentences import peak_rows
from .parameters import Parameters
from .topic import Keys, Topic

_HEADINGS = {
    "position": "Position",
    "height": "Height",
    "fwhm": "FWHM",
    "eta": "η",
    "area": "Area",
    "share": "Share",
}
_ABOUT_BIC = (
    "BIC weighs the fit against the number of parameters, and the least is best. A gap under 2 "
    "means little, and one over 10 is decisive."
)


class PeakParameters(Parameters):
    """The table of peaks says the same more plainly, so this one is folded."""

    place = Place.FOLDED


@dataclass(frozen=True)
class Peaks(Topic):
    """The table of the peaks, and that of each number of peaks that was tried."""

    model: PeakModel

    def sections(self) -> Iterator[ResultSection]:
        if not self.named.result.claims.fails("effect"):
            yield ResultSection("peaks", self._peaks, sheet="Peaks")
        if self.model.tried:
            yield ResultSection("counts", self._counts, Place.FOLDED, "How many peaks", "Peaks")

    def keys(self) -> Keys:
        tried = [{"count": count, "delta": gap} for count, gap in self._gaps.items()]
        count = 0 if self.named.result.claims.fails("effect") else self.model.layout.count
        return {"peaks": vars(self.model.layout) | {"count": count, "tried": tried}}

    @property
    def _gaps(self) -> dict[int, float]:
        """The BIC of each number of peaks that was tried, above the least."""
        tried = self.model.tried
        return {each.layout.count: each.bic - least_bic(tried).bic for each in tried}

    def _peaks(self) -> Iterator[Element]:
        named = self.named
        peaks = peak_rows(named)
        columns: Columns = [("Peak", [str(number) for number in range(1, len(peaks) + 1)])]
        for kind in (each for each in _HEADINGS if each in peaks[0]):
            rows, unit = [peak[kind] for peak in peaks], peaks[0][kind].unit
            heading = f"{_HEADINGS[kind]}, {unit}" if unit else _HEADINGS[kind]
            columns.append((heading, [quotable(named.result, row)[0] for row in rows]))
            columns.append((PLUS_MINUS, [*map(error_of, rows)]))
        yield ResultTable.of_columns("Peaks", columns)
        about = (
            "FWHM is the full width at half the height. Heights and areas are above the baseline."
        )
        yield Paragraph(f"{about} Each ± is one standard error.", "hint")

    def _counts(self) -> Iterator[Element]:
        rows = [(whole(count), to_uncertainty(gap, 1)) for count, gap in self._gaps.items()]
        yield ResultTable("Numbers of peaks tried", ["Peaks", "BIC above the least"], rows)
        yield Paragraph(_ABOUT_BIC, "hint")
