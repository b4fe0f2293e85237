import math

import leastwise

DOSES = [0, 0, 1, 3, 10, 30, 100]


def test_an_unknown_between_the_blank_and_the_lowest_standard_is_flagged():
    y = [0.05, 0.06, 0.15, 0.36, 1.04, 3.1, 10.0]
    fit = leastwise.fit("linear", x=DOSES, y=y, unknowns="A,0.1\nB,0.5\nC,-1")
    flags = [(each.below_lowest, each.extrapolated) for each in fit.unknowns]
    assert flags == [(True, False), (False, False), (False, True)]


def test_what_follows_an_unlimited_parameter_has_no_limit():
    fit = leastwise.fit("dose-response", x=DOSES, y=[99, 102, 98, 99, 95, 88, 70], fix_top=100)
    assert fit.parameters["ec50"].high == fit.derived["ec90"].high == math.inf


def test_a_known_part_may_repeat_a_term():
    fit = leastwise.fit("formula", x=[1, 2, 3, 4], y=[3, 5, 7, 9], formula="a*x + (x + k)")
    assert [each.value for each in fit.parameters.values()] == [1, 1]
