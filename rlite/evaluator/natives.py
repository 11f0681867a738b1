"""The two kinds of function written in Python: special forms, and builtins with R's formals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rlite.evaluator.context import Context, is_absent
from rlite.evaluator.dispatch import Dispatch, Method, find_method, use_method
from rlite.evaluator.matching import UNMATCHED, Matching, dispatch_position, match_arguments
from rlite.evaluator.primitives import INTERNAL_GENERICS, PRIMITIVE_KINDS
from rlite.evaluator.signature import Formal, Parameter, bind_parameters, match_choice, split_formals
from rlite.evaluator.walker import (
    Dots,
    Promise,
    bind_arguments,
    evaluate,
    force,
    lookup_function,
    missing_argument,
    promise_arguments,
)
from rlite.syntax import deparse
from rlite.values import (
    MISSING,
    Call,
    Env,
    Function,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    dispatch_classes,
    identical,
    is_object,
    length,
    to_value,
    type_of,
    unbox,
    unsupported,
)
from rlite.values.errors import THIS_CALL
from rlite.values.functions import FunctionCode, Native
from rlite.values.language import Tags


class Invisible(NamedTuple):
    """What a builtin returns for a value that the prompt should not print."""

    value: Value = None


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


def as_function(value: Value, env: Env) -> Value:
    """R's `match.fun`."""
    if isinstance(value, Function):
        return value
    if not (type(value) is Symbol or (type_of(value) == "character" and length(value) == 1)):
        raise RError(f"'{deparse(value)}' is not a function, character or symbol")
    function = lookup_function(as_str(value), env)
    if function is None:
        raise RError(f"object '{as_str(value)}' of mode 'function' was not found")
    return function


class Builtin(Native):
    """A Python function behind R's formals. `builtin` in `declare.py` explains the options."""

    dispatches = False
    group = ""
    generic_name = ""
    ignored: Sequence[str] = ()
    visible: bool | None = True
    scalar: Callable[..., Value] | None = None

    def __init__(self, name: str, package: str, usage: str, run: Callable[..., Any] | None) -> None:
        self.name, self.package, self.usage, self.run = name, package, usage, run
        self.kind = PRIMITIVE_KINDS.get(name, "closure") if package == "base" else "closure"
        self.is_internal = package == "base" and name in INTERNAL_GENERICS
        self.matchings: dict[Any, tuple[Matching, list[int]]] = {}

    @cached_property
    def declared(self) -> list[Formal]:
        return split_formals(self.usage)

    @cached_property
    def formal_names(self) -> list[str]:
        return [formal.name for formal in self.declared]

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [] if self.run is None else bind_parameters(self.run, self.formal_names)

    @cached_property
    def unsupported_formals(self) -> list[str]:
        """Those that are declared, so that matching is R's, but that nothing reads."""
        read = {self.formal_names[parameter.formal] for parameter in self.parameters if parameter.formal >= 0}
        unread = [name for name in self.formal_names if name not in (*read, "...", *self.ignored)]
        return unread if self.run is not None else []

    def formals(self) -> dict[str, Value]:
        return {formal.name: formal.default for formal in self.declared}

    def invoke(self, call: Call, env: Env) -> Value:
        args, tags = promise_arguments(call, env)
        return self.apply(args, tags, call, env)

    def apply(self, args: Sequence[Value], tags: Tags, call: Call, env: Env, dispatch: Dispatch | None = None) -> Value:
        context, interp = Context(self, call, env, args, tags, dispatch), env.interp
        interp.stack.append(context)
        try:
            if self.dispatches and (dispatch is None or dispatch.generic != self.name or self.run is None):
                method = self._method(context)
                if method is not None:
                    return method.apply(args, tags, call, env)
            result = self.run(*self._arguments(context))  # type: ignore[misc]
        except RError as error:
            interp.signal_error(error)
            raise
        finally:
            interp.stack.pop()
        if type(result) is Invisible:
            interp.visible = False
            result = result.value
        elif self.visible is not None:
            interp.visible = self.visible
        return unbox(to_value(result))

    def _method(self, context: Context) -> Method | None:
        args, env = context.args, context.caller
        arg = args[dispatch_position(self.formal_names[0], context.tags)] if args else MISSING
        target = None if is_absent(arg) else force(arg)
        if self.is_internal:
            return find_method(self.name, dispatch_classes(target), env, self.group) if is_object(target) else None
        if self.run is None:
            if not args and self.formal_names[0] != "...":
                raise missing_argument(self.formal_names[0], THIS_CALL)
            return use_method(self.name, target, env, self.package)
        return find_method(self.name, [*dispatch_classes(target), "default"], env, self.group, self.package)

    def _arguments(self, context: Context) -> list[Any]:
        args, shape = context.args, context.tags or len(context.args)
        if shape not in self.matchings:
            matching = match_arguments(self.formal_names, args, context.tags)
            unread = [self.formal_names.index(name) for name in self.unsupported_formals]
            self.matchings[shape] = matching, [index for index in unread if matching.positions[index] != UNMATCHED]
        context.matching, unread = self.matchings[shape]
        positions = context.matching.positions
        for index in unread:
            self._require_default(index, args[positions[index]], context)
        values: list[Any] = []
        for parameter in self.parameters:
            annotation, nullable, convert, index = parameter
            if index < 0:
                values.append(context if annotation == "Context" else self._dots(context, annotation == "LazyDots"))
                continue
            arg = MISSING if positions[index] == UNMATCHED else args[positions[index]]
            if is_absent(arg):
                arg = self._default(index, context)
            if arg is MISSING:
                if not nullable and annotation != "Optional":
                    raise missing_argument(self.formal_names[index], THIS_CALL)
                values.append(None if nullable else MISSING)
            elif annotation == "Promise":
                values.append(None if nullable and arg is None else Promise.of(arg))
            else:
                value = arg.force() if type(arg) is Promise else arg
                if value is None and nullable:
                    pass
                elif convert is not None:
                    value = convert(value, self.formal_names[index])
                elif annotation == "Function":
                    value = as_function(value, context.caller)
                elif annotation == "Choice":
                    value = match_choice(value, self._choices(index, context))
                values.append(value)
        return values

    def _dots(self, context: Context, lazy: bool) -> Dots:
        matching, args, values = context.matching, context.args, []
        for position in matching.dots:
            arg = args[position]
            if arg is MISSING and not lazy:
                raise RError(
                    f"argument {position + 1} is empty"
                    if self.kind != "closure"
                    else "argument is missing, with no default"
                )
            values.append(Promise.of(arg) if lazy else arg.force() if type(arg) is Promise else arg)
        return Dots(values, matching.dots_tags)

    def _choices(self, index: int, context: Context) -> list[str]:
        formal = self.declared[index]
        if formal.constant is not MISSING:
            return as_strings(formal.constant)
        return as_strings(evaluate(formal.default, context.interp.packages.namespace(self.package)))

    def _default(self, index: int, context: Context) -> Value:
        formal = self.declared[index]
        if formal.constant is not MISSING or not formal.default_text:
            return formal.constant
        if context.defaults is None:
            context.defaults = Env(context.interp.packages.namespace(self.package))
            bind_arguments(
                self._code, context.matching, [MISSING if is_absent(a) else a for a in context.args], context.defaults
            )
        return context.defaults.vars[formal.name]

    @cached_property
    def _code(self) -> FunctionCode:
        return FunctionCode(self.formals(), None)

    def _require_default(self, index: int, arg: Value, context: Context) -> None:
        """An argument that nothing reads is refused, unless it only restates the default."""
        if is_absent(arg):
            return
        formal = self.declared[index]
        if formal.constant is not MISSING:
            given, default = force(arg), formal.constant
            first = default.element(0) if length(default) > 1 else default
            numbers = type(given) in (int, float) and type(default) in (int, float)
            if identical(given, default) or identical(given, first) or (numbers and given == default):
                return
        raise unsupported(f"argument '{formal.name}' of {self.name}()")
