"""The one request that a form, a link, JSON and a Python call all become.

Each field is declared here once. Decoding, the forms' labels and the OpenAPI document follow.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ...formula.tokens import MAX_LENGTH
from ...messages import Note
from ...reading import DateOrder, DecimalMark, Layout, TimeUnit, YAs


def _about(title: str, description: str = "", **extra: Any) -> Meta:
    """Return a field's label and hint, with what decoding needs beside its type.

    `extra` may hold the `separator` that joins or splits its entries, a `unit` that may follow its
    number, and what that number is `expected` to be.
    """
    return Meta(title=title, description=description, extra=extra)


def _data(title: str, description: str = "", *, also: str = "number") -> Meta:
    """Return the description of a field that the reader takes as it comes, as text or an array."""
    schema = {"type": ["string", "array", also, "null"]}
    return Meta(title=title, description=description, extra_json_schema=schema)


Word = Annotated[str, Meta(max_length=200)]
Heading = Annotated[str, Meta(max_length=300)]
Lines = Annotated[str, Meta(max_length=2000)]
Positive = Annotated[float, Meta(gt=0)]
Scale = Literal["linear", "log"]
Shape = Literal["gaussian", "lorentzian", "pseudo-voigt"]
Drawn = Literal["band", "prediction", "residuals", "methods", "excluded", "equation"]
DataList = Annotated[Any, _data("Values")]

CHOICE_LABELS = {
    "auto": "Automatic",
    "point": "Point (1.5)",
    "comma": "Comma (1,5)",
    "day-first": "Day first (31/01)",
    "month-first": "Month first (01/31)",
    "year-first": "Year first (24/01/31)",
    "x2": "Headed by the second predictor",
    "pseudo-voigt": "Pseudo-Voigt",
    "1/x2": "1/x²",
    "1/fit2": "1/fit²",
    "1/y2": "1/y²",
    "absolute": "Absolute: taken as given",
    "scaled": "Scaled to the scatter",
    "hc3": "For unequal scatter (HC3)",
    "newey-west": "For a series (Newey-West)",
    "ar1": "For a series (AR(1))",
    "cluster": "For repeated subjects",
    "log": "Logarithmic",
    "all": "Every point",
    "mean-sd": "Mean ± SD",
    "mean-sem": "Mean ± SEM",
    "column": "Column (85 mm)",
}
"""What a menu calls each choice whose label is not just its value with a capital letter."""


class Fields(msgspec.Struct, frozen=True, kw_only=True):
    """Every field that some calculator takes, apart from the lists and the fixed parameters."""

    # The data
    n: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000_000)] | None,
        _about("Array size n", "Optional: checks the number of values."),
    ] = None
    table: Annotated[
        Any,
        _data("Table", "Paste cells from a spreadsheet, or any text with columns.", also="object"),
    ] = None
    source: Annotated[
        Literal["auto", "lists", "table"], _about("Source", "Which to use, if both are given.")
    ] = "auto"
    encoding: Annotated[Word, _about("Encoding", "Of a text file, such as cp1250.")] = ""
    sheet: Annotated[Word, _about("Sheet")] = ""
    block: Annotated[
        Annotated[int, Meta(ge=1, le=100_000)] | None,
        _about("Table in the file", "Which, if it holds several."),
    ] = None
    layout: Annotated[Layout, _about("Series lie in")] = "auto"
    x_column: Annotated[tuple[Heading, ...], _about("x column")] = ()
    y_column: Annotated[tuple[Heading, ...], _about("y column")] = ()
    x_error_column: Annotated[Heading, _about("Column of x uncertainties")] = ""
    y_error_column: Annotated[Heading, _about("Column of y uncertainties")] = ""
    decimal: Annotated[DecimalMark, _about("Decimal mark")] = "auto"
    date_order: Annotated[DateOrder, _about("Date order")] = "auto"
    time_unit: Annotated[TimeUnit, _about("Count time in")] = "days"
    missing: Annotated[Word, _about("Codes for no value", "Such as -999", separator=", ")] = ""
    exclude: Annotated[
        Annotated[str, Meta(max_length=20_000)],
        _about("Exclude rows", "Such as 3, 7-9. They are drawn hollow.", separator=", "),
    ] = ""

    # Preparing them
    plate_map: Annotated[
        Annotated[str, Meta(max_length=100_000)],
        _about(
            "Plate map",
            "A grid like the plate: a standard’s concentration, Blank, or a name such as S7 1:10.",
        ),
    ] = ""
    compute: Annotated[Lines, _about("Add a column", "One a line: qe = (C0 - Ce)*V/m")] = ""
    blank: Annotated[
        Word, _about("Subtract a blank", "A number, a label, or a condition such as Dose = 0")
    ] = ""
    control: Annotated[
        Word, _about("Set a control as 100%", "A number, a label such as DMSO, or a condition")
    ] = ""
    where: Annotated[
        Lines, _about("Use rows where…", "Such as Time <= 60 and Species = setosa")
    ] = ""
    unknown_rows: Annotated[
        bool, _about("Rows with no x are unknowns", "Their x is found from the curve.")
    ] = False

    # Groups
    group: Annotated[Any, _data("Groups", "A label for each row.")] = None
    group_column: Annotated[Heading, _about("Group by")] = ""
    subject: Annotated[Any, _data("Subjects", "A label for each row.")] = None
    subject_column: Annotated[
        Heading, _about("Subject", "Rows with the same label are not independent.")
    ] = ""
    y_as: Annotated[YAs, _about("The y columns are")] = "replicates"
    share: Annotated[tuple[Word, ...], _about("Same in all groups", separator=",")] = ()

    # Yes or no, and counts
    trials: Annotated[Any, _data("Out of", "One total for all rows, or one for each.")] = None
    trials_column: Annotated[Heading, _about("Column of totals")] = ""
    percentages: Annotated[bool, _about("y is a percentage of the total")] = False
    event: Annotated[Word, _about("Counts as yes", "One of y’s two labels.")] = ""
    exposure: Annotated[
        Any, _data("Exposure", "The time or size that each count is over, if those differ.")
    ] = None
    exposure_column: Annotated[Heading, _about("Column of exposures")] = ""
    cutoff: Annotated[
        Annotated[float, Meta(ge=0, le=1)],
        _about("Cut-off", "The probability from which a row is classified as yes."),
    ] = 0.5

    # The model
    formula: Annotated[
        Annotated[str, Meta(max_length=MAX_LENGTH)],
        _about("Formula", "In x, or in your columns’ names. Other names are parameters."),
    ] = ""
    variable: Annotated[Word, _about("Variable", "The name that the x list stands for.")] = ""
    models: Annotated[
        tuple[Word, ...], _about("Models", "Names, families or all.", separator=",")
    ] = ()
    formulas: Annotated[
        Annotated[str, Meta(max_length=10_000)], _about("Your own formulas", "One a line.")
    ] = ""
    degree: Annotated[Annotated[int, Meta(ge=1, le=20)] | None, _about("Degree")] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=10)] | None,
        _about("Number of peaks", "Leave it empty to have it found."),
    ] = None
    shape: Annotated[Shape, _about("Shape")] = "gaussian"
    baseline: Annotated[Literal["constant", "none", "linear"], _about("Baseline")] = "constant"
    interactions: Annotated[
        bool, _about("Add interactions", "Every product of two predictors.")
    ] = False
    squares: Annotated[bool, _about("Add squares", "For a surface with a peak or a dip.")] = False
    terms: Annotated[Lines, _about("More terms", "One a line, such as ln(hp) or wt*am")] = ""
    categorical: Annotated[tuple[Heading, ...], _about("Numbers that are categories")] = ()
    reference: Annotated[tuple[Heading, ...], _about("Compare against")] = ()
    x_transform: Annotated[Word, _about("Transform x", "Such as ln(x) or 1/(x + 273.15)")] = ""
    y_transform: Annotated[Word, _about("Transform y", "Such as ln(y) or y^2")] = ""

    # The fit
    method: Annotated[Word, _about("Method")] = ""
    exponent: Annotated[
        Annotated[float, Meta(ge=1, le=10)] | None,
        _about("Exponent", "For least powers. Default: 4."),
    ] = None
    variance_ratio: Annotated[
        Positive | None,
        _about("Variance ratio", "Of the y errors over the x errors, for Deming’s line."),
    ] = None
    acf: Annotated[
        Positive | None,
        _about("Axes conversion factor", "Units of x in one unit of y. Default: σx/σy."),
    ] = None
    start: Annotated[Lines, _about("Starting values", "Not needed. Such as a=2, b=0.1")] = ""
    bounds: Annotated[Lines, _about("Bounds", "Such as c >= 0, 0 < k < 5")] = ""
    weights: Annotated[
        Literal["none", "1/x", "1/x2", "1/fit", "1/fit2", "1/y", "1/y2"],
        _about("Weights", "For scatter that grows with the values."),
    ] = "none"
    x_error: Annotated[Any, _data("Uncertainties of x", "One for each row, or one for all.")] = None
    y_error: Annotated[Any, _data("Uncertainties of y", "One for each row, or one for all.")] = None
    errors: Annotated[Literal["absolute", "scaled"], _about("Uncertainties are")] = "absolute"
    standard_errors: Annotated[
        Literal["auto", "usual", "hc3", "newey-west", "ar1", "cluster"], _about("Standard errors")
    ] = "auto"
    confidence: Annotated[
        Annotated[float, Meta(gt=1, le=99.9999)],
        _about(
            "Confidence, %", unit="%", expected="a percentage above 1 and below 100, such as 95"
        ),
    ] = 95

    # Its uses
    predict_x: Annotated[Any, _data("Predict y at x", "One value or a list.")] = None
    predict_y: Annotated[Any, _data("Find x from y", "Such as the signal of an unknown.")] = None
    replicates: Annotated[Any, _data("Replicates", "The number of readings averaged in each.")] = (
        None
    )
    unknowns: Annotated[
        Any,
        _data(
            "Table of unknowns",
            "A name, its signals and, if you like, a column headed Dilution.",
            also="object",
        ),
    ] = None
    unknown_name_column: Annotated[Heading, _about("Column of the unknowns’ names")] = ""
    unknown_columns: Annotated[tuple[Heading, ...], _about("Columns of the unknowns’ signals")] = ()
    dilution_column: Annotated[Heading, _about("Column of the unknowns’ dilutions")] = ""
    derive: Annotated[Lines, _about("Derived quantities", "One a line: g = 4*pi^2/beta")] = ""

    # The plot
    title: Annotated[Word, _about("Title")] = ""
    x_label: Annotated[Lines, _about("x label", separator="; ")] = ""
    y_label: Annotated[Word, _about("y label")] = ""
    x_scale: Annotated[Scale, _about("x axis")] = "linear"
    y_scale: Annotated[Scale, _about("y axis")] = "linear"
    x_min: Annotated[Word, _about("x from", "A number, or a date.")] = ""
    x_max: Annotated[Word, _about("x to")] = ""
    y_min: Annotated[float | None, _about("y from")] = None
    y_max: Annotated[float | None, _about("y to")] = None
    draw: Annotated[
        tuple[Drawn | Literal["nothing"], ...],
        _about("Draw", "In place of the defaults.", separator=","),
    ] = ()
    curves: Annotated[
        tuple[Lines, ...],
        _about("Models to draw", "By their titles. Default: the best few.", separator="\n"),
    ] = ()
    points: Annotated[Literal["all", "mean-sd", "mean-sem"], _about("Replicates as")] = "all"
    size: Annotated[Literal["page", "column", "slide"], _about("Size")] = "page"
    azimuth: Annotated[
        Annotated[float, Meta(ge=-3600, le=3600)] | None,
        _about("Viewing angle, °", unit="°", expected="an angle"),
    ] = None

    # The reply
    rows: Annotated[bool, _about("Rows", "Adds the table of each row’s residual.")] = False
    show: Annotated[tuple[Word, ...], _about("Show", "Sections of the page to open.")] = ()
    figure: Annotated[Word, _about("Figure", "Which plot to download, if not the main one.")] = ""
    download: Annotated[
        Literal["", "svg", "png", "pdf", "gif", "csv", "groups", "xlsx", "py", "r"],
        _about("Download", "A file in place of the answer."),
    ] = ""


class Request(Fields, frozen=True, kw_only=True):
    """All that is asked of one calculator."""

    calculator: str
    lists: dict[str, DataList] = {}
    """The lists that were given for x (or x1, x2, …) and y, by their fields."""
    file: bytes | None = None
    fixed: dict[str, float] = {}
    notes: tuple[Note, ...] = ()
    """Remarks on the request itself, such as that a workbook supplied its fields."""

    @property
    def has_table(self) -> bool:
        return self.file is not None or self.table is not None

    @property
    def x_lists(self) -> int:
        """The number of the last list of x that was given, or 1."""
        return max((int(name[1:] or 1) for name in self.lists), default=1)

    @property
    def uses_table(self) -> bool:
        """Whether the data are a table. If that was chosen, lists never stand in for it."""
        if self.source == "auto":
            return self.has_table
        return self.source == "table" or (self.has_table and not self.lists)
