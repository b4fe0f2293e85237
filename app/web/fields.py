"""A form's or an address's fields, as the request's decoder takes them."""

from ..analysis.inputs import FIELDS
from .serving.submission import Fields


def fields_by_name(fields: Fields) -> dict[str, object]:
    """Of a field that cannot be repeated, the first value counts."""
    return {
        name: values if name in FIELDS and FIELDS[name].is_repeated else values[0]
        for name, values in fields.lists()
        if values
    }
