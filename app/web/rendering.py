"""Jinja, set up apart from Flask so that a worker process can render pages too."""

import re
import zlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ..fitting.fit import (
    LeastSquaresFit,
    LinearFit,
    LinearizedFit,
)
from ..models.catalogue import FAMILIES
from ..reporting import equations, figures, names, numbers, row_table, tables
from ..typography import subscripted
from .pictures import model_title
from .result_view import data_address

STATIC_FOLDER = Path(str(files("leastwise.static")))


def _typeset(equation: str) -> Markup:
    """Sets powers, indexes and products. ^ and * stay, unseen, so that a copy still has them."""
    lowered = re.sub(r"(?<![a-z])x(\d+)", r"x<sub>\1</sub>", str(escape(equation)))
    power = r"\^([\w.]++(?![-<(])|\([^()]*\))"
    raised = re.sub(power, r'<span class="caret">^</span><sup>\1</sup>', lowered)
    return Markup(raised.replace("*", '<span class="times">*</span><wbr>'))


_TEMPLATES = Environment(
    loader=FileSystemLoader(str(files("leastwise.templates"))),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters |= {
    "data_address": data_address,
    "figure": numbers.figure,
    "method_label": names.method_label,
    "model_title": model_title,
    "near_one": numbers.near_one,
    "probability": numbers.probability,
    "typeset": _typeset,
    "subscripted": subscripted,
}
_TEMPLATES.tests |= {
    "least_squares": lambda fit: isinstance(fit, LeastSquaresFit),
    "linear": lambda fit: isinstance(fit, LinearFit),
    "linearized": lambda fit: isinstance(fit, LinearizedFit),
}
_TEMPLATES.globals |= {
    "families": FAMILIES,
    "root": "./",
    "figures": figures,
    "printed_equation": equations.printed_equation,
    "span": numbers.span,
    "tables": tables,
    "weight_names": names.WEIGHTS,
    "row_table": row_table,
    # Browsers keep static files until this changes.
    "static_version": zlib.crc32(b"".join(map(Path.read_bytes, sorted(STATIC_FOLDER.glob("*.*"))))),
}


def compile_templates() -> None:
    for name in _TEMPLATES.list_templates(["html"]):
        _TEMPLATES.get_template(name)


@cache
def macro(template: str, name: str) -> Callable[..., Markup]:
    found: Callable[..., Markup] = getattr(_TEMPLATES.get_template(template).module, name)
    return found


def render(template: str, **context: object) -> bytes:
    # Joined as text first, one Greek letter would double the size of megabytes of digits.
    return b"".join(map(str.encode, _TEMPLATES.get_template(template).generate(context)))
