"""`alias` and `dummy.coef`: how the columns of a fit depend on each other, and its coefficients level by level."""

from __future__ import annotations

from itertools import product

from rlite.evaluator import (
    Context,
    Dots,
    builtin,
    call_function,
    generic,
    library_function,
    print_default,
    print_style,
    rcall,
    write,
)
from rlite.library.base.rows import take_rows
from rlite.library.stats.coefficient_tables import formatted
from rlite.library.stats.fits import Fit, present
from rlite.library.stats.model_frame import frame_of_fit
from rlite.library.stats.model_matrix import make_design
from rlite.library.stats.terms import terms_of
from rlite.values import (
    NA_REAL,
    List,
    Value,
    Vector,
    as_doubles,
    as_factor,
    as_matrix,
    as_strings,
    attrs_except,
    box,
    dimnames_of,
    doubles,
    inherits,
    is_factor,
    logicals,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    unsupported,
    with_attr,
)
from rlite.values.arrays import np

generic("alias", "object, ...", "The linear dependencies among the columns of a model.")
generic("dummy.coef", "object, ...", "The coefficients of a linear model for every level of its factors.")


@builtin("object, complete = TRUE, partial = FALSE, partial.pattern = FALSE, ...", method=("alias", "lm"))
def alias_lm(object_: Value, complete: bool, partial: bool) -> List:
    """Each aliased column in terms of the others; with `partial`, the correlations of the estimates."""
    fit = Fit(object_)
    names, rank = [fit.names[j] for j in fit.pivot.tolist()], fit.rank
    parts = {"Model": rcall("formula", object_).replace_attrs({})}
    if complete and rank < len(names):
        weights = np.linalg.solve(fit.triangle[:, :rank], fit.triangle[:, rank:]).T
        parts["Complete"] = rcall("MASS::fractions", make_matrix(weights, names[rank:], names[:rank]))
    if partial:
        covariance = fit.covariance()
        correlations = np.triu(covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal())), 1)
        correlations[np.abs(correlations) < 1e-6] = 0
        parts["Partial"] = make_matrix(correlations, names[:rank], names[:rank])
    return present(parts, "listof")


@builtin("object, data, ...", method=("alias", "formula"))
def alias_formula(object_: Value, data: Value | None, dots: Dots) -> Value:
    """The dependencies of the linear model with this formula."""
    return call_function(library_function("alias"), [rcall("lm", object_, data), *dots.values], ["", *dots.names])


def _settings(variable: Vector) -> tuple[list[str], Vector]:
    """The labels and the values at which a variable's effect is shown: each level, or a unit."""
    if variable.kind == "logical":
        return ["FALSE", "TRUE"], logicals([False, True])
    if variable.kind == "character" or is_factor(variable):
        factor = as_factor(variable)
        levels = as_strings(factor.attrs["levels"])
        return levels, Vector("integer", np.arange(1, len(levels) + 1, dtype="int32"), attrs_except(factor, "names"))
    if (count := as_matrix(variable).shape[1]) > 1:
        return dimnames_of(variable)[1] or [str(j + 1) for j in range(count)], make_matrix(np.eye(count))
    return [], doubles([1.0])


@builtin("object, use.na = FALSE, ...", method=("dummy.coef", "lm"))
def dummy_coefficients(context: Context, object_: Value, use_na: bool) -> List:
    """Each term's contribution at every level, or combination of levels, of its factors."""
    if inherits(object_, "mlm"):
        raise unsupported("dummy.coef() of a model with several responses")
    fit, frame = Fit(object_), frame_of_fit(object_, context.caller)
    names, estimates = fit.terms.names, fit.numbers("coefficients")
    settings = [_settings(box(frame.get(name))) for name in names]
    parts = {"(Intercept)": doubles(estimates[:1], ["(Intercept)"])} if fit.terms.intercept else {}
    for number, (label, coding) in enumerate(zip(fit.terms.labels, fit.terms.codings), 1):
        sizes = [len(settings[place][0]) or 1 for place in coding]
        grid = dict(zip(coding, np.indices(sizes).reshape(len(sizes), -1, order="F")))
        first = np.zeros(np.prod(sizes), int)
        columns = [
            (name, take_rows(values, grid.get(place, first)))
            for place, (name, (_, values)) in enumerate(zip(names, settings))
        ]
        design = make_design(terms_of(object_), make_frame(columns), fit["contrasts"])
        own = np.array(design.assign) == number
        x = design[:][:, own]
        values = x @ np.nan_to_num(estimates[own])
        if use_na:
            values[(x[:, np.isnan(estimates[own])] != 0).any(axis=1)] = NA_REAL
        levels = [settings[place][0] for place in coding if settings[place][0]]
        cells = [":".join(cell[::-1]) for cell in product(*levels[::-1])] if levels else [label]
        parts[label] = doubles(values, cells)
    return with_attr(make_list(parts, classes="dummy_coef"), "matrix", False)


@builtin("x, ..., title", method=("print", "dummy_coef"), visible=False)
def print_dummy_coefficients(x: List, title: str | None) -> List:
    """Prints each term's levels above their coefficients."""
    rows, labels = [], []
    for name, values in x.items():
        numbers = formatted(as_doubles(values), print_style().digits)
        rows += [numbers] if len(numbers) == 1 else [names_of(values) or [], numbers]
        labels += [f"{name}:   ", ""][: 1 + (len(numbers) > 1)]
    width = max(map(len, rows), default=0)
    cells = np.array([row + [""] * (width - len(row)) for row in rows], object).reshape(len(rows), width)
    write("Full coefficients are \n" if title is None else f"{title} \n")
    print_default(make_matrix(cells, labels, [""] * width), quote=False, right=True)
    return x
