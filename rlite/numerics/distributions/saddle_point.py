"""Binomial and Poisson masses for real arguments, by Loader's (2000) expansion, which never cancels."""

from __future__ import annotations

from decimal import Decimal, localcontext
from math import lgamma

import numpy as np

from rlite.numerics.distributions.laws import LN_2PI, Numbers, one_by_one, patched, where


def _half_integer_errors() -> np.ndarray:
    """`stirling_error` at 0, 0.5, ..., 15, correctly rounded."""
    with localcontext(prec=34):
        pi, half = Decimal("3.141592653589793238462643383279503"), Decimal("0.5")
        factorials, errors = [Decimal(1), pi.sqrt() / 2], [0.0]
        for twice in range(1, 31):
            n = twice * half
            factorials.append(factorials[-2] * (n + half))
            errors.append(float((factorials[twice] / (2 * pi * n).sqrt()).ln() - n * n.ln() + n))
    return np.array(errors)


_HALF_INTEGER_ERRORS = _half_integer_errors()


def stirling_error(n: Numbers) -> Numbers:
    """`log(n!)` less Stirling's approximation to it."""

    def directly(n: Numbers) -> Numbers:
        return one_by_one(lgamma, n + 1) - (n + 0.5) * np.log(n) + n - LN_2PI / 2

    square, total = n * n, 0.0
    for coefficient in (1 / 156, 691 / 360360, 1 / 1188, 1 / 1680, 1 / 1260, 1 / 360, 1 / 12):
        total = coefficient - total / square
    small, tabled = (n <= 15) & (n >= 0), n % 0.5 == 0
    result = patched(total / n, small & tabled, lambda n: _HALF_INTEGER_ERRORS[(2 * n).astype(int)], n)
    return patched(result, small & ~tabled, directly, n)


def deviance(x: Numbers, mean: Numbers) -> Numbers:
    """`x log(x / mean) + mean - x`."""

    def by_series(x: Numbers, mean: Numbers) -> Numbers:
        v = (x - mean) / (x + mean)
        total, term, square = (x - mean) * v, 2 * x * v, v * v
        for odd in range(3, 21, 2):
            term = term * square
            total = total + term / odd
        return total

    # This grouping rounds as R does, which decides how the exact fractions of coin tosses print.
    log_ratio = np.log(x / mean)
    direct = where(x > mean, x * (log_ratio - 1) + mean, x * log_ratio + mean - x)
    return patched(direct, abs(x - mean) < 0.1 * (x + mean), by_series, x, mean)


def log_poisson(x: Numbers, mean: Numbers) -> Numbers:
    inner = -0.5 * (LN_2PI + np.log(x)) - stirling_error(x) - deviance(x, mean)
    return where(x == 0, -mean, where(mean == np.inf, -np.inf, inner))


def log_binomial(x: Numbers, n: Numbers, p: Numbers, q: Numbers) -> Numbers:
    """`q` is `1 - p`, which the caller may know better."""
    exponent = (
        stirling_error(n) - stirling_error(x) - stirling_error(n - x) - deviance(x, n * p) - deviance(n - x, n * q)
    )
    inner = exponent - 0.5 * (LN_2PI + np.log(x) + np.log1p(-x / n))
    chance, other = where(x == 0, q, p), where(x == 0, p, q)
    at_end = where(n == 0, 0, n * where(chance < other, np.log(chance), np.log1p(-other)))
    return where((x == 0) | (x == n), at_end, inner)
