"""A table's columns: their names, and the role of each."""
