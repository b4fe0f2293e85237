"""A result as a file."""

import re
import unicodedata

from ..analysis.grouped import GroupedFit
from ..analysis.run import Result
from ..messages import InputError
from ..plotting.plots import plot_named, plots_in
from ..reporting.choices import opened_group, subject_of
from ..reporting.csv_files import rows_as_csv, table_as_csv
from ..reporting.grouped.table import group_table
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
    request, subject = result.data.request, subject_of(result)
    kind, part = request.download, group.name if (group := opened_group(result)) else ""
    if kind == "csv":
        content = rows_as_csv(subject)
    elif kind == "groups":
        if not isinstance(subject, GroupedFit):
            raise InputError("download", "Only a fit to groups has a table of groups.")
        kind, part = "csv", "groups"
        content = table_as_csv(group_table(subject, is_complete=True))
    elif kind == "xlsx":
        plots = [plot_named(subject), *plots_in(subject, "beside")]
        figures = [FigureFile(plot.title, plot.file("png"), plot.inches) for plot in plots]
        title = request.title or result.data.calculator.title
        content = workbook(subject, f"{title}: {part}" if part else title, figures)
    else:
        content = plot_named(subject, request.figure).file(kind)
    words = _words(request.title) or [request.calculator]
    stem = "-".join([*words, *_words(part), *_words(request.figure)])
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{kind}"'}
    return Reply(content, 200, _TYPES[kind], headers)


def _words(text: str) -> list[str]:
    """Those that any system takes in a file's name."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", plain[:60].lower())
