"""The part of a worksheet to read."""

from __future__ import annotations

import re
from typing import NamedTuple

from rlite.evaluator import Integers, builtin
from rlite.values import List, RError, Value, as_str, as_strings, coerce, inherits, integers, make_list, type_of

_CELL = r"(?:\$?([A-Z]{1,3})\$?(\d{1,7})|R(\d{1,7})C(\d{1,5}))"


class Range(NamedTuple):
    """Rows and columns count from one, and `None` leaves an edge where the data end."""

    top: int | None = None
    left: int | None = None
    bottom: int | None = None
    right: int | None = None
    sheet: str | None = None


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def range_of(value: Value) -> Range:
    if inherits(value, "cell_limits") and isinstance(value, List):
        corners = [
            number for name in ("ul", "lr") for number in [*coerce(value.get(name), "integer").tolist(), None, None][:2]
        ]
        found = Range(*corners, *as_strings(value.get("sheet"))[:1])
    else:
        sheet, _, cells = as_str(value, "range").rpartition("!")
        matches = [re.fullmatch(_CELL, part, re.IGNORECASE) for part in cells.split(":")]
        points = [(int(m[2]), _column_number(m[1])) if m[1] else (int(m[3]), int(m[4])) for m in matches if m]
        if len(points) != len(matches) or len(points) > 2:
            raise RError(f"Can't guess format of this cell reference:\n{cells}", None)
        rows, columns = zip(*points)
        found = Range(min(rows), min(columns), max(rows), max(columns), sheet.strip("'") or None)
    if any(edge is not None and not 0 < edge <= most for edge, most in zip(found[:4], (2**20, 2**14) * 2)):
        raise RError("`range` lies outside a worksheet.", None)
    return found


@builtin("ul = c(NA, NA), lr = c(NA, NA), sheet = NULL")
def cell_limits(ul: Value, lr: Value, sheet: Value) -> Value:
    """A range by the row and column of its upper left and lower right corners."""
    corners = {"ul": coerce(ul, "integer"), "lr": coerce(lr, "integer"), "sheet": sheet}
    return make_list(corners, classes=["cell_limits", "list"])


def _ends(numbers: list[int | None]) -> list[int | None]:
    known = [number for number in numbers if number is not None]
    return numbers if len(numbers) == 2 and len(known) < 2 else [min(known, default=None), max(known, default=None)]


@builtin("x")
def cell_rows(x: Value) -> Value:
    """A range of whole rows."""
    first, last = _ends(coerce(x, "integer").tolist())
    return cell_limits(integers([first, None]), integers([last, None]), None)


@builtin("x")
def cell_cols(x: Value) -> Value:
    """A range of whole columns, by number or by letter."""
    if type_of(x) == "character":
        numbers = [
            _column_number(part[:3]) if part else None for text in as_strings(x) for part in (text or "").split(":")
        ]
    else:
        numbers = coerce(x, "integer").tolist()
    first, last = _ends(numbers)
    return cell_limits(integers([None, first]), integers([None, last]), None)


@builtin('anchor = "A1", dim = c(1L, 1L)')
def anchored(anchor: Value, dim: Integers) -> Value:
    """A range of so many rows and columns, from its upper left cell."""
    top, left, *_ = range_of(anchor)
    if len(dim) != 2 or top is None or left is None:
        raise RError("`anchor` must be a cell, and `dim` the numbers of rows and columns.")
    return cell_limits(integers([top, left]), integers([top + int(dim[0]) - 1, left + int(dim[1]) - 1]), None)
