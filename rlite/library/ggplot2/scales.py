"""Scales at work: they learn the range of the data, map it to an aesthetic, and choose breaks and labels."""

from __future__ import annotations

from typing import Any, NamedTuple

from rlite.evaluator import call_function, rcall
from rlite.formatting.collation import collate
from rlite.library.ggplot2.objects import Fields, Options, fields, is_na_scalar
from rlite.library.ggplot2.table import is_discrete
from rlite.library.graphics.plotmath import labels_of
from rlite.library.grdevices.colours import colours_of
from rlite.library.rlang.errors import abort
from rlite.library.rlang.lambdas import as_lambda
from rlite.library.scales.breaks import pretty_times, spaced_times
from rlite.library.scales.palettes import gradient, hues, viridis
from rlite.library.scales.ranges import is_zero_range, unit_interval
from rlite.library.scales.transforms import as_transform
from rlite.values import (
    NA_REAL,
    Array,
    Function,
    List,
    Value,
    Vector,
    as_doubles,
    as_factor,
    as_strings,
    attr,
    box,
    combine,
    doubles,
    inherits,
    is_call,
    is_factor,
    length,
    levels_of,
    na_vector,
    names_of,
    only_attrs,
    strings,
    to_value,
    warn,
)
from rlite.values.arrays import np
from rlite.values.ordering import drop_unused_levels, match_positions

_RANGES = {"size": (1, 6), "linewidth": (1, 6), "alpha": (0.1, 1)}
_LINE_TYPES = ["solid", "22", "42", "44", "13", "1343", "73", "2262", "12223242", "F282", "F4448444", "224282F2", "F1"]
_SHAPES = {True: [16.0, 17.0, 15.0, 3.0, 7.0, 8.0], False: [1.0, 2.0, 0.0, 3.0, 7.0, 8.0]}
SCALED = ("x", "y", "colour", "fill", "size", "shape", "linetype", "linewidth", "alpha")


class Breaks(NamedTuple):
    """`values` are as the layers hold them: transformed numbers, or levels."""

    values: Vector
    labels: list[Value]


def is_function(value: Value) -> bool:
    return isinstance(value, Function) or is_call(value, "~")


class Scale:
    is_discrete = False

    def __init__(self, settings: Fields) -> None:
        self.settings, self.options = settings, Options(settings)
        self.aesthetics: list[str] = as_strings(settings["aesthetics"])
        self.aesthetic = self.aesthetics[0]
        self.is_position = self.aesthetic in ("x", "y")
        self.transform = as_transform(settings.get("transform"))
        #: The least and greatest of the numbers seen.
        self.seen: tuple[float, float] | None = None

    def fresh(self) -> Scale:
        return type(self)(self.settings)

    def transformed(self, column: Vector) -> Vector:
        return column

    def train(self, column: Vector) -> None:
        values = as_doubles(column)
        values = np.concatenate([values[np.isfinite(values)], self.seen or []])
        self.seen = (float(values.min()), float(values.max())) if len(values) else None

    def is_empty(self) -> bool:
        return self.seen is None and self.options["limits"] is None

    def limits(self) -> Any:
        raise NotImplementedError

    def dimension(self) -> tuple[float, float]:
        """The span of a position scale, before any room is added."""
        raise NotImplementedError

    def map(self, column: Vector) -> Vector:
        raise NotImplementedError

    def breaks(self, span: tuple[float, float] | None = None) -> Breaks:
        raise NotImplementedError

    def _given_labels(self, breaks: Value) -> list[Value] | None:
        if "labels" not in self.settings:
            return None
        given = self.settings["labels"]
        if given is None:
            return [""] * length(breaks)
        labels = labels_of(call_function(as_lambda(given), [breaks]) if is_function(given) else given)
        return labels if self.is_discrete or len(labels) == length(breaks) else self._mismatch()

    def _mismatch(self) -> Any:
        raise abort("`breaks` and `labels` have different lengths.")

    def _with_missing(self, mapped: Vector) -> Vector:
        filler = self.settings.get("na.value", "grey50" if self.aesthetic in ("colour", "fill") else None)
        missing = mapped.is_na()
        if filler is None or not missing.any():
            return mapped
        both = box(combine([mapped, filler], None))
        return both.take(np.where(missing, len(mapped), np.arange(len(mapped))))


class ContinuousScale(Scale):
    def transformed(self, column: Vector) -> Vector:
        if is_discrete(column) and not column.is_na().all():
            raise abort("Discrete value supplied to a continuous scale.")
        if self.settings.get("time") == "POSIXct" and inherits(column, "Date"):
            return doubles(as_doubles(column) * 86400)
        before = as_doubles(column)
        after = self.transform.forward(before)
        if after is not before and (np.isfinite(before) != np.isfinite(after)).any():
            warn(f"{self.transform.name} transformation introduced infinite values.")
        return doubles(after)

    def train(self, column: Vector) -> None:
        super().train(self.transformed(column) if is_discrete(column) else column)

    def original(self, values: Array) -> Vector:
        """Transformed numbers as the user's data had them, dates included."""
        classes = {"Date": ["Date"], "POSIXct": ["POSIXct", "POSIXt"]}.get(self.settings.get("time", ""))
        zone = {"tzone": box(self.settings["timezone"])} if self.options["timezone"] is not None else {}
        return Vector("double", self.transform.inverse(values), {"class": strings(classes)} | zone if classes else {})

    def limits(self) -> tuple[float, float]:
        given, seen = self.options["limits"], np.array(self.seen or (0.0, 1.0))
        if given is None:
            return seen[0], seen[1]
        given = call_function(as_lambda(given), [self.original(seen)]) if is_function(given) else given
        if length(given) != 2:
            raise abort(f"`limits` must be a vector of length 2, not length {length(given)}.")
        ends = self.transform.forward(as_doubles(given))
        ends = np.where(np.isfinite(ends), ends, seen)
        return ends.min(), ends.max()

    def dimension(self) -> tuple[float, float]:
        return self.limits()

    def _bounded(self, values: Array, low: float, high: float) -> Array:
        if self.options["oob"] is not None:
            return as_doubles(call_function(as_lambda(self.options["oob"]), [doubles(values), doubles([low, high])]))
        slack = 1e-10 * (high - low)
        return np.where(np.isfinite(values) & ((values < low - slack) | (values > high + slack)), NA_REAL, values)

    def map(self, column: Vector) -> Vector:
        values, (low, high) = as_doubles(column), self.limits()
        if self.options["limits"] is not None:
            values = self._bounded(values, low, high)
        return self._with_missing(
            doubles(values) if self.is_position else self._palette(self._shares(values, low, high))
        )

    def _shares(self, values: Array, low: float, high: float) -> Array:
        if self.options["rescaler"] is not None:
            rescaler = as_lambda(self.options["rescaler"])
            return as_doubles(call_function(rescaler, [doubles(values), doubles([low, high])], ["", "from"]))
        if "midpoint" in self.settings:
            middle = self.transform.forward(as_doubles(self.settings["midpoint"]))[0]
            reach = max(abs(low - middle), abs(high - middle))
            low, high = middle - reach, middle + reach
        shares = unit_interval(values, 0 if "max_size" in self.settings else low, high)
        return np.where(np.isfinite(shares), shares.clip(0, 1), NA_REAL)

    def _palette(self, shares: Array) -> Vector:
        options = self.options
        if is_function(options["palette"]):
            return box(call_function(as_lambda(options["palette"]), [doubles(shares)]))
        if self.aesthetic in ("colour", "fill"):
            colours = strings(["#132B43", "#56B1F7"]) if options["colours"] is None else options["colours"]
            return gradient(
                colours_of(colours), shares, None if options["knots"] is None else as_doubles(options["knots"])
            )
        if self.aesthetic not in _RANGES:
            raise abort(
                f"A continuous variable cannot be mapped to the {self.aesthetic} aesthetic.",
                f"ℹ Choose a different aesthetic or use `scale_{self.aesthetic}_binned()`.",
            )
        ends = _RANGES[self.aesthetic] if options["range"] is None else as_doubles(options["range"])
        ends = (0, options.number("max_size")) if "max_size" in self.settings else ends
        by_area = self.aesthetic == "size" and not options.flag("radius")
        return doubles(ends[0] + (np.sqrt(shares) if by_area else shares) * (ends[-1] - ends[0]))

    def _chosen(self, span: tuple[float, float]) -> tuple[Vector, str]:
        """Breaks on the scale of the data, and the format if they are times."""
        limits = self.original(np.array(span))
        limits = Vector("double", np.sort(limits.data), limits.attrs)
        given, form = self.settings.get("breaks"), ""
        if self.options["date_breaks"] is not None:
            given = spaced_times(limits, self.options.text("date_breaks"))
        elif is_function(given):
            given = call_function(as_lambda(given), [limits])
        elif "breaks" in self.settings:
            if is_na_scalar(given):
                raise abort("Invalid `breaks` specification. Use `NULL`, not `NA`.")
            given = spaced_times(limits, given) if type(given) is str and "time" in self.settings else given
        elif is_zero_range(*self.limits()) and self.is_position:
            given = self.original(np.array(self.limits()[:1]))
        elif is_zero_range(*span):
            given = limits.take(np.zeros(1, int))
        elif "time" in self.settings:
            given, form = pretty_times(limits, self.options.number("n.breaks", 5))
        elif np.isfinite(limits.data).all():
            given = self.transform.breaks(*limits.data.tolist(), self.options.number("n.breaks", 5))
        given = box(to_value(given))
        return Vector("double", as_doubles(given), limits.attrs | only_attrs(given, "names")), form

    def breaks(self, span: tuple[float, float] | None = None) -> Breaks:
        if self.is_empty():
            return Breaks(doubles([]), [])
        low, high = span or self.limits()
        chosen, form = self._chosen((low, high))
        places = self._bounded_breaks(self.transform.forward(chosen.data), low, high)
        kept = np.flatnonzero(~np.isnan(places))
        if not len(kept):
            return Breaks(doubles([]), [])
        # Labelling functions see NA for the breaks that fall outside, so those do not sway the digits.
        shown = Vector("double", np.where(np.isnan(places), NA_REAL, chosen.data), chosen.attrs)
        form = self.options.text("date_labels", form)
        labels = self._given_labels(shown) if self.options["date_labels"] is None else None
        if labels is None and "time" in self.settings:
            labels = as_strings(rcall("format", shown, **({"format": form} if form else {})))
        elif labels is None:
            tidy = np.where(np.abs(shown.data) < 1e-12 * np.abs(shown.data[kept]).max(), 0, shown.data)
            labels = names_of(chosen) or as_strings(
                rcall("format", shown.data if self.transform.lowest > 0 else tidy, trim=True)
            )
        return Breaks(doubles(places[kept]), [labels[at] for at in kept])

    @staticmethod
    def _bounded_breaks(places: Array, low: float, high: float) -> Array:
        slack = 1e-10 * (high - low) + 1e-14 * abs(high)
        return np.where((places >= low - slack) & (places <= high + slack), places, np.nan)

    def minor_breaks(self, major: Array, span: tuple[float, float]) -> Array:
        given = self.settings.get("minor_breaks")
        if self.options["date_minor_breaks"] is not None:
            given = spaced_times(self.original(np.array(span)), self.options.text("date_minor_breaks"))
        elif is_function(given):
            given = call_function(as_lambda(given), [self.original(np.array(span))])
        elif "minor_breaks" not in self.settings and len(major) > 1:
            ends = np.sort(major)
            ends = np.concatenate([[2 * ends[0] - ends[1]], ends, [2 * ends[-1] - ends[-2]]])
            return (ends[1:] + ends[:-1]) / 2
        return self.transform.forward(as_doubles(given))


class BinnedScale(ContinuousScale):
    """Each value counts as the middle of its bin."""

    def edges(self) -> Array:
        return np.unique([*self.limits(), *self.breaks().values.data])

    def map(self, column: Vector) -> Vector:
        edges, values = self.edges(), as_doubles(column)
        if len(edges) < 2 or self.settings.get("placed"):
            return super().map(column)
        bins = (np.searchsorted(edges, values) - 1).clip(0, len(edges) - 2)
        return super().map(doubles(np.where(np.isnan(values), values, (edges[bins] + edges[bins + 1]) / 2)))


class DiscreteScale(Scale):
    is_discrete = True

    def __init__(self, settings: Fields) -> None:
        super().__init__(settings)
        self.levels: list[str | None] = []
        self.from_factor = False

    def train(self, column: Vector) -> None:
        if not is_discrete(column):
            if not self.is_position:
                raise abort("Continuous value supplied to a discrete scale.")
            return super().train(column)
        factor = as_factor(column)
        new: list[Any] = levels_of(drop_unused_levels(factor) if self.options.flag("drop", True) else factor)
        has_na = None in self.levels or None in new or bool(column.is_na().any())
        self.from_factor = self.from_factor or (is_factor(column) and not self.levels)
        merged = [level for level in dict.fromkeys(self.levels + new) if level is not None]
        merged = (
            merged if self.from_factor or set(new) <= set(self.levels) or not self.levels else list(collate(merged))
        )
        self.levels = [*merged, *[None] * (has_na and self.options.flag("na.translate", True))]

    def is_empty(self) -> bool:
        return super().is_empty() and not self.levels

    def limits(self) -> list[str | None]:
        given = self.options["limits"]
        if is_function(given):
            given = call_function(as_lambda(given), [strings(self.levels)])
        return self.levels if given is None else as_strings(given)

    def dimension(self) -> tuple[float, float]:
        ends = [*(self.seen or ()), *((1, len(self.limits())) if self.limits() else ())] or [0, 1]
        return min(ends), max(ends)

    def map(self, column: Vector) -> Vector:
        if self.is_position and not is_discrete(column):
            return doubles(as_doubles(column))
        limits = self.limits()
        known = limits if self.is_position else [level for level in limits if level is not None]
        places = match_positions(strings(as_strings(column)) if column.kind == "logical" else column, strings(known))
        if self.is_position:
            return doubles(np.where(places < 0, NA_REAL, places + 1.0))
        mapped = self._palette(known).take(places) if known else na_vector(length=len(column))
        return self._with_missing(mapped) if self.options.flag("na.translate", True) else mapped

    def _palette(self, levels: list[Any]) -> Vector:
        """A value for each level."""
        count, options, values = len(levels), self.options, self.options["values"]
        function = options["discrete.palette"] or options["palette"]
        if values is None:
            values = (
                call_function(as_lambda(function), [count]) if is_function(function) else self._default_palette(count)
            )
        values = box(rcall("unlist", values) if isinstance(values, List) else to_value(values))
        names = names_of(values)
        if names is None and options["values"] is not None:
            names = None if is_function(options["breaks"]) else as_strings(options["breaks"])[: len(values)] or None
            if len(values) < count and not names:
                raise abort(f"Insufficient values in manual scale. {count} needed but only {len(values)} provided.")
        places = match_positions(strings(levels), strings(names)) if names else np.arange(count)
        return Vector(values.kind, values.data).take(np.where(places < len(values), places, -1))

    def _default_palette(self, count: int) -> Any:
        if self.aesthetic in ("colour", "fill"):
            return viridis(count) if self.options.flag("ordered") else hues(count)
        if self.aesthetic == "linetype":
            return _LINE_TYPES
        if self.aesthetic == "shape":
            if count > 6:
                warn(
                    "The shape palette can deal with a maximum of 6 discrete values because more than 6 becomes difficult to discriminate"
                )
            return _SHAPES[self.options.flag("solid", True)]
        default = (0.1, 1) if self.aesthetic == "alpha" else (2, 6)
        ends = default if self.options["range"] is None else as_doubles(self.options["range"])
        power = 2 if self.aesthetic == "size" else 1
        return np.linspace(ends[0] ** power, ends[-1] ** power, count) ** (1 / power)

    def breaks(self, span: tuple[float, float] | None = None) -> Breaks:
        limits, given = self.limits(), self.settings.get("breaks")
        if is_function(given):
            given = call_function(as_lambda(given), [strings(limits)])
        chosen = as_strings(given) if "breaks" in self.settings else limits
        named = names_of(self.options["values"])
        if named and "breaks" not in self.settings and self.options["limits"] is None:
            chosen = [level for level in chosen if level is None or level in named]
        kept = [at for at, level in enumerate(chosen) if level in limits]
        labels = self._given_labels(strings(chosen)) if kept else None
        if labels is None:
            labels = names_of(given) or chosen
        elif not is_function(self.settings["labels"]) and (names := names_of(self.settings["labels"])):
            labels = [dict(zip(names, labels)).get(level or "NA", level) for level in chosen]
        labels = [*labels, *[None] * len(chosen)]
        return Breaks(strings([chosen[at] for at in kept]), ["NA" if labels[at] is None else labels[at] for at in kept])


class IdentityScale(DiscreteScale):
    """The data are already colours, sizes or shapes."""

    def train(self, column: Vector) -> None:
        self.is_numeric = not is_discrete(column)
        if self.options["guide"] is not None:
            super().train(as_factor(column))

    def map(self, column: Vector) -> Vector:
        if is_discrete(column) and getattr(self, "is_numeric", False):
            return doubles(as_doubles(column))
        return strings(as_strings(column)) if is_factor(column) else column


_KINDS = {"continuous": ContinuousScale, "binned": BinnedScale, "discrete": DiscreteScale, "identity": IdentityScale}


def read_scale(value: Value) -> Scale:
    settings = fields(value)
    return _KINDS[settings["kind"]](settings)


def default_scale(aesthetic: str, column: Value) -> Scale:
    settings: Fields = {"aesthetics": aesthetic}
    if inherits(column, "AsIs") and aesthetic not in ("x", "y"):
        return IdentityScale(settings)
    if is_discrete(column):
        return DiscreteScale(settings | {"ordered": inherits(column, "ordered")})
    times = [kind for kind in ("Date", "POSIXct") if inherits(column, kind)]
    return ContinuousScale(settings | ({"time": times[0], "timezone": attr(column, "tzone")} if times else {}))
