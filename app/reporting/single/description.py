"""One fit's description, from a part for each feature."""

from collections.abc import Iterator

from ...analysis.single import SingleFit
from ..content import Description, Paragraph
from ..equations import prose_equation
from ..notes import note_paragraphs
from .answers import answer_sections
from .calibration import calibration_sections, misreading
from .copies import copy_sections
from .figures import headline
from .named import NamedFit
from .parameters import method_sections, parameter_sections, statistics_sections
from .rows import data_section, diagnostic_sections
from .sentences import fit_summary, method_line
from .working import working_sections

_PARTS = (
    answer_sections,
    parameter_sections,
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
    return Description(
        heading=named.equation.in_names(named.variables),
        summary=fit_summary(named),
        method=method_line(named),
        headline=headline(named),
        notes=[*note_paragraphs(result.notes, result.data), *_remarks(named)],
        sections=[*sections, data_section(result.data)],
        sure_digits=named.sure_digits,
    )


def _remarks(named: NamedFit) -> Iterator[Paragraph]:
    result, fit = named.result, named.fit
    if result.model.is_sideways and fit.values["beta"]:
        solved = named.equation.solved_for_predictor(named.variables)
        yield Paragraph(f"Solved for {named.predictor}: {solved}", "hint")
    if result.data.request.formula:
        as_read = prose_equation(fit.equations[0].expression, named.variables)
        yield Paragraph(f"Read as {as_read}", "hint")
    if misread := misreading(named):
        yield misread
