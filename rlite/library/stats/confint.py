"""Confidence intervals for coefficients: by t, by the normal approximation, and by profile likelihood."""

from __future__ import annotations

import math

from rlite.evaluator import Choice, Context, Optional, builtin, generic, message, rcall, subset
from rlite.formatting.numbers import format_numbers
from rlite.library.stats.fits import Fit
from rlite.library.stats.glm_iteration import iterate, problem_of, read_control
from rlite.library.stats.model_matrix import Design, design_of_fit
from rlite.library.stats.summaries import dispersion_of, vcov_lm
from rlite.library.stats.tail_areas import t_quantile
from rlite.numerics.irls import score_statistic
from rlite.numerics.profiles import profile_limits
from rlite.values import (
    MISSING,
    NA_REAL,
    Array,
    RError,
    Value,
    Vector,
    as_doubles,
    as_integers,
    as_matrix,
    as_strings,
    dimnames_of,
    doubles,
    integers,
    make_matrix,
    names_of,
    type_of,
)
from rlite.values.arrays import np

#: A profile takes at most this many steps each way, each a fifth of the distance that it should cover.
_STEPS, _STEPS_TO_COVER = 9, 5

generic("confint", "object, parm, level = 0.95, ...", "Confidence intervals for the parameters of a model.")


def _tails(level: float) -> tuple[Array, list[str]]:
    tails = np.array([(1 - level) / 2, 1 - (1 - level) / 2])
    return tails, [f"{text} %" for text in format_numbers((100 * tails).tolist(), 3, scipen=100)]


def _chosen(names: list[str], parm: Value) -> tuple[Array, list[str]]:
    """The positions that `parm` picks, -1 for an unknown one, and their labels."""
    places = integers(range(len(names)), names)
    picked = places if parm is MISSING else subset(places, [parm])
    positions = np.maximum(as_integers(picked), -1)
    return positions, as_strings(parm) if type_of(parm) == "character" else places.attrs["names"].take(
        positions
    ).tolist()


def _symmetric(estimates: Array, covariance: Value, names: list[str], parm: Value, level: float, df: float) -> Vector:
    (tails, headers), (positions, labels) = _tails(level), _chosen(names, parm)
    errors = np.sqrt(as_matrix(covariance).diagonal())
    if len(errors) != len(names):
        by_name = dict(zip(dimnames_of(covariance)[0] or (), errors))
        errors = np.array([by_name.get(name, NA_REAL) for name in names])
    centres, errors = doubles(estimates).take(positions).data, doubles(errors).take(positions).data
    return make_matrix(centres[:, None] + np.outer(errors, t_quantile(tails, df)), labels, headers)


@builtin("object, parm, level = 0.95, ...", method=("confint", "lm"))
def confint_lm(object_: Value, parm: Optional, level: float) -> Vector:
    """Intervals from the t distribution."""
    fit, covariance = Fit(object_), vcov_lm(object_, True)
    names = dimnames_of(covariance)[0] or []
    return _symmetric(as_doubles(fit["coefficients"]), covariance, names, parm, level, fit.df_residual)


@builtin("object, parm, level = 0.95, ...", method=("confint", "default"))
def confint_default(object_: Value, parm: Optional, level: float) -> Vector:
    """Intervals from the normal approximation."""
    estimates = rcall("coef", object_)
    return _symmetric(as_doubles(estimates), rcall("vcov", object_), names_of(estimates) or [], parm, level, math.inf)


class _Profile:
    """Refits a `glm` with one coefficient held at values either side of its estimate."""

    def __init__(self, fit: Fit, design: Design, alpha: float, by_score: bool) -> None:
        self.fit, self.x, self.by_score = fit, design[:], by_score
        self.problem, self.control, self.dispersion = problem_of(fit), read_control(fit["control"]), dispersion_of(fit)
        self.errors = dict(zip(fit.estimable.tolist(), np.sqrt(fit.covariance().diagonal() * self.dispersion)))
        is_known = fit.family_name() in ("binomial", "poisson")
        self.reach = t_quantile(1 - alpha / 2, math.inf if is_known else len(self.x) - len(fit.names))

    def _side(self, column: int, sign: int) -> list[tuple[float, float]]:
        fit, points = self.fit, []
        others = self.x[:, [j for j in self.errors if j != column]]
        eta, estimate = fit.numbers("linear.predictors"), fit.numbers("coefficients")[column]
        for step in range(1, _STEPS + 1):
            value = estimate + sign * step * self.reach / _STEPS_TO_COVER * self.errors[column]
            held = self.problem._replace(offset=self.problem.offset + self.x[:, column] * value)
            result = iterate(others, held, fit.family_name(), self.control, eta)
            eta, rise = result.estimate.eta, result.estimate.deviance - fit.numbers("deviance")[0]
            rise = (score_statistic(self.x, held, result) if self.by_score else rise) / self.dispersion
            if rise <= -1e-3:
                raise RError("profiling has found a better solution, so original fit had not converged")
            points.append((value, sign * math.sqrt(max(rise, 0))))
            if abs(points[-1][1]) >= self.reach:
                break
        return points

    def limits(self, column: int, cutoffs: Array) -> Array:
        if column not in self.errors:
            return np.full(2, NA_REAL)
        centre = (self.fit.numbers("coefficients")[column], 0.0)
        values, roots = np.array([*self._side(column, -1)[::-1], centre, *self._side(column, 1)]).T
        if not (np.isfinite(roots).all() and (np.diff(values) > 0).all()):
            raise RError("need at least two non-NA values to interpolate")
        limits = profile_limits(values, roots, cutoffs)
        return np.where(np.isnan(limits), NA_REAL, limits)


@builtin('object, parm, level = 0.95, trace = FALSE, test = c("LRT", "Rao"), ...', method=("confint", "glm"))
def confint_glm(context: Context, object_: Value, parm: Optional, level: float, test: Choice) -> Value:
    """Intervals from the profile likelihood, or from the score test."""
    fit = Fit(object_)
    (tails, headers), (positions, labels) = _tails(level), _chosen(fit.names, parm)
    message("Waiting for profiling to be done...")
    profile = _Profile(fit, design_of_fit(object_, context.caller), (1 - level) / 4, test == "Rao")
    limits = np.array([profile.limits(column, t_quantile(tails)) for column in positions.tolist()]).reshape(-1, 2)
    return doubles(limits[0], headers) if len(limits) == 1 else make_matrix(limits, labels, headers)
