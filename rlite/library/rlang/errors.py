"""Errors and messages in the tidyverse's style: a headline, then bullets."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import wrap

from rlite.evaluator import (
    Context,
    Dots,
    Promise,
    Strings,
    Thunk,
    builtin,
    current,
    library_function,
    option,
    rcall,
    session_state,
)
from rlite.syntax import is_syntactic
from rlite.values import (
    Call,
    Function,
    List,
    RError,
    Symbol,
    Value,
    as_int,
    as_strings,
    attrs_of,
    box,
    class_of,
    dim_of,
    inherits,
    is_frame,
    is_object,
    length,
    make_list,
    names_of,
    type_of,
    warn,
)
from rlite.values.errors import THIS_CALL

_BULLETS = {"i": "ℹ ", "x": "✖ ", "v": "✔ ", "*": "• ", "!": "! ", ">": "→ ", " ": "  "}


def generic_call(record: object) -> Value:
    """The call that a builtin's errors name: that of the generic, not of the method."""
    return Call(Symbol(record.generic), record.call.args, record.call.tags) if type(record) is Context else THIS_CALL


def abort(*lines: str) -> RError:
    """The error to raise; lines after the first carry their own bullets."""
    return RError("\n".join(lines), generic_call(current().stack[-1] if current().stack else None), ("rlang_error",))


def caused_by(kind: str, message: str, call: Value) -> list[str]:
    """The lines that tell of the "error" or "warning" behind another."""
    function = call.name if type(call) is Call else ""
    place = f" in `{function}{'()' * is_syntactic(function)}`" if function else ""
    return [f"Caused by {kind}{place}:", message if message.startswith("ℹ ") else f"! {message}"]


class _Deprecations(set[str]):
    """The notices that this session has given."""


def deprecate(*lines: str) -> None:
    """Warns, once in a session, that something is deprecated."""
    given = session_state(_Deprecations)
    if lines[0] not in given:
        given.add(lines[0])
        warn("\n".join(lines), None)


def warn_wrapped(headline: str, *lines: str) -> None:
    """Warns, with the first line wrapped to the console's width."""
    warn("\n".join([*wrap(headline, as_int(option("width")) - 1, break_on_hyphens=False), *lines]), None)


def listing(items: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, or `a, b, and c`."""
    return f" {last} ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, {last} {items[-1]}"


def describe(value: Value) -> str:
    """What `value` is, for a message: "a character vector"."""
    kind = type_of(value)
    if value is None or isinstance(value, Function):
        return "`NULL`" if value is None else "a function"
    if is_frame(value):
        return "a tibble" if inherits(value, "tbl_df") else "a data frame"
    if is_object(value):
        return f"a <{class_of(value)[0]}> object"
    if kind in ("list", "symbol", "language", "environment"):
        return {"language": "a call", "environment": "an environment"}.get(kind, f"a {kind}")
    if length(value) == 1 and not attrs_of(value) and kind != "raw":
        item, text = box(value).tolist()[0], as_strings(value)[0]
        if item is None or kind == "logical":
            return f"`{text or 'NA'}`"
        return f'the string "{text}"' if kind == "character" else f"the number {text}"
    return f"{'an' if kind == 'integer' else 'a'} {kind} {'matrix' if dim_of(value) else 'vector'}"


def check_dots_empty(dots: Dots) -> None:
    if len(dots):
        shown = [f"• {name or f'..{number}'}" for number, name in enumerate(dots.names, 1)]
        raise abort("`...` must be empty.", f"✖ Problematic argument{'s' * (len(dots) > 1)}:", *shown)


def _condition(message: Value, classes: Sequence[str], fields: Dots) -> List:
    lines = [text or "" for text in as_strings(message)]
    marks = names_of(message) or ["", *["*"] * len(lines)]
    text = "\n".join(_BULLETS.get(mark, "") + line for mark, line in zip(marks, lines))
    return make_list({"message": text, **fields.named(), "call": None}, classes=[*classes, "condition"])


@builtin("message = NULL, class = NULL, ..., call", name="abort", ignore="call")
def signal_error(message: Value, class_: Value, fields: Dots) -> None:
    """Signals an error of the given class, with bullets after its first line."""
    condition = _condition(message, [*as_strings(class_), "rlang_error", "error"], fields)
    error = RError(condition.get("message"), None)
    error.condition = condition
    raise error


@builtin("message = NULL, class = NULL, ...", name="warn", visible=False)
def signal_warning(message: Value, class_: Value, fields: Dots) -> None:
    """Signals a warning of the given class."""
    condition = _condition(message, [*as_strings(class_), "rlang_warning", "warning"], fields)
    current().conditions.warn(condition.get("message"), None, condition)


@builtin("message = NULL, class = NULL, ...", visible=False)
def inform(message: Value, class_: Value, fields: Dots) -> None:
    """Signals a message of the given class."""
    condition = _condition(message, [*as_strings(class_), "rlang_message", "message"], fields)
    current().conditions.message(condition.get("message") + "\n", condition)


@builtin("expr, classes = 'condition'")
def catch_cnd(expr: Promise, classes: Strings) -> Value:
    """The first condition that the code signals, or NULL."""
    handlers = {name: library_function("identity") for name in classes if name}
    caught = rcall("tryCatch", Promise(Thunk(lambda: List([expr.force()])), current().global_env), **handlers)
    return caught if inherits(caught, "condition") else None
