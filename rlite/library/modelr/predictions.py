"""Adding a model's predictions and residuals to data, and measuring how well it fits."""

from __future__ import annotations

from rlite.evaluator import Context, LazyDots, builtin, evaluate, force, rcall, reexport
from rlite.library.rlang.errors import abort
from rlite.syntax import deparse
from rlite.values import Array, Call, Env, List, Value, as_doubles, attr, make_list
from rlite.values.arrays import np

reexport("magrittr", "%>%")


def _predicted(model: Value, data: Value, kind: Value = None) -> Value:
    return rcall("predict", model, data, **({} if kind is None else {"type": kind}))


def _response(model: Value, data: List) -> Array:
    formula = rcall("formula", model)
    if type(formula) is not Call or len(formula.args) != 2:
        raise abort("The model has no response.")
    scope = Env(attr(formula, ".Environment") or rcall("globalenv"), dict(data.items()))
    return as_doubles(evaluate(formula.args[0], scope))


def _residuals(model: Value, data: Value) -> Array:
    frame = rcall("as.data.frame", data)
    return as_doubles(rcall("-", _response(model, frame), _predicted(model, frame)))


@builtin('data, model, var = "pred", type = NULL')
def add_predictions(data: Value, model: Value, var: str, type: Value) -> Value:
    """The data with a column of the model's predictions."""
    return rcall("[[<-", data, var, value=_predicted(model, data, type))


@builtin('data, model, var = "resid"')
def add_residuals(data: Value, model: Value, var: str) -> Value:
    """The data with a column of the response less the model's predictions."""
    return rcall(
        "[[<-", data, var, value=rcall("-", _response(model, rcall("as.data.frame", data)), _predicted(model, data))
    )


def _models(dots: LazyDots, context: Context) -> dict[str, Value]:
    return {name or deparse(expr): force(model) for (name, model), expr in zip(dots.items(), context.dots_exprs())}


@builtin("data, ..., type = NULL")
def spread_predictions(data: Value, dots: LazyDots, type: Value, context: Context) -> Value:
    """The data with a column of predictions for each model."""
    for name, model in _models(dots, context).items():
        data = add_predictions(data, model, name, type)
    return data


@builtin("data, ...")
def spread_residuals(data: Value, dots: LazyDots, context: Context) -> Value:
    """The data with a column of residuals for each model."""
    for name, model in _models(dots, context).items():
        data = add_residuals(data, model, name)
    return data


def _stacked(frames: dict[str, Value], label: str) -> Value:
    return rcall("dplyr::bind_rows", make_list(frames), **{".id": label})


@builtin('data, ..., .pred = "pred", .model = "model", type = NULL')
def gather_predictions(data: Value, dots: LazyDots, pred: str, model: str, type: Value, context: Context) -> Value:
    """A copy of the data for each model, with its name and predictions."""
    return _stacked(
        {name: add_predictions(data, fit, pred, type) for name, fit in _models(dots, context).items()}, model
    )


@builtin('data, ..., .resid = "resid", .model = "model"')
def gather_residuals(data: Value, dots: LazyDots, resid: str, model: str, context: Context) -> Value:
    """A copy of the data for each model, with its name and residuals."""
    return _stacked({name: add_residuals(data, fit, resid) for name, fit in _models(dots, context).items()}, model)


def _known(summary: str, values: Value, *args: Value) -> Value:
    return rcall(summary, values, *args, **{"na.rm": True})


@builtin("model, data", name=("mse", "rmse"))
def mse(model: Value, data: Value, context: Context) -> Value:
    """The mean squared error on some data, or its root."""
    mean = _known("mean", _residuals(model, data) ** 2)
    return rcall("sqrt", mean) if context.generic == "rmse" else mean


@builtin("model, data")
def mae(model: Value, data: Value) -> Value:
    """The mean absolute error on some data."""
    return _known("mean", np.abs(_residuals(model, data)))


@builtin("model, data, probs = c(0.05, 0.25, 0.5, 0.75, 0.95)")
def qae(model: Value, data: Value, probs: Value) -> Value:
    """Quantiles of the absolute error on some data."""
    return _known("quantile", np.abs(_residuals(model, data)), probs)


@builtin("model, data", name=("rsquare", "mape", "rsae"))
def relative_error(model: Value, data: Value, context: Context) -> Value:
    """The share of variance explained, the mean relative error, or the relative sum of absolute errors."""
    errors, response = _residuals(model, data), _response(model, rcall("as.data.frame", data))
    if context.generic == "mape":
        return _known("mean", np.abs(errors / response))
    if context.generic == "rsae":
        return rcall("/", _known("sum", np.abs(errors)), _known("sum", np.abs(response)))
    return rcall("-", 1.0, rcall("/", _known("var", errors), _known("var", response)))
