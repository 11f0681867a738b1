"""The text of each element of a vector, before any layout."""

from __future__ import annotations

from typing import NamedTuple

from rlite.formatting.numbers import choose_style, format_complex
from rlite.formatting.text import escape
from rlite.values import AnyVector, Call, List, Value, Vector, box, inherits, is_factor, type_of


class PrintStyle(NamedTuple):
    """The arguments of `print.default` and the options behind them."""

    digits: int = 7
    scipen: int = 0
    width: int = 80
    max: int = 99999
    quote: bool = True
    right: bool = False
    gap: int = 1
    na: str | None = None
    keep_source: bool = False


def format_cells(vector: AnyVector, style: PrintStyle) -> list[str]:
    """Each element in the notation that they share, unpadded."""
    if isinstance(vector, List):
        return [_summarise(item, style) for item in vector.data]
    items, kind = vector.tolist(), vector.kind
    na = style.na if style.na is not None else "<NA>" if kind == "character" and not style.quote else "NA"
    if kind == "double":
        notation = choose_style(items, style.digits, style.scipen)
        cells = [notation.apply(item, na) for item in items]
        return (
            cells
            if max(map(len, cells), default=0) >= notation.width
            else [cell.rjust(notation.width) for cell in cells]
        )
    if kind == "complex":
        return format_complex(items, style.digits, style.scipen, na=na)
    if kind == "character":
        quote = '"' if style.quote else ""
        return [na if item is None else escape(item, quote) for item in items]
    if kind == "raw":
        return [f"{item:02x}" for item in items]
    return [na if item is None else str(item).upper() for item in items]


def label_text(label: str | None) -> str:
    return "<NA>" if label is None else escape(label)


def _summarise(item: Value, style: PrintStyle) -> str:
    """An element of a list that is printed as a matrix."""
    item = box(item)
    if isinstance(item, Vector) and len(item) == 1 and not is_factor(item):
        return format_cells(item, style)[0]
    if isinstance(item, Vector | List):
        kind = next((name for name in ("factor", "data.frame") if inherits(item, name)), item.kind)
        return f"{'numeric' if kind == 'double' else kind},{len(item)}"
    return (
        "expression"
        if isinstance(item, Call)
        else {"NULL": "NULL", "environment": "<environment>"}.get(type_of(item), "?")
    )
