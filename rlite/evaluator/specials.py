"""Special forms: functions written in Python that get their call unevaluated."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rlite.evaluator.dispatch import Dispatch
from rlite.evaluator.primitives import PRIMITIVE_KINDS
from rlite.evaluator.walker import Promise
from rlite.values import MISSING, Call, Env, Symbol, Value
from rlite.values.functions import Native
from rlite.values.language import Tags


class Special(Native):
    """A function that gets its call unevaluated: `run(call, env)`. It sets visibility itself."""

    def __init__(self, name: str, run: Callable[[Call, Env], Value]) -> None:
        self.name, self.package, self.kind = name, "base", PRIMITIVE_KINDS.get(name, "closure")
        self.invoke = run
        self.__doc__ = run.__doc__

    def formals(self) -> dict[str, Value]:
        return {}

    def apply(self, args: Sequence[Value], tags: Tags, call: Call, env: Env, dispatch: Dispatch | None = None) -> Value:
        return self.invoke(Call(Symbol(self.name), [_as_written(arg, env) for arg in args], tags), env)


def _as_written(arg: Value, env: Env) -> Value:
    """An expression that gives `arg` in `env`."""
    if type(arg) is Promise:
        return arg.expr if arg.env is env else arg
    return Promise(arg, None, arg) if type(arg) in (Call, Symbol) and arg is not MISSING else arg
