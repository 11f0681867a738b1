"""Tests of the terms of a linear model with several responses."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rlite.evaluator import Choice, Dots, builtin, rcall, write
from rlite.library.stats.aov_summaries import term_label
from rlite.library.stats.coefficient_tables import after_na, anova_table
from rlite.library.stats.fits import Fit
from rlite.library.stats.model_printing import call_text
from rlite.library.stats.tail_areas import f_tail
from rlite.numerics.least_squares import decompose
from rlite.numerics.multivariate_tests import approximate_f, relative_eigenvalues
from rlite.values import (
    NA_REAL,
    Array,
    List,
    RError,
    Value,
    as_integers,
    as_strings,
    bare,
    dimnames_of,
    inherits,
    make_frame,
    make_list,
    make_matrix,
)
from rlite.values.arrays import np

_TEST = 'test = c("Pillai", "Wilks", "Hotelling-Lawley", "Roy")'


def _error_products(fit: Fit, tol: float) -> Array:
    residuals = fit.numbers("residuals") * (1 if fit["weights"] is None else np.sqrt(fit.numbers("weights"))[:, None])
    rank = decompose(residuals, math.sqrt(tol)).rank
    if fit.df_residual and rank < residuals.shape[1]:
        raise RError(f"residuals have rank {rank} < {residuals.shape[1]}")
    return residuals.T @ residuals


def _term_products(fit: Fit, intercept: bool) -> dict[str, tuple[int, Array]]:
    """By term, the degrees of freedom and the sums of squares and products."""
    if not fit.rank:
        return {}
    owners, effects = as_integers(fit["assign"])[fit.estimable], fit.effects()
    rows = {term_label(fit, k): effects[owners == k] for k in np.unique(owners).tolist() if k or intercept}
    return {label: (len(own), own.T @ own) for label, own in rows.items()}


def _test_columns(test: str, hypotheses: Sequence[tuple[int, Array] | None], error: Array, df: int) -> dict[str, Array]:
    """A row for each hypothesis, blank for `None`."""
    rows = [
        approximate_f(test, relative_eigenvalues(each[1], error), each[0], df)
        if each and each[0] and df
        else [NA_REAL] * 4
        for each in hypotheses
    ]
    value, ratio, above, below = np.array(rows, float).T
    return {test: value, "approx F": ratio, "num Df": above, "den Df": below, "Pr(>F)": f_tail(ratio, above, below)}


def _sequential(fit: Fit, test: str, terms: dict[str, tuple[int, Array]], error: Array) -> dict[str, Array]:
    df = np.array([*(count for count, _ in terms.values()), fit.df_residual], float)
    return {"Df": df} | _test_columns(test, [*terms.values(), None], error, fit.df_residual)


@builtin(f"object, {_TEST}, intercept = FALSE, tol = 1e-07, ...", method=("summary", "manova"))
def summary_manova(object_: Value, test: Choice, intercept: bool, tol: float) -> List:
    """A multivariate test of each term in order."""
    if not inherits(object_, "maov"):
        raise RError('object must be of class "manova" or "maov"')
    fit = Fit(object_)
    terms, error, names = _term_products(fit, intercept), _error_products(fit, tol), dimnames_of(fit["residuals"])[1]
    products = {label: cells for label, (_, cells) in terms.items()} | ({"Residuals": error} if fit.df_residual else {})
    parts: dict[str, Value] = {
        "row.names": list(products),
        "SS": {label: make_matrix(cells, names, names) for label, cells in products.items()},
    }
    if not fit.df_residual:
        return make_list(parts | {"Df": [float(count) for count, _ in terms.values()]}, classes="summary.manova")
    columns = _sequential(fit, test, terms, error)
    roots = np.array([relative_eigenvalues(cells, error) for _, cells in terms.values()]).reshape(-1, len(error))
    parts |= {
        "Eigenvalues": make_matrix(roots, list(terms)),
        "stats": make_matrix(np.column_stack([*columns.values()]), list(products), list(columns)),
    }
    return make_list(parts, classes="summary.manova")


@builtin("x, digits, ...", method=("print", "summary.manova"), visible=False)
def print_manova(x: List) -> List:
    """Prints the multivariate tests."""
    if x.get("stats") is None:
        write("No error degrees of freedom\n\n")
        rcall("print", make_frame({"Df": x.get("Df")}, as_strings(x.get("row.names"))))
    else:
        rcall("print.anova", x.get("stats"))
    return x


@builtin(f"object, ..., {_TEST}, Sigma, T, M, X, idata, tol = 1e-07", method=("anova", "mlm"))
def anova_mlm(object_: Value, dots: Dots, test: Choice, tol: float) -> List:
    """Multivariate tests of the terms of one model in order, or of each of several against the one before."""
    fits, title = [Fit(model) for model in (object_, *dots)], "Analysis of Variance Table\n"
    errors = [_error_products(fit, tol) for fit in fits]
    if len(fits) == 1:
        terms = _term_products(fits[0], True)
        return anova_table(_sequential(fits[0], test, terms, errors[0]), [*terms, "Residuals"], [title])
    if len({fit.numbers("residuals").shape for fit in fits}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    df = np.array([float(fit.df_residual) for fit in fits])
    changes = [
        (int(abs(step)), np.sign(step) * (after - before))
        for step, before, after in zip(np.diff(df), errors, errors[1:])
    ]
    variances = [np.linalg.det(error / count) ** (1 / len(error)) for error, count in zip(errors, df)]
    columns = {"Res.Df": df, "Df": after_na(np.diff(df)), "Gen.var.": np.array(variances)}
    columns |= _test_columns(test, [None, *changes], errors[int(df.argmin())], int(df.min()))
    note = "\n".join(f"Model {k}: {call_text(bare(rcall('formula', fit.value)))}" for k, fit in enumerate(fits, 1))
    return anova_table(columns, [str(k + 1) for k in range(len(fits))], [title, note])
