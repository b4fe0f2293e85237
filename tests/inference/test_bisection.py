"""The one root finder stops at the last double, whatever the size and the side of the bracket."""

import numpy as np
import pytest

from leastwise.bisection import boundaries


@pytest.mark.parametrize("count", [1, 7, 3000])
@pytest.mark.parametrize("side", [1, -1])
def test_it_finds_the_last_double_at_which_a_condition_holds(count, side):
    random = np.random.default_rng(count)
    edges = random.choice([-1, 1], count) * 10 ** random.uniform(-300, 300, count)
    far = np.full(count, side * 1e308)
    found = boundaries(lambda places: side * places <= side * edges[:, None], -far, far)
    assert found.tolist() == edges.tolist()


def test_a_bracket_that_is_already_closed_is_left_as_it_is():
    inside, outside = np.array([2.0, 0.0]), np.array([2.0, 4.0])
    found = boundaries(lambda places: places < 3, inside, outside)
    assert found.tolist() == [2, np.nextafter(3, 0)]
