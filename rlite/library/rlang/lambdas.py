"""Functions from formulas such as `~ .x + 1`, and other ways to make and call them."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    LazyDots,
    as_function,
    builtin,
    call_function,
    current,
    evaluate,
    print_default,
    write_lines,
)
from rlite.library.rlang.errors import abort, describe
from rlite.library.rlang.quosures import dynamic_dots
from rlite.values import (
    MISSING,
    Closure,
    Env,
    Function,
    List,
    Symbol,
    Value,
    attr,
    is_call,
    length,
    type_of,
    with_class,
)
from rlite.values.functions import FunctionCode

_FORMALS = {"...": MISSING, ".x": Symbol("..1"), ".y": Symbol("..2"), ".": Symbol("..1")}


def as_lambda(value: Value, env: Env | None = None) -> Value:
    """A function from a function, its name, or a one-sided formula in `.x`, `.y` and `.`."""
    if isinstance(value, Function):
        return value
    env = env or current().global_env
    if is_call(value, "~"):
        if len(value.args) != 1:
            raise abort("Can't convert a two-sided formula to a function.")
        closure = Closure(FunctionCode(dict(_FORMALS), value.args[0]), attr(value, ".Environment") or env)
        return with_class(closure, "rlang_lambda_function", "function")
    if type_of(value) == "character" and length(value) == 1:
        return as_function(value, env)
    raise abort(f"Can't convert {describe(value)} to a function.")


@builtin("x, env, ...", name=("as_function", "as_closure"))
def to_function(x: Value, env: Env | None) -> Value:
    """A function from a name or a one-sided formula."""
    return as_lambda(x, env)


@builtin("args, body, env")
def new_function(args: List, body: Value, env: Env | None, context: Context) -> Value:
    """A function from its arguments, body and environment."""
    return Closure(FunctionCode(dict(args.items()), body), env or context.caller)


@builtin(".fn, ..., .env", visible=None)
def exec_(fn: Value, dots: LazyDots, env: Env | None, context: Context) -> Value:
    """Calls a function on arguments that may be spliced in with `!!!`."""
    items, scope = dynamic_dots(dots), env or context.caller
    return call_function(as_lambda(fn, scope), [value for _, value in items], [name for name, _ in items], scope)


@builtin("expr, env", visible=None)
def eval_bare(expr: Value, env: Env | None, context: Context) -> Value:
    """Evaluates an expression in an environment."""
    return evaluate(expr, env or context.caller)


@builtin("x, ...", method=("print", "rlang_lambda_function"), visible=False)
def print_lambda(x: Value) -> Value:
    """Prints a function that was made from a formula."""
    write_lines(["<lambda>"])
    print_default(x)
    return x
