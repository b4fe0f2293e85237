"""A result as a file."""

import re
import unicodedata

from ..analysis.run import Result
from ..messages import InputError
from ..plotting.picture import WIDE, WRITERS
from ..reporting.report import Report
from ..reporting.row_table import csv_export
from .pictures import has_surface, main_picture
from .serving.job import Reply

_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "gif": "image/gif",
    "csv": "text/csv; charset=utf-8",
}


def download(result: Result) -> Reply:
    request, report = result.data.request, Report.of(result)
    kind = request.download
    if kind == "gif" and not has_surface(report):
        raise InputError("download", "Only a surface over two predictors can turn.")
    content = csv_export(report) if kind == "csv" else WRITERS[kind](main_picture(report, WIDE))
    title = unicodedata.normalize("NFKD", request.title).encode("ascii", "ignore")
    stem = "-".join(re.findall("[a-z0-9]+", title.decode().lower()))[:60] or request.calculator
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{kind}"'}
    return Reply(content, 200, _TYPES[kind], headers)
