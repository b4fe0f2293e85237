"""Least-squares regression, with the same answers as the Leastwise web calculator.

>>> import leastwise
>>> leastwise.fit("linear", x=[1, 3, 4, 6], y=[1, 2, 4, 4]).equation
'y = 0.461538 + 0.653846x'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "FitResult",
    "GroupedResult",
    "InputError",
    "RankingResult",
    "Result",
    "Suggestion",
    "calculators",
    "fit",
    "open",
    "suggest",
]

if TYPE_CHECKING:
    from .python import (
        FitResult,
        GroupedResult,
        InputError,
        RankingResult,
        Result,
        Suggestion,
        calculators,
        fit,
        open,
        suggest,
    )
else:
    # The server's front process imports this package too, and must stay small.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".python", __name__), name)

    def __dir__() -> list[str]:
        return __all__
