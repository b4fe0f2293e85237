from .system import LinearSystem as Design

__all__ = ["Design"]
