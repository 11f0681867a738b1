"""Transformations of a continuous scale."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rlite.evaluator import Context, Doubles, as_function, builtin, call_function, current, rcall
from rlite.library.rlang.errors import abort
from rlite.library.scales.closures import r_function
from rlite.numerics.breaks import extended_breaks, log_breaks
from rlite.values import Array, Function, List, Value, as_doubles, as_str, as_strings, doubles, make_list
from rlite.values.arrays import np


class Transform(NamedTuple):
    name: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    breaks: Callable[[float, float, float], Array] = extended_breaks
    lowest: float = -math.inf


def _logarithm(base: float) -> Transform:
    forward: Any = np.log10 if base == 10 else np.log2 if base == 2 else lambda x: np.log(x) / math.log(base)
    return Transform(
        f"log-{base:.15g}", forward, lambda x: base**x, lambda low, high, n: log_breaks(low, high, n, base), 1e-100
    )


def _pseudo_log(sigma: float = 1, base: float = math.e) -> Transform:
    scale = math.log(base)
    return Transform(
        "pseudo_log", lambda x: np.arcsinh(x / (2 * sigma)) / scale, lambda x: 2 * sigma * np.sinh(x * scale)
    )


def _by_r(function: Value) -> Callable[[Array], Array]:
    return lambda x: as_doubles(call_function(as_function(function, current().global_env), [doubles(x)]))


IDENTITY = Transform("identity", lambda x: x, lambda x: x)
_NAMED = {
    **dict.fromkeys(["identity", "date", "time"], IDENTITY),
    "log10": _logarithm(10.0),
    "log2": _logarithm(2.0),
    "log": _logarithm(math.e),
    "log1p": Transform("log1p", np.log1p, np.expm1, lowest=-1),
    "sqrt": Transform("sqrt", np.sqrt, lambda x: np.where(x < 0, 0, x**2), lowest=0),
    "reverse": Transform("reverse", lambda x: -x, lambda x: -x),
    "reciprocal": Transform("reciprocal", lambda x: 1 / x, lambda x: 1 / x),
    "exp": Transform("power-2.71828182845905", np.exp, np.log),
    "asinh": Transform("asinh", np.arcsinh, np.sinh),
    "atanh": Transform("atanh", np.arctanh, np.tanh),
    "logit": Transform("prob-logis", lambda x: np.log(x / (1 - x)), lambda x: 1 / (1 + np.exp(-x))),
    "probit": Transform("prob-norm", lambda x: as_doubles(rcall("qnorm", x)), lambda x: as_doubles(rcall("pnorm", x))),
    "pseudo_log": _pseudo_log(),
}


def as_transform(value: Value) -> Transform:
    if isinstance(value, Function):
        value = call_function(value, [])
    if isinstance(value, List):
        chooser = value.get("breaks")
        breaks: Any = extended_breaks if chooser is None else lambda low, high, n: _by_r(chooser)(np.array([low, high]))
        return Transform(as_str(value.get("name")), _by_r(value.get("transform")), _by_r(value.get("inverse")), breaks)
    names = as_strings(value) or ["identity"]
    if unknown := [name for name in names if name not in _NAMED]:
        raise abort(f"Could not find any function named `transform_{unknown[0]}()` or `{unknown[0]}_trans()`")
    first = _NAMED[names[0]]
    if len(names) == 1:
        return first
    rest = as_transform(names[1] if len(names) == 2 else make_list(names[1:]))
    return first._replace(
        forward=lambda x: rest.forward(first.forward(x)), inverse=lambda x: first.inverse(rest.inverse(x))
    )


@builtin(
    "name, transform, inverse, d_transform = NULL, d_inverse = NULL, breaks = NULL, minor_breaks, format, domain",
    name=("new_transform", "trans_new"),
    ignore="d_transform d_inverse minor_breaks domain",
)
def new_transform(name: str, transform: Function, inverse: Function, breaks: Value) -> List:
    """A transformation from a function and its inverse."""
    return make_list({"name": name, "transform": transform, "inverse": inverse, "breaks": breaks}, classes="transform")


def _to_r(chosen: Transform) -> List:
    def forward(x: Doubles) -> Array:
        return chosen.forward(x)

    def inverse(x: Doubles) -> Array:
        return chosen.inverse(x)

    def breaks(x: Doubles) -> Array:
        return chosen.breaks(x.min(), x.max(), 5) if len(x) else x

    return new_transform(chosen.name, *(r_function("x", function) for function in (forward, inverse, breaks)))


def _spellings(*names: str) -> tuple[str, ...]:
    return tuple(spelling for name in names for spelling in (f"transform_{name}", f"{name}_trans"))


@builtin("", name=_spellings(*(name for name in _NAMED if name not in ("log", "pseudo_log"))))
def named_transform(context: Context) -> List:
    """A transformation for a continuous scale."""
    return _to_r(_NAMED[context.generic.removeprefix("transform_").removesuffix("_trans")])


@builtin("base = exp(1)", name=_spellings("log"))
def transform_log(base: float) -> List:
    """The logarithmic transformation."""
    return _to_r(_logarithm(base))


@builtin("sigma = 1, base = exp(1)", name=_spellings("pseudo_log"))
def transform_pseudo_log(sigma: float, base: float) -> List:
    """A transformation that is linear near zero and logarithmic far from it."""
    return _to_r(_pseudo_log(sigma, base))
