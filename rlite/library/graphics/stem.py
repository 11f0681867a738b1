"""Stem-and-leaf displays."""

from __future__ import annotations

import math

from rlite.evaluator import builtin, write_lines
from rlite.values import RError, Value, as_doubles, is_numeric
from rlite.values.arrays import np


def _units(spread: float, size: float, scale: float, atom: float) -> tuple[float, int]:
    """The factor that makes leaves whole numbers, and how many leaf values share a line."""
    if not spread:
        return 10.0 ** (1 - math.floor(math.log10(atom + size / scale))), 10
    span = atom + spread / scale
    factor = 10.0 ** (1 - math.floor(math.log10(span)))
    return factor, 5 if span * factor < 25 else 10 if span * factor < 50 else 20


@builtin("x, scale = 1, width = 80, atom = 1e-08", visible=False)
def stem(x: Value, scale: float, width: int, atom: float) -> None:
    """Prints a stem-and-leaf display."""
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    values = np.sort(as_doubles(x)[np.isfinite(as_doubles(x))])
    if not len(values):
        raise RError("no finite and non-missing values")
    if not scale > 0:
        raise RError("'scale' must be positive")
    if len(values) == 1:
        return
    factor, step = _units(np.ptp(values), abs(values[0]), scale, atom)
    leaves = np.trunc(values * factor + np.where(values < 0, -0.5, 0.5)).astype(int).tolist()
    low, high = [math.floor(end * factor / step) * step for end in (values[0], values[-1])]
    digits = max(int(math.log10(abs(end))) + (end < 0) if end else 0 for end in (low, high))
    if low < 0 and math.floor(values[0] * factor) == low:
        low -= step
    if math.floor(values[0] * factor + 0.5) > low + step:
        low += step
    point = 1 - math.floor(math.log10(factor) + 0.5)
    where = f"{abs(point)} digit(s) to the {'right' if point > 0 else 'left'} of the" if point else "at the"
    lines, used = ["", f"  The decimal point is {where} |", ""], 0
    while used < len(values):
        high, start = low + step, used
        while used < len(values) and not (
            (high == 0 and values[used] >= 0) or (leaves[used] > high if low < 0 else leaves[used] >= high)
        ):
            used += 1
        near = high if low < 0 else low
        label = "-0" if -10 < near <= 0 and high <= 0 else str(int(near / 10))
        row = "".join(str(abs(leaf) % 10) for leaf in leaves[start:used])
        more = f"+{len(row) - width}" if len(row) > width else ""
        lines.append(f"  {label:>{digits}} | {row[: max(width - 2 * digits - 2, 0)]}{more}")
        low = high
    write_lines([*lines, ""])
