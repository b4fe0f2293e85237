"""Suggest the calculators that suit a table, each with its fields and its reason."""
