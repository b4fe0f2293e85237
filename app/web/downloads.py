"""A result as a file."""

import re
import unicodedata

from ..analysis.run import Result
from ..plotting.plots import plot_named, plots_in
from ..reporting.description import opened
from ..reporting.row_table import csv_export
from ..reporting.workbook import FigureFile, workbook
from .serving.job import Reply

_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "gif": "image/gif",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(result: Result) -> Reply:
    request, subject = result.data.request, opened(result)
    parts: list[str] = []
    if (kind := request.download) == "csv":
        content = csv_export(subject)
    elif kind == "xlsx":
        plots = [plot_named(subject), *plots_in(subject, "beside")]
        figures = [FigureFile(plot.title, plot.file("png"), plot.inches) for plot in plots]
        content = workbook(subject, figures)
    else:
        plot = plot_named(subject, request.figure)
        content = plot.file(kind)
        parts = [plot.name] if request.figure else []
    title = unicodedata.normalize("NFKD", request.title).encode("ascii", "ignore")
    stem = "-".join(re.findall("[a-z0-9]+", title.decode().lower()))[:60] or request.calculator
    headers = {"Content-Disposition": f'attachment; filename="{"-".join([stem, *parts])}.{kind}"'}
    return Reply(content, 200, _TYPES[kind], headers)
