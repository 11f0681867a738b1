"""Taking calls and functions apart, and checking a function's own arguments."""

from __future__ import annotations

from rlite.evaluator import Context, LazyDots, Strings, builtin, evaluate, rcall, write_lines
from rlite.library.rlang.errors import abort, listing
from rlite.library.rlang.quosures import dynamic_dots, squash
from rlite.syntax import deparse_lines
from rlite.values import MISSING, Call, Function, List, Symbol, Value, as_strings, inherits, is_call, make_list, strings


def _head_name(call: Call) -> str | None:
    head = call.fn.args[1] if is_call(call.fn, "::") else call.fn
    return head.name if type(head) is Symbol else None


def _call(value: Value) -> Call:
    if type(value := squash(value)) is not Call:
        raise abort("`call` must be a defused call.")
    return value


@builtin("x, name = NULL, n = NULL", name="is_call")
def is_a_call(x: Value, name: Strings | None, n: int | None) -> bool:
    """Whether a value is a call and, if these are given, of one of the names and with n arguments."""
    return type(x) is Call and (name is None or _head_name(x) in name) and n in (None, len(x.args))


@builtin("x, name = NULL")
def is_symbol(x: Value, name: Strings | None) -> bool:
    """Whether a value is a symbol and, if names are given, one of them."""
    return type(x) is Symbol and (name is None or x.name in name)


@builtin("call")
def call_name(call: Value) -> str | None:
    """The name of the function that is called."""
    return _head_name(_call(call))


@builtin("call")
def call_args(call: Value) -> List:
    """The arguments of a call."""
    pairs = list(_call(call).tagged_args())
    return make_list([arg for _, arg in pairs], [tag for tag, _ in pairs])


@builtin(".call, ...")
def call_modify(call: Value, dots: LazyDots) -> Call:
    """A call with arguments added or replaced; `zap()` removes one."""
    pairs = list(_call(call).tagged_args())
    for name, value in dynamic_dots(dots):
        at = next((at for at, (tag, _) in enumerate(pairs) if name and tag == name), len(pairs))
        pairs[at : at + 1] = [] if inherits(value, "rlang_zap") else [(name, value)]
    return Call(_call(call).fn, [arg for _, arg in pairs], [tag for tag, _ in pairs])


@builtin("fn", name=("fn_fmls", "fn_body", "fn_env"))
def function_part(fn: Function, context: Context) -> Value:
    """The arguments, body or environment of a function."""
    part = rcall({"fn_fmls": "formals", "fn_body": "body", "fn_env": "environment"}[context.generic], fn)
    return Call(Symbol("{"), [part]) if context.generic == "fn_body" and not is_call(part, "{") else part


@builtin("x, ..., width = 80L")
def expr_deparse(x: Value, width: int) -> Value:
    """An expression as lines of text."""
    return strings(deparse_lines(x, width))


@builtin("x, ...", visible=False)
def expr_print(x: Value) -> Value:
    """Prints an expression."""
    write_lines(deparse_lines(x, 80))
    return x


@builtin("arg, values = NULL, ..., multiple = FALSE", name=("arg_match", "arg_match0"))
def arg_match(arg: Strings, values: Strings | None, multiple: bool, context: Context) -> Value:
    """The argument, which must be exactly one of the values; by default those are the argument's default."""
    name, frame = context.label("arg"), context.caller
    if values is None:
        default = frame.function.formals().get(name, MISSING) if hasattr(frame, "function") else MISSING
        if default is MISSING:
            raise abort("`values` must be given, unless `arg` is an argument with a default.")
        values = as_strings(evaluate(default, frame))
    chosen = arg[:1] if not multiple and set(arg) == set(values) else arg
    if len(chosen) != 1 and not multiple:
        raise abort(f"`{name}` must be length 1 or a permutation of `values`.")
    for text in chosen:
        if text not in values:
            options = listing([f'"{value}"' for value in values], "or")
            raise abort(f'`{name}` must be {"one of " * (len(values) > 1)}{options}, not "{text}".')
    return strings(chosen)


@builtin("x", visible=False, ignore="x")
def check_required(context: Context) -> bool:
    """Raises an error if the calling function was not given this argument."""
    if not context.supplied("x"):
        name = deparse_lines(context.call.args[0], 80)[0] if context.call.args else "x"
        raise abort(f"`{name}` is absent but must be supplied.")
    return True
