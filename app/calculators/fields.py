"""Kinds of form field. Each keeps what was typed, and says plainly what is wrong with it."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from wtforms import BooleanField, Form, SelectField, SelectMultipleField, StringField, TextAreaField
from wtforms.fields import SelectChoice
from wtforms.validators import Length, ValidationError

from ..messages import InputError, listing
from ..reading.entries import read_number


class Number(StringField):
    """Optional. WTForms' own number fields take `nan` and `1_0`, and refuse `1,5`."""

    def __init__(
        self,
        label: str,
        accepts: Callable[[float], bool] = lambda _: True,
        expected: str = "",
        unit: str = "",
        **options: Any,
    ) -> None:
        super().__init__(label, **options)
        self.accepts, self.expected, self.unit = accepts, expected, unit
        self.number: float | None = None

    def pre_validate(self, form: Form) -> None:  # type: ignore[override]
        if not (text := (self.data or "").strip()):
            return
        try:
            self.number = read_number(text.removesuffix(self.unit), self.name, form["decimal"].data)
        except InputError as error:
            raise ValidationError(error.message) from None
        if not self.accepts(self.number):
            raise ValidationError(f"This must be {self.expected}, not {text[:40]}.")


class Choice(SelectField):
    """The first choice is the default."""

    def __init__(self, label: str, choices: Mapping[str, str], **options: Any) -> None:
        offered = [SelectChoice(value, text) for value, text in choices.items()]
        super().__init__(label, choices=offered, default=next(iter(choices)), **options)
        self.labels = choices

    def process_formdata(self, valuelist: list[str]) -> None:
        if valuelist and valuelist[0].strip():
            spelling = unicodedata.normalize("NFKC", valuelist[0][:40])
            self.data = spelling.strip().lower().replace("^", "")

    def pre_validate(self, form: Form) -> None:  # type: ignore[override]
        if self.data not in self.labels:
            raise ValidationError(
                f"“{self.data}” is not a choice here. The choices are {listing([*self.labels], 9)}."
            )


class Columns(SelectMultipleField):
    """Headings or positions, which only the table can check."""

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label, choices=[], validate_choice=False, **options)

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = [value for value in valuelist if value.strip()]


class Checkbox(BooleanField):
    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = "".join(valuelist[:1]).strip().lower() not in ("", "false", "off", "no", "0")


def text(label: str, description: str = "", most: int = 200) -> StringField:
    too_long = Length(max=most, message=f"This can be at most {most:,} characters long.")
    return StringField(label, [too_long], description=description, default="")


def values(label: str, description: str = "", rows: int = 2) -> TextAreaField:
    attributes = {"rows": rows, "spellcheck": "false", "class": "values"}
    return TextAreaField(label, description=description, default="", render_kw=attributes)


def whole(label: str, least: int, most: int, **options: Any) -> Number:
    def accepts(number: float) -> bool:
        return number.is_integer() and least <= number <= most

    expected = f"a whole number from {least} to {most:,}"
    return Number(
        label, accepts, expected, render_kw={"inputmode": "numeric", "placeholder": " "}, **options
    )


def positive(label: str, description: str) -> Number:
    return Number(label, lambda number: number > 0, "above 0", description=description)
