"""What a document being replayed shares with R code: default chunk options, and the text of inline code."""

from __future__ import annotations

import math
from functools import partial

from rlite.evaluator import Builtin, Dots, Invisible, Strings, constant, evaluate_text, option, rcall, session_state
from rlite.formatting.numbers import format_number
from rlite.values import List, Value, as_doubles, as_int, as_strings, is_object, make_list, type_of


class ChunkDefaults:
    """What `opts_chunk$set` has set, over the `initial` settings."""

    initial = """list(
        eval = TRUE, echo = TRUE, results = "markup", tidy = FALSE, collapse = FALSE, prompt = FALSE, comment = "##",
        highlight = TRUE, size = "normalsize", background = "#F7F7F7", cache = FALSE, cache.path = "cache/",
        fig.keep = "high", fig.show = "asis", fig.align = "default", fig.path = "figure/", dpi = 72, fig.width = 7,
        fig.height = 7, fig.env = "figure", fig.lp = "fig:", fig.pos = "", fig.retina = 1, warning = TRUE,
        error = TRUE, message = TRUE, engine = "R", split = FALSE, include = TRUE, purl = TRUE)"""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}


def _store(initial: str) -> type[ChunkDefaults]:
    """A further set of settings. They style a rendered page, so replay does not act on them."""
    return type("Settings", (ChunkDefaults,), {"initial": initial})


def _settings_object(store: type[ChunkDefaults]) -> Value:
    def settings(default: bool = False) -> dict[str, Value]:
        initial = dict(evaluate_text(store.initial, rcall("baseenv")).items())
        return initial if default else initial | session_state(store).values

    def get(name: Strings | None, default: bool) -> Value:
        """The setting of that name, a list of those named, or all of them."""
        values = settings(default)
        if name is None:
            return make_list(values)
        chosen = {each or "": values.get(each or "") for each in name}
        return chosen[name[0] or ""] if len(name) == 1 else make_list(chosen)

    def set_(dots: Dots) -> Value:
        """Changes settings, and gives their earlier values."""
        listed = len(dots) == 1 and not dots.tags and isinstance(dots.values[0], List)
        changes, old = dict(dots.values[0].items()) if listed else dots.named(), settings()
        session_state(store).values.update(changes)
        return Invisible(make_list({name: old.get(name) for name in changes}))

    def restore(target: List | None) -> Value:
        """Goes back to the given settings, or to the initial ones."""
        session_state(store).values = dict(target.items()) if target else {}
        return Invisible()

    return {
        "get": Builtin("get", "knitr", "name, default = FALSE", get),
        "set": Builtin("set", "knitr", "...", set_),
        "restore": Builtin("restore", "knitr", "target", restore),
    }


_HOOKS = ", ".join(
    f"{name} = function(x, options) x"
    for name in ("source", "output", "warning", "message", "error", "plot", "inline", "chunk", "text", "document")
)
_STORES: dict[str, type[ChunkDefaults]] = {
    **dict.fromkeys(["opts_chunk", "opts_current"], ChunkDefaults),
    **{name: _store("list()") for name in ("opts_hooks", "opts_template", "knit_engines")},
    "opts_knit": _store("list(progress = TRUE, verbose = FALSE, global.device = FALSE, global.par = FALSE)"),
    "knit_hooks": _store(f"list({_HOOKS})"),
}
for _name, _kind in _STORES.items():
    constant(_name, partial(_settings_object, _kind))


def _inline_number(number: float) -> str:
    digits, scipen = as_int(option("digits")), as_int(option("scipen"))
    if not math.isfinite(number) or number == 0:
        return as_strings(number)[0] or "NA"
    exponent = math.floor(math.log10(abs(number)))
    if abs(exponent) < scipen + 4:
        return format_number(round(number, digits), 15, scipen)
    mantissa = format_number(round(number / 10.0**exponent, digits), 15)
    return f"{mantissa} × 10^{exponent}"


def inline_text(value: Value) -> str:
    """A value as it stands in prose: numbers are rounded to `digits` decimals, and elements joined by commas."""
    if type_of(value) == "double" and not is_object(value):
        return ", ".join(map(_inline_number, as_doubles(value).tolist()))
    return ", ".join("NA" if text is None else text for text in as_strings(rcall("as.character", value)))
