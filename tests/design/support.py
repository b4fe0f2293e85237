import pytest

import leastwise


def analysed(calculator, table=None, **fields):
    return leastwise.fit(calculator, table, **fields)._analysed


def refusal(calculator, table=None, **fields):
    with pytest.raises(leastwise.InputError) as caught:
        leastwise.fit(calculator, table, **fields)
    return caught.value
