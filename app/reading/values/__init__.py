"""Cells to numbers, dates and labels, a whole column at a time."""
