"""Nonlinear models that find their own starting values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from rlite.evaluator import Builtin, Context, builtin, call_function, constant, evaluate, force, muffled, rcall
from rlite.library.stats.derivatives import gradient_code
from rlite.library.stats.model_frame import data_scope
from rlite.numerics.gauss_newton import marquardt
from rlite.syntax import deparse, parse_one
from rlite.values import (
    Array,
    Call,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_list,
    as_matrix,
    attr,
    class_of,
    doubles,
    inherits,
    make_frame,
    make_list,
    make_matrix,
    strings,
    with_attr,
    with_attrs,
    with_class,
)


class Curve(NamedTuple):
    """`searched` gives the kind of each parameter that is not linear: a place, a width, a log rate and so on."""

    inputs: str
    parameters: str
    formula: str
    searched: dict[str, str]


_CURVES = {
    "SSlogis": Curve(
        "input", "Asym xmid scal", "Asym/(1 + exp((xmid - input)/scal))", {"xmid": "place", "scal": "signed width"}
    ),
    "SSfpl": Curve(
        "input", "A B xmid scal", "A + (B - A)/(1 + exp((xmid - input)/scal))", {"xmid": "place", "scal": "width"}
    ),
    "SSmicmen": Curve("input", "Vm K", "Vm * input/(K + input)", {"K": "width"}),
    "SSasymp": Curve("input", "Asym R0 lrc", "Asym + (R0 - Asym) * exp(-exp(lrc) * input)", {"lrc": "log rate"}),
    "SSasympOff": Curve(
        "input", "Asym lrc c0", "Asym * (1 - exp(-exp(lrc) * (input - c0)))", {"lrc": "log rate", "c0": "place"}
    ),
    "SSasympOrig": Curve("input", "Asym lrc", "Asym * (1 - exp(-exp(lrc) * input))", {"lrc": "log rate"}),
    "SSgompertz": Curve("x", "Asym b2 b3", "Asym * exp(-b2 * b3^x)", {"b2": "power", "b3": "ratio"}),
    "SSbiexp": Curve(
        "input",
        "A1 lrc1 A2 lrc2",
        "A1 * exp(-exp(lrc1) * input) + A2 * exp(-exp(lrc2) * input)",
        {"lrc1": "log rate", "lrc2": "slower"},
    ),
    "SSfol": Curve(
        "Dose input",
        "lKe lKa lCl",
        "Dose * exp(lKe + lKa - lCl) * (exp(-exp(lKe) * input) - exp(-exp(lKa) * input))/(exp(lKa) - exp(lKe))",
        {"lKe": "slower", "lKa": "faster", "lCl": "log scale"},
    ),
    "SSweibull": Curve(
        "x", "Asym Drop lrc pwr", "Asym - Drop * exp(-exp(lrc) * x^pwr)", {"lrc": "log scale", "pwr": "power"}
    ),
}


def _candidates(kind: str, x: Array) -> Array:
    widths = (np.ptp(x) or 1) * np.geomspace(0.02, 2, 9)
    return {
        "place": np.linspace(x.min() - np.ptp(x) / 4, x.max(), 8),
        "width": widths,
        "signed width": np.append(widths, -widths),
        "log rate": -np.log(widths),
        "slower": -np.log(widths[-3:] * 1.3),
        "faster": -np.log(widths[:5]),
        "log scale": np.linspace(-20, 2, 23),
        "power": np.geomspace(0.5, 8, 7),
        "ratio": np.exp(-1 / widths),
    }[kind]


def _initial_values(curve: Curve, call: Value, data: Value, response: Value) -> Value:
    """The least-squares parameters of a standard curve: the best of a grid of its nonlinear ones, refined."""
    given, scope = dict(as_list(call).items()), data_scope(data, rcall("globalenv"))
    if absent := [name for name in (*curve.inputs.split(), *curve.parameters.split()) if name not in given]:
        raise RError(f'argument "{absent[0]}" is missing, with no default')
    inputs = {name: as_doubles(evaluate(given[name], scope)) for name in curve.inputs.split()}
    x, y = inputs[curve.inputs.split()[-1]], as_doubles(evaluate(response, scope))
    names, formula = curve.parameters.split(), parse_one(curve.formula)
    if len(np.unique(x)) <= len(names) or len(x) != len(y):
        raise RError("too few distinct input values to fit the model")
    linear = np.array([parameter not in curve.searched for parameter in names])

    def values(parameters: Array) -> Array:
        bound = make_list(dict(zip(names, parameters.tolist())) | inputs)
        return np.nan_to_num(as_doubles(evaluate(formula, data_scope(bound, scope))), nan=1e50).clip(-1e50, 1e50)

    def completed(nonlinear: Sequence[float]) -> Array:
        parameters, units = np.zeros(len(names)), np.eye(len(names))[linear]
        parameters[~linear] = nonlinear
        if not linear.any():
            return parameters
        return (
            parameters + np.linalg.lstsq(np.column_stack([values(parameters + unit) for unit in units]), y)[0] @ units
        )

    def linearise(parameters: Array) -> tuple[Array, Array]:
        steps = 1e-6 * (np.abs(parameters) + 1e-3)
        return y - values(parameters), np.column_stack(
            [values(parameters + move) - values(parameters - move) for move in np.diag(steps)]
        ) / (2 * steps)

    with muffled():
        grid = map(completed, product(*(_candidates(kind, x) for kind in curve.searched.values())))
        first = min(grid, key=lambda parameters: ((y - values(parameters)) ** 2).sum())
        best = marquardt(linearise, first, (np.full(len(names), -np.inf), np.full(len(names), np.inf))).parameters
    return doubles(best, [deparse(given[parameter]) for parameter in names])


def _standard_model(name: str) -> Value:
    curve = _CURVES[name]
    names = curve.parameters.split()
    formals, code = [*curve.inputs.split(), *names], gradient_code(parse_one(curve.formula), names)

    def model(context: Context) -> Value:
        if absent := [formal for formal in formals if not context.supplied(formal)]:
            raise RError(f'argument "{absent[0]}" is missing, with no default')
        given = make_list({formal: force(context.argument(formal)) for formal in formals})
        value, written = evaluate(code, data_scope(given, rcall("baseenv"))), [context.expr(each) for each in names]
        if not all(isinstance(each, Symbol) for each in written):
            return with_attr(value, "gradient", None)
        slopes = as_matrix(attr(value, "gradient"))
        return with_attr(value, "gradient", make_matrix(slopes, None, [each.name for each in written]))

    def initial(mCall: Value, data: Value, LHS: Value) -> Value:
        return _initial_values(curve, mCall, data, LHS)

    function = Builtin(name, "stats", ", ".join(formals), model)
    function.ignored, function.__doc__ = formals, f"The self-starting model {curve.formula}."
    return selfStart(function, Builtin("initial", "stats", "mCall, data, LHS, ...", initial), strings(names))


for _name in _CURVES:
    constant(_name, partial(_standard_model, _name))


@builtin("model, initial, parameters = NULL, template")
def selfStart(model: Value, initial: Value, parameters: Value) -> Value:
    """A model function that carries a function for its starting values."""
    if inherits(model, "formula"):
        inputs = rcall("setdiff", rcall("all.vars", model), parameters)
        model = rcall("deriv", model, parameters, rcall("c", inputs, parameters))
    return with_attrs(model, {"initial": initial, "pnames": parameters, "class": "selfStart"})


@builtin("object, data, ...")
def getInitial(context: Context, object: Call, data: Value) -> Value:
    """The starting values that a self-starting model finds for the data."""
    right = object.args[-1]
    function = evaluate(right.fn, attr(object, ".Environment") or context.caller) if isinstance(right, Call) else None
    if not inherits(function, "selfStart"):
        raise RError(f"no 'getInitial' method found for \"{class_of(function)[0]}\" objects")
    call = as_list(rcall("match.call", function, right))
    return call_function(attr(function, "initial"), [call, data, object.args[0]], ["mCall", "data", "LHS"])


@builtin("x, y, data = NULL")
def sortedXyData(context: Context, x: Value, y: Value, data: Value) -> Value:
    """The distinct values of `x` in order, each with the mean of its `y`."""
    scope = data_scope(data, context.caller)
    at, heights = (as_doubles(rcall("eval", each, scope)) for each in (x, y))
    if len(at) != len(heights):
        raise RError("arguments must have same length")
    known = ~np.isnan(at + heights)
    distinct, group = np.unique(at[known], return_inverse=True)
    means = np.bincount(group, heights[known]) / np.bincount(group)
    return with_class(make_frame({"x": distinct, "y": means}), "sortedXyData", "data.frame")
