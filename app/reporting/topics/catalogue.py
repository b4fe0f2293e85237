"""Every topic, and the tables that are gathered from those that apply to a fit."""

from ..single.named import NamedFit
from .calibration import CALIBRATION
from .counts import COUNTS, RATIOS
from .diagnostics import DIAGNOSTICS
from .equation import EQUATION
from .least_squares import LEAST_SQUARES
from .lines import AGREEMENT, MANN_KENDALL
from .methods import METHODS
from .parameters import PARAMETERS
from .peaks import PEAKS
from .predictions import PREDICTIONS
from .terms import STATIONARY_POINT, TERM_TESTS
from .topic import RowFigure, Statistic, Topic
from .unknowns import UNKNOWNS
from .working import WORKING

TOPICS = (
    UNKNOWNS,
    PREDICTIONS,
    STATIONARY_POINT,
    RATIOS,
    PEAKS,
    PARAMETERS,
    TERM_TESTS,
    AGREEMENT,
    MANN_KENDALL,
    LEAST_SQUARES,
    COUNTS,
    METHODS,
    WORKING,
    CALIBRATION,
    DIAGNOSTICS,
    EQUATION,
)
"""Their tiles and their sections appear in this order."""


def topics_of(named: NamedFit) -> list[Topic]:
    """Return the topics that apply to the fit."""
    return [topic for topic in TOPICS if topic.applies(named)]


def statistics_of(named: NamedFit) -> list[Statistic]:
    """Return the fit's table of statistics."""
    return [each for topic in topics_of(named) for each in topic.statistics(named)]


def brief_statistics_of(named: NamedFit) -> list[Statistic]:
    """Return the few statistics that stand for the fit in a table of groups."""
    return [each for topic in topics_of(named) for each in topic.in_brief(named)]


def row_figures_of(named: NamedFit) -> list[RowFigure]:
    """Return the columns of the fit's table of rows."""
    return [each for topic in topics_of(named) for each in topic.row_figures(named)]
