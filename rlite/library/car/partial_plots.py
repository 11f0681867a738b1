"""Plots of one term's part in a model: added-variable, component-plus-residual, leverage and marginal model plots."""

from __future__ import annotations

from rlite.evaluator import generic, match_choice, member, rcall, subset
from rlite.library.car.canvas import chosen_terms, palette, panels, scatter, settings, top_legend
from rlite.library.car.ellipses import add_ellipses
from rlite.library.car.labels import identify
from rlite.library.car.models import case_labels, model_design, of_cases, term_variable
from rlite.library.car.smoothers import add_smooth, loess_curves, straight_line
from rlite.library.graphics.arguments import Args, drawing
from rlite.library.stats.fits import Fit
from rlite.library.stats.glm_iteration import iterate, problem_of, read_control
from rlite.numerics.specification import regress
from rlite.values import (
    MISSING,
    Array,
    RError,
    Value,
    as_doubles,
    as_matrix,
    as_str,
    inherits,
    is_numeric,
    make_frame,
    make_list,
    make_matrix,
    type_of,
    unsupported,
    warn,
)
from rlite.values.arrays import np

generic("avPlot", "model, ...", "The added-variable plot of one regressor.")
generic("crPlot", "model, ...", "The component-plus-residual plot of one term.")
_PANELS = "model, terms, layout = NULL, ask, main"
_LOOK = "id, col, col.lines, xlab, ylab, pch = 1, lwd = 2, grid = TRUE"


def _name(args: Args, formal: str = "variable") -> str:
    """Given as text, or as the name of a variable."""
    value = args[formal].force()
    return as_str(value, formal) if type_of(value) == "character" else args.label(formal)


def _adjusted_for_others(args: Args, fit: Fit, x: Array, own: Array) -> tuple[Array, Array, Array | None]:
    """The first of the `own` columns and the response, each less its regression on the rest; and the weights."""
    others, column = x[:, ~own], x[:, own][:, 0]
    if not inherits(fit.value, "glm"):
        weights, offset = fit.optional("weights"), fit.optional("offset")
        y = fit.numbers("fitted.values") + fit.numbers("residuals") - (0 if offset is None else offset)
        return regress(others, column, weights).residuals, regress(others, y, weights).residuals, weights
    problem = problem_of(fit)
    smaller = iterate(others, problem, fit.family_name(), read_control(fit["control"]))
    is_wang = match_choice(args.get("type"), ["Wang", "Weisberg"]) == "Wang"
    weights, mu = fit.numbers("weights") if is_wang else problem.weights, smaller.estimate.mu
    pearson = (problem.y - mu) * np.sqrt(problem.weights / problem.distribution.variance(mu))
    return regress(others, column, weights).residuals, pearson, weights


def _draw_added(args: Args, fit: Fit, name: str, x: Array, y: Array, weights: Array | None, main: str) -> None:
    if args.flag("pt.wts", False) and weights is not None:
        args = args.but(cex=args.number("cex") * np.sqrt(weights / weights.mean()))
    scatter(args, x, y, xlab=f"{name} | others", ylab=f"{fit.terms.names[0]}  | others", main=main)
    line = regress(np.vander(x, 2, increasing=True), y, weights).solution.coefficients
    rcall("abline", line, col=args.value("col.lines", palette(1)), lwd=args["lwd"])
    add_ellipses(args, x, y, args.value("col.lines", palette(1)), False)
    sizes = np.abs(of_cases(fit, rcall("residuals", fit.value, type="pearson")))
    identify(args, True, x, y, case_labels(fit), method=make_list([sizes, "x"]))


@drawing(
    f"model, variable, {_LOOK}, cex, pt.wts = FALSE, type, main, ellipse = FALSE, marginal.scale = FALSE, ...",
    method=("avPlot", "lm"),
    lazy="variable",
)
def av_plot(args: Args) -> Value:
    """Plots the response against one regressor, with the others' part taken out of both."""
    fit, name = Fit(args["model"]), _name(args)
    design = model_design(args.context, fit.value)
    if name not in design.names:
        raise RError(f"{name} is not a column of the model matrix.")
    own = np.array(design.names) == name
    x, y, weights = _adjusted_for_others(args, fit, design[:], own)
    if args.flag("marginal.scale"):
        spans = [
            values - values.mean()
            for values in (design[:][:, own], fit.numbers("fitted.values") + fit.numbers("residuals"))
        ]
        args = args.defaults({limit: [span.min(), span.max()] for limit, span in zip(("xlim", "ylim"), spans)})
    _draw_added(args, fit, name, x, y, weights, f"Added-Variable Plot: {name}")
    return make_matrix(np.column_stack([x, y]), case_labels(fit), [name, fit.terms.names[0]])


@drawing("model, terms, intercept = FALSE, layout = NULL, ask, main, ...", name="avPlots", generic=True)
def av_plots(args: Args) -> Value:
    """The added-variable plot of each regressor."""
    fit = Fit(args["model"])
    design, labels = model_design(args.context, fit.value), chosen_terms(args, fit)
    terms = [0] * args.flag("intercept") + [fit.terms.labels.index(label) + 1 for label in labels]
    names = [name for name, term in zip(design.names, design.assign) if term in terms]
    with panels(args, len(names), "Added-Variable Plot" + "s" * (len(names) > 1)):
        return make_list({name: args.dots.but(main="").call("car::avPlot", fit.value, name) for name in names})


@drawing(f'model, term.name, {_LOOK}, main = "Leverage Plot", ...', name="leveragePlot", lazy="term.name")
def leverage_plot(args: Args) -> None:
    """Sall's generalisation of the added-variable plot to a term with any number of coefficients."""
    fit, name = Fit(args["model"]), _name(args, "term.name")
    if inherits(fit.value, "glm"):
        raise RError("leverage plot requires an lm object")
    if name not in fit.terms.labels:
        raise RError(f"{name} is not a term in the model.")
    design = model_design(args.context, fit.value)
    own = np.array(design.assign) == fit.terms.labels.index(name) + 1
    _, y, weights = _adjusted_for_others(args, fit, design[:], own)
    _draw_added(args, fit, name, y - fit.numbers("residuals"), y, weights, "")


@drawing(f"{_PANELS}, ...", name="leveragePlots")
def leverage_plots(args: Args) -> float:
    """The leverage plot of each term."""
    labels = chosen_terms(args, Fit(args["model"]))
    with panels(args, len(labels), "Leverage Plot" + "s" * (len(labels) > 1)):
        for label in labels:
            args.dots.but(main="").call("car::leveragePlot", args["model"], label)
    return 0.0


def _require_additive(fit: Fit) -> None:
    if any(len(coding) > 1 for coding in fit.terms.codings):
        raise RError("C+R plots not available for models with interactions.")


@drawing(f"model, variable, order = 1, line = TRUE, smooth, {_LOOK}, ...", method=("crPlot", "lm"), lazy="variable")
def cr_plot(args: Args) -> Value:
    """Plots the partial residuals of a term against its variable, with a line and a smooth."""
    fit, name = Fit(args["model"]), _name(args)
    if name not in fit.terms.labels:
        raise RError(f"{name} is not in the model.")
    _require_additive(fit)
    if args.number("order") != 1:
        raise unsupported("a component-plus-residual plot of higher order")
    y = of_cases(fit, subset(rcall("residuals", fit.value, type="partial"), [MISSING, name]))
    variable, labels = (
        term_variable(args.context, fit, name),
        {"xlab": name, "ylab": f"Component+Residual({fit.terms.names[0]})"},
    )
    if not is_numeric(variable):
        args.only("xlab ylab main").defaults(labels).call("boxplot", rcall("split", y, variable))
        return None
    x, colours = as_doubles(variable), args.colours("col.lines", palette(1, 2))
    scatter(args, x, y, **labels)
    if args.flag("line"):
        rcall("abline", straight_line(x, y), lty=2, lwd=args["lwd"], col=colours[0])
    add_smooth(args, True, x, y, col=colours[1 % len(colours)])
    identify(args, False, x, y, case_labels(fit), method=make_list([np.abs(fit.numbers("residuals")), "x"]))
    return make_frame([(name, x), (fit.terms.names[0], y)], case_labels(fit))


@drawing(f"{_PANELS}, ...", name=("crPlots", "crp"))
def cr_plots(args: Args) -> Value:
    """The component-plus-residual plot of each term."""
    fit = Fit(args["model"])
    _require_additive(fit)
    labels = chosen_terms(args, fit)
    with panels(args, len(labels), "Component + Residual Plot" + "s" * (len(labels) > 1)):
        plots = {label: args.dots.call("car::crPlot", fit.value, label) for label in labels}
    return make_list({label: points for label, points in plots.items() if points is not None})


def _link_spline(fit: Fit, x: Array, y: Array, size: float) -> list[Array]:
    """A natural spline on the scale of the link, shrunk towards a straight line by the unbiased estimate of risk."""
    grid, problem = np.linspace(x.min(), x.max(), 50), problem_of(fit)._replace(y=y, offset=np.zeros(len(y)))
    freedom, predictors, deviances = min(size, len(np.unique(x))) - 1, [], []
    for df in (1, freedom):
        basis = rcall("splines::ns", x, df=df)
        at_data, at_grid = (np.insert(as_matrix(each), 0, 1, 1) for each in (basis, rcall("predict", basis, grid)))
        estimate = iterate(at_data, problem, "", read_control(fit["control"])).estimate
        predictors.append(at_grid @ estimate.coefficients)
        deviances.append(estimate.deviance)
    noise = (freedom - 1) * as_doubles(member(rcall("summary", fit.value), "dispersion"))[0]
    kept = 1 - noise / gain if (gain := deviances[0] - deviances[1]) > noise else 0
    return [grid, problem.link.inverse(predictors[0] + kept * (predictors[1] - predictors[0]))]


def _marginal_curves(style: Args, fit: Fit, x: Array, y: Array, with_spread: bool, noise: float) -> list[Array]:
    """A grid, the smooth, and for a linear model one standard deviation either side."""
    if inherits(fit.value, "glm"):
        return _link_spline(fit, x, y, style.number("k", 3))
    grid, smooth = loess_curves(style, x, y, False)
    if not with_spread:
        return [grid, smooth]
    variance = loess_curves(style.but(family="gaussian"), x, np.square(y - np.interp(x, grid, smooth)), False)[1]
    return [grid, smooth, *[smooth + sign * np.sqrt(variance.clip(0) + noise) for sign in (1, -1)]]


@drawing(
    "model, variable, sd = FALSE, xlab, ylab, smooth, key = TRUE, pch, groups = NULL, col.line, col, id,"
    "grid = TRUE, ...",
    name=("mmp", "marginalModelPlot"),
)
def mmp(args: Args) -> None:
    """Compares smooths of the response and of the fitted values along one variable, by default the fitted values."""
    fit, is_glm = Fit(args["model"]), inherits(args["model"], "glm")
    if args["groups"] is not None:
        raise unsupported("a marginal model plot by groups")
    fitted = fit.numbers("fitted.values")
    y = problem_of(fit).y if is_glm else fitted + fit.numbers("residuals")
    if "variable" in args:
        x, xlab = of_cases(fit, args["variable"]), args.label("variable")
    else:
        x, xlab = (fit.numbers("linear.predictors"), "Linear Predictor") if is_glm else (fitted, "Fitted values")
    scatter(args, x, y, xlab=xlab, ylab=fit.terms.names[0])
    colours, style = (args.colours("col.line", palette(1, 7)) * 2)[:2], settings(args, "smooth", True)
    if style is not None and len(np.unique(x)) > 2:
        for j, (values, noise) in enumerate(((y, 0), (fitted, fit.residual_variance()))):
            grid, *curves = _marginal_curves(style, fit, x, values, args.flag("sd"), noise)
            for curve in curves:
                rcall("lines", grid, curve, col=colours[j], lty=j + 1, lwd=2.0 if curve is curves[0] else 1.0)
    if args.flag("key"):
        top_legend(["Data", "Model"], colours, rcall("c", 1, 2))
    identify(args, False, x, y, case_labels(fit), method="y")


@drawing("model, terms, fitted = TRUE, layout = NULL, ask, main, ...", name=("mmps", "marginalModelPlots"))
def mmps(args: Args) -> None:
    """The marginal model plot of each numeric predictor, and of the fitted values."""
    fit = Fit(args["model"])
    labels = chosen_terms(args, fit)
    variables = {label: term_variable(args.context, fit, label) for label in labels}
    variables = {label: variable for label, variable in variables.items() if is_numeric(variable)}
    with panels(args, count := len(variables) + args.flag("fitted"), "Marginal Model Plot" + "s" * (count > 1), 2.5):
        for label, variable in variables.items():
            args.dots.but(xlab=label).call("car::mmp", fit.value, variable)
        if args.flag("fitted"):
            args.dots.call("car::mmp", fit.value)
    if len(variables) < len(labels):
        warn("Interactions and/or factors skipped")
