"""The data mask: evaluation in which columns hide variables."""

from __future__ import annotations

from rlite.evaluator import Context, Promise, builtin, constant, current, evaluate, lookup
from rlite.evaluator.specials import Special
from rlite.library.rlang.errors import abort
from rlite.library.rlang.quosures import Quosure, as_quosure, inject, is_quosure
from rlite.values import Call, Env, List, Value, as_list, make_list, strings


def _tilde(call: Call, env: Env) -> Value:
    """`~` in a mask: a quosure is evaluated in its own environment, under the same columns."""
    if not is_quosure(call):
        return lookup("~", env.interp.base_env).invoke(call, env)
    holder = env.holder("~")
    assert holder is not None and holder.parent is not None
    return eval_tidy(as_quosure(call, env), holder.parent.vars)


_TILDE = Special("~", _tilde)


def _pronoun(kind: str, env: Env) -> List:
    return List([env], {"class": strings([kind])})


def data_mask(columns: dict[str, Value], env: Env) -> Env:
    """An environment that sees `columns`, then `env`. Assignments in it leave both alone."""
    data = Env(env, columns)
    pronouns = {".data": _pronoun("rlang_data_pronoun", data), ".env": _pronoun("rlang_ctxt_pronoun", env)}
    return Env(data, {"~": _TILDE, **pronouns})


def eval_tidy(quosure: Quosure, columns: dict[str, Value] | None = None) -> Value:
    """The value of `quosure`, with `columns` as variables. The result may be unboxed."""
    return evaluate(quosure.expr, data_mask({} if columns is None else columns, quosure.env))


def _pronoun_lookup(pronoun: List, name: str, is_data: bool) -> Value:
    if not len(pronoun) or not isinstance(pronoun.data[0], Env):
        raise abort("Can't subset `.data` outside of a data mask context.")
    env = pronoun.data[0]
    if is_data and name not in env.vars:
        raise abort(f"Column `{name}` not found in `.data`.")
    return lookup(name, env)


for _operator in ("$", "[["):

    @builtin("x, i, ...", method=(_operator, "rlang_data_pronoun"))
    def column_of_mask(x: List, i: str) -> Value:
        """A column of the data being masked."""
        return _pronoun_lookup(x, i, True)

    @builtin("x, i, ...", method=(_operator, "rlang_ctxt_pronoun"))
    def variable_beyond_mask(x: List, i: str) -> Value:
        """A variable, even if a column has its name."""
        return _pronoun_lookup(x, i, False)


constant(".data", lambda: make_list([], classes="rlang_data_pronoun"))
constant(".env", lambda: make_list([], classes="rlang_ctxt_pronoun"))


@builtin("expr, data = NULL, env", name="eval_tidy", visible=None)
def evaluate_in_mask(expr: Value, data: Value, env: Env | None, context: Context) -> Value:
    """Evaluates an expression or quosure with the columns of data as variables."""
    columns = dict(data.vars) if isinstance(data, Env) else {k: v for k, v in reversed(as_list(data).items()) if k}
    return eval_tidy(as_quosure(expr, env or context.caller), columns)


@builtin("expr, env", name="inject", visible=None)
def evaluate_injected(expr: Promise, env: Env | None) -> Value:
    """Evaluates an expression after injecting into it with `!!` and `!!!`."""
    scope = env or expr.env or current().global_env
    return evaluate(inject(expr.expr, scope), scope)
