"""The numbers behind box plots and histograms."""

from __future__ import annotations

import math
from typing import NamedTuple

from rlite.evaluator import Doubles, builtin, rcall
from rlite.values import NA_REAL, Array, RError, Value, Vector, as_doubles, doubles, length, names_vector, type_of
from rlite.values.arrays import np


class BoxSummary(NamedTuple):
    stats: Array
    n: int
    conf: Array
    #: The positions of the outliers.
    out: Array


def _depths(n: int) -> Array:
    """Where the five numbers lie among `n` sorted values."""
    hinge = (n + 3) // 2 / 2
    return np.array([1, hinge, (n + 1) / 2, n + 1 - hinge, n]) - 1


def box_summary(value: Value, coef: float = 1.5) -> BoxSummary:
    """Tukey's hinges, the whiskers within `coef` box lengths of them, and McGill's notches."""
    if not coef >= 0:
        raise RError("'coef' must not be negative")
    if type_of(value) in ("character", "list"):
        raise RError("non-numeric argument to binary operator")
    values = as_doubles(value)
    ordered = np.sort(values[~np.isnan(values)])
    n = len(ordered)
    if not n:
        return BoxSummary(np.full(5, NA_REAL), 0, np.full(2, NA_REAL), np.zeros(0, int))
    depths = _depths(n)
    stats = 0.5 * (ordered[np.floor(depths).astype(int)] + ordered[np.ceil(depths).astype(int)])
    spread = stats[3] - stats[1]
    outside = ((values < stats[1] - coef * spread) | (values > stats[3] + coef * spread)) & (coef > 0)
    if outside.any():
        stats[[0, 4]] = np.nanmin(values[~outside]), np.nanmax(values[~outside])
    return BoxSummary(stats, n, stats[2] + np.array([-1.58, 1.58]) * spread / math.sqrt(n), np.flatnonzero(outside))


@builtin("x, coef = 1.5, do.conf = TRUE, do.out = TRUE", name="boxplot.stats")
def boxplot_stats(x: Vector, coef: float, do_conf: bool, do_out: bool) -> Value:
    """The whiskers, hinges, median, notches and outliers of a box plot."""
    stats, n, conf, out = box_summary(x, coef)
    outliers = rcall("[", x, out + 1) if do_out and coef else np.zeros(0)
    names = names_vector(x) if n else None
    if names is not None:
        names = names.take(np.argsort(as_doubles(x), kind="stable")[_depths(n).astype(int)])
    return {"stats": doubles(stats, names), "n": n, "conf": conf if do_conf else None, "out": outliers}


@builtin("x", name="nclass.Sturges")
def nclass_sturges(x: Value) -> float:
    """The number of histogram classes by Sturges' rule."""
    return float(np.ceil(np.log2(length(x)) + 1)) if length(x) else -math.inf


@builtin("x", name="nclass.scott")
def nclass_scott(x: Doubles) -> Value:
    """The number of histogram classes by Scott's rule."""
    width = 3.5 * x.std(ddof=1) * len(x) ** (-1 / 3) if len(x) > 1 else math.nan
    if width != width:
        raise RError("missing value where TRUE/FALSE needed")
    return max(1.0, float(np.ceil(np.ptp(x) / width))) if width > 0 else 1


@builtin("x, digits = 5", name="nclass.FD")
def nclass_fd(x: Doubles, digits: int) -> Value:
    """The number of histogram classes by the rule of Freedman and Diaconis."""
    if not len(x) or not np.isfinite(x).all():
        raise RError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    rounded = as_doubles(rcall("signif", x, digits))
    width, tail = 2 * np.ptp(np.quantile(rounded, [0.25, 0.75])), 0.25
    while width == 0 and tail > 1 / 512:
        tail /= 2
        width = np.ptp(np.quantile(rounded, [tail, 1 - tail])) / (1 - 2 * tail)
    if width == 0 and len(x) > 1:
        width = 3.5 * x.std(ddof=1)
    return float(np.ceil(np.ptp(x) / width * len(x) ** (1 / 3))) if width > 0 else 1


@builtin("nr.plots, asp = 1")
def n2mfrow(nr_plots: int, asp: float) -> list[int]:
    """Rows and columns that suit this many plots."""
    if not asp > 0:
        raise RError("invalid 'asp' argument")
    if asp == 1 and nr_plots <= 12:
        return [nr_plots, 1] if nr_plots <= 3 else [(nr_plots + 1) // 2, 2] if nr_plots <= 6 else [-(-nr_plots // 3), 3]
    rows = max(math.ceil(math.sqrt(max(nr_plots / asp, 0))), 1)
    return [rows, -(-nr_plots // rows)]
