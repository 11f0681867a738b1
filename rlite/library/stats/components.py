"""Principal components and canonical correlations."""

from __future__ import annotations

import math

import numpy as np

from rlite.evaluator import (
    Context,
    Dots,
    Optional,
    builtin,
    call_function,
    generic,
    library_function,
    print_default,
    rcall,
    write,
)
from rlite.library.base.spectra import symmetric_eigen
from rlite.library.stats.coefficient_tables import digits_or
from rlite.library.stats.distances import numeric_table
from rlite.library.stats.fits import present
from rlite.library.stats.model_frame import frame_of_call
from rlite.library.stats.model_matrix import make_design
from rlite.library.stats.terms import read_terms
from rlite.numerics.least_squares import decompose
from rlite.values import (
    MISSING,
    Array,
    Call,
    List,
    RError,
    Symbol,
    Value,
    Vector,
    as_bool,
    as_doubles,
    as_float,
    as_int,
    as_matrix,
    as_strings,
    attr,
    box,
    dim_of,
    dimnames_of,
    doubles,
    inherits,
    integers,
    is_frame,
    is_numeric,
    length,
    make_list,
    make_matrix,
    na_vector,
    names_of,
    only_attrs,
    recycle,
    row_count,
    row_labels,
    strings,
    warn,
    with_class,
)

generic("prcomp", "x, ...", "Principal components, by the singular value decomposition.")
generic("princomp", "x, ...", "Principal components, by the eigenvectors of a covariance or correlation matrix.")

_MEASURES = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def formula_variables(context: Context, formula: Value, data: Value, method: str = "PCA") -> tuple[Value, Value]:
    """The matrix of the variables in a one-sided formula, and the record of the rows left out."""
    frame = frame_of_call(context, formula, data, ())
    if read_terms(attr(frame, "terms")).response:
        raise RError("response not allowed in formula")
    if not all(map(is_numeric, frame.data)):
        raise RError(f"{method} applies only to numerical variables")
    design = make_design(attr(frame, "terms"), frame)
    kept = [column for column, term in enumerate(design.assign) if term]
    return make_matrix(design[:][:, kept], row_labels(frame), [design.names[i] for i in kept]), attr(frame, "na.action")


def own_call(context: Context, name: str) -> Call:
    """The matched call of a method, under the name of its generic."""
    call = context.matched_call()
    return Call(Symbol(name), call.args, call.tags)


@builtin(
    "formula, data = NULL, subset, na.action, ...",
    name=("prcomp.formula", "princomp.formula"),
    ignore="subset na.action",
)
def components_of_formula(context: Context, formula: Value, data: Value, dots: Dots) -> Value:
    """Principal components of the variables in a formula."""
    name = context.function.name.removesuffix(".formula")
    matrix, omitted = formula_variables(context, formula, data)
    fit = call_function(library_function(f"{name}.default"), [matrix, *dots], ["", *dots.names])
    parts, scores = dict(fit.items()) | {"call": own_call(context, name)}, "x" if name == "prcomp" else "scores"
    if omitted is not None:
        parts |= {"na.action": omitted, scores: rcall("napredict", omitted, parts.get(scores))}
    return make_list(parts, classes=name)


@builtin("x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL, ...", method=("prcomp", "default"))
def prcomp(
    x: Value, retx: bool, center: Value, scale_: Value, tol: float | None, rank_: int | None, dots: Dots
) -> List:
    """Principal components, by the singular value decomposition."""
    for name in dots.names:
        warn(f"extra argument ‘{name}’ will be disregarded")
    scaled = rcall("scale", rcall("as.matrix", x), center=center, scale=scale_)
    centres, scales = attr(scaled, "scaled:center"), attr(scaled, "scaled:scale")
    if scales is not None and (as_doubles(scales) == 0).any():
        raise RError("cannot rescale a constant/zero column to unit variance")
    cells, rows, columns = numeric_table(scaled)
    parts = rcall("svd", scaled, nu=0)
    sdev = as_doubles(parts.get("d")) / math.sqrt(max(1, len(cells) - 1))
    kept = min(len(sdev), rank_ or len(sdev), len(sdev) if tol is None else int((sdev > sdev[0] * tol).sum()))
    rotation, names = as_matrix(parts.get("v"))[:, :kept], numbered("PC", kept)
    found = {
        "sdev": sdev,
        "rotation": make_matrix(rotation, columns, names),
        "center": centres or False,
        "scale": scales or False,
    }
    return present(found | {"x": make_matrix(cells @ rotation, rows, names) if retx else None}, "prcomp")


@builtin("x, print.x = FALSE, ...", method=("print", "prcomp"), visible=False)
def print_prcomp(x: List, print_x: bool, dots: Dots) -> List:
    """Prints the standard deviations and the rotation of principal components."""
    options, (height, width) = dict(zip(dots.names, dots)), as_matrix(x.get("rotation")).shape
    write(f"Standard deviations (1, .., p={length(x.get('sdev'))}):\n")
    rcall("print", x.get("sdev"), **options)
    write(f"\nRotation (n x k) = ({height} x {width}):\n")
    rcall("print", x.get("rotation"), **options)
    if print_x and x.get("x") is not None:
        write("\nRotated variables:\n")
        rcall("print", x.get("x"), **options)
    return x


def _importance(fit: List) -> Array:
    sdev = as_doubles(fit.get("sdev"))
    shares = sdev**2 / (sdev**2).sum()
    return np.array([sdev, shares, shares.cumsum()])


@builtin("object, ...", method=("summary", "prcomp"))
def summary_prcomp(object: List) -> List:
    """Principal components with the share of the variance that each has."""
    names, table = dimnames_of(object.get("rotation"))[1] or [], _importance(object)
    table[1:] = table[1:].round(5)
    return make_list(
        dict(object.items()) | {"importance": make_matrix(table[:, : len(names)], _MEASURES, names)},
        classes="summary.prcomp",
    )


@builtin("x, digits = NULL, ...", method=("print", "summary.prcomp"), visible=False)
def print_summary_prcomp(x: List, digits: int | None) -> List:
    """Prints the share of the variance that each principal component has."""
    kept, count = as_matrix(x.get("rotation")).shape[1], length(x.get("sdev"))
    write(f"Importance of {f'first k={kept} (out of {count}) ' * (kept < count)}components:\n")
    print_default(x.get("importance"), digits=digits_or(digits, 3))
    return x


@builtin("object, newdata, ...", method=("predict", "prcomp", "princomp"))
def predict_components(object: List, newdata: Optional) -> Value:
    """The principal components of new rows."""
    weights, scores = (
        object.get(name) for name in (("rotation", "x") if inherits(object, "prcomp") else ("loadings", "scores"))
    )
    if newdata is MISSING:
        if scores is None:
            raise RError("no scores are available: refit with 'retx=TRUE'")
        return scores
    if dim_of(newdata) is None and not is_frame(newdata):
        raise RError("'newdata' must be a matrix or data frame")
    if (names := dimnames_of(weights)[0]) is not None:
        if not set(names) <= set(as_strings(rcall("colnames", newdata))):
            raise RError("'newdata' does not have named columns matching one or more of the original columns")
        newdata = rcall("[", newdata, True, strings(names), drop=False)
    elif as_int(rcall("ncol", newdata)) != row_count(weights):
        raise RError("'newdata' does not have the correct number of columns")
    return rcall("%*%", rcall("scale", newdata, object.get("center"), object.get("scale")), with_class(weights))


def given_covariance(covmat: Value) -> tuple[Value, Value, Value]:
    """The matrix, the number of observations and the centre, from a matrix or from a list like that of `cov.wt`."""
    if isinstance(covmat, List) and not is_frame(covmat):
        if covmat.get("cov") is None or covmat.get("n.obs") is None:
            raise RError("'covmat' is not a valid covariance list")
        return covmat.get("cov"), covmat.get("n.obs"), covmat.get("center")
    if dim_of(covmat) is None:
        raise RError("'covmat' is of unknown type")
    return covmat, na_vector(), None


@builtin("x, cor = FALSE, scores = TRUE, covmat = NULL, subset, fix_sign = TRUE, ...", method=("princomp", "default"))
def princomp(
    context: Context, x: Optional, cor: bool, scores: bool, covmat: Value, subset: Optional, fix_sign: bool
) -> List:
    """Principal components, by the eigenvectors of a covariance or correlation matrix."""
    if x is not MISSING:
        x = rcall("[", rcall("as.matrix", x), True if subset is MISSING else subset, True, drop=False)
    if covmat is None:
        if row_count(x) < as_matrix(x).shape[1]:
            raise RError("'princomp' can only be used with more units than variables")
        covmat = rcall("cov.wt", x, method="ML")
    covariance, count, centre = given_covariance(covmat)
    cells, _, columns = numeric_table(covariance)
    scales = np.sqrt(np.diag(cells)) if cor else np.ones(len(cells))
    if not scales.all():
        raise RError("cannot use 'cor = TRUE' with a constant variable")
    values, vectors = symmetric_eigen(cells / np.outer(scales, scales))
    if (values < -9 * 2.0**-52 * values[0]).any():
        raise RError("covariance matrix is not non-negative definite")
    vectors, names = vectors * np.where(fix_sign & (vectors[0] < 0), -1, 1), numbered("Comp.", len(values))
    scored = None
    if scores and x is not MISSING and centre is not None:
        scored = make_matrix((as_matrix(x) - as_doubles(centre)) / scales @ vectors, dimnames_of(x)[0], names)
    parts = {
        "sdev": doubles(np.sqrt(np.maximum(values, 0)), names),
        "loadings": with_class(make_matrix(vectors, columns, names), "loadings"),
        "center": centre or na_vector("double", len(values)),
        "scale": doubles(scales, columns),
        "n.obs": count,
        "scores": scored,
        "call": own_call(context, "princomp"),
    }
    return make_list(parts, classes="princomp")


@builtin("x, ...", method=("print", "princomp"), visible=False)
def print_princomp(x: List, dots: Dots) -> List:
    """Prints the standard deviations of principal components."""
    write("Call:\n")
    rcall("dput", x.get("call"), control=None)
    write("\nStandard deviations:\n")
    rcall("print", x.get("sdev"), **dict(zip(dots.names, dots)))
    write(f"\n {length(x.get('scale'))}  variables and  {as_strings(x.get('n.obs'))[0] or 'NA'} observations.\n")
    return x


@builtin("object, loadings = FALSE, cutoff = 0.1, ...", method=("summary", "princomp"))
def summary_princomp(object: List, loadings: bool, cutoff: float) -> List:
    """Principal components, to be printed with the share of the variance that each has."""
    return make_list(dict(object.items()) | {"cutoff": cutoff, "print.loadings": loadings}, classes="summary.princomp")


def _print_large_loadings(loadings: Value, digits: int, cutoff: float) -> None:
    text = box(rcall("format", rcall("round", with_class(loadings), digits)))
    cells = np.where(np.abs(as_doubles(loadings)) < cutoff, " " * len(text.data[0]), text.data)
    write("\nLoadings:\n")
    print_default(Vector("character", cells.astype(object), only_attrs(text, "dim", "dimnames")), quote=False)


@builtin("x, digits = 3L, loadings, cutoff, ...", method=("print", "summary.princomp"), visible=False)
def print_summary_princomp(x: List, digits: int, loadings: bool | None, cutoff: float | None) -> List:
    """Prints the share of the variance that each principal component has."""
    write("Importance of components:\n")
    print_default(make_matrix(_importance(x), _MEASURES, names_of(x.get("sdev"))))
    if as_bool(x.get("print.loadings")) if loadings is None else loadings:
        _print_large_loadings(x.get("loadings"), digits, as_float(x.get("cutoff")) if cutoff is None else cutoff)
    return x


@builtin("x, ...")
def loadings(x: Value) -> Value:
    """The loadings of a factor analysis or of principal components."""
    return rcall("[[", x, "loadings")


@builtin("x, digits = 3L, cutoff = 0.1, sort = FALSE, ...", method=("print", "loadings"), visible=False)
def print_loadings(x: Value, digits: int, cutoff: float, sort: bool) -> Value:
    """Prints loadings, with the small ones left blank."""
    cells, shown = as_matrix(x), x
    if sort:
        strongest = np.where(np.abs(cells).max(1) < 0.5, cells.shape[1], np.abs(cells).argmax(1))
        shown = rcall("[", with_class(x), integers(strongest.argsort(kind="stable") + 1), True, drop=False)
    _print_large_loadings(shown, digits, cutoff)
    squares = (cells**2).sum(0)
    table = np.array([squares, squares / len(cells), squares.cumsum() / len(cells)])[: 2 + (len(squares) > 1)]
    write("\n")
    print_default(
        make_matrix(
            table.round(digits), ["SS loadings", "Proportion Var", "Cumulative Var"][: len(table)], dimnames_of(x)[1]
        )
    )
    return x


@builtin("x, y, xcenter = TRUE, ycenter = TRUE")
def cancor(x: Value, y: Value, xcenter: Value, ycenter: Value) -> Value:
    """The canonical correlations between two sets of variables."""
    if row_count(x) != row_count(y):
        raise RError("unequal number of rows in 'cancor'")
    sides = []
    for name, value, centring in (("x", x, xcenter), ("y", y, ycenter)):
        cells, _, columns = numeric_table(value)
        if not np.isfinite(cells).all():
            raise RError("NA/NaN/Inf in foreign function call (arg 1)")
        centre = (
            doubles(cells.mean(0), columns)
            if centring is True
            else doubles(recycle(as_doubles(centring), cells.shape[1]))
        )
        if not np.isfinite(centre.data).all():
            raise RError("NA/NaN/Inf in foreign function call (arg 1)")
        if not (qr := decompose(cells - centre.data)).rank:
            raise RError(f"'{name}' has rank 0")
        sides.append((qr, centre, columns and [columns[i] for i in qr.pivot[: qr.rank]]))
    (qx, x_centre, x_names), (qy, y_centre, y_names) = sides
    u, correlations, vt = np.linalg.svd(qx.qty(qy.qy(np.eye(row_count(x), qy.rank)))[: qx.rank])
    x_weights, y_weights = (
        np.linalg.solve(np.triu(q.qr[: q.rank, : q.rank]), part) for q, part in ((qx, u), (qy, vt.T))
    )
    return {
        "cor": correlations,
        "xcoef": make_matrix(x_weights, x_names),
        "ycoef": make_matrix(y_weights, y_names),
        "xcenter": x_centre,
        "ycenter": y_centre,
    }
