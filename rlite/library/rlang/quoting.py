"""rlang's functions for quoting code and taking it apart."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Invisible,
    LazyDots,
    Promise,
    Strings,
    builtin,
    current,
    rcall,
    reexport,
    write_lines,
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
    is_quosure,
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
    attr,
    is_call,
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


def _quosure(value: Value) -> Call:
    if not is_quosure(value):
        raise abort(f"`quo` must be a quosure, not {describe(value)}.")
    return value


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


@builtin("expr, env", name=("new_quosure", "as_quosure"))
def new_quosure(expr: Value, env: Env | None, context: Context) -> Value:
    """A quosure from an expression and an environment."""
    return expr if is_quosure(expr) else Quosure(expr, env or context.caller).to_r()


@builtin("quo", name=("quo_get_expr", "get_expr"))
def quo_get_expr(quo: Value) -> Value:
    """The expression of a quosure."""
    return quo.args[0] if is_quosure(quo) else quo


@builtin("quo")
def quo_squash(quo: Value) -> Value:
    """The expression of a quosure, with those inside it unwrapped too."""
    return squash(quo)


@builtin("quo", name=("quo_get_env", "f_env"))
def quo_get_env(quo: Call) -> Value:
    """The environment of a quosure or formula."""
    return attr(quo, ".Environment")


@builtin("quo", name=("quo_is_null", "quo_is_missing", "quo_is_symbol", "quo_is_call"))
def quo_is(quo: Value, context: Context) -> bool:
    """Whether the expression of a quosure is of the kind named."""
    expr = _quosure(quo).args[0]
    kind = "missing" if expr is MISSING else {"NULL": "null", "language": "call"}.get(type_of(expr), type_of(expr))
    return context.generic == f"quo_is_{kind}"


@builtin("x", name="is_quosure")
def is_a_quosure(x: Value) -> bool:
    """Whether a value is a quosure."""
    return is_quosure(x)


@builtin("x, ...", method=("print", "quosure"))
def print_quosure(x: Call) -> Invisible:
    """Prints a quosure's expression and environment."""
    env = x.attrs[".Environment"]
    place = {"R_GlobalEnv": "global", "R_EmptyEnv": "empty"}.get(env.label, env.label or f"0x{id(env):012x}")
    is_code = type(x.args[0]) in (Call, Symbol)
    write_lines(["<quosure>", f"expr: ^{expr_text(x, 500)}", f"env:  {place if is_code else 'empty'}"])
    return Invisible(x)


@builtin("f", name=("f_rhs", "f_lhs"))
def formula_side(f: Value, context: Context) -> Value:
    """One side of a formula."""
    if not is_call(f, "~"):
        raise abort("`x` must be a formula")
    return f.args[-1] if context.generic == "f_rhs" else f.args[0] if len(f.args) == 2 else None


@builtin("lhs, rhs, env")
def new_formula(lhs: Value, rhs: Value, env: Env | None, context: Context) -> Call:
    """A formula from its two sides."""
    attrs = {"class": strings(["formula"]), ".Environment": env or context.caller}
    return Call(Symbol("~"), [rhs] if lhs is None else [lhs, rhs], None, attrs)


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


@builtin("x, ...", method=("print", "quosures"), visible=False)
def print_quosures(x: List) -> Value:
    """Prints a list of quosures."""
    write_lines(["<list_of<quosure>>", ""])
    rcall("print", with_attr(x, "class", None))
    return x
