"""A result as a file: a figure, its rows, a workbook, or a script that repeats it."""

import numpy as np

from .analysis.grouping.result import GroupedFit
from .analysis.run import Result
from .messages import InputError
from .plotting.plots import plot_named, plots_in
from .reporting.choices import subject_of
from .reporting.grouped.table import group_table
from .saving.analysis import saved_analysis
from .saving.csv_files import rows_as_csv, table_as_csv
from .saving.python_script import python_script
from .saving.r_script import r_script
from .saving.workbook import workbook


@np.errstate(all="ignore")
def file_of(result: Result, kind: str, figure: str = "") -> bytes:
    """Return the file that `download` names. `figure` chooses a plot other than the main one.

    Where one group is open, the figure and the rows are that group's. What repeats the analysis
    is always of all the groups.
    """
    subject = subject_of(result)
    match kind:
        case "csv":
            return rows_as_csv(subject)
        case "groups" if isinstance(subject, GroupedFit):
            return table_as_csv(group_table(subject, is_complete=True))
        case "groups":
            raise InputError("download", "Only a fit to groups has a table of groups.")
        case "xlsx":
            return workbook(result, [plot_named(subject), *plots_in(subject, "beside")])
        case "py":
            return python_script(saved_analysis(result.data)).encode()
        case "r":
            return r_script(result).encode()
    return plot_named(subject, figure).file(kind)
