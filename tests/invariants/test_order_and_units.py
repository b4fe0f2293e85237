"""The order of the rows and the units of y change nothing that they should not."""

import numpy as np
import pytest

import leastwise
from tests.invariants.examples import MODELS, example_of, figures

# These compare y with x, so both change their unit. The last three count y, which has no unit.
IN_ONE_UNIT = {"orthogonal", "method-comparison"}
WITHOUT_A_UNIT = {"antoine", "van-genuchten", "logistic", "poisson", "lethal-dose"}


@pytest.mark.parametrize("name", MODELS)
def test_shuffled_rows_in_other_units_give_the_same_fit(name):
    fields = example_of(name)
    order = np.random.default_rng(0).permutation(len(fields["y"]))
    shuffled = {k: v[order] if isinstance(v, np.ndarray) else v for k, v in fields.items()}
    unit = 1 if name in WITHOUT_A_UNIT else 1000
    for key in ("x", "y") if name in IN_ONE_UNIT else ("y",):
        shuffled[key] = shuffled[key] * unit
    before, after = leastwise.fit(name, **fields), leastwise.fit(name, **shuffled)

    assert after.degrees_of_freedom == before.degrees_of_freedom
    assert after.r_squared == pytest.approx(before.r_squared, rel=1e-9, nan_ok=True)
    assert after.sse == pytest.approx(
        before.sse * (1 if name == "x-on-y" else unit**2), nan_ok=True
    )
    assert [note.code for note in after.notes] == [note.code for note in before.notes]
    assert [claim.kind for claim in after.claims] == [claim.kind for claim in before.claims]
    # A parameter that keeps its value has no unit of y, and so keeps its error and its interval.
    is_kept = np.isclose(figures(after, "value"), figures(before, "value"), rtol=1e-7, atol=0)
    for figure in ("standard_error", "low", "high"):
        old, new = (np.array(figures(each, figure), float)[is_kept] for each in (before, after))
        assert new == pytest.approx(old, rel=1e-4, nan_ok=True)
