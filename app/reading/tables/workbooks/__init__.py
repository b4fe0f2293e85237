"""Workbooks, whose sheets are written out as text and then read like any other table."""
