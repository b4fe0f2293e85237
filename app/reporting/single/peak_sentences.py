"""What the peaks calculator found: how many peaks, where, and how the area is divided."""

from ...messages import counted, listing
from ...models.peaks.model import PeakModel
from ...models.peaks.shapes import MOST_PEAKS, SHAPES
from ..phrases import bracketed, is_determined, joined, p_is, plus_minus
from .curve_sentences import too_few_points
from .named import NamedFit, ParameterRow


def peak_model(named: NamedFit) -> PeakModel | None:
    """Return the fit's model if it is a sum of peaks."""
    return model if isinstance(model := named.result.model, PeakModel) else None


def peak_rows(named: NamedFit) -> list[dict[str, ParameterRow]]:
    """Return each peak's figures by their kind, such as position or area, from the left."""
    peaks: dict[str, dict[str, ParameterRow]] = {}
    for row in (*named.parameters, *named.derived):
        kind = row.name.rstrip("0123456789")
        if kind != row.name and not row.is_typed:
            peaks.setdefault(row.name.removeprefix(kind), {})[kind] = row
    return [*peaks.values()]


def peak_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return the number and the positions of the peaks, and then their areas."""
    if not (model := peak_model(named)):
        return None
    effect = named.result.claims.find("effect")
    if effect and named.result.claims.fails("effect"):
        details = bracketed(p_is(effect.p, named.significance), named.allowance, named.size)
        return f"No peak stands out from the noise in {named.response}{details}.", ""
    peaks = peak_rows(NamedFit(named.result.with_sound_errors))
    noun = "dip" if peaks[0]["height"].value < 0 else "peak"
    found = counted(len(peaks), f"{SHAPES[model.layout.shape].title} {noun}")
    is_given = named.result.data.request.count or not model.tried
    lead = (
        f"The fit of {found} puts {'them' if peaks[1:] else 'it'}"
        if is_given
        else f"By BIC, the data show {found},"
    )
    chief = f"{lead} at {_listed(peaks, 'position')}{bracketed(named.allowance, named.size)}."
    if peaks[1:]:
        areas = f"Their shares of the area are {_listed(peaks, 'share')}."
    else:
        areas = f"Its FWHM is {_listed(peaks, 'fwhm')}, and its area {_listed(peaks, 'area')}."
    is_doubtful = any(map(named.has_note, ("peak_shape", "peak_doubtful", "peak_count")))
    doubt = "That number of peaks is in doubt." if is_doubtful else ""
    return joined([chief, too_few_points(named), doubt]), areas


def _listed(peaks: list[dict[str, ParameterRow]], kind: str) -> str:
    rows = [peak[kind] for peak in peaks]
    values = [plus_minus(row) if is_determined(row) else "undetermined" for row in rows]
    unit = rows[0].unit
    return f"{listing(values, MOST_PEAKS)}{unit if unit in ('', '%') else ' ' + unit}"
