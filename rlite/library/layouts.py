"""What an object must hold before the library's methods for its class may read it.

Anyone can call a method by name on any value, or put any class on one. The test is of the contents and not of
the class, since R lets `summary.lm` read whatever has the parts of a fit.
"""

from __future__ import annotations

from rlite.values import RError, Value, attr, inherits, is_atomic, names_of, type_of

#: Classes of list, by the components that mark one.
_COMPONENTS = {
    "coefficients": "lm aov manova mlm rlm lqs summary.lm",
    "coefficients df sigma convInfo": "summary.nls",
    "coefficients zeta": "polr summary.polr",
    "coefficients stddev": "summary.rlm",
    "coefficients family": "glm negbin summary.glm summary.negbin",
    "m": "nls",
    "fitted": "loess summary.loess",
    "lrt pearson": "loglm",
    "cor rscore cscore Freq": "correspondence",
    "SSD df": "SSD",
    "x y": "density",
    "x y fit lambda": "smooth.spline",
    "breaks counts": "histogram",
    "qr rank": "qr",
    "lengths values": "rle",
    "name": "restart",
    "family link": "family",
    "infmat": "infl",
    "value abs.error": "integrate",
    "p.value": "pairwise.htest",
    "tables": "tables_aov",
    "stats": "summary.manova",
    "merge height": "hclust",
    "cluster centers": "kmeans",
    "sdev rotation": "prcomp summary.prcomp",
    "sdev loadings": "princomp summary.princomp",
    "loadings uniquenesses": "factanal",
    "acf lag": "acf",
    "coef arma": "Arima",
    "order ar var.pred": "ar",
    "fitted alpha coefficients": "HoltWinters",
    "freq spec": "spec",
    "coef m": "tskernel",
    "y yf iKnots": "isoreg",
    "overall row col": "medpolish",
    "knot coef": "smooth.spline.fit",
    "seasonal trend": "decomposed.ts",
    "time.series": "stl",
    "t0 t": "boot",
    "t0 R": "bootci",
    "estimate sd": "fitdistr",
    "means scaling": "lda qda",
    "coef scales": "ridgelm",
    "formula tests": "summary.loglm",
    "beta lambda": "glmnet",
    "glmnet.fit": "cv.glmnet",
    "xnames": "regsubsets",
    "outmat": "summary.regsubsets",
    "exprs": "dplyr_join_by",
    "data idx": "resample",
    "data layers scales mapping theme coordinates facet": "ggplot",
    "geom stat params": "Layer",
    "kind aesthetics": "ScaleContinuous",
}
#: Other classes, by the attributes that mark one.
_ATTRIBUTES = {
    "dim row.vars col.vars": "ftable",
    "dim": "loadings coeftest",
    "fracs": "fractions",
    "SE": "glm.dose",
    "dim formulae": "anova.loglm",
    "orig.call": "TukeyHSD",
    "Size": "dist",
    "unit": "unit",
    "members": "dendrogram",
    "call": "aovlist",
    "original.fit": "profile profile.glm profile.polr",
}
#: By the types that they can be made of. Their methods are also used on plain values, as in
#: `as.data.frame.matrix(a_table)`, so only an object that claims the class is tested.
_TYPES = {
    "double integer logical": (
        "Date POSIXct difftime hms roman hexmode octmode logLik object_size proc_time Period Duration"
    ),
    "list": "data.frame tbl_df grouped_df rowwise_df spec_tbl_df POSIXlt",
    "language": "formula terms quosure",
    "closure": "stepfun ecdf fseq",
}


def _by_class(table: dict[str, str]) -> dict[str, list[str]]:
    return {name: needs.split() for needs, classes in table.items() for name in classes.split()}


_NEEDED_COMPONENTS, _NEEDED_ATTRIBUTES, _ALLOWED_TYPES = map(_by_class, (_COMPONENTS, _ATTRIBUTES, _TYPES))


def _flaw(kind: str, value: Value) -> str:
    if kind in _ALLOWED_TYPES and type_of(value) not in _ALLOWED_TYPES[kind] and inherits(value, kind):
        return f"it is of type '{type_of(value)}'"
    if kind == "ts" and attr(value, "tsp") is None and inherits(value, kind):
        return "no 'tsp' attribute"
    for name in _NEEDED_COMPONENTS.get(kind, ()):
        if type_of(value) != "list" or name not in (names_of(value) or ()):
            return f"no '{name}' component"
    for name in _NEEDED_ATTRIBUTES.get(kind, ()):
        if attr(value, name) is None:
            return f"no '{name}' attribute"
    return ""


def require_layout(kind: str, value: Value) -> None:
    """Raises an R error unless the methods for the class `kind` can read `value`."""
    if flaw := _flaw(kind, value):
        if is_atomic(value) and kind in _NEEDED_COMPONENTS:
            raise RError("$ operator is invalid for atomic vectors")
        raise RError(f"invalid '{kind}' object: {flaw}")
