"""Counting the rows of groups."""

from __future__ import annotations

from rlite.evaluator import Context, LazyDots, Promise, current, library_function, message
from rlite.library.dplyr.grouping import group_vars, grouping_of, with_columns
from rlite.library.dplyr.groups import grouped_by
from rlite.library.dplyr.mask import verb
from rlite.library.dplyr.mutate import mutated
from rlite.library.dplyr.rows import arranged
from rlite.library.dplyr.summarise import summarised_and_regrouped
from rlite.library.rlang.quosures import Quosure, capture_dots, capture_optional
from rlite.values import Call, List, Symbol, columns_of, make_call, names_of, row_count


def _tallied(x: List, wt: Promise | None, sort: bool, name: str | None, as_column: bool) -> List:
    if name is None:
        name, taken = "n", (names_of(x) or []) if as_column else group_vars(x)
        while name in taken:
            name += "n"
        if name != "n":
            message(
                f"Storing counts in `{name}`, as `n` already present in input\n"
                'ℹ Use `name = "new_name"` to pick a new name.'
            )
    env, weight = current().global_env, capture_optional(wt)
    count = (
        Call(library_function("n"), [])
        if weight is None
        else Call(library_function("sum"), [weight.to_r(), True], ["", "na.rm"])
    )
    arguments = [(name, Quosure(count, env))]
    result = mutated(x, arguments) if as_column else summarised_and_regrouped(x, grouping_of(x), arguments)
    return arranged(result, [("", Quosure(make_call("desc", Symbol(name)), env))]) if sort else result


@verb("tally add_tally", "x, wt = NULL, sort = FALSE, name = NULL")
def tally(x: List, wt: Promise | None, sort: bool, name: str | None, context: Context) -> List:
    """The size or total weight of each group, as a summary or, with add_tally, as a new column."""
    return _tallied(x, wt, sort, name, context.generic == "add_tally")


@verb("count add_count", "x, ..., wt = NULL, sort = FALSE, name = NULL, .drop")
def count(
    x: List, dots: LazyDots, wt: Promise | None, sort: bool, name: str | None, drop: bool | None, context: Context
) -> List:
    """How often each combination of values occurs, as a summary or, with add_count, as a new column."""
    arguments = capture_dots(dots)
    result = _tallied(
        grouped_by(x, arguments, True, drop) if arguments else x, wt, sort, name, context.generic == "add_count"
    )
    return with_columns(x, columns_of(result), row_count(result))
