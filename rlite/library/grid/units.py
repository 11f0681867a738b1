"""Lengths with units, arrow heads, and text that stands alone."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.evaluator import Dots, Strings, builtin, match_choice, rcall
from rlite.values import (
    Array,
    List,
    RError,
    Value,
    as_doubles,
    as_strings,
    attr,
    doubles,
    make_list,
    to_value,
    with_attrs,
)
from rlite.values.arrays import np

#: In points. A share of the page is taken as a share of seven inches.
_POINTS = {
    "points": 72 / 72.27,
    "bigpts": 1,
    "picas": 12,
    "inches": 72,
    "cm": 72 / 2.54,
    "mm": 7.2 / 2.54,
    "lines": 14.4,
    "char": 12,
    "npc": 504,
    "snpc": 504,
    "native": 504,
    "null": 1,
}
_SPELLINGS = {"pt": "points", "in": "inches", "inch": "inches", "line": "lines"}
_SPELLINGS |= dict.fromkeys(["centimetre", "centimetres", "centimeter", "centimeters"], "cm")
_SPELLINGS |= dict.fromkeys(["millimetre", "millimetres", "millimeter", "millimeters"], "mm")


def make_unit(x: Value, units: Sequence[str]) -> Value:
    numbers, names = as_doubles(to_value(x)), [_SPELLINGS.get(name, name) for name in units]
    if not len(numbers) or not names:
        raise RError("'x' and 'units' must have length > 0")
    if not set(names) <= set(_POINTS):
        raise RError("Invalid unit")
    numbers = np.resize(numbers, max(len(numbers), len(names)))
    return with_attrs(doubles(numbers), {"class": ["simpleUnit", "unit", "unit_v2"], "unit": names})


def in_points(value: Value) -> Array:
    """The lengths in points; plain numbers count as points."""
    numbers = as_doubles(value)
    return numbers * np.resize([_POINTS[name] for name in as_strings(attr(value, "unit")) or ["bigpts"]], len(numbers))


@builtin("x, units, data = NULL")
def unit(x: Value, units: Strings) -> Value:
    """Lengths in units such as "cm", "pt" or "lines"."""
    return make_unit(x, units)


@builtin("x, ...", name=("format.unit", "as.character.unit"))
def format_unit(x: Value) -> list[str]:
    """Each length followed by its unit."""
    names = as_strings(attr(x, "unit"))
    return [f"{text}{names[i % len(names)]}" for i, text in enumerate(as_strings(doubles(as_doubles(x))))]


@builtin("x, ...", method=("print", "unit"), visible=False)
def print_unit(x: Value) -> Value:
    """Shows lengths with their units."""
    rcall("print", format_unit(x), quote=False)
    return x


@builtin('angle = 30, length = unit(0.25, "inches"), ends = "last", type = "open"')
def arrow(angle: float, length: Value, ends: Value, type: Value) -> List:
    """Describes the arrow heads of lines."""
    if attr(length, "unit") is None:
        raise RError("'length' must be a 'unit' object")
    kinds = {"ends": (ends, ["first", "last", "both"]), "type": (type, ["open", "closed"])}
    codes = {
        name: choices.index(match_choice(as_strings(given)[0], choices)) + 1 for name, (given, choices) in kinds.items()
    }
    return make_list({"angle": angle, "length": length, **codes}, classes="arrow")


@builtin("...")
def gpar(dots: Dots) -> List:
    """A set of graphical parameters."""
    return make_list(dots.named(), classes="gpar")


@builtin("label, x, y, just, hjust = NULL, vjust = NULL, rot = 0, ..., gp = NULL", ignore="x y just hjust vjust")
def textGrob(label: Value, rot: float, gp: Value) -> List:
    """Text to put in or around an arrangement of plots."""
    return make_list({"label": label, "rot": rot, "gp": gp}, classes=("text", "grob", "gDesc"))


@builtin("...")
def nullGrob() -> List:
    """An empty place in an arrangement of plots."""
    return make_list([], classes=("null", "grob", "gDesc"))
