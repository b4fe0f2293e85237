"""The main plot, for a notebook."""

import base64
import html

from ..analysis.run import Result
from .plots import plot_named


def figure_html(result: Result) -> str:
    """Return an image element that holds the result's main plot."""
    drawing = plot_named(result).drawing()
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawing.svg).decode()}"
    return f'<img alt="{html.escape(drawing.description)}" width="{drawing.width}" src="{source}">'
