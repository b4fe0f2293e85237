"""A result as a file."""

import re
import unicodedata

from ..analysis.run import Result
from ..messages import InputError
from ..plotting.picture import WIDE, WRITERS
from ..reporting.description import opened
from ..reporting.row_table import csv_export
from ..reporting.workbook import workbook
from .pictures import has_surface, main_picture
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
    if (kind := request.download) == "csv":
        content = csv_export(subject)
    elif kind == "xlsx":
        content = workbook(subject, WRITERS["png"](main_picture(subject, WIDE)), WIDE / 72)
    elif kind == "gif" and not has_surface(subject):
        raise InputError("download", "Only a surface over two predictors can turn.")
    else:
        content = WRITERS[kind](main_picture(subject, WIDE))
    title = unicodedata.normalize("NFKD", request.title).encode("ascii", "ignore")
    stem = "-".join(re.findall("[a-z0-9]+", title.decode().lower()))[:60] or request.calculator
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{kind}"'}
    return Reply(content, 200, _TYPES[kind], headers)
