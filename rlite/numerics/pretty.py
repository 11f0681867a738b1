"""Equally spaced round numbers that cover a range, by the rule on the help page of R's `pretty`."""

from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_EPSILON = sys.float_info.epsilon
_ROUNDING = 1e-10


class PrettyRange(NamedTuple):
    """The numbers `first * unit` to `last * unit`."""

    unit: float
    first: int
    last: int


def pretty_range(
    low: float,
    high: float,
    n: int = 5,
    min_n: int | None = None,
    shrink: float = 0.75,
    high_bias: float = 1.5,
    five_bias: float | None = None,
    eps_correct: int = 0,
    f_min: float = 2**-20,
) -> PrettyRange:
    """About `n` intervals of 1, 2 or 5 times a power of ten. The biases favour larger units, and 5 over 2."""
    min_n = n // 3 if min_n is None else min_n
    five_bias = 0.5 + 1.5 * high_bias if five_bias is None else five_bias
    width, size = high - low, max(abs(low), abs(high))
    resolution = 1 + (1 / (1 + high_bias) if five_bias >= 1.5 * high_bias + 0.5 else 1.5 / (1 + five_bias))
    is_point = size == 0 or width < size * resolution * max(n, 1) * _EPSILON * 3
    if is_point:
        cell = (9 + size / 10 if size > 10 else size or 1.0) * shrink / max(min_n, 1)
    else:
        cell = width / max(n, 1) if math.isfinite(width) else high / max(n, 2) - low / max(n, 2)
    cell = min(max(cell, f_min * sys.float_info.min, 1e-320), sys.float_info.max / 1.25)
    unit = base = 10.0 ** math.floor(math.log10(cell))
    for multiple, bias in ((2, high_bias), (5, five_bias), (10, high_bias)):
        if multiple * base - cell < bias * (cell - unit):
            unit = multiple * base
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    if eps_correct > 1 or (eps_correct and not is_point):
        low = low * (1 - _EPSILON) if low else -sys.float_info.min
        high = high * (1 + _EPSILON) if high else sys.float_info.min
    while float(first) * unit > low + _ROUNDING * unit:
        first -= 1 + abs(first) // 2**52
    while float(last) * unit < high - _ROUNDING * unit:
        last += 1 + abs(last) // 2**52
    lacking = min_n - (last - first)
    if lacking > 0:
        below = lacking // 2 + (lacking % 2 if first >= 0 and last >= 0 else 0)
        first, last = first - below, last + lacking - below
    return PrettyRange(unit, first, last)


def pretty(low: float, high: float, n: int = 5, min_n: int | None = None, **tuning: Any) -> NDArray[Any]:
    """R's `pretty(c(low, high), n)`, for finite bounds. `tuning` goes to `pretty_range`."""
    unit, first, last = pretty_range(low, high, n, min_n, **tuning)
    start, stop, count = min(first * unit, low), max(last * unit, high), last - first
    step = stop / max(count, 1) - start / max(count, 1) if math.isinf(stop - start) else (stop - start) / max(count, 1)
    values = start + np.arange(count + 1) * step
    if count:
        values[-1] = stop
        if not tuning.get("eps_correct"):
            values[np.abs(values) < 1e-14 * step] = 0
    return values
