"""Quosures and formulas as objects: making them, reading their parts and printing them."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Invisible,
    builtin,
    rcall,
    write_lines,
)
from rlite.library.rlang.errors import abort, describe
from rlite.library.rlang.quosures import (
    Quosure,
    is_quosure,
    squash,
)
from rlite.library.rlang.quoting import expr_text
from rlite.values import (
    MISSING,
    Call,
    Env,
    List,
    Symbol,
    Value,
    attr,
    is_call,
    strings,
    type_of,
    with_attr,
)


def _quosure(value: Value) -> Call:
    if not is_quosure(value):
        raise abort(f"`quo` must be a quosure, not {describe(value)}.")
    return value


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


@builtin("x, ...", method=("print", "quosures"), visible=False)
def print_quosures(x: List) -> Value:
    """Prints a list of quosures."""
    write_lines(["<list_of<quosure>>", ""])
    rcall("print", with_attr(x, "class", None))
    return x
