"""Sums and means in long double, as R takes them. Long vectors go by blocks, to bound the memory."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_BLOCK = 1 << 15


def total(x: NDArray[Any], axis: int | None = None) -> Any:
    """The sum, still in long double."""
    return np.add.reduce(x, axis, np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def mean(x: NDArray[Any]) -> float:
    """The mean; for doubles, corrected by the mean of the deviations from it."""
    size = len(x)
    if not size:
        return float("nan")
    if x.dtype.kind != "f":
        return int(np.add.reduce(x, None, np.int64)) / size
    if size <= _BLOCK:
        wide = x.astype(np.longdouble)
        centre = np.add.reduce(wide) / size
        return float(centre + np.add.reduce(wide - centre) / size if math.isfinite(centre) else centre)
    centre = total(x) / size
    if math.isfinite(centre):
        centre += sum([np.add.reduce(x[start : start + _BLOCK] - centre) for start in range(0, size, _BLOCK)]) / size
    return float(centre)


def running(operation: np.ufunc, x: NDArray[Any]) -> NDArray[Any]:
    """The cumulative sum or product, for `np.add` or `np.multiply`."""
    result, carried = np.empty_like(x), operation.identity
    for start in range(0, len(x), _BLOCK):
        block = x[start : start + _BLOCK].astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)
        block[0] = operation(carried, block[0])
        result[start : start + _BLOCK] = operation.accumulate(block, out=block)
        carried = block[-1]
    return result
