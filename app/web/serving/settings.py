"""What an operator can set. Each is a flag and a LEASTWISE_* environment variable."""

import argparse
import os
from dataclasses import dataclass, field, fields
from typing import Any

from ...reading.dataset import Limits

MEGABYTE = 2**20


def _setting(default: object, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Settings:
    host: str = _setting("127.0.0.1", "address to listen on")
    port: int = _setting(8000, "port to listen on; 0 picks a free one")
    url_prefix: str = _setting("", "path under which a reverse proxy passes requests on")
    workers: int = _setting(3, "processes for heavy requests; 0 runs them in the server, unbounded")
    queue: int = _setting(16, "heavy requests that may wait for a worker")
    time_limit: int = _setting(60, "seconds that a worker may spend on a request")
    worker_memory_mb: int = _setting(3072, "memory that a worker may use")
    max_request_mb: int = _setting(64, "largest request")
    max_rows: int = _setting(Limits.rows, "most data rows")
    max_predictors: int = _setting(Limits.predictors, "most predictors")
    max_workbook_mb: int = _setting(Limits.workbook_bytes // MEGABYTE, "largest workbook, unpacked")
    max_workbook_cells: int = _setting(Limits.workbook_cells, "most cells in a sheet's range")

    @property
    def limits(self) -> Limits:
        unpacked = self.max_workbook_mb * MEGABYTE
        return Limits(self.max_rows, self.max_predictors, unpacked, self.max_workbook_cells)


def parse_settings(arguments: list[str]) -> Settings:
    parser = argparse.ArgumentParser(
        "leastwise",
        description="Serve the Leastwise regression calculator.",
        epilog="Each flag is also an environment variable: --max-rows is LEASTWISE_MAX_ROWS.",
    )
    for setting in fields(Settings):
        parser.add_argument(
            f"--{setting.name.replace('_', '-')}",
            type=_natural if setting.type is int else str,
            default=os.environ.get(f"LEASTWISE_{setting.name.upper()}") or setting.default,
            help=f"{setting.metadata['help']} (default: {setting.default or 'none'})",
        )
    return Settings(**vars(parser.parse_args(arguments)))


def _natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)
