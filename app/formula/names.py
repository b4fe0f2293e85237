"""Match a typed name with a parameter, however each is spelled."""

from collections.abc import Collection, Mapping

from ..headings import unstyled


def closest(typed: str, known: Collection[str]) -> str | None:
    """Return the name itself, or the only one that differs just in style, as Km does from k_m."""
    if typed in known:
        return typed
    wanted = unstyled(typed)
    alike = [name for name in known if unstyled(name) == wanted]
    return alike[0] if len(alike) == 1 else None


def parameter_named(typed: str, names: Collection[str], symbols: Mapping[str, str]) -> str | None:
    """Return the parameter that has this name, or else the one that is printed as this symbol."""
    named = symbols.get(closest(typed, symbols) or "")
    if typed in symbols and typed not in names and named in names:
        return named
    return closest(typed, names) or (named if named in names else None)
