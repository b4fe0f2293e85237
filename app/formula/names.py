"""Match a typed name with a known one, however each is spelled."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache


def closest(typed: str, known: Collection[str]) -> str | None:
    """The name itself, or the only one that differs just in style: Km for k_m, β₁ for beta1."""
    if typed in known:
        return typed
    alike = [name for name in known if _unstyled(name) == _unstyled(typed)]
    return alike[0] if len(alike) == 1 else None


@lru_cache(maxsize=1024)
def _unstyled(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    spelled = re.sub("[α-ω]", lambda greek: unicodedata.name(greek[0]).split()[-1], letters)
    return re.sub(r"[\s_.]", "", spelled.lower().replace("lamda", "lambda"))
