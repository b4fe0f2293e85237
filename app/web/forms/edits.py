"""What the page's buttons do. Each edits the fields, before they are decoded like any others."""

from urllib.parse import parse_qs

from ...analysis.fields import FIELDS
from ...messages import Note
from ...models.declaration import Calculator
from ...plotting.choices import DEFAULT_DRAWN
from ..serving.submission import MOST_FIELDS, Fields
from .lists import is_filled, predictor_lists


def fill_example(calculator: Calculator, fields: Fields) -> None:
    """Without its array size, which would refuse the user's own data after it."""
    for name, value in calculator.example.items():
        if name != "n":
            fields.setdefault(name, value)


def set_fields(fields: Fields, encoded: str) -> None:
    """Sections that are shown stay so."""
    first = "&".join(encoded.split("&")[:MOST_FIELDS])
    for name, values in parse_qs(first, keep_blank_values=True).items():
        fields.setlist(name, [*fields.getlist(name), *values] if name == "show" else values)


def add_list(fields: Fields) -> None:
    fields[f"x{max(2, *predictor_lists(fields).values(), 0) + 1}"] = ""


def drop_default_drawing(fields: Fields) -> None:
    """The boxes are sent after "nothing", which alone says that none is ticked."""
    if "nothing" in (sent := fields.getlist("draw")):
        ticked = [name for name in sent if name != "nothing"]
        fields.setlist("draw", [] if set(ticked) == set(DEFAULT_DRAWN) else ticked or ["nothing"])


def without_other_methods_options(calculator: Calculator, fields: Fields) -> list[Note]:
    """An exponent left in the form must not block a method that has none."""
    notes = []
    for chosen in calculator.methods:
        if chosen.name == fields.get("method"):
            others = {name for method in calculator.methods for name in method.adds}
            for name in sorted(others - chosen.adds - calculator.takes):
                if is_filled(fields, name) and not FIELDS[name].is_default(fields.pop(name)):
                    message = f"“{FIELDS[name].label}” is not used by the method {chosen.label}."
                    notes.append(Note("option_unused", message))
    return notes
