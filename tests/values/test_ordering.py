import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlite.values.ordering import stable_order

SIZE = 1500


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=30), st.integers(0, 100))
def test_long_doubles_order_stably_even_when_they_differ_in_the_last_bits(values, seed):
    random = np.random.default_rng(seed)
    key = random.choice(values, SIZE)
    key = np.where(random.random(SIZE) < 0.5, key, np.nextafter(key, 0))
    assert np.array_equal(stable_order(key), np.argsort(key, kind="stable"))


@given(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-(2**31), 2**31), min_size=1, max_size=30))
def test_long_integers_order_stably(values):
    key = np.random.default_rng(0).choice(np.array(values), SIZE)
    assert np.array_equal(stable_order(key), np.argsort(key, kind="stable"))
