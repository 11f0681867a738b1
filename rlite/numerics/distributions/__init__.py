"""Densities, distribution functions and quantiles, under R's names and in R's parameters.

`law("t").probability(q, df, lower=False)` takes numbers or arrays. Parameters out of range give NaN.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module

from rlite.numerics.distributions.laws import Law

# Loaded by name, since the elementary ones must not wait for scipy.
_HOMES = {
    "elementary": "norm lnorm unif exp weibull logis cauchy",
    "continuous": "gamma chisq beta t f",
    "discrete": "binom pois geom nbinom nbinom_mu hyper",
    "noncentral": "nchisq nbeta nf nt",
    "ranks": "signrank wilcox",
    "studentized_range": "tukey",
}


@cache
def law(name: str) -> Law:
    home = next(module for module, names in _HOMES.items() if name in names.split())
    return import_module(f"{__name__}.{home}").LAWS[name]


def probability_of(name: str, q: float, *parameters: float, lower: bool = True) -> float:
    return law(name).probability(q, *parameters, lower=lower).item()


def quantile_of(name: str, p: float, *parameters: float, lower: bool = True) -> float:
    return law(name).quantile(p, *parameters, lower=lower).item()
