"""Intervals, which are spans with a start, and moving times by periods."""

from __future__ import annotations

from rlite.evaluator import Context, builtin, rcall
from rlite.library.base.clock import Clock, clock_of, days_from_civil, days_in_month, make_time, zone_of
from rlite.library.base.zones import DAY
from rlite.library.lubridate.instants import aligned, as_datetime, at_wall, is_text
from rlite.library.lubridate.spans import (
    SECONDS_IN,
    amounts_in_text,
    make_duration,
    make_period,
    period_parts,
    seconds_of,
    span_class,
    split_seconds,
    unit_named,
)
from rlite.values import (
    NA_REAL,
    Array,
    List,
    RError,
    Value,
    as_doubles,
    as_strings,
    attr,
    doubles,
    inherits,
    with_attrs,
)
from rlite.values.arrays import np


def shifted_wall(wall: Array, parts: dict[str, Array], roll: str = "NA") -> Array:
    """`wall` plus a period. Where the month lacks the day, `roll` gives "NA", its "last" day or the next "first"."""
    wall, year, month, day, hour, minute, second = aligned(wall, *parts.values())
    clock = Clock(wall, "UTC")
    year, month = clock.year + year, clock.month + month
    last = days_in_month(year, month)
    mday = np.where(clock.day <= last, clock.day, last + {"NA": NA_REAL, "last": 0, "first": 1}[roll])
    return (days_from_civil(year, month, mday) + day) * DAY + clock.time_of_day + hour * 3600 + minute * 60 + second


def add_period(time: Value, period: Value, roll: str = "NA", preserve_hms: bool = True) -> Value:
    parts = period_parts(period)
    has_time = any(np.nan_to_num(parts[name]).any() for name in ("hour", "minute", "second"))
    wall = shifted_wall(clock_of(time).wall, parts, roll)
    if not preserve_hms:
        wall = np.where(np.isnan(shifted_wall(clock_of(time).wall, parts)), wall // DAY * DAY, wall)
    skipped = np.abs(clock_of(at_wall(time, wall, has_time)).wall - wall) > 1  # by a change to summer time
    return at_wall(time, np.where(skipped, NA_REAL, wall), has_time)


@builtin("e1, e2, roll_to_first = FALSE, preserve_hms = TRUE")
def add_with_rollback(e1: Value, e2: Value, roll_to_first: bool, preserve_hms: bool) -> Value:
    """Adds a period, stopping at the end of a month that is too short."""
    time, period = (e2, e1) if inherits(e1, "Period") else (e1, e2)
    if not inherits(period, "Period") or not inherits(time, "Date", "POSIXt"):
        raise RError("%m+% handles only Period objects as second argument")
    return add_period(time, period, "first" if roll_to_first else "last", preserve_hms)


@builtin("e1, e2", name="%m+%")
def plus_months(e1: Value, e2: Value) -> Value:
    """Adds a period, stopping at the end of a month that is too short."""
    return add_with_rollback(e1, e2, False, True)


@builtin("e1, e2", name="%m-%")
def minus_months(e1: Value, e2: Value) -> Value:
    """Subtracts a period, stopping at the end of a month that is too short."""
    return add_with_rollback(e1, rcall("-", e2), False, True)


def make_interval(starts: Array, ends: Array, zone: str) -> Value:
    starts, ends = aligned(starts, ends)
    return with_attrs(
        doubles(ends - starts), {"start": make_time(starts, zone), "tzone": zone, "class": span_class("Interval")}
    )


def ends_of(x: Value) -> tuple[Array, Array]:
    if not inherits(x, "Interval"):
        raise RError("the argument must be an Interval")
    starts = as_doubles(attr(x, "start"))
    return starts, starts + as_doubles(x)


def _instants(x: Value, zone: str | None = None) -> Array:
    return as_doubles(as_datetime(x, zone, None, None))


def _interval_in_text(text: str, zone: str) -> Value:
    """ISO 8601's two times around a slash, of which one may be a period."""
    start, _, end = text.partition("/")
    start, end = (
        as_period(part, None) if part.startswith("P") else as_datetime(part, zone, None, None) for part in (start, end)
    )
    if inherits(start, "Period"):
        return interval(rcall("-", end, start), end, zone)
    return interval(start, rcall("+", start, end) if inherits(end, "Period") else end, zone)


@builtin("start = NULL, end = NULL, tzone = NULL", name=("interval", "%--%"))
def interval(start: Value, end: Value, tzone: str | None) -> Value:
    """The span from one time to another."""
    zone = tzone if tzone is not None else zone_of(start) if inherits(start, "POSIXt") else "UTC"
    if end is None and is_text(start):
        return rcall("c", *[_interval_in_text(text or "", zone) for text in as_strings(start)])
    return make_interval(_instants(start, zone), _instants(end, zone), zone)


@builtin("x, start", name="as.interval")
def as_interval(x: Value, start: Value) -> Value:
    """The interval that begins at `start` and lasts for the span `x`."""
    if is_text(x):
        raise RError("`x` must be a span of time, a number or a time")
    start = start if inherits(start, "Date") else as_datetime(start, None, None, None)
    return interval(x, start, None) if inherits(x, "Date", "POSIXt") else interval(start, rcall("+", start, x), None)


@builtin("int")
def int_start(int_: Value) -> Value:
    """When each interval starts."""
    return make_time(ends_of(int_)[0], zone_of(int_))


@builtin("int")
def int_end(int_: Value) -> Value:
    """When each interval ends."""
    return make_time(ends_of(int_)[1], zone_of(int_))


@builtin("int, value", name="int_start<-")
def set_start(int_: Value, value: Value) -> Value:
    """Moves the start of each interval."""
    return interval(value, int_end(int_), None)


@builtin("int, value", name="int_end<-")
def set_end(int_: Value, value: Value) -> Value:
    """Moves the end of each interval."""
    return interval(int_start(int_), value, None)


@builtin("int1, int2")
def int_aligns(int1: Value, int2: Value) -> Value:
    """Whether two intervals share their earliest or their latest moment."""
    first, second = ([pick(*ends_of(each)) for pick in (np.minimum, np.maximum)] for each in (int1, int2))
    return rcall("|", *[rcall("==", one, other) for one, other in zip(first, second)])


@builtin("int")
def int_length(int_: Value) -> Array:
    """The seconds in each interval."""
    return as_doubles(int_)


@builtin("int")
def int_flip(int_: Value) -> Value:
    """The intervals with start and end swapped."""
    return interval(int_end(int_), int_start(int_), None)


def _ordered_ends(x: Value) -> tuple[Array, Array]:
    ends = ends_of(x) if inherits(x, "Interval") else (_instants(x),) * 2
    return np.minimum(*ends), np.maximum(*ends)


@builtin("int")
def int_standardize(int_: Value) -> Value:
    """The intervals, each running forward in time."""
    return make_interval(*_ordered_ends(int_), zone_of(int_))


@builtin("int, by")
def int_shift(int_: Value, by: Value) -> Value:
    """The intervals moved by a span."""
    return interval(rcall("+", int_start(int_), by), rcall("+", int_end(int_), by), None)


@builtin("times")
def int_diff(times: Value) -> Value:
    """The intervals between successive times."""
    return make_interval(_instants(times)[:-1], _instants(times)[1:], zone_of(times))


@builtin("int1, int2")
def int_overlaps(int1: Value, int2: Value) -> Value:
    """Whether two intervals share any time."""
    (start1, end1), (start2, end2) = _ordered_ends(int1), _ordered_ends(int2)
    return rcall("&", rcall("<=", start1, end2), rcall("<=", start2, end1))


@builtin("x, y, ...", method=("union intersect", "Interval"))
def join_intervals(x: Value, y: Value, context: Context) -> Value:
    """The interval that covers both, or the one that they share."""
    (start1, end1), (start2, end2) = _ordered_ends(x), _ordered_ends(y)
    start1, end1, start2, end2 = aligned(start1, end1, start2, end2)
    outer, inner = (np.minimum, np.maximum) if context.generic == "union" else (np.maximum, np.minimum)
    starts, ends = outer(start1, start2), inner(end1, end2)
    return make_interval(np.where(starts > ends, NA_REAL, starts), ends, zone_of(x))


@builtin("a, b", name="%within%")
def within(a: Value, b: Value) -> Value:
    """Whether times or intervals lie inside an interval, or inside any of a list of them."""
    start, end = _ordered_ends(a)
    inside: Value = False
    for low, high in map(_ordered_ends, b.data if isinstance(b, List) else [b]):
        inside = rcall("|", inside, rcall("&", rcall(">=", start, low), rcall("<=", end, high)))
    return inside


def periods_in(x: Value, period: Value) -> Array:
    """How many times `period` fits into each interval on the calendar, with a fraction for what is left."""
    start, end, size, *amounts = aligned(*ends_of(x), seconds_of(period), *period_parts(period).values())
    wall = Clock.at(start, zone_of(x)).wall

    def after(count: Array) -> Array:
        parts = {name: amount * count for name, amount in zip(period_parts(period), amounts)}
        return Clock(shifted_wall(wall, parts, "last"), zone_of(x)).instants

    step = np.sign(size)
    count = np.floor((end - start) / size)
    count -= step * (after(count) > end)
    count += step * (after(count + step) <= end)
    below, above = after(count), after(count + step)
    return count + step * (end - below) / (above - below)


@builtin('x, unit = "second"')
def time_length(x: Value, unit: str) -> Array:
    """The length of a span in a unit; for an interval, months and years are those of the calendar."""
    unit = unit_named(unit)
    if inherits(x, "Interval") and unit in ("month", "year"):
        return periods_in(x, make_period({unit: np.ones(1)}))
    return seconds_of(x) / SECONDS_IN[unit]


@builtin("x, ...", name="as.duration")
def as_duration(x: Value) -> Value:
    """A span as an exact number of seconds."""
    return make_duration(seconds_of(make_period(amounts_in_text(x)) if is_text(x) else x))


def _interval_as_period(x: Value, unit: str) -> Value:
    if unit in ("hour", "minute", "second"):
        return make_period(split_seconds(as_doubles(x), unit))
    start, end = (Clock.at(each, zone_of(x)) for each in _ordered_ends(x))
    months = end.months - start.months if unit in ("year", "month") else np.zeros(len(start.wall))

    def reached(count: Array) -> Array:
        return shifted_wall(start.wall, period_parts(make_period({"month": count * 1.0})), "last")

    months = months - (reached(months) > end.wall)
    amounts = split_seconds(end.wall - reached(months), "day" if unit in ("year", "month", "week") else unit)
    amounts |= {"year": months // 12, "month": months % 12} if unit == "year" else {"month": months}
    return make_period({name: amount * np.sign(as_doubles(x)) for name, amount in amounts.items()})


@builtin("x, unit = NULL, ...", name="as.period")
def as_period(x: Value, unit: str | None) -> Value:
    """A span in calendar units, none larger than `unit`."""
    if is_text(x):
        return make_period(amounts_in_text(x))
    if inherits(x, "Interval"):
        return _interval_as_period(x, unit_named(unit or "year"))
    if inherits(x, "Period") and unit is None:
        return x
    if not inherits(x, "Period", "Duration", "difftime"):
        return make_period({unit_named(unit or "second"): as_doubles(x)})
    largest = unit_named(unit or "year")
    return make_period(split_seconds(seconds_of(x), "day" if largest == "week" else largest))
