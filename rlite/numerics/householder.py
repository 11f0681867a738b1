"""Householder reflections for small matrices, one vector operation at a time (LINPACK Users' Guide, chapter 9).

Textbook data often give a sum of squares that lies exactly between two printed values, or a residual that is
exactly zero. What prints then depends on the last bit, so small problems use the dot products and updates
that the published algorithm does, in its order, from the BLAS. LAPACK's faster order differs in that bit.
"""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


@cache
def _blas() -> Any:
    from scipy.linalg import blas

    return blas


def reflect(reflector: Array, columns: Array) -> None:
    """Reflects, in place, a contiguous vector or each column of a column-major matrix."""
    if columns.ndim == 1:
        _blas().daxpy(reflector, columns, len(columns), -(reflector @ columns) / reflector[0])
    elif columns.size:
        shares = np.vecdot(columns.T, reflector) / reflector[0]
        columns[:] = _blas().dger(-1.0, reflector, shares, a=columns)


def _length(column: Array) -> float:
    wide = column.astype(np.longdouble)
    return float(np.sqrt(wide @ wide))


def triangularise(x: Array) -> tuple[Array, Array]:
    """The compact form of `x`, without pivoting, and the leading element of each reflector."""
    compact, leading = np.array(x, float, order="F"), np.zeros(x.shape[1])
    for j in range(min(x.shape)):
        column = compact[j:, j]
        if len(column) == 1:
            leading[j:] = np.abs(compact[j, j:])
        elif length := math.copysign(_length(column), column[0] or 1):
            column *= 1 / length
            column[0] += 1
            reflect(column, compact[j:, j + 1 :])
            leading[j], column[0] = column[0], -length
    return compact, leading


def back_substitute(triangle: Array, y: Array) -> Array:
    """Solves for a vector or for each column of a matrix, reading only the upper triangle."""
    if not y.size:
        return y.copy()
    if y.ndim == 1:
        return _blas().dtrsv(triangle, y)
    return np.column_stack([back_substitute(triangle, column) for column in y.T])
