"""Log a fault of Leastwise's own."""

import logging
import traceback


def logged_fault(error: BaseException) -> str:
    """An exception's text may quote the user's data, so only its type and place are logged."""
    places = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("leastwise").error("%s at\n%s", type(error).__name__, places)
    return "Something went wrong in Leastwise itself. Your data are as you left them."
