"""What a document being replayed shares with R code: default chunk options, and the text of inline code."""

from __future__ import annotations

import math

from rlite.evaluator import Builtin, Dots, Invisible, constant, option, rcall, session_state
from rlite.formatting.numbers import format_number
from rlite.values import List, Value, as_doubles, as_int, as_strings, is_object, make_list, type_of


class ChunkDefaults:
    """What `opts_chunk$set` has set."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}


class _KnitOptions(ChunkDefaults):
    """What `opts_knit$set` has set."""


class _Hooks(ChunkDefaults):
    """What `knit_hooks$set` has set. Hooks style a rendered page, so replay does not run them."""


def _settings_object(store: type[ChunkDefaults]) -> Value:
    def get(name: str | None) -> Value:
        """The setting of that name, or all of them."""
        values = session_state(store).values
        return make_list(values) if name is None else values.get(name)

    def set_(dots: Dots) -> Value:
        """Changes settings."""
        listed = len(dots) == 1 and not dots.tags and isinstance(dots.values[0], List)
        session_state(store).values.update(dots.values[0].items() if listed else dots.named())
        return Invisible()

    return {"get": Builtin("get", "knitr", "name", get), "set": Builtin("set", "knitr", "...", set_)}


constant("opts_chunk", lambda: _settings_object(ChunkDefaults))
constant("opts_current", lambda: _settings_object(ChunkDefaults))
constant("opts_knit", lambda: _settings_object(_KnitOptions))
constant("knit_hooks", lambda: _settings_object(_Hooks))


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
