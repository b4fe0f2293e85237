"""The steps between a table as it was read and the data that are fitted.

In order: a plate is unfolded, columns are computed, the columns take their roles, a blank and a
control are applied, and `where` chooses the rows. No step removes or reorders a row, so rows keep
their numbers throughout.
"""
