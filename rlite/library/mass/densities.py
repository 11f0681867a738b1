"""Kernel density estimates in two dimensions, and the widths of kernels."""

from __future__ import annotations

from rlite.evaluator import Choice, Context, Doubles, Integers, builtin, rcall
from rlite.values import List, RError, Value, as_doubles, as_float
from rlite.values.arrays import np


@builtin("x", name="bandwidth.nrd")
def bandwidth(x: Doubles) -> float:
    """The normal reference bandwidth: four times the standard deviation of the kernel."""
    if len(x) < 2 or np.isnan(x).any():
        raise RError("need at least 2 data points, and no missing values")
    return 4 * 1.06 * min(x.std(ddof=1), np.ptp(np.quantile(x, [0.25, 0.75])) / 1.34) * len(x) ** -0.2


@builtin("x, y, h, n = 25, lims")
def kde2d(x: Doubles, y: Doubles, h: Doubles | None, n: Integers, lims: Doubles | None) -> Value:
    """The density of points in the plane on a grid, from a normal kernel."""
    if len(x) != len(y) or not len(x):
        raise RError("data vectors must be the same length")
    if not np.isfinite(x + y).all():
        raise RError("missing or infinite values in the data are not allowed")
    lims = np.array([x.min(), x.max(), y.min(), y.max()]) if lims is None else lims
    if len(lims) != 4 or not np.isfinite(lims).all():
        raise RError("only finite values are allowed in 'lims'")
    widths = np.resize([bandwidth(x), bandwidth(y)] if h is None else h, 2) / 4
    if not (widths > 0).all():
        raise RError("bandwidths must be strictly positive")
    if not len(n) or (n < 1).any():
        raise RError("'length.out' must be a non-negative number")
    grids = [np.linspace(low, high, count) for (low, high), count in zip(lims.reshape(2, 2), np.resize(n, 2))]
    across, up = (
        np.exp(-(((grid[:, None] - values) / width) ** 2) / 2) for grid, values, width in zip(grids, (x, y), widths)
    )
    return {"x": grids[0], "y": grids[1], "z": across @ up.T / (2 * np.pi * len(x) * widths.prod())}


@builtin("x, nb = 1000, lower = NULL, upper = NULL", name=("ucv", "bcv"))
def cross_validated_width(context: Context, x: Doubles, nb: int, lower: float | None, upper: float | None) -> float:
    """The width of a normal kernel by unbiased or biased cross-validation."""
    return _width(f"bw.{context.function.name}", x, lower, upper, nb=nb)


@builtin('x, nb = 1000, lower = NULL, upper = NULL, method = c("ste", "dpi")', name="width.SJ")
def sheather_jones_width(x: Doubles, nb: int, lower: float | None, upper: float | None, method: Choice) -> float:
    """The width of a normal kernel by Sheather and Jones's plug-in rules."""
    return _width("bw.SJ", x, lower, upper, nb=nb, method=method)


def _width(rule: str, x: Doubles, lower: float | None, upper: float | None, **options: Value) -> float:
    """A width is four standard deviations."""
    ends = {name: end / 4 for name, end in (("lower", lower), ("upper", upper)) if end is not None}
    if not all(0 < end < np.inf for end in ends.values()):
        raise RError("'lower' and 'upper' must be positive")
    return 4 * as_float(rcall(rule, x, **ends, **options))


@builtin("obj")
def con2tr(obj: List) -> Value:
    """A surface on a grid as a data frame of x, y and z."""
    x, y, z = (as_doubles(obj.get(name)) for name in "xyz")
    return rcall("data.frame", x=np.tile(x, len(y)), y=np.repeat(y, len(x)), z=z)
