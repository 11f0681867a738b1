"""What car's functions ask of a fitted model."""

from __future__ import annotations

from rlite.evaluator import Context, library_function, rcall
from rlite.library.stats.estimates import Estimates, estimates_of
from rlite.library.stats.fits import Fit
from rlite.library.stats.model_frame import frame_of_fit
from rlite.library.stats.model_matrix import Design, design_of_fit
from rlite.library.stats.terms import Terms
from rlite.values import Array, Call, List, RError, Symbol, Value, as_strings, type_of
from rlite.values.arrays import np


def deparsed(code: Value) -> str:
    """As `deparse` breaks it into lines."""
    return "\n".join(as_strings(rcall("deparse", code)))


def called_as(context: Context, name: str) -> Call:
    """The current call under another name, for an error that R raises in that function."""
    return Call(Symbol(name), context.call.args, context.call.tags)


def model_design(context: Context, model: Value) -> Design:
    if not isinstance(model, List):
        raise RError("$ operator is invalid for atomic vectors")
    return design_of_fit(model, context.caller)


def model_frame(context: Context, fit: Fit) -> List:
    return frame_of_fit(fit.value, context.caller)


def term_estimates(context: Context, model: Value, vcov: Value = None) -> tuple[Estimates, Array]:
    """The coefficients that belong to the model's terms, and the term of each: 0 for the intercept."""
    design, estimates = model_design(context, model), estimates_of(model, vcov)
    term_of = dict(zip(design.names, design.assign))
    estimates = estimates.take(np.isin(estimates.names, design.names))
    return estimates, np.array([term_of[name] for name in estimates.names], int)


def relatives(terms: Terms, term: int) -> list[int]:
    """The terms of higher order that contain `term`. Terms count from one."""
    sets = terms.variable_sets()
    return [other for other, variables in enumerate(sets, 1) if variables > sets[term - 1]]


def white_type(white_adjust: Value) -> str | None:
    """The kind of `hccm` that the argument `white.adjust` asks for."""
    text = (as_strings(white_adjust) or ["FALSE"])[0]
    if type_of(white_adjust) == "logical" or text in ("TRUE", "FALSE"):
        return "hc3" if text == "TRUE" else None
    return text


def forwarded(context: Context, name: str) -> Value:
    """Call car's function `name` on the current call's arguments."""
    return library_function(f"car::{name}").apply(context.args, context.tags, called_as(context, name), context.caller)
