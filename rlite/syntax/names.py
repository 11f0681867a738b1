"""Which names can be written without backticks."""

from __future__ import annotations

import re

from rlite.formatting.text import escape

RESERVED = frozenset(
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN "  # noqa: SIM905
    "NA NA_integer_ NA_real_ NA_character_ NA_complex_".split()
)
_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")


def is_syntactic(name: str) -> bool:
    return _NAME.fullmatch(name) is not None and name not in RESERVED


def quote_name(name: str) -> str:
    """`name`, between backticks if it needs them."""
    return name if not name or is_syntactic(name) else escape(name, "`")
