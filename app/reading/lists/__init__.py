"""The x and y fields: typed lists, sequences and arrays."""

from .reader import read_lists as read_lists
