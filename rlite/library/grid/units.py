"""Lengths with units, justification, and arrow heads."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.evaluator import Context, Dots, Strings, builtin, match_choice, rcall
from rlite.library.grid.wording import JUSTIFICATION
from rlite.values import (
    Array,
    List,
    RError,
    Value,
    as_doubles,
    as_str,
    as_strings,
    attr,
    doubles,
    inherits,
    length,
    make_list,
    to_value,
    type_of,
    unsupported,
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
_SHARES = ("npc", "snpc", "native")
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


def as_unit(value: Value, default: str) -> Value:
    return value if inherits(value, "unit") else make_unit(value, [default])


def _is_in(value: Value, *units: str) -> Array:
    return np.resize(np.isin(as_strings(attr(value, "unit")), units), length(value))


def as_shares(value: Value, points: float | None = None) -> Array:
    """The lengths as shares of a region that is `points` long."""
    is_share = _is_in(value, *_SHARES)
    if points is None and not is_share.all():
        raise unsupported('placing a grob in other units than "npc"')
    return np.where(is_share, as_doubles(value), in_points(value) / (points or 1))


def divided(sizes: Value, count: int, points: float) -> Array:
    """The edges of `count` cells, from 0 to 1. Those in "null" units share what the others leave."""
    is_elastic, shares = np.resize(_is_in(sizes, "null"), count), np.resize(as_shares(sizes, points), count)
    if shares[is_elastic].sum() > 0:
        shares[is_elastic] *= max(1 - shares[~is_elastic].sum(), 0) / shares[is_elastic].sum()
    return np.append(0, np.cumsum(shares)) + (1 - shares.sum()) / 2


def justification(just: Value) -> tuple[float, float]:
    """Two shares from words such as "left" and "top", or from numbers."""
    if type_of(just) != "character":
        across, up = np.resize(as_doubles(0.5 if just is None else just), 2).tolist()
        return across, up
    words = as_strings(just)
    if not words or not set(words) <= {*JUSTIFICATION, "centre", "center"}:
        raise RError("invalid justification")
    across, up = ("left", "right"), ("bottom", "top")
    first, second = (next((JUSTIFICATION[word] for word in words if word in side), 0.5) for side in (across, up))
    return first, second


@builtin("x, units, data = NULL")
def unit(x: Value, units: Strings) -> Value:
    """Lengths in units such as "cm", "pt" or "lines"."""
    return make_unit(x, units)


@builtin("x", name="is.unit")
def is_unit(x: Value) -> bool:
    """Whether an object is lengths with units."""
    return inherits(x, "unit")


def _unit_names(x: Value) -> list[str]:
    return np.resize(as_strings(attr(x, "unit")), length(x)).tolist()


@builtin("...", name="unit.c")
def combine_units(dots: Dots) -> Value:
    """Joins lengths with units."""
    if not dots.values or not all(map(is_unit, dots.values)):
        raise RError("all arguments must be units")
    names = [name for each in dots.values for name in _unit_names(each)]
    return make_unit(np.concatenate(list(map(as_doubles, dots.values))), names)


@builtin("x, index, ...", method=("[", "unit"))
def subset_units(x: Value, index: Value) -> Value:
    """Picks lengths, each with its unit."""
    return make_unit(rcall("[", as_doubles(x), index), as_strings(rcall("[", _unit_names(x), index)))


@builtin("e1, e2", name=("+.unit", "-.unit"))
def add_units(e1: Value, e2: Value, context: Context) -> Value:
    """The sum or difference of lengths."""
    if not (is_unit(e1) and is_unit(e2)):
        raise RError("both operands must be units")
    operator = context.generic[0]
    if len({*_unit_names(e1), *_unit_names(e2)}) == 1:
        return make_unit(rcall(operator, as_doubles(e1), as_doubles(e2)), _unit_names(e1)[:1])
    if any(_is_in(each, "null", *_SHARES).any() for each in (e1, e2)):
        raise unsupported("adding a fixed length to a relative one")
    return make_unit(rcall(operator, in_points(e1), in_points(e2)), ["bigpts"])


@builtin("x, ...", method=("format as.character", "unit"))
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
    if not is_unit(length):
        raise RError("'length' must be a 'unit' object")
    kinds = {"ends": (ends, ["first", "last", "both"]), "type": (type, ["open", "closed"])}
    codes = {name: choices.index(match_choice(as_str(given), choices)) + 1 for name, (given, choices) in kinds.items()}
    return make_list({"angle": angle, "length": length, **codes}, classes="arrow")
