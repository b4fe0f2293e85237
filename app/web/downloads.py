"""A result as a file."""

import re
import unicodedata

from ..analysis.run import Result
from ..plotting.plots import plot_named, plots_in
from ..reporting.description import chosen, opened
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
    kind, group = request.download, "" if subject is result else chosen(result, "group")
    if kind == "csv":
        content = csv_export(subject)
    elif kind == "xlsx":
        plots = [plot_named(subject), *plots_in(subject, "beside")]
        figures = [FigureFile(plot.title, plot.file("png"), plot.inches) for plot in plots]
        title = request.title or result.data.calculator.title
        content = workbook(subject, f"{title}: {group}" if group else title, figures)
    else:
        content = plot_named(subject, request.figure).file(kind)
    words = _words(request.title) or [request.calculator]
    stem = "-".join([*words, *_words(group), *_words(request.figure)])
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{kind}"'}
    return Reply(content, 200, _TYPES[kind], headers)


def _words(text: str) -> list[str]:
    """Those that any system takes in a file's name."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", plain[:60].lower())
