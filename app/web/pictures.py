"""Moved to app/plotting."""

from ..plotting.choices import DEFAULT_DRAWN
from ..plotting.choosing import azimuth, has_surface, main_picture, other_pictures

__all__ = ["DEFAULT_DRAWN", "azimuth", "has_surface", "main_picture", "other_pictures"]
