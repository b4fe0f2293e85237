"""Jinja, set up apart from Flask so that pages can be compiled and kept for all requests."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.environment import TemplateModule
from markupsafe import Markup

from ..reporting.content import words_of
from .result_view import FILTERS

_STATIC = Path(str(files("leastwise.static")))
_STATIC_FILES = sorted(path for kind in ("css", "js", "svg") for path in _STATIC.rglob(f"*.{kind}"))

_TEMPLATES = Environment(
    loader=FileSystemLoader(str(files("leastwise.templates"))),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters |= FILTERS | {"query": partial(urlencode, doseq=True), "words": words_of}
# Browsers keep static files until this changes.
_TEMPLATES.globals["static_version"] = zlib.crc32(b"".join(map(Path.read_bytes, _STATIC_FILES)))


def compile_templates() -> None:
    """Compile them all now, so that the workers that are forked later share them."""
    for name in _TEMPLATES.list_templates(["html"]):
        _TEMPLATES.get_template(name)


@cache
def macro(template: str, name: str) -> Callable[..., Markup]:
    """Return a template's macro as a function."""
    found: Callable[..., Markup] = getattr(_TEMPLATES.get_template(template).module, name)
    return found


def module(template: str, **context: object) -> TemplateModule:
    """Return the pieces that a template sets, as attributes."""
    return _TEMPLATES.get_template(template).make_module(context)


def render(template: str, **context: object) -> bytes:
    """Return the filled template as UTF-8."""
    # Joined as text first, one Greek letter would double the size of megabytes of digits.
    return b"".join(map(str.encode, _TEMPLATES.get_template(template).generate(context)))
