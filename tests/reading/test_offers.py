import pytest

import leastwise


@pytest.mark.parametrize(
    ("heading", "is_offered"),
    [
        *((each, True) for each in ("dT (s)", "ΔT", "u(T)", "T error", "SD")),
        ("dL", False),
        ("m", False),
    ],
)
def test_a_column_of_uncertainties_is_offered_as_error_bars(heading, is_offered):
    table = {"L (m)": [1, 2, 3], "T (s)": [2.0, 2.8, 3.5], heading: [0.1, 0.2, 0.1]}
    [note] = leastwise.fit("linear", table).notes
    assert len(note.remedies) == is_offered
    for remedy in note.remedies:
        assert leastwise.fit("linear", table, **remedy.fields).chi_squared > 0
