"""rlang's tests of type and its helpers for names."""

from __future__ import annotations

from collections.abc import Callable

from rlite.evaluator import Context, Dots, Optional, Strings, builtin, call_function
from rlite.library.rlang.errors import abort, describe
from rlite.library.rlang.lambdas import as_lambda
from rlite.values import (
    MISSING,
    AnyVector,
    Call,
    Function,
    List,
    Value,
    Vector,
    as_character,
    box,
    combine,
    is_atomic,
    is_call,
    length,
    logicals,
    names_of,
    strings,
    type_of,
    with_attr,
)

_TESTS: dict[str, Callable[[Value], bool]] = {
    "null": lambda x: x is None,
    "empty": lambda x: not length(x),
    "function": lambda x: isinstance(x, Function),
    "formula": lambda x: is_call(x, "~"),
    "call": lambda x: type(x) is Call,
    "atomic": is_atomic,
    "vector": lambda x: is_atomic(x) or isinstance(x, List),
    "true": lambda x: type_of(x) == "logical" and box(x).tolist() == [True],
    "false": lambda x: type_of(x) == "logical" and box(x).tolist() == [False],
    "string": lambda x: type_of(x) == "character" and length(x) == 1 and box(x).data[0] is not None,
    "named": lambda x: all(names_of(x) or [""]),
}
_KINDS = ("logical", "integer", "double", "character", "list", "symbol", "environment")


@builtin("x, n = NULL", name=tuple(f"is_{kind}" for kind in (*_TESTS, *_KINDS)))
def is_kind(x: Value, n: int | None, context: Context) -> bool:
    """Whether a value is of the kind named and, if n is given, of that length."""
    kind = context.generic.removeprefix("is_")
    return (_TESTS[kind](x) if kind in _TESTS else type_of(x) == kind) and n in (None, length(x))


@builtin("x, nm, ...")
def set_names(x: Value, nm: Optional, dots: Dots) -> AnyVector:
    """A vector with names: those given, its own values, or a function of its present names."""
    if not isinstance(box(x), Vector | List):
        raise abort(f"`x` must be a vector, not {describe(x)}.")
    if isinstance(nm, Function) or is_call(nm, "~"):
        old = strings(names_of(x) or as_character(x).data)
        nm = call_function(as_lambda(nm), [old, *dots], ["", *dots.names])
    elif len(dots):
        nm = combine([nm, *dots])
    if nm is None:
        return with_attr(x, "names", None)
    names = as_character(x if nm is MISSING else nm)
    if len(names) not in (1, length(x)):
        raise abort(f"The size of `nm` ({len(names)}) must be compatible with the size of `x` ({length(x)}).")
    return with_attr(x, "names", strings(names.tolist() * length(x)) if len(names) == 1 else names)


@builtin("x")
def names2(x: Value) -> Vector:
    """The names of a vector, with "" for those it lacks."""
    return strings([name or "" for name in names_of(x) or [""] * length(x)])


@builtin("x, name")
def has_name(x: Value, name: Strings) -> Vector:
    """Whether a vector or data frame has each name."""
    return logicals([each in (names_of(x) or ()) for each in name])
