"""What ggplot2 says while it works. Its messages are folded to the width of the console."""

from __future__ import annotations

from textwrap import wrap

from rlite.evaluator import current, option, rcall
from rlite.library.rlang.errors import abort, deprecate
from rlite.values import RError, Value, as_int, make_call, warn

_BULLETS = ("ℹ ", "✖ ", "! ", "• ")


def _folded(lines: tuple[str, ...]) -> list[str]:
    width = as_int(option("width", 80)) - 1
    return [
        "\n".join(wrap(line, width, subsequent_indent="  " * line.startswith(_BULLETS), break_on_hyphens=False))
        for line in "\n".join(lines).split("\n")
    ]


def inform(*lines: str) -> None:
    rcall("rlang::inform", "\n".join(_folded(lines)))


def caution(*lines: str, call: Value = None) -> None:
    warn("\n".join(_folded(lines)), call)


def deprecated(headline: str, instead: str = "") -> None:
    deprecate(*_folded((headline, f"ℹ Please use {instead} instead.") if instead else (headline,)))


def refusal(*lines: str, within: str = "") -> RError:
    """The error to raise, in the name of the function `within` if the fault is not the running one's."""
    error = abort(*_folded(lines))
    error.call = make_call(within) if within else error.call
    return error


def current_call() -> Value:
    """Kept with a part of a plot, for the warnings that come when it is drawn."""
    return current().stack[-1].call
