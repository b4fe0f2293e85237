"""An analysis as text that repeats it: for a workbook, a link, or a script in Python or R."""
