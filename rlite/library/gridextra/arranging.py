"""Several plots on one page."""

from __future__ import annotations

from rlite.evaluator import Dots, builtin, call_function, library_function, rcall, write_lines
from rlite.library.ggplot2.drawing import make_chart
from rlite.library.ggplot2.facets import grid_shape
from rlite.library.ggplot2.objects import Options, fields
from rlite.library.ggplot2.sketch import font_face
from rlite.library.ggplot2.wording import title_wording
from rlite.library.grdevices.colours import colours_of
from rlite.library.grdevices.devices import active_device, show_page
from rlite.library.grid.units import in_points
from rlite.render.chart import Arrangement, Label
from rlite.values import Array, List, RError, Value, as_matrix, inherits, make_frame, make_list
from rlite.values.arrays import np

_FORMALS = (
    "..., grobs = NULL, layout_matrix = NULL, vp = NULL, name, as.table = TRUE, respect, clip, nrow = NULL, ncol = NULL, "
    "widths = NULL, heights = NULL, top = NULL, bottom = NULL, left = NULL, right = NULL, padding, newpage"
)
_COSMETIC = "name respect clip padding newpage"


@builtin(_FORMALS, ignore=_COSMETIC)
def arrangeGrob(
    dots: Dots,
    grobs: List | None,
    layout_matrix: Value,
    as_table: bool,
    nrow: int | None,
    ncol: int | None,
    widths: Value,
    heights: Value,
    top: Value,
    bottom: Value,
    left: Value,
    right: Value,
) -> List:
    """Arranges plots in rows and columns, without drawing them."""
    parts = dots.values if grobs is None else grobs.data
    if not parts or not all(inherits(part, "ggplot", "grob") for part in parts):
        raise RError("only 'grobs' allowed in \"gList\"")
    if layout_matrix is not None:
        cells = as_matrix(layout_matrix)
    else:
        nrow, ncol = nrow or len(in_points(heights)), ncol or len(in_points(widths))
        if nrow and ncol and nrow * ncol < len(parts):
            raise RError("nrow * ncol >= n is not TRUE")
        shape = grid_shape(len(parts), nrow, ncol)
        shape = shape if nrow or ncol or len(parts) > 6 else shape[::-1]
        cells = np.arange(shape[0] * shape[1], dtype=float).reshape(shape, order="C" if as_table else "F")
    settings = {"grobs": List(list(parts)), "cells": cells, "widths": widths, "heights": heights}
    settings |= {"top": top, "bottom": bottom, "left": left, "right": right}
    return make_list(settings, classes=("gtable", "gTree", "grob", "gDesc"))


def _label(value: Value, x: float, y: float, angle: float) -> Label:
    text = fields(value) if inherits(value, "text") else {"label": value, "rot": angle}
    style = Options(fields(text.get("gp")))
    size, face = style.number("fontsize", 12) * style.number("cex", 1), font_face(style["fontface"] or style["font"])
    return Label(
        x, y, title_wording(text["label"]), size, colours_of(style["col"] or "black")[0], angle=text["rot"], face=face
    )


def _edges(sizes: Value, count: int, start: float, end: float) -> Array:
    shares = np.ones(count) if sizes is None else np.resize(in_points(sizes), count)
    return start + (end - start) * np.append(0, np.cumsum(shares)) / shares.sum()


def _page(table: List, width: float, height: float) -> Arrangement:
    page, own = Arrangement(width, height), fields(table)
    room = dict.fromkeys(("top", "bottom", "left", "right"), 0.0)
    for side in [side for side in room if own[side] is not None]:
        label, is_level = (
            _label(own[side], 0.5, 0.5, {"left": 90, "right": -90}.get(side, 0)),
            side in ("top", "bottom"),
        )
        room[side] = (label.size * 1.2 * (label.text.count("\n") + 1) + 7) / 72 / (height if is_level else width)
        middle = room[side] / 2 if side in ("bottom", "left") else 1 - room[side] / 2
        page.labels.append(label._replace(y=middle) if is_level else label._replace(x=middle))
    cells = as_matrix(own["cells"])
    x = _edges(own["widths"], cells.shape[1], room["left"], 1 - room["right"])
    y = _edges(own["heights"], cells.shape[0], 1 - room["top"], room["bottom"])
    for part, number in zip(own["grobs"].data, np.unique(cells[~np.isnan(cells)])):
        rows, columns = np.nonzero(cells == number)
        left, right, bottom, top = region = (x[columns.min()], x[columns.max() + 1], y[rows.max() + 1], y[rows.min()])
        if inherits(part, "text"):
            page.labels.append(_label(part, (left + right) / 2, (bottom + top) / 2, 0))
        elif inherits(part, "ggplot", "gtable"):
            draw = make_chart if inherits(part, "ggplot") else _page
            page.parts.append((draw(part, (right - left) * width, (top - bottom) * height), region))
    return page


@builtin("x, ...", method=("plot", "gtable"), visible=False)
def draw_arrangement(x: List) -> List:
    """Draws an arrangement of plots."""
    device = active_device()
    show_page(_page(x, device.width, device.height))
    return x


@builtin("...", name="grid.arrange", visible=False)
def grid_arrange(dots: Dots) -> List:
    """Draws plots in rows and columns on one page."""
    return draw_arrangement(call_function(library_function("arrangeGrob"), dots.values, dots.tags))


@builtin("x, ...", method=("print", "gtable"), visible=False)
def print_arrangement(x: List) -> List:
    """Lists the cells of an arrangement."""
    own = fields(x)
    cells, rows = as_matrix(own["cells"]), []
    sides = [side for side in ("top", "bottom", "left", "right") if own[side] is not None]
    down, across = 1 + ("top" in sides), 1 + ("left" in sides)
    for part, number in zip(own["grobs"].data, np.unique(cells[~np.isnan(cells)])):
        at = np.nonzero(cells == number)
        kind = "layout" if inherits(part, "ggplot") else "arrange"
        rows.append(
            (
                f"({at[0].min() + down}-{at[0].max() + down},{at[1].min() + across}-{at[1].max() + across})",
                f"gtable[{kind}]",
            )
        )
    shape = (cells.shape[0] + down - 1 + ("bottom" in sides), cells.shape[1] + across - 1 + ("right" in sides))
    write_lines([f'TableGrob ({shape[0]} x {shape[1]}) "arrange": {len(rows) + len(sides)} grobs'])
    places, grobs = map(list, zip(*rows))
    rcall(
        "print",
        make_frame({"z": np.arange(1, len(rows) + 1), "cells": places, "name": ["arrange"] * len(rows), "grob": grobs}),
    )
    return x
