"""Time the reader, and measure its memory: python -m benchmarks.reading [WORD]

With a word, only the cases whose name holds it run. Each case runs in a process of its own.
"""

import io
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import psutil
from python_calamine import CalamineWorkbook

from leastwise.reading import Choices, Entry, Limits, open_table, read_table, table_of_lists

MILLION = 1_000_000
Data = bytes | dict[str, Entry]
Peer = Callable[[Any], object] | None


def frame(rows: int, columns: int = 2) -> pl.DataFrame:
    return pl.DataFrame(np.random.default_rng(1).uniform(10, 99, (rows, columns)))


def lists(rows: int, separator: str, digits: int) -> Data:
    columns = (column.cast(pl.String) for column in frame(rows).select(pl.all().round(digits - 2)))
    return {
        field: cells.str.join(separator).item() for field, cells in zip("xy", columns, strict=True)
    }


def csv(table: pl.DataFrame, digits: int = 6, **style) -> Data:
    return table.write_csv(float_precision=digits - 2, **style).encode()


def messy_csv(rows: int) -> Data:
    row = pl.int_range(pl.len())
    table = frame(rows).select(
        time=pl.datetime(2024, 1, 13) + pl.duration(minutes=row),
        level=pl.when(row % 50 > 0).then("column_1"),
    )
    body = csv(table, separator=";", decimal_comma=True, datetime_format="%d.%m.%Y %H:%M")
    return b"Logger 7\n\n" + body + b"Source: the logger\n"


def xlsx(rows: int) -> Data:
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in frame(rows).select(pl.all().round(4)).iter_rows():
        sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def read_csv(content: bytes) -> object:
    return pd.read_csv(io.BytesIO(content))


def calamine(content: bytes) -> object:
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return sheets.get_sheet_by_index(0, load_merged_cells=False).to_python()


def arrays(rows: int) -> Data:
    return dict(zip("xy", frame(rows).to_numpy(order="fortran").T, strict=True))


def split_lists(data: dict[str, str]) -> object:
    return [np.array(text.replace(",", " ").split(), float) for text in data.values()]


def cases() -> Iterator[tuple[str, Callable[[], Data], Peer]]:
    for rows in (20, MILLION):
        yield f"arrays, {rows:,} values", partial(arrays, rows), None
        yield f"lists, {rows:,} values", partial(lists, rows, ", ", 6), split_lists
        yield f"CSV, {rows:,} × 2", lambda rows=rows: csv(frame(rows)), read_csv
    yield "CSV, 1,000,000 × 2, 17 digits", lambda: csv(frame(MILLION), 17), read_csv
    yield "CSV, 5 × 9,500", lambda: csv(frame(5, 9500)), read_csv
    yield "title, dates, decimal commas, gaps, 1,000,000 × 2", partial(messy_csv, MILLION), None
    yield "xlsx, 100,000 × 2", partial(xlsx, 100_000), calamine


def read(data: Data) -> object:
    if isinstance(data, dict):
        return read_table(table_of_lists(data, Choices(), Limits()), Choices(), Limits())
    return read_table(open_table(data, Choices(), Limits()), Choices(), Limits())


def best_seconds(work: Callable[[], object]) -> float:
    """The fastest of at least three runs, and of as many as fit in half a second."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def added_megabytes(work: Callable[[], object]) -> float:
    process, worker = psutil.Process(), threading.Thread(target=work)
    before = peak = process.memory_info().rss
    worker.start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    return (peak - before) / 2**20


def measure(data: Data, peer: Peer) -> str:
    read(b"x,y\n1,2\n3,4\n")  # The first call loads polars' code and starts its threads.
    memory = added_megabytes(partial(read, data))
    seconds = best_seconds(partial(read, data))
    ratio = f"{seconds / best_seconds(partial(peer, data)):.2f} × {peer.__name__}" if peer else ""
    return f"{seconds * 1000:,.2f} | {memory:.0f} | {ratio}"


def main() -> None:
    print("| input | ms | added MB | time against a peer |\n| --- | ---: | ---: | --- |")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, make, peer in cases():
            if all(word in name for word in sys.argv[1:]):
                print(f"| {name} | {pool.submit(measure, make(), peer).result()} |", flush=True)


if __name__ == "__main__":
    main()
