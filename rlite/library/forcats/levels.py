"""Renaming, merging, adding and dropping a factor's levels."""

from __future__ import annotations

from rlite.evaluator import Choice, Dots, Doubles, LazyDots, Strings, builtin, call_function, rcall
from rlite.library.forcats.factors import check_factor, level_counts, relabelled, with_levels
from rlite.library.rlang.errors import abort, deprecate, describe
from rlite.library.rlang.lambdas import as_lambda
from rlite.library.rlang.quosures import dynamic_dots
from rlite.values import Array, Value, Vector, as_doubles, as_strings, attr, length, levels_of, type_of, warn
from rlite.values.arrays import np

_OTHER = "w = NULL, other_level = 'Other'"
_TIES = "ties.method = c('min', 'average', 'first', 'last', 'random', 'max')"


def _label(value: Value, name: str) -> str | None:
    if length(value) != 1:
        raise abort(f"`{name}` must be a single string or `NA`, not {describe(value)}.")
    return as_strings(value)[0]


def _renamed(f: Vector, changes: dict[str, str]) -> Vector:
    """`f` with a new label for each old one in `changes`; the label NULL removes a level."""
    if unknown := [old or "NA" for old in changes if old not in levels_of(f)]:
        warn(f"Unknown levels in `f`: {', '.join(unknown)}", None)
    f = with_levels(f, [level for level in levels_of(f) if changes.get(level) != "NULL"])
    return relabelled(f, [changes.get(level, level) for level in levels_of(f)])


@builtin(".f, ...")
def fct_recode(f: Value, dots: LazyDots) -> Vector:
    """Renames levels, as `new = "old"`."""
    items = dynamic_dots(dots)
    if not all(name and type_of(old) == "character" and length(old) == 1 for name, old in items):
        raise abort("Each element of `...` must be a named string.")
    return _renamed(check_factor(f, ".f"), {as_strings(old)[0]: name for name, old in items})


def _with_other(f: Vector, kept: Array | list[bool], other_level: Value) -> Vector:
    """`f` with the levels that are not `kept` merged into a last one."""
    if all(kept):
        return f
    other = _label(other_level, "other_level")
    merged = relabelled(f, [level if keep else other for level, keep in zip(levels_of(f), kept)])
    return with_levels(merged, [*[level for level in levels_of(merged) if level != other], other])


@builtin(".f, ..., other_level = NULL, group_other = FALSE")
def fct_collapse(f: Value, dots: LazyDots, other_level: Value, group_other: bool) -> Vector:
    """Merges levels into groups, as `new = c("old", "older")`."""
    f, items = check_factor(f, ".f"), dynamic_dots(dots)
    if not all(name for name, _ in items):
        raise abort("Each element of `...` must be named.")
    result = _renamed(f, {old: name for name, group in items for old in as_strings(group)})
    if other_level is None and not group_other:
        return result
    return _with_other(
        result, [level in dict(items) for level in levels_of(result)], "Other" if other_level is None else other_level
    )


@builtin("f, new_levels")
def lvls_revalue(f: Value, new_levels: Value) -> Vector:
    """A factor with a new label for each level."""
    f = check_factor(f)
    if type_of(new_levels) != "character":
        raise abort(f"`new_levels` must be a character vector, not {describe(new_levels)}.")
    if length(new_levels) != len(levels_of(f)):
        raise abort(
            f"`new_levels` must be the same length ({length(new_levels)}) as `levels(f)` ({len(levels_of(f))})."
        )
    return relabelled(f, as_strings(new_levels))


@builtin(".f, .fun, ...")
def fct_relabel(f: Value, fun: Value, dots: Dots) -> Vector:
    """Renames the levels with a function of them."""
    f = check_factor(f, ".f")
    return lvls_revalue(f, call_function(as_lambda(fun), [attr(f, "levels"), *dots], ["", *dots.names]))


@builtin("f, keep, drop, other_level = 'Other'")
def fct_other(f: Value, keep: Strings | None, drop: Strings | None, other_level: Value) -> Vector:
    """Merges all levels but those to keep, or those to drop, into one."""
    if (keep is None) == (drop is None):
        raise abort("Exactly one of `keep` or `drop` must be supplied.")
    f = check_factor(f)
    return _with_other(f, [(level in (keep or drop or ())) == (drop is None) for level in levels_of(f)], other_level)


@builtin(f"f, min, {_OTHER}")
def fct_lump_min(f: Value, min: float, w: Doubles | None, other_level: Value) -> Vector:
    """Merges the levels that occur fewer than `min` times."""
    f = check_factor(f)
    return _with_other(f, level_counts(f, w) >= min, other_level)


@builtin(f"f, prop, {_OTHER}")
def fct_lump_prop(f: Value, prop: float, w: Doubles | None, other_level: Value) -> Vector:
    """Merges the levels that make up no more than a proportion; if it is negative, those that make up more."""
    f = check_factor(f)
    shares = level_counts(f, w) / ((len(f) if w is None else w.sum()) or 1)
    return _with_other(f, shares <= -prop if prop < 0 else shares > prop, other_level)


@builtin(f"f, n, {_OTHER}, {_TIES}")
def fct_lump_n(f: Value, n: float, w: Doubles | None, other_level: Value, ties_method: Choice) -> Vector:
    """Merges all but the `n` commonest levels; if it is negative, all but the rarest."""
    f = check_factor(f)
    ranks = rcall("rank", level_counts(f, w) * (1.0 if n < 0 else -1.0), **{"ties.method": ties_method})
    return _with_other(f, as_doubles(ranks) <= abs(n), other_level)


@builtin(f"f, {_OTHER}")
def fct_lump_lowfreq(f: Value, w: Doubles | None, other_level: Value) -> Vector:
    """Merges the rarest levels, for as long as together they remain the smallest."""
    f = check_factor(f)
    counts = level_counts(f, w)
    order = np.argsort(-counts, kind="stable")
    outweighs_rest = np.flatnonzero(counts[order] > counts.sum() - np.cumsum(counts[order]))
    return _with_other(f, np.argsort(order) <= (outweighs_rest[0] if len(outweighs_rest) else len(order)), other_level)


@builtin(f"f, n, prop, {_OTHER}, {_TIES}")
def fct_lump(
    f: Value, n: float | None, prop: float | None, w: Doubles | None, other_level: Value, ties_method: Choice
) -> Vector:
    """Merges rare levels: by rank, by proportion, or while they remain the smallest."""
    if n is not None and prop is not None:
        raise abort("Must supply only one of `n` and `prop`.")
    if n is not None:
        return fct_lump_n(f, n, w, other_level, ties_method)
    return fct_lump_lowfreq(f, w, other_level) if prop is None else fct_lump_prop(f, prop, w, other_level)


@builtin("f, only = NULL")
def fct_drop(f: Value, only: Strings | None) -> Vector:
    """Drops the levels that do not occur."""
    f = check_factor(f)
    pairs = zip(levels_of(f), level_counts(f))
    return with_levels(f, [level for level, count in pairs if count or (only is not None and level not in only)])


@builtin("f, ..., after = Inf")
def fct_expand(f: Value, dots: LazyDots, after: float) -> Vector:
    """Adds levels, at the end or after a position."""
    f = check_factor(f)
    levels, given = levels_of(f), dict.fromkeys(level for _, value in dynamic_dots(dots) for level in as_strings(value))
    place = int(max(0, min(len(levels), after)))
    return with_levels(f, levels[:place] + [level for level in given if level not in levels] + levels[place:])


@builtin("f, level = NA")
def fct_na_value_to_level(f: Value, level: Value) -> Vector:
    """Gives the missing values a level."""
    f, label = check_factor(f), _label(level, "level")
    f = with_levels(f, list(dict.fromkeys([*levels_of(f), None])))
    return relabelled(f, [label if own is None else own for own in levels_of(f)])


@builtin("f, extra_levels = NULL")
def fct_na_level_to_value(f: Value, extra_levels: Strings) -> Vector:
    """Turns the NA level, and any others named, into missing values."""
    f = check_factor(f)
    return with_levels(f, [level for level in levels_of(f) if level is not None and level not in extra_levels])


@builtin("f, na_level = '(Missing)'")
def fct_explicit_na(f: Value, na_level: Value) -> Vector:
    """Gives the missing values a level, if there are any."""
    deprecate("`fct_explicit_na()` was deprecated in forcats 1.0.0.", "ℹ Please use `fct_na_value_to_level()` instead.")
    f = check_factor(f)
    return fct_na_value_to_level(f, na_level) if f.is_na().any() or None in levels_of(f) else f
