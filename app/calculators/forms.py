"""Groups of fields, from which each calculator makes its form."""

from wtforms import Form

from ..reporting.names import METHODS, WEIGHTS
from ..typography import subscripted
from .fields import Checkbox, Choice, Columns, Number, text, values, whole

SCALES = {"linear": "Linear", "log": "Logarithmic"}


def data_list(name: str, meaning: str = "") -> object:
    return values(f"{subscripted(name)} values", meaning, rows=3)


def fixed(symbol: str) -> Number:
    return Number(f"Fix {symbol} at")


def methods(*names: str, description: str = "") -> Choice:
    return Choice("Method", {name: METHODS[name] for name in names}, description=description)


class DataForm(Form):
    decimal = Choice(
        "Decimal mark", {"auto": "Automatic", "point": "Point (1.5)", "comma": "Comma (1,5)"}
    )
    date_order = Choice(
        "Date order",
        {
            "auto": "Automatic",
            "day-first": "Day first (31/01)",
            "month-first": "Month first (01/31)",
        },
    )
    n = whole(
        "Array size n", 1, 1_000_000_000, description="Optional: checks the number of values."
    )
    y = data_list("y")
    table = values("Table", "Paste cells from a spreadsheet, or any text with columns.", rows=7)
    sheet = text("Sheet")
    x_column = Columns("x column")
    y_column = Columns("y column")
    exclude = text("Exclude rows", "Such as 3, 7-9. They are drawn hollow.", most=20_000)
    confidence = Number(
        "Confidence, %",
        lambda percent: 1 < percent <= 99.9999,
        "a percentage above 1 and below 100, such as 95",
        unit="%",
        render_kw={"placeholder": "95"},
    )
    title = text("Title")
    x_label = text("x label")
    y_label = text("y label")
    x_scale = Choice("x axis", SCALES)
    y_scale = Choice("y axis", SCALES)

    def number(self, name: str) -> float | None:
        """Once validated. None if the field is empty, or the form has no such field."""
        field = self._fields.get(name)
        return field.number if isinstance(field, Number) else None

    def entry(self, name: str) -> str:
        """Empty if the field is blank, or the form has no such field."""
        typed = self[name].data if name in self else None
        return "" if not typed or typed.isspace() else str(typed)


class OnePredictor(DataForm):
    x = data_list("x", "Type with commas, or paste a column.")


class SeveralPredictors(DataForm):
    x_label = text("x labels", "One for each predictor, separated by semicolons.", most=2000)
    predict_x = values("Predict y at", "One point a line, such as 3.5, 2")


class TwoPredictors(SeveralPredictors):
    x1 = data_list("x1", "Type with commas, or paste a column.")
    x2 = data_list("x2")


class Surface(Form):
    azimuth = Number("Viewing angle, °", lambda angle: abs(angle) <= 3600, "an angle", unit="°")


class Interactions(Form):
    interactions = Checkbox("Add interactions", description="Every product of two predictors.")


class Predicting(Form):
    predict_x = values("Predict y at x", "One value or a list.", rows=1)
    predict_y = values("Find x from y", "Such as the signal of an unknown.", rows=1)
    replicates = text("Replicates", "The number of readings averaged in each.", most=5000)


class ErrorBars(Form):
    # The name is the API's. It hides Form.errors, so messages are read from each field.
    errors = Choice(  # type: ignore[assignment]
        "Uncertainties are",
        {"absolute": "Absolute: taken as given", "scaled": "Scaled to the scatter"},
    )


class YErrors(ErrorBars):
    y_error = values("Uncertainties of y", "One for each row, or one for all.", rows=1)
    y_error_column = Columns("Column of y uncertainties")


class XErrors(ErrorBars):
    x_error = values("Uncertainties of x", "One for each row, or one for all.", rows=1)
    x_error_column = Columns("Column of x uncertainties")


class Weighted(YErrors):
    weights = Choice("Weights", WEIGHTS, description="For scatter that grows with the values.")


class WeightedByResponse(YErrors):
    weights = Choice("Weights", {rule: name for rule, name in WEIGHTS.items() if "x" not in rule})


class CurveForm(OnePredictor, Weighted, Predicting):
    pass
