"""Choosing, finding and testing elements with a predicate."""

from __future__ import annotations

from collections.abc import Callable

from rlite.evaluator import Choice, Context, Dots, LazyDots, builtin, call_function, current, rcall
from rlite.library.purrr.mapping import caller, elements_of
from rlite.library.purrr.plucking import mapper
from rlite.library.rlang.errors import abort, describe
from rlite.library.rlang.quosures import as_quosure
from rlite.library.tidyselect.selection import select_columns
from rlite.values import (
    Array,
    Function,
    List,
    Value,
    as_doubles,
    as_strings,
    box,
    identical,
    is_call,
    is_numeric,
    length,
    logicals,
    make_list,
    na_vector,
    names_of,
    names_vector,
    type_of,
)
from rlite.values.arrays import np


def _tester(predicate: Value, dots: Dots, allow_na: bool = False) -> Callable[[Value], bool | None]:
    run = caller(predicate, dots)

    def test(item: Value) -> bool | None:
        answer = run(item)
        if type(answer) is bool:
            return answer
        if type_of(answer) != "logical" or length(answer) != 1 or (answer.is_na()[0] and not allow_na):
            raise abort(f"`.p()` must return a single `TRUE` or `FALSE`, not {describe(answer)}.")
        return answer.tolist()[0]

    return test


def satisfying(x: Value, predicate: Value, dots: Dots) -> Array:
    """Which elements pass a predicate, which may already be a logical vector."""
    if type_of(predicate) == "logical":
        if length(predicate) != length(x):
            raise abort(f"`.p` must have length {length(x)}, not {length(predicate)}.")
        return box(predicate).data == 1
    test = _tester(predicate, dots)
    return np.array([test(item) for item in elements_of(x)], bool)


def located(x: Value, at: Value) -> Array:
    """Which elements the names, the positions or a function of the names pick."""
    if isinstance(at, Function) or is_call(at, "~"):
        at = call_function(mapper(at), [names_vector(x)])
    if isinstance(at, List):
        names = make_list(elements_of(x), names_of(x))
        return np.isin(
            np.arange(length(x)),
            list(select_columns(names, [("", as_quosure(q, current().global_env)) for q in at.data]).values()),
        )
    if type_of(at) == "logical":
        return satisfying(x, at, Dots([]))
    if not is_numeric(at):
        wanted = set(as_strings(at))
        return np.array([name in wanted for name in names_of(x) or [""] * length(x)], bool)
    numbers = as_doubles(at)
    return np.isin(np.arange(length(x)) + 1, np.abs(numbers), invert=bool((numbers < 0).any()))


def _subset(x: Value, kept: Array) -> Value:
    return rcall("[", x, logicals(kept))


@builtin(".x, .p, ...", name=("keep", "discard"))
def keep(x: Value, p: Value, dots: LazyDots, context: Context) -> Value:
    """Keeps, or discards, the elements that pass a test."""
    return _subset(x, satisfying(x, p, dots) == (context.generic == "keep"))


@builtin("x, at", name=("keep_at", "discard_at"))
def keep_at(x: Value, at: Value, context: Context) -> Value:
    """Keeps, or discards, elements by name or position."""
    return _subset(x, located(x, at) == (context.generic == "keep_at"))


@builtin(".x, .p = identity")
def compact(x: Value, p: Value) -> Value:
    """Drops the elements that are empty or NULL."""
    run = caller(p, Dots([]))
    return _subset(x, np.array([length(run(item)) > 0 for item in elements_of(x)], bool))


@builtin(".x, .p, ...", name=("every", "some", "none"))
def every(x: Value, p: Value, dots: LazyDots, context: Context) -> Value:
    """Whether every element, some element, or none passes a test."""
    test, decisive, unknown = _tester(p, dots, True), context.generic != "every", False
    for item in elements_of(x):
        answer = test(item)
        if answer is decisive:
            return context.generic == "some"
        unknown |= answer is None
    return na_vector() if unknown else context.generic != "some"


def _first(x: Value, test: Callable[[Value], bool | None], backward: bool, wanted: bool = True) -> int:
    """The position from one of the first element whose test gives `wanted`, or 0."""
    numbered = list(enumerate(elements_of(x), 1))
    return next((number for number, item in numbered[:: -1 if backward else 1] if test(item) == wanted), 0)


@builtin(".x, .f, ..., .dir = c('forward', 'backward'), .default = NULL")
def detect(x: Value, f: Value, dots: LazyDots, dir: Choice, default: Value) -> Value:
    """The first element that passes a test."""
    number = detect_index(x, f, dots, dir)
    return elements_of(x)[number - 1] if number else default


@builtin(".x, .f, ..., .dir = c('forward', 'backward')")
def detect_index(x: Value, f: Value, dots: LazyDots, dir: Choice) -> int:
    """The position of the first element that passes a test, or 0."""
    return _first(x, _tester(f, dots), dir == "backward")


@builtin(".x, .p, ...", name=("head_while", "tail_while"))
def head_while(x: Value, p: Value, dots: LazyDots, context: Context) -> Value:
    """The first, or the last, elements for as long as they pass a test."""
    backward = context.generic == "tail_while"
    stop, numbers = _first(x, _tester(p, dots), backward, False), np.arange(length(x)) + 1
    return _subset(x, numbers > stop if backward or not stop else numbers < stop)


@builtin(".x, .y")
def has_element(x: Value, y: Value) -> bool:
    """Whether some element is identical to a value."""
    return any(identical(item, y) for item in elements_of(x))
