import math

import numpy as np
import pytest
from scipy import integrate

from rlite.numerics.distributions import law

CONTINUOUS = [
    ("norm", 1, 2),
    ("lnorm", 1, 0.5),
    ("unif", -1, 3),
    ("exp", 2),
    ("weibull", 1.5, 10),
    ("logis", 1, 2),
    ("cauchy", 2, 3),
    ("gamma", 2.5, 2),
    ("chisq", 4),
    ("beta", 0.5, 2),
    ("t", 2.5),
    ("f", 3, 17),
    ("f", 3, math.inf),
    ("nchisq", 3, 2.5),
    ("nbeta", 2, 3, 4),
    ("nf", 3, 20, 6),
    ("nt", 12, 1.5),
]
DISCRETE = [
    ("binom", 20, 0.3),
    ("pois", 4),
    ("geom", 0.25),
    ("nbinom", 3, 0.4),
    ("nbinom_mu", 1.5, 6),
    ("hyper", 12, 43, 16),
    ("signrank", 9),
    ("wilcox", 4, 6),
]


@pytest.mark.parametrize("case", CONTINUOUS, ids=str)
def test_quantiles_tails_and_density_agree(case):
    distribution, parameters, p = law(case[0]), case[1:], np.array([0.1, 0.8])
    q = distribution.quantile(p, *parameters)
    assert distribution.probability(q, *parameters, lower=False) == pytest.approx(1 - p)
    assert distribution.quantile(np.log(1 - p), *parameters, lower=False, log=True) == pytest.approx(q)
    assert integrate.quad(lambda x: distribution.density(x, *parameters), *q)[0] == pytest.approx(0.7)


@pytest.mark.parametrize("case", DISCRETE, ids=str)
def test_masses_add_up_and_quantiles_return_the_counts(case):
    distribution, parameters, counts = law(case[0]), case[1:], np.arange(9)
    below = distribution.probability(counts, *parameters)
    assert below == pytest.approx(distribution.density(counts, *parameters).cumsum())
    assert distribution.quantile(below, *parameters).tolist() == counts.tolist()


def test_logarithms_of_tails_survive_underflow():
    assert law("chisq").probability(5000, 2, lower=False, log=True) == pytest.approx(-2500)
    assert law("binom").probability(0, 5000, 0.5, log=True) == pytest.approx(5000 * math.log(0.5))


def test_only_invalid_parameters_give_nan():
    assert np.isnan(law("gamma").density(1, np.array([2, -1]), 1)).tolist() == [False, True]
