"""Labels as matplotlib's markup: text as typed, and plotmath expressions as mathematics."""

from __future__ import annotations

import re

from rlite.library.graphics.plotmath import BIG, SPACED, SYMBOLS, labels_of
from rlite.render.chart import Wording, as_typed
from rlite.syntax import deparse
from rlite.values import Call, Symbol, Value, as_strings

_WRAPPERS = {
    **{"sqrt": "sqrt", "bar": "overline", "hat": "hat", "widehat": "widehat", "tilde": "tilde", "dot": "dot"},
    **{
        "widetilde": "widetilde",
        "bold": "mathbf",
        "italic": "mathit",
        "bolditalic": "mathbfit",
        "plain": "mathregular",
    },
}
_ESCAPES = {" ": r"\ ", "\n": r"\ ", "\\": r"\backslash ", "^": "ˆ", "~": "∼", "'": "′", "-": "‐", '"': "″", "`": "‘"}


def _literal(text: str) -> str:
    return re.sub(
        r"[^A-Za-z0-9]",
        lambda found: _ESCAPES.get(found[0]) or ("\\" + found[0] if found[0] in "$%#_{}" else "{" + found[0] + "}"),
        text,
    )


def _math(expr: Value) -> str:
    if type(expr) is Symbol:
        return _literal(SYMBOLS.get(expr.name, expr.name))
    if type(expr) is not Call:
        return _literal(next(iter(as_strings(expr)), "") or "")
    name, parts = expr.name, ["{" + (_math(arg) or r"\,") + "}" for arg in expr.args]
    if len(parts) == 2 and name in ("^", "["):
        return parts[0] + name.replace("[", "_") + parts[1]
    if len(parts) == 2 and name in ("frac", "over", "atop"):
        return (r"\genfrac{}{}{0}{0}" if name == "atop" else r"\dfrac") + "".join(parts)
    if name in ("paste", "*", "{", "displaystyle", "textstyle", "underline", "group", "bgroup", "scriptstyle"):
        return "".join(parts)
    if name in ("~", "/", ":", "list", *SPACED):
        sign = {"~": r"\ ", "list": r",\ "}.get(name) or (rf"\,{_literal(SPACED[name])}\," if name in SPACED else name)
        return sign + parts[0] if len(parts) == 1 and name != "list" else sign.join(parts)
    if name in _WRAPPERS and parts:
        return f"\\{_WRAPPERS[name]}{parts[0]}"
    if name in BIG and parts:
        return "{" + BIG[name] + "}" + "".join(mark + part for mark, part in zip("_^", parts[1:])) + parts[0]
    if name in ("abs", "phantom"):
        return f"|{''.join(parts)}|" if name == "abs" else r"\ " * len(deparse(expr.args[0]) if parts else "")
    return ("" if name == "(" else _math(expr.fn)) + "(" + r",\ ".join(parts) + ")"


def wording(label: Value) -> Wording:
    """One label as `labels_of` gives it."""
    if type(label) not in (Call, Symbol):
        return "NA" if label is None else as_typed(next(iter(as_strings(label)), "") or "")
    return rf"$\mathregular{{{_math(label) or chr(92) + ','}}}$"


def title_wording(value: Value) -> Wording:
    return next((wording(label) for label in labels_of(value)), "")
