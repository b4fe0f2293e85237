"""Choose the topics and the sentences that suit a fit. Those do not ask what kind it is."""

from collections.abc import Iterator

from ...analysis.grouping.result import GroupedFit
from ...fitting.fit import Fit, Glm
from ...models.peaks.model import PeakModel
from ..grouped.narrative import GroupNarrative
from ..grouped.parallel import GlmGroupNarrative, LineGroupNarrative
from ..single.glm_sentences import DoseNarrative, GlmNarrative, OutcomeNarrative
from ..single.line_sentences import (
    AgreementNarrative,
    LineNarrative,
    MannKendallNarrative,
    RobustNarrative,
)
from ..single.named import NamedFit
from ..single.narrative import LinearNarrative, Narrative
from ..single.peak_sentences import PeakNarrative
from ..single.term_sentences import PolynomialNarrative, SurfaceNarrative, TermNarrative
from .agreement import AgreementFigures, AgreementParameters, BiasPredictions, LimitsOfAgreement
from .calibration import CalibrationTopic
from .diagnostics import ABOUT_GLM, ABOUT_INFLUENCE, ABOUT_LINEARIZED, NO_INFLUENCE, Influence
from .equation import EquationTopic
from .glm import Classification, Deviances, GlmParameters, GlmPredictions, Ratios
from .least_squares import SumsOfSquares
from .lines import LineParameters, MannKendallTopic
from .methods import Methods
from .parameters import Parameters
from .peaks import PeakParameters, Peaks
from .predictions import Predictions
from .terms import StationaryPointTopic, TermTests
from .topic import RowFigure, Shape, Statistic, Topic
from .unknowns import Unknowns
from .working import BalancedWorking, LinearizedWorking, Working

_LINE = Shape("line", "R²", "", "", "correlation", "of the data, not the line")
_LINEAR_MODEL = Shape(about_r_squared="")


def topics_of(named: NamedFit) -> list[Topic]:
    """Return the topics of a fit, in the order in which their tiles and their sections appear."""
    glm = named.fit.glm
    own = _topics_of_glm(named, glm) if glm else _topics_of_measurements(named)
    return [Unknowns(named), predictions_of(named), *own, EquationTopic(named)]


def statistics_of(named: NamedFit) -> list[Statistic]:
    """Return the fit's table of statistics."""
    return [each for topic in topics_of(named) for each in topic.statistics()]


def brief_statistics_of(named: NamedFit) -> list[Statistic]:
    """Return the few statistics that stand for the fit in a table of many groups."""
    return [each for topic in topics_of(named) for each in topic.in_brief()]


def row_figures_of(named: NamedFit) -> list[RowFigure]:
    """Return the columns of the fit's table of rows."""
    return [each for topic in topics_of(named) for each in topic.row_figures()]


def predictions_of(named: NamedFit) -> Predictions:
    """Return the topic of y at chosen x, and of x from y."""
    fit = named.fit
    topic = GlmPredictions if fit.glm else BiasPredictions if fit.agreement else Predictions
    return topic(named, _shape(fit))


def narrative_of(named: NamedFit) -> Narrative:
    """Return what writes a fit's heading and its summary."""
    fit, model = named.fit, named.result.model
    if fit.glm and not named.terms:
        return DoseNarrative(named, fit.glm)
    if fit.glm:
        return (OutcomeNarrative if fit.family.is_proportion else GlmNarrative)(named, fit.glm)
    if fit.is_line:
        return _narrative_of_line(named)
    if isinstance(model, PeakModel):
        return PeakNarrative(named, model)
    if fit.stationary_point:
        return SurfaceNarrative(named, fit.stationary_point)
    if named.terms:
        return TermNarrative(named)
    if model.is_classic and model.has_open_terms:
        return PolynomialNarrative(named)
    return LinearNarrative(named) if fit.terms else Narrative(named)


def narrative_of_groups(result: GroupedFit) -> GroupNarrative:
    """Return what tells how groups differ, in the names of the first that has an effect."""
    result = result.with_sound_errors
    first = narrative_of(NamedFit((result.with_effect or result.fitted)[0].result))
    if first.named.fit.glm:
        return GlmGroupNarrative(result, first)
    return (LineGroupNarrative if first.named.fit.is_line else GroupNarrative)(result, first)


def _narrative_of_line(named: NamedFit) -> Narrative:
    fit = named.fit
    if fit.agreement:
        return AgreementNarrative(named, fit.agreement)
    if fit.mann_kendall:
        return MannKendallNarrative(named, fit.mann_kendall)
    if fit.slope.fixed and named.terms:
        return TermNarrative(named)
    return RobustNarrative(named) if fit.is_robust else LineNarrative(named)


def _shape(fit: Fit) -> Shape:
    return _LINE if fit.is_line else _LINEAR_MODEL if fit.is_exact else Shape()


def _topics_of_glm(named: NamedFit, glm: Glm) -> Iterator[Topic]:
    yield Ratios(named, glm)
    yield GlmParameters(named, glm)
    yield TermTests(named)
    yield Deviances(named, glm)
    if classifier := named.result.classifier:
        yield Classification(named, classifier)
    yield Influence(named, ABOUT_GLM, "residuals")
    yield Methods(named, Shape())


def _topics_of_measurements(named: NamedFit) -> Iterator[Topic]:
    """Yield the topics of a fit whose response is a measured amount."""
    fit, model, shape = named.fit, named.result.model, _shape(named.fit)
    if fit.stationary_point:
        yield StationaryPointTopic(named, fit.stationary_point)
    if isinstance(model, PeakModel):
        yield from (Peaks(named, model), PeakParameters(named))
    elif fit.agreement:
        yield from (AgreementParameters(named), LimitsOfAgreement(named, fit.agreement))
    else:
        yield LineParameters(named) if fit.is_line else Parameters(named)
    yield TermTests(named)
    if fit.mann_kendall:
        yield MannKendallTopic(named, fit.mann_kendall)
    yield (AgreementFigures if fit.agreement else SumsOfSquares)(
        named,
        shape,
        robust_scatter=fit.observation_deviation if fit.is_robust else None,
        aicc=fit.statistics.aicc if fit.is_least_squares else None,
    )
    yield Methods(named, shape)
    yield from _working(named)
    if not fit.agreement:
        yield CalibrationTopic(named)
    solved = fit.error_scale[0]
    about = ABOUT_INFLUENCE if solved is fit else ABOUT_LINEARIZED
    yield Influence(named, about if solved.is_least_squares else NO_INFLUENCE)


def _working(named: NamedFit) -> Iterator[Topic]:
    """Yield the working, if the fit or the line that it comes from was solved from sums."""
    fit = named.fit
    line = fit.linearized.line if fit.linearized else fit
    if equations := line.normal_equations:
        if fit.linearized:
            yield LinearizedWorking(named, line, equations, fit.linearized)
        else:
            yield (Working if fit.is_least_squares else BalancedWorking)(named, line, equations)
