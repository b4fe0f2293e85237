"""Each calculator's own example, as arrays to rearrange."""

import numpy as np

from leastwise.models.catalogue import CALCULATORS
from leastwise.models.declaration import Model

MODELS = {name: each for name, each in CALCULATORS.items() if isinstance(each, Model)}


def example_of(name):
    """Return the example's fields, with each list that has a value for every row as an array."""
    fields = dict(MODELS[name].example)
    fields.pop("n", None)
    for key, text in fields.items():
        if key != "formula":
            values = np.array(text.replace(",", " ").split(), float)
            fields[key] = values if len(values) > 1 else text
    return fields | ({"count": 3} if name == "peaks" else {})


def figures(result, *names):
    """Return those figures of every parameter, in one list."""
    return [getattr(each, name) for each in result.parameters.values() for name in names]
