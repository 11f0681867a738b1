"""Measures of how well a penalised fit predicts."""

from __future__ import annotations

from rlite.evaluator import Choice, Dots, Doubles, builtin, print_default, rcall, write
from rlite.library.glmnet.methods import family_of
from rlite.library.glmnet.paths import binomial_response, family_name
from rlite.library.stats.model_printing import plain
from rlite.numerics.elastic_net import area_under_curve, mean_of, unit_deviances
from rlite.values import (
    Array,
    List,
    RError,
    Value,
    Vector,
    as_doubles,
    as_matrix,
    attr,
    dimnames_of,
    doubles,
    inherits,
    make_array,
    make_list,
    names_of,
    strings,
    with_attr,
    with_class,
)
from rlite.values.arrays import np

MEASURES = {
    "gaussian": ("mse", "deviance", "mae"),
    "binomial": ("deviance", "class", "auc", "mse", "mae"),
    "poisson": ("deviance", "mse", "mae"),
}
_TITLES = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error", "class": "Misclassification Error", "auc": "AUC"}
_DEVIANCES = {"gaussian": "Mean-squared Error", "binomial": "Binomial Deviance", "poisson": "Poisson Deviance"}
#: Probabilities are kept this far from 0 and 1, in odds, so that one case cannot make a deviance infinite.
_LARGEST_ODDS = 99999


def measure_title(measure: str, family: str) -> str:
    return _TITLES.get(measure, _DEVIANCES[family])


def case_losses(measure: str, family: str, y: Array, eta: Array) -> Array:
    mu = mean_of(family, eta)
    if family != "binomial":
        return unit_deviances(family, y, eta) if measure == "deviance" else np.abs(y - mu) ** (1 + (measure == "mse"))
    if measure == "deviance":
        return unit_deviances(family, y, eta.clip(-np.log(_LARGEST_ODDS), np.log(_LARGEST_ODDS)))
    return np.where(mu > 0.5, 1 - y, y) if measure == "class" else 2 * np.abs(y - mu) ** (1 + (measure == "mse"))


def _linear_predictors(model: Value, newx: Value, family: str, dots: Dots) -> tuple[Value, str]:
    """`model` is a fit, or a matrix of predictions in `family`."""
    if not inherits(model, "glmnet", "cv.glmnet"):
        return rcall("as.matrix", model), family_name(family)
    return rcall("predict", model, newx, **dots.named()), family_of(model.get("glmnet.fit") or model)


@builtin(
    'object, newx = NULL, newy, weights = NULL, family = c("gaussian", "binomial", "poisson", "multinomial", "cox",'
    '"mgaussian"), ...',
    name="assess.glmnet",
)
def assess(object_: Value, newx: Value, newy: Value, weights: Doubles | None, family: Choice, dots: Dots) -> List:
    """Every measure of prediction error that suits the family, at each penalty."""
    predicted, family = _linear_predictors(object_, newx, family, dots)
    y, w = binomial_response(newy)[:2] if family == "binomial" else (as_doubles(newy), np.ones(len(as_doubles(newy))))
    eta = as_matrix(predicted)
    if len(eta) != len(y) or (weights is not None and len(weights) != len(y)):
        raise RError("the predictions, 'newy' and 'weights' must have the same number of rows")
    w, results = w if weights is None else w * weights, {}
    for measure in ("mse", "mae") if family == "gaussian" else MEASURES[family]:
        if measure == "auc":
            values = doubles([area_under_curve(y, scores, w) for scores in eta.T])
        else:
            values = doubles(w @ case_losses(measure, family, y[:, None], eta) / w.sum(), dimnames_of(predicted)[1])
        results[measure] = with_attr(values, "measure", measure_title(measure, family))
    return make_list(results)


@builtin('object, newx = NULL, newy, family = c("binomial", "multinomial"), ...', name="confusion.glmnet")
def confusion(object_: Value, newx: Value, newy: Value, family: Choice, dots: Dots) -> Value:
    """The table of predicted against true classes, at each penalty."""
    predicted, family = _linear_predictors(object_, newx, family, dots)
    if family != "binomial":
        raise RError("confusion available only for binomial or multinomial family")
    y, _, names = binomial_response(newy)
    classes = strings(names or ["1", "2"])
    if len(classes) != 2:
        raise RError("'newy' must have two classes")
    truth = classes.take((y > 0.5).astype(int))
    tables = [
        rcall("table", **{"Predicted": classes.take((eta > 0).astype(int)), "True": truth})
        for eta in as_matrix(predicted).T
    ]
    tables = [with_class(table, "confusion.table", "table") for table in tables]
    return tables[0] if len(tables) == 1 else make_list(tables, dimnames_of(predicted)[1])


@builtin("x, digits = 4L, ...", method=("print", "confusion.table"), visible=False)
def print_confusion(x: Vector, digits: int) -> Value:
    """Prints a confusion table with its totals and the share that is right."""
    counts, labels = as_matrix(x), [axis for axis in dimnames_of(x) or () if axis]
    if len(labels) != 2:
        raise RError("invalid 'confusion.table' object")
    totals = np.c_[counts, counts.sum(axis=1)]
    cells = np.vstack([totals, totals.sum(axis=0)])
    print_default(make_array(cells, [[*axis, "Total"] for axis in labels], names_of(attr(x, "dimnames"))))
    share = counts[np.equal.outer(*labels)].sum() / counts.sum()
    write(f"\n Percent Correct:  {plain(rcall('round', share, digits))} \n")
    return x
