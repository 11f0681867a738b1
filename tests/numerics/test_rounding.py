import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rlite.numerics.pretty import pretty
from rlite.numerics.rounding import round_decimals, round_long_double, round_number, round_significant

numbers = st.floats(-1e9, 1e9, allow_subnormal=False)
quick = settings(derandomize=True, max_examples=200, deadline=None)


@quick
@given(numbers, st.integers(-5, 20))
def test_one_number_rounds_as_an_array_does(x, digits):
    assert round_number(x, digits) == round_decimals(np.array([x]), digits)[0]


def test_a_half_that_is_not_exact_goes_to_the_nearer_double():
    assert round_decimals(np.array([0.15, 0.25, 0.35, -0.45]), 1).tolist() == [0.1, 0.2, 0.3, -0.4]


def test_long_double_rounding_takes_halves_to_even():
    assert round_long_double(np.array([0.15, 0.25, 0.35, -0.45]), 1).tolist() == [0.2, 0.2, 0.4, -0.4]


def test_significant_digits_at_any_size():
    assert round_significant(np.array([123456, -0.00123456, 0, np.inf]), 2).tolist() == [120000, -0.0012, 0, np.inf]


@quick
@given(numbers, st.floats(1e-3, 1e9), st.integers(1, 20))
def test_pretty_numbers_cover_the_range_evenly(low, width, n):
    ticks = pretty(low, low + width, n)
    assert ticks[0] <= low + 1e-12 * width and ticks[-1] >= low + width - 1e-12 * width
    assert np.allclose(np.diff(ticks), ticks[1] - ticks[0], rtol=1e-2, atol=0)
