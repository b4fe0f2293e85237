"""What an operator can set. Each is a flag and a LEASTWISE_* environment variable."""

import argparse
import os
import re
import socket
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NoReturn

from ...limits import Limits

MEGABYTE = 2**20
QUIET_SECONDS = 10
"""A person who edits large data asks again within this time, so memory is kept warm that long."""


def _setting(default: object, meaning: str, least: int = 1, most: int = 10**9) -> Any:
    return field(default=default, metadata={"help": meaning, "least": least, "most": most})


@dataclass(frozen=True)
class Settings:
    """The server's settings, each with its default, its meaning and its range."""

    host: str = _setting("127.0.0.1", "address to listen on")
    port: int = _setting(8000, "port to listen on; 0 picks a free one", 0, 65_535)
    url_prefix: str = _setting("", "path under which a reverse proxy passes requests on")
    workers: int = _setting(
        3, "long requests that run at once; 0 runs everything in the server, unbounded", 0, 256
    )
    queue: int = _setting(16, "further long requests that may wait for their turn", 0, 1024)
    time_limit: int = _setting(60, "seconds of processor time for one request", 1, 86_400)
    worker_memory_mb: int = _setting(3072, "memory that a worker may use", 256)
    max_request_mb: int = _setting(64, "largest request")
    max_rows: int = _setting(Limits.rows, "most data rows")
    max_predictors: int = _setting(Limits.predictors, "most predictors")
    max_groups: int = _setting(Limits.groups, "most groups")
    max_workbook_mb: int = _setting(Limits.workbook_bytes // MEGABYTE, "largest workbook, unpacked")
    max_workbook_cells: int = _setting(Limits.workbook_cells, "most cells in a sheet's range")

    @property
    def path_prefix(self) -> str:
        """The prefix as it begins a path: "/leastwise", or else empty."""
        return f"/{self.url_prefix.strip('/')}".rstrip("/")

    @property
    def limits(self) -> Limits:
        """The limits on input, as the layers below the web take them."""
        return Limits(
            rows=self.max_rows,
            predictors=self.max_predictors,
            groups=self.max_groups,
            workbook_bytes=self.max_workbook_mb * MEGABYTE,
            workbook_cells=self.max_workbook_cells,
        )


class _FlagParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Exit with the message in one line, without the usage."""
        self.exit(2, f"{self.prog}: {message}\n")


def parse_settings(arguments: list[str]) -> Settings:
    """Return the settings that the flags give, or else the environment, or exit at a bad one."""
    parser = _FlagParser(
        "leastwise",
        description="Serve the Leastwise regression calculator.",
        epilog="Each flag is also an environment variable: --max-rows is LEASTWISE_MAX_ROWS.",
    )
    for setting in fields(Settings):
        number = partial(_whole_number, setting.metadata["least"], setting.metadata["most"])
        parser.add_argument(
            f"--{setting.name.replace('_', '-')}",
            type={"host": _host, "url_prefix": _path}.get(setting.name, number),
            default=os.environ.get(f"LEASTWISE_{setting.name.upper()}") or setting.default,
            help=f"{setting.metadata['help']} (default: {setting.default or 'none'})",
        )
    return Settings(**vars(parser.parse_args(arguments)))


def _whole_number(least: int, most: int, text: str) -> int:
    if not (text.isdecimal() and least <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most:,}")
    return int(text)


def _host(text: str) -> str:
    name = text.strip("[]")
    try:
        socket.getaddrinfo(None if name == "*" else name, 0)
    except (OSError, UnicodeError):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a host name or address; a port goes in --port"
        ) from None
    return text


def _path(text: str) -> str:
    if not re.fullmatch(r"[\w.~/-]*", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is not a path such as /leastwise")
    return text
