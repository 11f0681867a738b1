"""Errors and warnings name the step of a plot that raised them, as R's console shows it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from rlite.evaluator import current
from rlite.library.graphics.arguments import Args
from rlite.library.graphics.par import NAMES
from rlite.syntax import parse_one
from rlite.values import RError, warn
from rlite.values.errors import THIS_CALL

step_call = cache(parse_one)
_KNOWN = frozenset(
    [*NAMES, "line", "frame.plot", "outer", "log", "main", "sub", "xlab", "ylab", "xlim", "ylim", "axes", "asp", "type"]
)


@contextmanager
def reported_as(step: str) -> Iterator[None]:
    """Conditions raised inside name the call `step`, and not the function that is running."""
    running = current().stack[-1]
    own, running.call = running.call, step_call(step)
    try:
        yield
    except RError as error:
        if error.call is THIS_CALL:
            error.call = running.call
        raise
    finally:
        running.call = own


def warn_of_unknown(args: Args, *steps: str) -> None:
    """Each step that is handed the graphical parameters complains of those that it does not know."""
    unknown = [name for name in args.dots if name not in _KNOWN]
    for step in steps:
        for name in unknown:
            warn(f'"{name}" is not a graphical parameter', step_call(step))
