"""rlang's functions for quoting code."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    LazyDots,
    Promise,
    Strings,
    builtin,
    current,
    rcall,
    reexport,
)
from rlite.library.rlang.errors import abort, describe
from rlite.library.rlang.quosures import (
    Quosure,
    as_label,
    capture,
    capture_dots,
    capture_variable,
    dynamic_dots,
    glue_name,
    inject,
    squash,
)
from rlite.syntax import deparse_lines, parse_one
from rlite.values import (
    MISSING,
    Call,
    Env,
    List,
    Symbol,
    Value,
    as_list,
    as_str,
    length,
    make_call,
    make_list,
    names_of,
    strings,
    type_of,
    with_attr,
)


def _argument(arg: Promise) -> Quosure:
    if type(arg.expr) is not Symbol or arg.env is None:
        raise abort("`arg` must be a symbol.")
    return capture_variable(arg.expr.name, arg.env)


def _arguments(dots: LazyDots, named: bool, context: Context) -> list[tuple[str, Quosure]]:
    """The arguments that `enquos(a, ...)` names: `a` stands for what the caller's caller wrote."""
    own = [p.env is context.caller and type(p.expr) is Symbol and not p.is_default for p in dots.values]
    values = [
        (p.env.holder(p.expr.name) or p.env).vars.get(p.expr.name, p) if mine else p for p, mine in zip(dots, own)
    ]
    return capture_dots(LazyDots(values, dots.tags), named)


def quosure_list(items: list[tuple[str, Quosure]]) -> List:
    return make_list([quosure.to_r() for _, quosure in items], [name for name, _ in items], ["quosures", "list"])


def _as_symbol(value: Value) -> Symbol:
    value = squash(value)
    if type(value) is not Symbol and (type_of(value) != "character" or length(value) != 1):
        raise abort(f"Can't convert {describe(value)} to a symbol.")
    return Symbol(as_str(value))


@builtin("expr")
def quo(expr: Promise | None, context: Context) -> Value:
    """Quotes an expression together with its environment."""
    return capture(expr if context.supplied("expr") else MISSING).to_r()


@builtin("arg", name=("enquo", "enquo0"))
def enquo(arg: Promise) -> Value:
    """What the caller wrote for an argument, as a quosure."""
    return _argument(arg).to_r()


@builtin("..., .named = FALSE")
def quos(dots: LazyDots, named: bool) -> List:
    """Quotes several expressions as quosures."""
    return quosure_list(capture_dots(dots, named))


@builtin("..., .named = FALSE")
def enquos(dots: LazyDots, named: bool, context: Context) -> List:
    """What the caller wrote for several arguments, as quosures."""
    return quosure_list(_arguments(dots, named, context))


@builtin("expr", name="expr")
def quote_injected(expr: Promise) -> Value:
    """Quotes an expression, injecting with `!!`."""
    return expr.expr if expr.env is None else inject(expr.expr, expr.env)


@builtin("..., .named = FALSE")
def exprs(dots: LazyDots, named: bool) -> List:
    """Quotes several expressions."""
    items = capture_dots(dots, named)
    return make_list([quosure.expr for _, quosure in items], [name for name, _ in items])


@builtin("arg")
def enexpr(arg: Promise) -> Value:
    """What the caller wrote for an argument."""
    return _argument(arg).expr


@builtin("..., .named = FALSE", name=("enexprs", "ensyms"))
def enexprs(dots: LazyDots, named: bool, context: Context) -> List:
    """What the caller wrote for several arguments."""
    items, as_symbols = _arguments(dots, named, context), context.generic == "ensyms"
    values = List([_as_symbol(q.expr) if as_symbols else q.expr for _, q in items])
    return with_attr(values, "names", strings([name for name, _ in items]))


@builtin("arg")
def ensym(arg: Promise) -> Symbol:
    """The name or string that the caller wrote for an argument, as a symbol."""
    return _as_symbol(_argument(arg).expr)


@builtin("x")
def sym(x: Value) -> Symbol:
    """A symbol from a string."""
    return _as_symbol(x)


@builtin("x")
def syms(x: Value) -> List:
    """A list of symbols from strings."""
    return make_list([_as_symbol(item) for item in as_list(x).data], names_of(x))


@builtin("x", name=("as_label", "quo_name", "expr_name"))
def label(x: Value) -> str:
    """A one-line name for an expression."""
    return x if type(x) is str and current().stack[-1].generic != "as_label" else as_label(x)


@builtin("x", name=("as_name", "as_string"))
def as_name(x: Value) -> str:
    """The string that a symbol spells."""
    return _as_symbol(x).name


@builtin("expr, width = 60L", name=("expr_text", "quo_text"))
def expr_text(expr: Value, width: int) -> str:
    """An expression as one string."""
    return "\n".join(deparse_lines(squash(expr), width))


@builtin("x, env")
def englue(x: str, env: Env | None, context: Context) -> str:
    """A string with `{{ argument }}` and `{code}` filled in."""
    return glue_name(x, env or context.caller)


@builtin("x")
def parse_expr(x: str) -> Value:
    """The expression that a string spells."""
    return parse_one(x)


@builtin("x")
def parse_exprs(x: Strings) -> List:
    """The expressions that strings spell."""
    return List([expr for text in x for expr in rcall("parse", text=text).data])


@builtin("x, env")
def parse_quo(x: str, env: Env) -> Value:
    """The expression that a string spells, as a quosure."""
    return Quosure(parse_one(x), env).to_r()


@builtin("")
def current_env(context: Context) -> Env:
    """The environment that this call is made in."""
    return context.caller


@builtin("n = 1")
def caller_env(n: int, context: Context) -> Env:
    """The environment that the current function was called from, n calls back."""
    env = context.caller
    for _ in range(n):
        env = getattr(env, "caller", context.interp.global_env)
    return env


@builtin(".fn, ..., .ns = NULL")
def call2(fn: Value, dots: LazyDots, ns: str | None) -> Call:
    """A call from a function or its name, and arguments."""
    head, items = Symbol(fn) if type(fn) is str else fn, dynamic_dots(dots)
    head = head if ns is None else make_call("::", Symbol(ns), head)
    return Call(head, [value for _, value in items], [name for name, _ in items])


@builtin("...")
def list2(dots: LazyDots) -> List:
    """A list, with `!!!` for splicing and `:=` for computed names."""
    items = dynamic_dots(dots)
    names = [name for name, _ in items]
    return with_attr(List([value for _, value in items]), "names", strings(names) if any(names) else None)


@builtin("x, y", name=":=")
def walrus(x: Promise, y: Promise) -> None:
    """Names an argument by injection; it means nothing elsewhere."""
    raise abort("`:=` can only be used within dynamic dots.")


reexport("base", "%||%")
