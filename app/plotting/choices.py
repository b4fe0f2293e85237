"""What the request asks of a figure."""

DEFAULT_DRAWN = ("band", "residuals", "excluded")
