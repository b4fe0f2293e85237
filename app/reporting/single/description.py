"""One fit's description, from a part for each feature."""

from collections.abc import Iterator

from ...analysis.single import SingleFit
from ..content import FURTHER_PLOTS, Description, Paragraph
from ..notes import note_paragraphs
from .answers import answer_sections
from .calibration import calibration_sections, misreading, standard_sections
from .copies import copy_sections
from .figures import headline
from .findings import finding_sections
from .formula_names import understanding
from .method_line import method_line
from .methods import method_sections
from .named import NamedFit
from .parameters import parameter_sections
from .rows import data_section, diagnostic_sections
from .sentences import fit_summary
from .statistics import statistics_sections
from .working import working_sections

_PARTS = (
    answer_sections,
    standard_sections,
    parameter_sections,
    finding_sections,
    method_sections,
    statistics_sections,
    working_sections,
    calibration_sections,
    diagnostic_sections,
    copy_sections,
)


def describe_fit(result: SingleFit) -> Description:
    named = NamedFit(result)
    sections = [section for part in _PARTS for section in part(named)]
    summary = fit_summary(named)
    return Description(
        heading=named.equation.in_names(named.variables),
        summary=summary,
        method=method_line(named, summary),
        headline=headline(named),
        notes=[*note_paragraphs(result.notes, result.data), *_remarks(named)],
        sections=[FURTHER_PLOTS, *sections, data_section(result.data)],
        sure_digits=named.sure_digits,
    )


def _remarks(named: NamedFit) -> Iterator[Paragraph]:
    result, fit = named.result, named.fit
    if result.model.is_sideways and fit.values["beta"]:
        solved = named.equation.solved_for_predictor(named.variables)
        yield Paragraph(f"Solved for {named.predictor}: {solved}", "hint")
    if result.data.formula:
        yield Paragraph(understanding(named, result.data.formula), "hint")
    if misread := misreading(named):
        yield misread
