import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlite.numerics.descriptive import association, average_ranks, correlation, hinges, quantiles, variance

NUMPY_METHODS = [
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
]
samples = st.lists(st.integers(-50, 50), min_size=2, max_size=30).map(lambda items: np.array(items, float))


@pytest.mark.parametrize("kind", range(1, 10))
def test_quantiles_agree_with_numpy(kind):
    values, probs = np.random.default_rng(1).normal(size=23), np.array([0, 0.03, 0.25, 0.61, 0.99, 1])
    assert quantiles(values, probs, kind) == pytest.approx(np.quantile(values, probs, method=NUMPY_METHODS[kind - 1]))


@given(samples)
def test_hinges_hold_the_extremes_and_the_median(values):
    assert hinges(values)[::2].tolist() == [values.min(), np.median(values), values.max()]


@given(samples)
def test_variance_survives_a_large_offset(values):
    assert variance(values + 1e9) == pytest.approx(values.var(ddof=1))


def test_tied_values_share_their_mean_rank():
    np.testing.assert_array_equal(average_ranks(np.array([5, np.nan, 1, 5.0])), [2.5, np.nan, 1, 2.5])


def test_vector_and_matrix_correlations_agree():
    data = np.random.default_rng(2).normal(size=(40, 3))
    result, constant = association(data, data, "pearson", True)
    assert not constant
    assert result == pytest.approx(np.corrcoef(data.T))
    assert correlation(data[:, 0], data[:, 2]) == result[0, 2]
