"""Running top-level statements: printing, deferred warnings, and errors as events."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rlite.evaluator import Event, Interpreter, call_function, evaluate, print_value
from rlite.evaluator.events import Abandon, Quit
from rlite.evaluator.faults import FAULTS, as_r_error
from rlite.evaluator.reports import error_report
from rlite.formatting.numbers import using_mark
from rlite.library.catalog import library
from rlite.values import Call, Function, List, RError, Symbol, Value, as_str
from rlite.values.errors import RUNNING

# Each of R's 5,000 nested calls takes a few dozen Python frames, which live on the heap.
_PYTHON_DEPTH = 150_000
_LAST = Symbol(".Last.value")


def _names_last_value(expr: Value) -> bool:
    parts = [expr]
    for part in parts:
        if type(part) is Call:
            parts += (part.fn, *part.args)
    return any(part is _LAST for part in parts)


class TopLevel:
    """An interpreter whose output, warnings and errors go to `emit`."""

    def __init__(self, emit: Callable[[Event], None], r_version: str) -> None:
        self.interp = Interpreter(library(), lambda event: emit(event.legible()), r_version)
        self.last_value: Value = None

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Makes this the running interpreter, and leaves it in order even after Ctrl-C."""
        interp, conditions = self.interp, self.interp.conditions
        calls, handlers, restarts = len(interp.stack), conditions.handlers, conditions.restarts
        token, depth = RUNNING.set(interp), sys.getrecursionlimit()
        sys.setrecursionlimit(max(depth, _PYTHON_DEPTH))
        try:
            with warnings.catch_warnings(), using_mark(as_str(interp.options["OutDec"])):
                warnings.simplefilter("ignore")  # numpy's, which R either lacks or words itself
                yield
        finally:
            del interp.stack[calls:]
            conditions.handlers, conditions.restarts = handlers if calls else conditions.global_handlers, restarts
            sys.setrecursionlimit(depth)
            RUNNING.reset(token)

    @contextmanager
    def running(self) -> Iterator[None]:
        """As `entered`, and whatever goes wrong inside comes out as an `RError`."""
        with self.entered():
            try:
                yield
            except FAULTS as fault:
                error = as_r_error(fault)
                self.interp.signal_error(error)
                raise error from None

    def execute(self, expr: Value, show: Callable[[Value], None] = print_value) -> RError | None:
        """Evaluates `expr` and shows a visible value. An error is reported, and returned."""
        interp = self.interp
        try:
            with self.running():
                # Only a statement that names the last value keeps it, or no vector could be changed in place.
                interp.base_env.vars.pop(_LAST.name, None)
                if _names_last_value(expr):
                    interp.base_env.vars[_LAST.name] = self.last_value
                self.last_value = None
                self.last_value = evaluate(expr, interp.global_env)
                if interp.visible:
                    show(self.last_value)
        except RError as error:
            self.report_error(error)
            return error
        except Abandon:
            pass
        except Quit:
            self.report_warnings()
            raise
        self.report_warnings()
        return None

    def report_error(self, error: RError) -> None:
        """Emits `error` with the warnings before it, and runs what `options(error = )` holds."""
        interp = self.interp
        with self.running():
            text = interp.conditions.last_error = error_report(
                error.message, interp.conditions.resolve_call(error.call)
            )
        interp.message_sinks.clear()
        interp.emit(Event("error", text, error))
        self.report_warnings("In addition: ")
        action = interp.options.get("error")
        try:
            with self.running():
                if isinstance(action, Function):
                    call_function(action, [])
                for expr in action.data if isinstance(action, List) else [action]:
                    evaluate(expr, interp.global_env)
        except RError as second:
            interp.emit(Event("error", f"Error during wrapup: {second.message}\n", second))

    def report_warnings(self, lead: str = "") -> None:
        if self.interp.conditions.pending_warnings:
            with self.running():
                self.interp.emit_diagnostic(Event("warning", self.interp.take_warnings(lead)))

    def close(self) -> None:
        """Finishes what the library left open, such as plots and files."""
        with self.running():
            for state in list(self.interp.states.values()):
                if hasattr(state, "close"):
                    state.close()
