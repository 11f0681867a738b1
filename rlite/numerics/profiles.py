"""Confidence limits from a profile likelihood (Venables and Ripley, 2002, section 8.4)."""

from __future__ import annotations

import numpy as np

from rlite.numerics.least_squares import Array


def _third_difference(x: Array, y: Array) -> float:
    for order in (1, 2, 3):
        y = np.diff(y) / (x[order:] - x[:-order])
    return float(y[0])


def _cubic_spline(x: Array, y: Array, at: Array) -> Array:
    """The spline whose third derivative at each end is that of the cubic through the four points there.

    Forsythe, Malcolm and Moler (1977), chapter 4. The unknowns are a sixth of the second derivatives.
    """
    count, gaps = len(x), np.diff(x)
    if count < 3:
        return np.interp(at, x, y)
    slopes = np.diff(y) / gaps
    diagonal = np.concatenate([-gaps[:1], 2 * (gaps[:-1] + gaps[1:]), -gaps[-1:]])
    right = np.concatenate([[0], np.diff(slopes), [0]])
    if count > 3:
        right[0] = gaps[0] ** 2 * _third_difference(x[:4], y[:4])
        right[-1] = -(gaps[-1] ** 2) * _third_difference(x[-4:], y[-4:])
    sigma = np.linalg.solve(np.diag(diagonal) + np.diag(gaps, 1) + np.diag(gaps, -1), right)
    i = np.clip(np.searchsorted(x, at) - 1, 0, count - 2)
    after = (at - x[i]) / gaps[i]
    before = 1 - after
    bend = (after**3 - after) * sigma[i + 1] + (before**3 - before) * sigma[i]
    return after * y[i + 1] + before * y[i] + gaps[i] ** 2 * bend


def profile_limits(values: Array, roots: Array, cutoffs: Array) -> Array:
    """Where the signed `roots` of the deviance, at rising parameter `values`, reach `cutoffs`; NaN if they do not."""
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    heights, places = np.unique(_cubic_spline(values, roots, grid), return_inverse=True)
    return np.interp(cutoffs, heights, np.bincount(places, grid) / np.bincount(places), np.nan, np.nan)
