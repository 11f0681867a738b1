"""rlang's functions for making and reading environments."""

from __future__ import annotations

from rlite.evaluator import Context, LazyDots, Optional, Strings, builtin, current, lookup, rcall
from rlite.library.rlang.errors import abort
from rlite.library.rlang.quosures import dynamic_dots
from rlite.values import MISSING, Env, Value, Vector, logicals


@builtin("...")
def env(dots: LazyDots, context: Context) -> Env:
    """An environment with the named arguments as variables; an unnamed one is its parent."""
    items = dynamic_dots(dots)
    parents = [value for name, value in items if not name]
    if len(parents) > 1 or not all(isinstance(parent, Env) for parent in parents):
        raise abort("Expected 0 or 1 unnamed arguments, which must be an environment.")
    return Env(parents[0] if parents else context.caller, {name: value for name, value in items if name})


@builtin("")
def global_env() -> Env:
    """The workspace."""
    return current().global_env


@builtin("", name=("base_env", "empty_env"))
def fixed_env(context: Context) -> Value:
    """The environment of the base package, or the one that has no parent."""
    return rcall(context.generic.replace("_", ""))


@builtin("env, n = 1")
def env_parent(env: Env | None, n: int, context: Context) -> Value:
    """The ancestor n levels up."""
    found = env or context.caller
    for _ in range(n):
        found = rcall("parent.env", found)
    return found


@builtin("env")
def env_names(env: Env) -> Value:
    """The names of the variables."""
    return rcall("names", env)


def _holds(env: Env, name: str | None, inherit: bool) -> bool:
    return env.holder(name or "") is not None if inherit else name in env.vars


@builtin("env, nms, inherit = FALSE")
def env_has(env: Env, nms: Strings, inherit: bool) -> Vector:
    """Whether each name is that of a variable."""
    return logicals([_holds(env, name, inherit) for name in nms], nms)


@builtin("env, nm, default, inherit = FALSE")
def env_get(env: Env, nm: str, default: Optional, inherit: bool) -> Value:
    """The value of a variable, or the default."""
    if _holds(env, nm, inherit):
        return lookup(nm, env)
    if default is MISSING:
        raise abort(f"Can't find `{nm}` in environment.")
    return default


@builtin("env, nm, value, inherit = FALSE", visible=False)
def env_poke(env: Env, nm: str, value: Value, inherit: bool) -> Value:
    """Sets a variable, and gives its earlier value."""
    old = lookup(nm, env) if _holds(env, nm, inherit) else rcall("purrr::zap")
    ((inherit and env.holder(nm)) or env).assign(nm, value)
    return old


@builtin(".env, ...", visible=False)
def env_bind(env: Env, dots: LazyDots) -> Value:
    """Sets variables, and gives their earlier values."""
    items = dynamic_dots(dots)
    if not all(name for name, _ in items):
        raise abort("Can't bind data because some elements are not named.")
    return {name: env_poke(env, name, value, False) for name, value in items}
