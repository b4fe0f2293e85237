"""Tell from a request, before any work is done, whether it needs a worker process."""

from ...calculators.calculator import Effort
from .job import Job

_LIGHT_BYTES = {Effort.SOLVED: 400_000, Effort.ITERATED: 16_000, Effort.SEARCHED: 0}


def is_large(job: Job) -> bool:
    return len(job.body) + len(job.query) > _LIGHT_BYTES[Effort.SOLVED]


def is_heavy(job: Job) -> bool:
    """Whether it may take more than a few hundredths of a second."""
    if is_large(job):
        return True
    fields, upload = job.submission.fields, job.submission.upload
    if not fields and upload is None:
        return False
    return (
        len(job.body) + len(job.query) > _LIGHT_BYTES[job.calculator.effort]
        # A small workbook can unpack to a great deal.
        or (upload is not None and b"\0" in upload)
        or bool(fields.get("workbook"))
        or fields.get("download", "") not in ("", "csv", "svg")
        or "turning" in fields.getlist("show")
        or fields.get("degree", "").strip() not in ("", *"123456")
        or ("interactions" in fields and job.calculator.predictors.count is None)
        or fields.get("method") == "n-nlls"
        or len(fields.get("predict_x", "") + fields.get("predict_y", "")) > 300
    )
