"""S3 dispatch: finding a method for an object, and the next one after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rlite.evaluator.walker import Promise, apply_function, lookup_function
from rlite.values import Call, Env, Function, RError, Symbol, Value, dispatch_classes, strings
from rlite.values.language import Tags


class Dispatch(NamedTuple):
    """How a method was reached. `remaining` are the classes that `NextMethod` will try."""

    generic: str
    remaining: Sequence[str]
    group: str = ""

    def variables(self) -> dict[str, Value]:
        return {".Generic": self.generic, ".Class": strings(self.remaining)}


class Method(NamedTuple):
    name: str
    function: Value
    dispatch: Dispatch

    def apply(self, args: Sequence[Value], tags: Tags, call: Call, env: Env) -> Value:
        return apply_function(
            self.function, args, tags, Call(Symbol(self.name), call.args, call.tags), env, self.dispatch
        )


def method_named(name: str, env: Env, package: str = "") -> Value:
    """The user's function `name` as seen from `env`, else the library's, preferring that of `package`."""
    interp, scope = env.interp, env
    outside = interp.global_env.parent
    while scope.parent is not None and scope is not outside:
        if name in scope.vars:
            found = scope.vars[name]
            found = found.force() if type(found) is Promise else found
            if isinstance(found, Function):
                return found
        scope = scope.parent
    return interp.registered_methods.get(name) or interp.catalog.find(name, package)


def find_method(generic: str, classes: Sequence[str], env: Env, group: str = "", package: str = "") -> Method | None:
    """The method for the first of `classes` that has one, for `generic` or else for its `group`."""
    interp, scope = env.interp, env
    if interp.formal_classes and classes and classes[0] in interp.formal_classes:
        classes = list(dict.fromkeys([*interp.formal_classes[classes[0]].lineage(), *classes]))
    rivals, method = _library_method(interp.catalog, generic, tuple(classes), group, package)
    outside = interp.global_env.parent
    while scope is not outside and scope.parent is not None and scope.vars.keys().isdisjoint(rivals):
        scope = scope.parent
    if (scope is outside or scope.parent is None) and interp.registered_methods.keys().isdisjoint(rivals):
        return method
    return _first_method(generic, classes, group, lambda name: method_named(name, env, package))


@lru_cache(4096)
def _library_method(
    catalog: Any, generic: str, classes: tuple[str, ...], group: str, package: str
) -> tuple[tuple[str, ...], Method | None]:
    """The names under which a user's method would win, and the library's choice if there is no such method."""
    tried = []

    def find(name: str) -> Value:
        tried.append(name)
        return catalog.find(name, package)

    method = _first_method(generic, classes, group, find)
    return tuple(tried), method


def _first_method(generic: str, classes: Sequence[str], group: str, find: Callable[[str], Value]) -> Method | None:
    for position, name in enumerate(classes):
        for prefix in (generic, group) if group else (generic,):
            function = find(f"{prefix}.{name}")
            if function is not None:
                return Method(f"{prefix}.{name}", function, Dispatch(generic, classes[position + 1 :], group))
    return None


def use_method(generic: str, target: Value, env: Env, package: str = "", defined_in: Env | None = None) -> Method:
    """The method that `UseMethod` would choose, as seen from `env` or else from where the generic was defined."""
    classes = dispatch_classes(target)
    method = find_method(generic, [*classes, "default"], env, package=package)
    if method is None and defined_in is not None:
        method = find_method(generic, [*classes, "default"], defined_in)
    if method is None:
        shown = classes[0] if len(classes) == 1 else "c('" + "', '".join(classes) + "')"
        message = f"no applicable method for '{generic}' applied to an object of class \"{shown}\""
        raise RError(message, Call(Symbol("UseMethod"), (generic,)))
    return method


def next_method(dispatch: Dispatch, env: Env) -> Method:
    """The method after the one that `dispatch` reached; at the end, the builtin itself."""
    generic = dispatch.generic
    method = find_method(
        generic, [*[name for name in dispatch.remaining if name != "default"], "default"], env, dispatch.group
    )
    if method is not None:
        return method
    internal = env.interp.catalog.find(generic, "base") or lookup_function(generic, env)
    if internal is None:
        raise RError("no more methods for NextMethod")
    return Method(f"{generic}.default", internal, Dispatch(generic, (), dispatch.group))


def dispatch_of(record: Any, target: Value) -> Dispatch:
    """How the call `record` was reached; a method called by name is placed among the classes of `target`."""
    if record.dispatch is not None:
        return record.dispatch
    name, classes = getattr(record.function, "name", None) or record.call.name, dispatch_classes(target)
    for position, own in enumerate(classes):
        if name.endswith(f".{own}"):
            return Dispatch(name.removesuffix(f".{own}"), classes[position + 1 :])
    generic = getattr(record.function, "generic_name", "") or name.partition(".")[0]
    return Dispatch(generic, ())
