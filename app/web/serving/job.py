"""A request and its reply as plain data, which can pass to a worker process and back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from .settings import Settings

if TYPE_CHECKING:
    from ...calculators.calculator import Calculator
    from ...calculators.filling import Fields
    from .submission import Submission


@dataclass(frozen=True)
class Reply:
    body: bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    name: str
    """The address after / or /api/, which is empty for the two indexes."""
    settings: Settings
    query: bytes = b""
    body: bytes = b""
    content_type: str = ""
    is_api: bool = False
    is_in_place: bool = False
    """Sent by the page's script, which still has all that was typed."""
    is_narrow: bool = False

    @property
    def calculator(self) -> "Calculator":
        from ...calculators.catalogue import CALCULATORS

        return CALCULATORS[self.name]

    @property
    def overrides(self) -> "Fields":
        return self.submission.overrides

    @cached_property
    def submission(self) -> "Submission":
        from .json_fields import with_json_as_fields
        from .submission import read_submission

        return with_json_as_fields(read_submission(self))
