"""A result as a workbook or CSV, and its analysis as a link or a script that repeats it."""
