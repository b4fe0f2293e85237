"""The summary of one fit. It asserts only what the result's claims hold."""

from collections.abc import Callable

from ..phrases import joined
from .count_sentences import count_sentences
from .curve_sentences import asked_for, curve_sentences, flat_sentences
from .line_sentences import agreement_sentences, trend_sentences
from .named import NamedFit
from .peak_sentences import peak_sentences
from .term_sentences import polynomial_sentences, term_sentences

_WRITERS: tuple[Callable[[NamedFit], tuple[str, str] | None], ...] = (
    count_sentences,
    agreement_sentences,
    trend_sentences,
    peak_sentences,
    flat_sentences,
    term_sentences,
    polynomial_sentences,
    curve_sentences,
)
"""The first that applies gives the chief finding, and a lesser one that may be left out."""

_CAVEATS = {
    "not_converged": "The search did not settle, so a better fit may exist.",
    "lack_of_fit": "The data depart from this model by more than their replicates differ.",
    "curvature": "The data bend away from this model, so it is only a rough description.",
}


def fit_summary(named: NamedFit) -> str:
    """Return the chief finding, then what was asked for or a lesser finding, then any caveat."""
    chief, lesser = next(filter(None, (write(named) for write in _WRITERS)))
    if named.result.claims.fails("effect"):
        return joined([chief, lesser])
    return joined([chief, asked_for(named) or lesser, _caveat(named)])


def _caveat(named: NamedFit) -> str:
    if named.trusted.covariance.distribution.degrees_of_freedom == 0 and named.allowance:
        # Where that left no claim to test, the chief sentence has said so.
        has_claim = any(named.result.claims)
        return "Too few independent points are left to give any interval." if has_claim else ""
    if not named.allowance and named.has_note("autocorrelation"):
        return "Neighbouring points err alike, so these figures overstate the evidence."
    return next((text for code, text in _CAVEATS.items() if named.has_note(code)), "")
