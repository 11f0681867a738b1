"""Nesting as it was before tidyr 1.0."""

from __future__ import annotations

from rlite.evaluator import LazyDots, Strings, builtin, library_function, rcall
from rlite.library.dplyr.grouping import check_frame, group_vars, regrouped, ungrouped
from rlite.library.rlang.quosures import capture_dots
from rlite.library.tibble.construct import make_tibble
from rlite.library.tidyselect.selection import select_columns
from rlite.values import List, Value, as_strings, is_frame, row_count, strings


@builtin('data, ..., .key = "data"')
def nest_legacy(data: Value, dots: LazyDots, key: str) -> Value:
    """Like `nest`, with the selected columns, or all but the grouping ones, in one list column."""
    names = [name for name, _ in check_frame(data, "data").items() if name not in group_vars(data)]
    inner = list(select_columns(data, capture_dots(dots))) if len(dots) else names
    return rcall("tidyr::nest", ungrouped(data), **{key: strings(inner)})


@builtin("data, ..., .drop = NA, .id = NULL, .sep = NULL, .preserve = NULL")
def unnest_legacy(data: Value, dots: LazyDots, sep: Value) -> Value:
    """Like `unnest`, by default for all list columns, with the unnested columns last."""
    columns = check_frame(data, "data").items()
    lists = [name for name, column in columns if isinstance(column, List) and not is_frame(column)]
    chosen = list(select_columns(data, capture_dots(dots))) if len(dots) else lists
    ordered = make_tibble(sorted(columns, key=lambda pair: pair[0] in chosen), row_count(data))
    result = rcall(
        "tidyr::unnest", ordered, strings(chosen), names_sep=sep, names_repair=library_function("tidyr_legacy")
    )
    if row_count(result) != row_count(data):
        result = make_tibble([pair for pair in result.items() if pair[0] in chosen or pair[0] not in lists])
    return regrouped(result, data)


@builtin('nms, prefix = "V", sep = ""')
def tidyr_legacy(nms: Strings, prefix: str, sep: str) -> Value:
    """Repairs names by numbering the repeated and the empty ones."""
    known = iter(as_strings(rcall("make.unique", strings([name for name in nms if name]), sep=sep)))
    numbers = iter(range(1, len(nms) + 1))
    return strings([next(known) if name else f"{prefix}{sep}{next(numbers)}" for name in nms])
