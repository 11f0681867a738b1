"""How crowded each part of a scatter plot is: a binned estimate with a Gaussian kernel."""

from __future__ import annotations

from typing import NamedTuple

from rlite.evaluator import Doubles, builtin, call_function
from rlite.library.grdevices.coordinates import coordinates
from rlite.values import Array, Function, RError, Value, as_strings, strings
from rlite.values.arrays import np


class Crowding(NamedTuple):
    x: Array
    y: Array
    density: Array
    at_points: Array


def crowding(points: Array, bins: Array, bandwidth: Array | None) -> Crowding:
    """For rows of finite x and y. The default bandwidth is a 25th of the middle 90% of each."""
    from scipy.ndimage import gaussian_filter

    if not len(points) or not len(bins) or not ((bins >= 2) & (bins <= 4096)).all():
        raise RError("there must be finite points, and 'nbin' must be between 2 and 4096")
    if bandwidth is None:
        bandwidth = np.ptp(np.quantile(points, [0.05, 0.95], axis=0), axis=0) / 25
        bandwidth[bandwidth == 0] = 1
    widths, sizes = np.resize(bandwidth, 2), np.resize(bins, 2).astype(int)
    if not (np.isfinite(widths) & (widths > 0)).all():
        raise RError("'bandwidth' must be positive")
    low, high = points.min(axis=0) - 1.5 * widths, points.max(axis=0) + 1.5 * widths
    steps = (high - low) / (sizes - 1)
    cells, counts = tuple(np.rint((points - low) / steps).astype(int).T), np.zeros(sizes)
    np.add.at(counts, cells, 1 / len(points) / steps.prod())
    density = gaussian_filter(counts, widths / steps, mode="constant")
    across, up = map(np.linspace, low, high, sizes)
    return Crowding(across, up, density, density[cells])


@builtin("x, y = NULL, nbin = 128, bandwidth, colramp = colorRampPalette(blues9[-(1:3)])", name="densCols")
def density_colours(x: Value, y: Value, nbin: Doubles, bandwidth: Doubles | None, colramp: Function) -> Value:
    """A colour for each point, darker where the points are crowded."""
    points = np.column_stack(coordinates(x, y)[:2])
    known, colours = np.isfinite(points).all(axis=1), np.full(len(points), None, object)
    density = crowding(points[known], nbin, bandwidth).at_points
    palette = np.array(as_strings(call_function(colramp, [len(density)])) or [None], object)
    shares = (density - density.min()) / (np.ptp(density) or 1)
    colours[known] = palette[np.minimum((shares * len(palette)).astype(int), len(palette) - 1)]
    return strings(colours.tolist())
