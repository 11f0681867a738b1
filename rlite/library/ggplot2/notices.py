"""What ggplot2 says while it works. Its messages are folded to the width of the console."""

from __future__ import annotations

from textwrap import wrap

from rlite.evaluator import message, option
from rlite.library.rlang.errors import abort
from rlite.values import RError, as_int, warn

_BULLETS = ("ℹ ", "✖ ", "! ", "• ")


def _folded(lines: tuple[str, ...]) -> list[str]:
    width = as_int(option("width", 80)) - 1
    return [
        "\n".join(wrap(line, width, subsequent_indent="  " * line.startswith(_BULLETS), break_on_hyphens=False))
        for line in "\n".join(lines).split("\n")
    ]


def inform(*lines: str) -> None:
    message("\n".join(_folded(lines)))


def caution(*lines: str) -> None:
    warn("\n".join(_folded(lines)), None)


def refusal(*lines: str) -> RError:
    return abort(*_folded(lines))
