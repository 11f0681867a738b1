import math

import numpy as np

from rlite.numerics.accumulate import mean, running

VALUES = np.random.default_rng(1).normal(5, 1, 100_000)


def test_the_mean_of_several_blocks_is_right_to_the_last_places():
    assert math.isclose(mean(VALUES), math.fsum(VALUES) / len(VALUES), rel_tol=1e-15)


def test_a_running_sum_carries_across_blocks():
    assert np.array_equal(running(np.add, VALUES), np.cumsum(VALUES, dtype=np.longdouble).astype(float))
