"""Local regression: `lowess`, `loess` and their kin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlite.evaluator import Choice, Context, Dots, Doubles, Optional, builtin, rcall, write, write_lines
from rlite.formatting.numbers import format_number
from rlite.library.graphics.arguments import Args, drawing
from rlite.library.grdevices.coordinates import coordinates
from rlite.library.stats.coefficient_tables import digits_or
from rlite.library.stats.fits import present
from rlite.library.stats.frame_variables import response_of, weights_of
from rlite.library.stats.model_frame import build_frame, frame_of_call
from rlite.library.stats.model_printing import call_text
from rlite.library.stats.terms import read_terms, without_response
from rlite.numerics import local_regression
from rlite.numerics.local_regression import LoessSettings, by_columns, fit_loess, trimmed_deviations
from rlite.values import (
    MISSING,
    NA_REAL,
    Array,
    List,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_list,
    as_matrix,
    as_str,
    as_strings,
    attr,
    dimnames_of,
    doubles,
    is_factor,
    is_frame,
    is_numeric,
    make_matrix,
    recycle,
    row_labels,
    strings,
    type_of,
    warn,
    with_attrs,
    with_class,
)

_SMOOTH = 'span = 2/3, degree = 1, family = c("symmetric", "gaussian")'


@builtin("x, y = NULL, f = 2/3, iter = 3L, delta")
def lowess(x: Value, y: Value, f: float, iter: int, delta: float | None) -> Value:
    """A robust smooth of a scatter plot by local lines."""
    points = coordinates(x, y)
    if not len(points.x):
        raise RError("invalid input")
    if not 0 < f < math.inf:
        raise RError("'f' must be finite and > 0")
    if iter < 0:
        raise RError("'iter' must be finite and >= 0")
    delta = 0.01 * float(np.ptp(points.x)) if delta is None else delta
    if not 0 <= delta < math.inf or np.isnan(points.x).any():
        raise RError("'delta' must be finite and > 0")
    order = np.argsort(points.x, kind="stable")
    return {"x": points.x[order], "y": local_regression.lowess(points.x[order], points.y[order], f, iter, delta)}


@builtin(
    'surface = c("interpolate", "direct"), statistics = c("approximate", "exact", "none"), '
    'trace.hat = c("exact", "approximate"), cell = 0.2, iterations = 4L, iterTrace = FALSE, ...',
    name="loess.control",
)
def loess_control(surface: Choice, statistics: Choice, trace_hat: Choice, cell: float, iterations: Value) -> Value:
    """The settings of a `loess` fit."""
    if as_int(iterations, "iterations") < 1:
        raise RError("as.integer(iterations) > 0L is not TRUE")
    return {
        "surface": surface,
        "statistics": statistics,
        "trace.hat": trace_hat,
        "cell": cell,
        "iterations": iterations,
        "iterTrace": False,
    }


def _fitted_model(x: Array, y: Array, weights: Array, settings: LoessSettings) -> Any:
    if not len(y):
        raise RError("invalid 'x'")
    if not (np.isfinite(x).all() and np.isfinite(y).all() and np.isfinite(weights).all()):
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    if not settings.span * len(y) >= 1:
        raise RError("span is too small")
    try:
        return fit_loess(x, y, weights, settings)
    except ValueError as error:
        reason = error.args[0].decode() if isinstance(error.args[0], bytes) else str(error)
        raise RError(f"a local fit is singular; try a larger 'span' or a lower 'degree' ({reason.strip()})") from None


def _predictors(frame: List) -> tuple[Array, list[str]]:
    terms = read_terms(attr(frame, "terms"))
    names = terms.names[int(terms.response) :]
    columns = [frame.get(name) for name in names]
    if not all(map(is_numeric, columns)) and any(is_factor(c) or type_of(c) == "character" for c in columns):
        raise RError("predictors must all be numeric")
    if not 1 <= sum(as_matrix(column).shape[1] for column in columns) <= 4:
        raise RError("only 1-4 predictors are allowed")
    return np.hstack([as_matrix(column) for column in columns]), names


def _chosen(choice: Value, names: Sequence[str], count: int) -> list[bool]:
    """Which predictors `choice` picks, by name, position or flag."""
    if type_of(choice) == "character":
        return [name in as_strings(choice) for name in names]
    if type_of(choice) == "logical":
        return recycle(as_doubles(choice) == 1, count).tolist()
    return [position + 1 in as_doubles(choice) for position in range(count)]


@builtin(
    "formula, data, weights, subset, na.action, model = FALSE, span = 0.75, enp.target, degree = 2L, "
    'parametric = FALSE, drop.square = FALSE, normalize = TRUE, family = c("gaussian", "symmetric"), '
    'method = c("loess", "model.frame"), control, ...',
    ignore="weights subset na.action",
)
def loess(
    context: Context,
    formula: Value,
    data: Optional,
    model: bool,
    span: float,
    enp_target: float | None,
    degree: Value,
    parametric: Value,
    drop_square: Value,
    normalize: bool,
    family: Choice,
    method: Choice,
    control: List | None,
    dots: Dots,
) -> Value:
    """Fits a smooth surface by local polynomial regression."""
    frame = frame_of_call(context, formula, None if data is MISSING else data, ("weights",))
    if method == "model.frame":
        return frame
    (x, names), labels, order = _predictors(frame), row_labels(frame), as_float(degree)
    y, weights = as_doubles(response_of(frame)), weights_of(frame)
    weights, (count, width) = np.ones(len(y)) if weights is None else weights, x.shape
    if order not in (0, 1, 2):
        raise RError("'degree' must be 0, 1 or 2")
    flat, dropped = _chosen(parametric, names, width), _chosen(drop_square, names, width)
    if order == 1 and any(dropped):
        raise RError("specified the square of a factor predictor to be dropped when degree = 1")
    if width == 1 and any(dropped):
        raise RError("specified the square of a predictor to be dropped with only one numeric predictor")
    if all(flat):
        raise RError("specified parametric for all predictors")
    if enp_target is not None and context.supplied("span"):
        warn("both 'span' and 'enp.target' specified: 'span' will be used")
    elif enp_target is not None:
        span = 1.2 * ((1, width + 1, (width + 1) * (width + 2) / 2)[int(order)] - sum(dropped)) / enp_target
    given = dict(zip(dots.names, dots)) if control is None else dict(control.items())
    tuning = rcall("loess.control", **given)
    iterations = 1 if family == "gaussian" else as_int(tuning.get("iterations"))
    surface, trace, statistics = (as_str(tuning.get(name)) for name in ("surface", "trace.hat", "statistics"))
    cell = as_float(tuning.get("cell"))
    settings = LoessSettings(
        span,
        int(order),
        flat,
        dropped,
        surface,
        cell,
        family,
        trace,
        iterations,
        "exact" if statistics == "exact" else "approximate",
    )
    divisor = trimmed_deviations(x) if normalize and width > 1 else np.ones(width)
    fit = _fitted_model(x / divisor, y, weights, settings)
    out = fit.outputs
    fitted, columns = np.array(out.fitted_values), names if len(names) == width else None
    parts = {
        "n": count,
        "fitted": fitted,
        "residuals": doubles(y - fitted, labels),
        "enp": out.one_delta + 2 * out.trace_hat - count,
        "s": out.residual_scale,
        "one.delta": out.one_delta,
        "two.delta": out.two_delta,
        "trace.hat": out.trace_hat,
        "divisor": doubles(divisor, columns if normalize and width > 1 else None),
        "robust": np.array(out.robust) if iterations > 1 else np.ones(count),
        "pars": {
            "span": span,
            "degree": degree,
            "normalize": normalize,
            "parametric": flat,
            "drop.square": dropped,
            "surface": surface,
            "cell": cell,
            "family": family,
            "trace.hat": trace,
            "iterations": iterations,
        },
        "kd": {"vert": np.concatenate([(x / divisor).min(axis=0), (x / divisor).max(axis=0)])},
        "call": context.matched_call(),
        "terms": attr(frame, "terms"),
        "xnames": strings(names, names),
        "x": make_matrix(x, labels, columns),
        "y": doubles(y, labels),
        "weights": weights,
        "model": frame if model else None,
        "na.action": attr(frame, "na.action"),
    }
    return present(parts, "loess")


def _settings_of(fit: List) -> LoessSettings:
    pars = as_list(fit.get("pars"))
    return LoessSettings(
        as_float(pars.get("span")),
        as_int(pars.get("degree")),
        (as_doubles(pars.get("parametric")) == 1).tolist(),
        (as_doubles(pars.get("drop.square")) == 1).tolist(),
        as_str(pars.get("surface")),
        as_float(pars.get("cell")),
        as_str(pars.get("family")),
        "approximate" if as_int(fit.get("n")) > 500 else "exact",
        as_int(pars.get("iterations")),
    )


@builtin("object, newdata = NULL, se = FALSE, na.action = na.pass, ...", method=("predict", "loess"))
def predict_loess(context: Context, object: List, newdata: Value, se: bool, na_action: Value) -> Value:
    """The fitted surface at new points. Outside the data it is NA, unless the fit was direct."""
    if newdata is None and not se:
        return rcall("napredict", object.get("na.action"), object.get("fitted"))
    x, divisor = as_matrix(object.get("x")), as_doubles(object.get("divisor"))
    if is_frame(newdata):
        frame = build_frame(without_response(object.get("terms")), newdata, context.caller, na_action=na_action)
        at, labels = _predictors(frame)[0], row_labels(frame)
    else:
        points = object.get("x") if newdata is None else rcall("as.matrix", newdata)
        at, labels = as_matrix(points), dimnames_of(points)[0]
    if at.shape[1] != x.shape[1]:
        raise RError("'newdata' must have a column for each predictor")
    settings, usable = _settings_of(object), np.isfinite(at).all(axis=1)
    if settings.surface == "interpolate":
        usable &= ((at >= x.min(axis=0)) & (at <= x.max(axis=0))).all(axis=1)
    values, errors = np.full((2, len(at)), NA_REAL)
    if usable.any():
        model = _fitted_model(x / divisor, as_doubles(object.get("y")), as_doubles(object.get("weights")), settings)
        try:
            found = model.predict(by_columns(at[usable] / divisor), stderror=se)
        except ValueError as error:
            raise RError(f"a local fit is singular ({error})") from None
        values[usable] = found.values
        if se:
            errors[usable] = np.array(found.stderr) * (as_float(object.get("s")) / (found.residual_scale or 1))
    labels = labels if settings.surface == "interpolate" else None
    grid = attr(newdata, "out.attrs")
    fit, se_fit = (
        doubles(part, labels) if grid is None else rcall("array", part, grid.get("dim"), grid.get("dimnames"))
        for part in (values, errors)
    )
    df = as_float(object.get("one.delta")) ** 2 / as_float(object.get("two.delta"))
    return {"fit": fit, "se.fit": se_fit, "residual.scale": object.get("s"), "df": df} if se else fit


def _print_fit(x: List, digits: int) -> None:
    scale = "Standard Error" if _settings_of(x).family == "gaussian" else "Scale Estimate"
    write("Call:\n")
    rcall("dput", x.get("call"), control=None)
    write(f"\nNumber of Observations: {as_int(x.get('n'))} \n")
    write(f"Equivalent Number of Parameters: {format_number(round(as_float(x.get('enp')), 2))} \n")
    write(f"Residual {scale}: {format_number(as_float(rcall('signif', x.get('s'), digits)))} \n")


@builtin("x, digits = NULL, ...", method=("print", "loess"), visible=False)
def print_loess(x: List, digits: int | None) -> List:
    """Prints the size and the residual scale of a local regression."""
    _print_fit(x, digits_or(digits, 3))
    return x


@builtin("object, ...", method=("summary", "loess"))
def summary_loess(object: List) -> Value:
    """A local regression, to be printed with its settings."""
    return with_class(object, "summary.loess")


@builtin("x, digits = NULL, ...", method=("print", "summary.loess"), visible=False)
def print_summary_loess(x: List, digits: int | None) -> List:
    """Prints a local regression with its settings."""
    _print_fit(x, digits_or(digits, 3))
    settings, pars = _settings_of(x), x.get("pars")
    flags = [" ".join(as_strings(pars.get(name))) for name in ("normalize", "parametric", "drop.square")]
    write_lines(
        [
            f"Trace of smoother matrix: {format_number(round(as_float(x.get('trace.hat')), 2))}  ({as_str(pars.get('trace.hat'))})",
            "\nControl settings:",
            f"  span     :  {format_number(settings.span)} ",
            f"  degree   :  {settings.degree} ",
            f"  family   :  {settings.family}"
            + f"\t    iterations = {settings.iterations}" * (settings.family != "gaussian"),
            f"  surface  :  {settings.surface}"
            + f"\t  cell = {format_number(settings.cell)}" * (settings.surface != "direct"),
            f"  normalize:  {flags[0]}\n parametric:  {flags[1]}\ndrop.square:  {flags[2]} ",
        ]
    )
    return x


@builtin("object, ...", method=("anova", "loess"))
def anova_loess(object: List, dots: Dots) -> Value:
    """Approximate F tests between local regressions of one response."""
    fits = [object, *map(as_list, dots)]
    if len(fits) < 2:
        raise RError("no models to compare")
    s, one, two, enp = (
        np.array([as_float(fit.get(name)) for fit in fits]) for name in ("s", "one.delta", "two.delta", "enp")
    )
    largest, rss = int(enp.argmax()), s * s * one
    df = one[largest] ** 2 / two[largest]
    f = np.abs(np.diff(rss) / np.diff(one)) / s[largest] ** 2
    p = as_doubles(rcall("pf", f, np.diff(one) ** 2 / np.abs(np.diff(two)), df, **{"lower.tail": False}))
    table = np.column_stack([enp.round(2), rss, np.append(NA_REAL, f), np.append(NA_REAL, p)])
    models = "\n".join(f"Model {number}: {call_text(fit.get('call'))}" for number, fit in enumerate(fits, 1))
    heading = f"{models}\n\nAnalysis of Variance:   denominator df {format_number(round(df, 2))}\n"
    return with_attrs(
        make_matrix(table, None, ["ENP", "RSS", "F-value", "Pr(>F)"]), {"heading": heading, "class": "anova"}
    )


@builtin(f"x, y, {_SMOOTH}, evaluation = 50, ...", name="loess.smooth")
def loess_smooth(
    x: Doubles, y: Doubles, span: float, degree: int, family: Choice, evaluation: int, dots: Dots
) -> Value:
    """A loess curve at evenly spaced points."""
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ")
    known = ~np.isnan(x + y)
    tuning = rcall("loess.control", **dict(zip(dots.names, dots)))
    settings = LoessSettings(
        span,
        degree,
        [False],
        [False],
        cell=as_float(tuning.get("cell")),
        family=family,
        iterations=as_int(tuning.get("iterations")),
    )
    model = _fitted_model(x[known, None], y[known], np.ones(known.sum()), settings)
    at = np.linspace(x[known].min(), x[known].max(), max(evaluation, 1))
    found = model.predict(at)
    return {"x": at, "y": np.array(found.values)}


@drawing(f"x, y = NULL, {_SMOOTH}, xlab = NULL, ylab = NULL, ylim, evaluation = 50, ..., lpars", name="scatter.smooth")
def scatter_smooth(args: Args) -> None:
    """Draws a scatter plot with a loess curve."""
    points = rcall(
        "xy.coords", args["x"], args.get("y"), args.label("x"), args.label("y") if args.get("y") is not None else None
    )
    x, y = points.get("x"), points.get("y")
    curve = args.only("span degree family evaluation").call("loess.smooth", x, y)
    heights = np.append(as_doubles(y), as_doubles(curve.get("y")))
    frame = args.without("x y span degree family evaluation lpars")
    frame.defaults(
        xlab=points.get("xlab"), ylab=points.get("ylab"), ylim=[np.nanmin(heights), np.nanmax(heights)]
    ).call("plot", x, y)
    rcall("lines", curve, **dict(as_list(args.get("lpars")).items()))
