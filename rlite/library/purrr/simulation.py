"""Repeating an experiment, and two simple random draws."""

from __future__ import annotations

from rlite.evaluator import LazyDots, builtin, rcall
from rlite.library.rlang.errors import deprecate
from rlite.library.rlang.masks import eval_tidy
from rlite.library.rlang.quosures import capture_dots
from rlite.values import List, Value, make_list


@builtin(".n, ...")
def rerun(n: int, dots: LazyDots) -> List:
    """A list of the values of evaluating the expressions `.n` times."""
    deprecate("`rerun()` was deprecated in purrr 1.0.0.", "ℹ Please use `map()` instead.")
    arguments = capture_dots(dots)
    names = [name for name, _ in arguments]
    runs = [[eval_tidy(quosure) for _, quosure in arguments] for _ in range(n)]
    return List([run[0] if names == [""] else make_list(run, names if any(names) else None) for run in runs])


@builtin("n, p = 0.5")
def rbernoulli(n: Value, p: Value) -> Value:
    """Random flags, each TRUE with probability `p`."""
    deprecate("`rbernoulli()` was deprecated in purrr 1.0.0.")
    return rcall(">", rcall("runif", n), rcall("-", 1.0, p))


@builtin("n, b, a = 1")
def rdunif(n: Value, b: float, a: float) -> Value:
    """Random whole numbers between `a` and `b`."""
    deprecate("`rdunif()` was deprecated in purrr 1.0.0.")
    return rcall("+", rcall("sample", abs(b - a) + 1, n, replace=True), min(a, b) - 1)
