"""The peaks of a spectrum or a chromatogram: their table, and how their number was chosen."""

from collections.abc import Iterator

from ...models.peaks.model import PeakModel
from ...models.peaks.search import least_bic
from ...rounding import to_uncertainty, whole
from ..content import PLUS_MINUS, Element, Paragraph, Place, ResultSection, ResultTable
from ..estimates import Columns, error_of, quotable
from ..single.named import NamedFit
from ..single.peak_sentences import peak_model, peak_rows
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


def _peaks(named: NamedFit) -> Iterator[Element]:
    peaks = peak_rows(named)
    columns: Columns = [("Peak", [str(number) for number in range(1, len(peaks) + 1)])]
    for kind in (each for each in _HEADINGS if each in peaks[0]):
        rows, unit = [peak[kind] for peak in peaks], peaks[0][kind].unit
        heading = f"{_HEADINGS[kind]}, {unit}" if unit else _HEADINGS[kind]
        columns.append((heading, [quotable(named.result, row)[0] for row in rows]))
        columns.append((PLUS_MINUS, [*map(error_of, rows)]))
    yield ResultTable.of_columns("Peaks", columns)
    about = "FWHM is the full width at half the height. Heights and areas are above the baseline."
    yield Paragraph(f"{about} Each ± is one standard error.", "hint")


def _gaps(model: PeakModel) -> dict[int, float]:
    """Return the BIC of each number of peaks that was tried, above the least."""
    return {each.layout.count: each.bic - least_bic(model.tried).bic for each in model.tried}


def _counts(model: PeakModel) -> Iterator[Element]:
    rows = [(whole(count), to_uncertainty(gap, 1)) for count, gap in _gaps(model).items()]
    yield ResultTable("Numbers of peaks tried", ["Peaks", "BIC above the least"], rows)
    yield Paragraph(_ABOUT_BIC, "hint")


def _sections(named: NamedFit) -> Iterator[ResultSection]:
    if not named.result.claims.fails("effect"):
        yield ResultSection("peaks", lambda: _peaks(named), sheet="Peaks")
    if (model := peak_model(named)) and model.tried:
        title = "How many peaks"
        yield ResultSection("counts", lambda: _counts(model), Place.FOLDED, title, "Peaks")


def _keys(named: NamedFit) -> Keys:
    model = peak_model(named)
    assert model
    tried = [{"count": count, "delta": gap} for count, gap in _gaps(model).items()]
    count = 0 if named.result.claims.fails("effect") else model.layout.count
    return {"peaks": vars(model.layout) | {"count": count, "tried": tried}}


PEAKS = Topic(applies=peak_model, sections=_sections, keys=_keys)
