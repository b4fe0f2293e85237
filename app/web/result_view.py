"""What the page shows of a report. Folded sections with plots are made only when asked for."""

import base64
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urlencode

from ..analysis.run import Result
from ..fitting.fit import (
    ExactFit,
    LinearizedFit,
)
from ..messages import listing
from ..models.methods.comparison import Ranked
from ..plotting.diagnostics import diagnostic_pictures, transformed_picture
from ..plotting.picture import NARROW, WIDE, WRITERS, Drawing, draw
from ..reading import Table
from ..reporting.equations import solved_for_predictor
from ..reporting.names import method_label
from ..reporting.notation import TEXT
from ..reporting.report import Report
from ..reporting.row_table import shown_columns
from ..reporting.tables import Grid, calibration_tables
from ..reporting.working import Working
from .pictures import azimuth, column_labels, has_surface, main_picture

SECTIONS = ("working", "diagnostics", "calibration", "transformed")


class ResultView:
    def __init__(
        self, result: Result, *, is_narrow: bool, share_link: str | None, table: Table | None
    ) -> None:
        self.report, self.share_link, self.table = Report.of(result), share_link, table
        self.request = result.data.request
        picture = main_picture(self.report, NARROW if is_narrow else WIDE)
        self.plot, self.turning = draw(picture), ""
        if "turning" in self.request.show and has_surface(self.report):
            self.turning = data_address(WRITERS["gif"](picture), "gif")

    @cached_property
    def shown(self) -> list[str]:
        return [section for section in SECTIONS if section in self.request.show]

    @property
    def is_small(self) -> bool:
        return self.report.fit.sample.size <= 1000

    @cached_property
    def labels(self) -> dict[str, str]:
        return column_labels(self.report)

    @property
    def predictor_names(self) -> str:
        return listing([self.labels[column.field] for column in self.report.dataset.predictors])

    @property
    def column_headings(self) -> list[str]:
        columns = shown_columns(self.report)
        return [self.labels.get(each.field) or f"± {each.field[0]}" for each in columns]

    @property
    def solved_for_y(self) -> str:
        return solved_for_predictor(self.report.equation)

    @property
    def formula_as_read(self) -> str:
        fit = self.report.fit
        return f"y = {TEXT.write(fit.equations[0].expression, fit.sample.predictor_fields)}"

    def term_label(self, index: int) -> str:
        """What a coefficient multiplies, where that is not plain from its name."""
        fit, columns = self.report.fit, self.report.dataset.predictors
        if not isinstance(fit, ExactFit) or len(columns) == 1:
            return ""
        return " × ".join(self.labels[columns[i].field] for i in fit.normal_equations.terms[index])

    @property
    def azimuth(self) -> float | None:
        return azimuth(self.report) if has_surface(self.report) else None

    @cached_property
    def working(self) -> Working | None:
        return Working.of(self.report.fit)

    @property
    def diagnostic_plots(self) -> list[Drawing]:
        return [draw(picture) for picture in diagnostic_pictures(self.report.diagnostics)]

    @property
    def linearized(self) -> list[LinearizedFit]:
        is_one = len(self.report.dataset.predictors) == 1
        return [
            fit
            for fit in self.report.fit.by_every_method
            if isinstance(fit, LinearizedFit) and is_one
        ]

    @property
    def transformed_plots(self) -> Iterator[Drawing]:
        for fit in self.linearized:
            yield draw(transformed_picture(method_label(fit.method), fit))

    @cached_property
    def calibration_tables(self) -> list[Grid]:
        """Unasked too, for small data that look like a calibration in use or in trouble."""
        report = self.report
        is_in_use = report.inversions or report.fit.sample.weighting or self.lowest_is_misread
        is_wanted = "calibration" in self.shown or (is_in_use and self.is_small)
        return (
            calibration_tables(report, report.calibration)
            if is_wanted and report.calibration
            else []
        )

    @cached_property
    def lowest_is_misread(self) -> bool:
        """Although R² looks excellent."""
        calibration = self.report.calibration
        if calibration is None or not self.report.fit.statistics.r_squared > 0.99:
            return False
        return (
            calibration.spans_decades and abs(calibration.percent_errors[calibration.lowest]) > 20
        )

    @staticmethod
    def opening(entry: Ranked) -> str:
        """The address that takes the form's data to a ranked model's own calculator."""
        options = {"action": "move", "degree": entry.degree, "method": entry.method}
        return f"{entry.calculator}?{urlencode({k: v for k, v in options.items() if v})}"


def data_address(content: bytes, kind: str = "svg+xml") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
