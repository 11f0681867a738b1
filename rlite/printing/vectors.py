"""Atomic vectors, wrapped to the width of the console."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.formatting.text import pad, pad_all, widest
from rlite.printing.cells import PrintStyle, format_cells, label_text
from rlite.values import Vector, names_vector


def omitted_line(what: str) -> str:
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {what} ]"


def vector_lines(vector: Vector, style: PrintStyle) -> list[str]:
    """`vector` with its names above it, or with the index of each line's first element."""
    names, size = names_vector(vector), len(vector)
    if not size:
        return [f"{'' if names is None else 'named '}{'numeric' if vector.kind == 'double' else vector.kind}(0)"]
    shown = size if size <= style.max + 1 else style.max
    cells = format_cells(Vector(vector.kind, vector.data[:shown]), style)
    if names is None:
        lines = _indexed_lines(
            pad_all(cells, "left" if vector.kind == "character" and not style.right else "right"), style
        )
    else:
        lines = named_lines(names.data[:shown].tolist(), cells, style)
    return lines if shown == size else [*lines, omitted_line(f"{size - shown} entries")]


def _indexed_lines(cells: list[str], style: PrintStyle) -> list[str]:
    index_width, gap = len(str(len(cells))) + 2, " " * style.gap
    per_line = max((style.width - index_width) // max(widest(cells[:1]) + style.gap, 1), 1)
    return [
        f"[{start + 1}]".rjust(index_width) + gap + gap.join(cells[start : start + per_line])
        for start in range(0, len(cells), per_line)
    ]


def named_lines(names: Sequence[str | None], cells: Sequence[str], style: PrintStyle) -> list[str]:
    """Rows of names above rows of cells, all in columns of one width."""
    labels = [label_text(name) for name in names]
    width, gap = max(widest(labels), widest(cells)), " " * style.gap
    per_line = max(style.width // max(width + style.gap, 1), 1)
    return [
        "".join([pad(text, width) + gap for text in row[start : start + per_line]])
        for start in range(0, len(cells), per_line)
        for row in (labels, cells)
    ]
