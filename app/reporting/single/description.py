"""One fit's description, gathered from its topics."""

from collections.abc import Iterator

import numpy as np

from ...analysis.single import SingleFit
from ...rounding import to_uncertainty
from ..choices import error_choice
from ..content import (
    FURTHER_PLOTS,
    Description,
    Element,
    Figures,
    Paragraph,
    Place,
    ResultSection,
)
from ..estimates import Columns, if_defined
from ..notes import note_paragraphs
from ..rows import MOST_ROWS_SHOWN, data_section, table_of_rows
from ..topics.catalogue import narrative_of, row_figures_of, statistics_of, topics_of
from .method_line import method_line
from .named import NamedFit


def describe_fit(result: SingleFit) -> Description:
    """Return the description, in which every interval and test rests on one set of errors."""
    named = NamedFit(result.with_sound_errors)
    topics, narrative = topics_of(named), narrative_of(named)
    summary = narrative.summary()
    return Description(
        heading=narrative.heading(),
        summary=summary,
        method=method_line(narrative, summary),
        headline=[tile for topic in topics for tile in topic.tiles()],
        notes=[
            *note_paragraphs(result.notes, result.data),
            *(remark for topic in topics for remark in topic.remarks()),
            *error_choice([result]),
        ],
        sections=[
            FURTHER_PLOTS,
            ResultSection(
                "goodness", lambda: _goodness(named), Place.FOLDED, "Goodness of fit", "Tests"
            ),
            *(section for topic in topics for section in topic.sections()),
            ResultSection("diagnostics", lambda: _by_row(named), Place.FOLDED, "Diagnostics"),
            data_section(result.data),
        ],
        sure_digits=named.fit.sure_digits,
    )


def _goodness(named: NamedFit) -> Iterator[Element]:
    yield Figures("Statistics", [each.figure for each in statistics_of(named) if each.symbol])


def _by_row(named: NamedFit) -> Iterator[Element]:
    chosen = np.arange(named.fit.sample.size)
    if len(chosen) > MOST_ROWS_SHOWN:
        sizes = np.abs(named.result.diagnostics.scaled_residuals)
        chosen = np.sort(np.argpartition(-sizes, MOST_ROWS_SHOWN)[:MOST_ROWS_SHOWN])
        yield Paragraph(
            f"The {MOST_ROWS_SHOWN} rows with the largest residuals. The CSV has every residual."
        )
    columns: Columns = [
        (heading, [if_defined(to_uncertainty(v, uncertainty)) for v in values[chosen].tolist()])
        for _, heading, values, uncertainty in row_figures_of(named)
    ]
    yield table_of_rows("Diagnostics by row", named.result.data.as_fitted, chosen, columns)
