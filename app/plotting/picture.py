"""The types of a picture for a page."""

from .drawing.canvas import DrawnAxis
from .formats import Drawing

__all__ = ["Drawing", "DrawnAxis"]
