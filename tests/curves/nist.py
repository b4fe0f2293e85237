"""NIST's Statistical Reference Datasets, with their certified answers."""

import re
from dataclasses import dataclass

import numpy as np

from leastwise.fitting.sample import Sample
from tests.samples import sample_of
from tests.shared import SHARED_DATA


@dataclass(frozen=True)
class Reference:
    name: str
    sample: Sample
    values: dict[str, float]
    errors: dict[str, float]
    formula: str = ""
    starts: tuple[dict[str, float], ...] = ()
    """The far start, then the near one."""
    sse: float = np.nan

    def is_minimum(self, sse):
        return sse <= self.sse * (1 + 1e-6) + 1e-20


def digits(found, certified):
    """The correct significant digits of the worst value, up to the 15 that NIST gives."""
    found, certified = np.array(list(found), dtype=float), np.array(list(certified))
    errors = np.nan_to_num(
        np.abs(found - certified) / np.where(certified, abs(certified), 1), nan=1
    )
    return float(-np.log10(np.clip(errors.max(), 1e-15, 1))) + 0.0


def as_start(values):
    return ", ".join(f"{name}={value}" for name, value in values.items())


def linear_problems():
    for name, text, (y, *xs) in _files("linear"):
        values, errors = _columns(re.findall(r"^\s*(B\d+)\s+(\S+)\s+(\S+)\s*$", text, re.M))
        yield Reference(name, sample_of(*xs, y), values, errors)


def nonlinear_problems():
    for name, text, (y, *xs) in _files("nonlinear"):
        left, model = re.search(r"^\s*(y|log\[y\])\s*=(.*?)\+\s*e\s*$", text, re.M | re.S).groups()
        table = re.findall(r"^\s*(b\d+)\s*=" + r"\s+(\S+)" * 4 + r"\s*$", text, re.M)
        far, near, values, errors = _columns(table)
        formula = " ".join(model.split()).replace("[", "(").replace("]", ")")
        sse = float(re.search(r"Residual Sum of Squares:\s*(\S+)", text)[1])
        sample = sample_of(*xs, y if left == "y" else np.log(y))
        yield Reference(name, sample, values, errors, formula, (far, near), sse)


def _files(kind):
    for path in sorted((SHARED_DATA / "nist" / kind).glob("*.dat")):
        yield path.stem, path.read_text(), np.loadtxt(path, skiprows=60, unpack=True)


def _columns(table):
    return [{row[0]: float(row[index]) for row in table} for index in range(1, len(table[0]))]
