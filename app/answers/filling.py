"""Fill an answer type from any object or dict that has its fields."""

from collections.abc import Callable
from functools import cache, partial
from math import nan
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from msgspec import UNSET, Raw, structs

from .types import Answer, Figure

Kind = TypeVar("Kind", bound=Answer)
Converter = Callable[[Any], Any]


def filled(kind: type[Kind], source: object) -> Kind:
    """Return an answer whose fields are the source's keys or attributes of the same names.

    Nested answers are filled likewise. A figure that the source lacks is undefined, and an
    optional key that it lacks is left out.
    """
    find = source.get if isinstance(source, dict) else partial(getattr, source)
    fields = {}
    for name, convert, if_missing, if_none in _plan(kind):
        value = find(name, UNSET)
        if value is UNSET or value is None:
            value = if_missing if value is UNSET else if_none
        elif convert and type(value) is not Raw:
            value = convert(value)
        if value is not UNSET:
            fields[name] = value
    return kind(**fields)


@cache
def _plan(kind: type[Answer]) -> list[tuple[str, Converter | None, Any, Any]]:
    """Return each field's name, its converter, and what stands for no value and for None."""
    plan = []
    for field in structs.fields(kind):
        if_none = None if NoneType in get_args(field.type) else UNSET
        if_missing = (nan if field.type == Figure else if_none) if field.required else UNSET
        plan.append((field.name, _converter(field.type), if_missing, if_none))
    return plan


def _converter(annotation: Any) -> Converter | None:
    """Return the function that fills the answers within a value, or None if it holds none."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return next(filter(None, map(_converter, arguments)), None)
    if origin is list and (of_item := _converter(arguments[0])):
        return lambda items: [*map(of_item, items)]
    if origin is dict and (of_value := _converter(arguments[1])):
        return lambda items: {name: of_value(item) for name, item in items.items()}
    is_answer = isinstance(annotation, type) and issubclass(annotation, Answer)
    return partial(filled, annotation) if is_answer else None
