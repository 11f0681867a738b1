"""From a built plot to a chart on the current device, or in a file."""

from __future__ import annotations

from typing import Any

from rlite.evaluator import builtin
from rlite.library.ggplot2.build import BuiltPlot, Layer
from rlite.library.ggplot2.coordinates import View
from rlite.library.ggplot2.geom_drawing import DRAWERS
from rlite.library.ggplot2.geoms import GEOMS
from rlite.library.ggplot2.labellers import strip_labels
from rlite.library.ggplot2.legends import guide_settings, legends, title_of
from rlite.library.ggplot2.objects import Fields, Options, fields
from rlite.library.ggplot2.plot import remember
from rlite.library.ggplot2.sketch import LINE_POINTS, Sketch, font_face
from rlite.library.ggplot2.table import Table
from rlite.library.ggplot2.themes import plot_theme, resolve
from rlite.library.ggplot2.wording import title_wording, wording
from rlite.library.graphics.arguments import dashes_of
from rlite.library.grdevices.colours import colours_of
from rlite.library.grdevices.devices import active_device, show_page
from rlite.library.grid.units import in_points
from rlite.render.chart import Axis, Chart, Facets, Label, Mark, Panel
from rlite.render.page import Lines, Stroke
from rlite.values import List, Value, as_doubles, as_strings, box, type_of
from rlite.values.arrays import np

_ELEMENTS = """text axis.text.x axis.text.y axis.title.x axis.title.y legend.text legend.title strip.text.x strip.text.y
plot.title plot.subtitle plot.caption plot.tag axis.line.x axis.line.y panel.grid.major.x panel.grid.major.y
panel.grid.minor.x panel.grid.minor.y panel.background panel.border plot.background legend.background legend.key
strip.background.x strip.background.y""".split()
_SIDES = ("left", "right", "top", "bottom")
#: Geoms whose lines break at a missing value, so their rows stay.
_BROKEN = ("path", "line", "step", "contour", "quantile", "ribbon", "area", "density", "smooth")


def _properties(own: Fields | None) -> dict[str, Any] | None:
    if own is None:
        return None
    options = Options(own)
    style: dict[str, Any] = {name: colours_of(own[name])[0] for name in ("colour", "fill") if name in own}
    if "face" not in own:
        return style | {
            "linewidth": options.number("linewidth") * LINE_POINTS,
            "dashes": dashes_of(box(own["linetype"]).tolist()[0]),
        }
    style |= {name: options.number(name) for name in ("size", "angle", "hjust") if name in own}
    return style | {
        "family": options.text("family"),
        "face": font_face(box(own["face"]).tolist()[0]),
        "size": max(style["size"], 1),
    }


def _theme(plot: BuiltPlot) -> dict[str, Any]:
    elements = plot_theme(plot.parts["theme"])
    theme: dict[str, Any] = {name: _properties(resolve(elements, name)) for name in _ELEMENTS}
    theme |= {f"axis.ticks.major.{axis}": _properties(resolve(elements, f"axis.ticks.{axis}")) for axis in "xy"}
    theme["text"] = theme["text"] or {}
    for name in ("legend.key.size", "panel.spacing.x", "panel.spacing.y"):
        theme[name] = float(in_points(resolve(elements, name) or 5.5)[0])
    theme["plot.margin"] = np.resize(in_points(elements["plot.margin"] or 0.0), 4).tolist()
    position, anchor = elements["legend.position"], elements.get("legend.justification")
    if type_of(position) != "character" or position == "inside":
        inside = position if type_of(position) != "character" else elements.get("legend.position.inside")
        theme["legend.position.inside"] = tuple(np.resize(as_doubles(inside or 0.5), 2).tolist())
        words = {"left": 0.0, "bottom": 0.0, "right": 1.0, "top": 1.0}
        shares = (
            [words.get(word, 0.5) for word in as_strings(anchor)]
            if type_of(anchor) == "character"
            else as_doubles(anchor or 0.5)
        )
        theme["legend.justification.inside"], position = tuple(np.resize(shares, 2).tolist()), "inside"
    theme["legend.position"] = position if position in (*_SIDES, "inside") else "none"
    for name in ("legend.direction", "legend.box"):
        if elements.get(name) in ("horizontal", "vertical"):
            theme[name] = elements[name]
    theme["aspect"] = Options(elements).number("aspect.ratio")
    return theme


def _drawable(layer: Layer) -> Table:
    """The rows that have all they need to be drawn, turned upright."""
    table, geom, owner = layer.table.flipped(layer.flipped), GEOMS[layer.geom], layer.parts["constructor"]
    owner = owner if owner in ("geom_col",) else f"geom_{layer.geom}"
    if layer.geom in _BROKEN:
        if layer.geom in ("path", "line") and table.size:
            missing = table.incomplete(["x", "y"])
            ends = [
                int(np.argmin(gaps) + np.argmin(gaps[::-1])) if not gaps.all() else len(gaps)
                for gaps in (missing[rows] for rows in table.rows_by("group"))
            ]
            layer.report_removed(sum(ends), False, owner)
        return table
    needed = [*geom.required.split(), *geom.optional.split()]
    needed = [name for name in needed if layer.geom != "pointrange" or name in ("x", "y")]
    needed += {
        "point": ["size", "shape", "colour"],
        "bar": ["xmin", "xmax", "ymin", "ymax"],
        "tile": ["xmin", "xmax", "ymin", "ymax"],
        "raster": ["xmin", "xmax", "ymin", "ymax"],
    }.get(layer.geom, [])
    return layer.without_missing(table, needed, False, owner)


def _polar_grid(view: View, theme: dict[str, Any]) -> list[Mark]:
    turns, radii, marks = view.across.axis(), view.up.axis(), list[Mark]()
    spokes, rings, text = theme["panel.grid.major.x"], theme["panel.grid.major.y"], theme["axis.text.x"]
    if spokes and turns.ticks:
        marks.append(
            Lines(
                [view.around(np.full(2, turn), np.array([0, 0.45])) for turn in turns.ticks],
                Stroke([spokes["colour"]], [spokes["linewidth"]]),
            )
        )
    if rings:
        circles = [
            view.around(np.linspace(0, 1, 100), radius) for radius in (*(0.4 * tick for tick in radii.ticks), 0.45)
        ]
        marks.append(Lines(circles, Stroke([rings["colour"]], [rings["linewidth"]])))
    labels = dict(zip(turns.ticks, turns.labels))
    if 0 in labels and 1 in labels:
        labels[0] += "/" + labels.pop(1)
    return marks + [
        Label(*view.around(np.array(turn), 0.45), label, text["size"], text["colour"])
        for turn, label in labels.items()
        if text
    ]


def _panel(plot: BuiltPlot, view: View, marks: list[Mark], theme: dict[str, Any]) -> Panel:
    if view.kind == "polar":
        radii = view.up.axis()
        return Panel(
            Axis(), Axis([0.5 + 0.4 * tick for tick in radii.ticks], radii.labels), _polar_grid(view, theme) + marks, {}
        )
    axes, opposite = [], {}
    for extent, side in ((view.across, "top"), (view.up, "right")):
        axis = extent.axis()
        if (second := extent.second_axis()) is not None:
            opposite[side] = second
        axes.append(
            axis._replace(labels=[""] * len(axis.ticks))
            if guide_settings(plot, extent.scale.aesthetic)["kind"] == "none"
            else axis
        )
    return Panel(axes[0], axes[1], marks, opposite)


def _facets(plot: BuiltPlot, views: list[View]) -> Facets:
    layout, options = plot.layout, plot.layout.options
    if not layout.variables:
        return Facets()
    rows, columns = (
        ["\n".join(map(wording, lines)) for lines in strip_labels(options["labeller"], values, side)]
        for values, side in zip(layout.sides, ("rows", "cols"))
    )
    shape = (max(panel.row for panel in layout.panels) + 1, max(panel.column for panel in layout.panels) + 1)
    free_across, free_up = layout.free[::-1] if views[0].is_swapped else layout.free
    scales = "free" if free_across and free_up else "free_x" if free_across else "free_y" if free_up else "fixed"
    if layout.kind == "wrap":
        return Facets("wrap", shape, (), columns, scales, layout.is_vertical, options.flag("as.table", True))
    space = options.text("space", "fixed")
    widths = [float(np.ptp(view.across.span)) if space in ("free", "free_x") else 1.0 for view in views[: shape[1]]]
    heights = [float(np.ptp(view.up.span)) if space in ("free", "free_y") else 1.0 for view in views[:: shape[1]]]
    return Facets("grid", shape, rows, columns, scales, space=None if space == "fixed" else {"x": widths, "y": heights})


def views_of(plot: BuiltPlot) -> list[View]:
    coord, panels = Options(fields(plot.parts["coordinates"])), plot.layout.panels
    by_scales: dict[tuple[int, int], View] = {}
    for number, panel in enumerate(panels):
        if panel.scales not in by_scales:
            by_scales[panel.scales] = View(plot.scales_of(number), coord)
    return [by_scales[panel.scales] for panel in panels]


def _titles(plot: BuiltPlot, view: View, labels: Fields) -> dict[str, str]:
    titles = {name: labels.get(name) for name in ("title", "subtitle", "caption", "tag")}
    for place, side, aesthetic in zip("xy", ("top", "right"), "yx" if view.is_swapped else "xy"):
        titles[place] = title_of(plot, aesthetic, labels)
        second = fields(plot.scales[aesthetic].options["sec.axis"]) if aesthetic in plot.scales else {}
        titles[side] = second.get("name", titles[place] if second.get("copies") else None)
    return {name: text for name, title in titles.items() if (text := title_wording(title))}


def make_chart(value: Value, width: float, height: float) -> Chart:
    plot = BuiltPlot(value)
    with np.errstate(all="ignore"):
        theme, views, labels = _theme(plot), views_of(plot), plot.labels()
        marks: list[list[Mark]] = [[] for _ in views]
        for layer in plot.layers:
            for table in _drawable(layer).split("PANEL"):
                number = int(table["PANEL"][0]) - 1
                sketch = Sketch(views[number].place, views[number].is_linear, layer.options, layer.flipped)
                DRAWERS[layer.geom](sketch, table, views[number])
                marks[number] += sketch.marks
        panels = [_panel(plot, view, own, theme) for view, own in zip(views, marks)]
        guides = legends(plot, labels) if theme["legend.position"] != "none" else []
    for axis in "xy":
        angle = Options(guide_settings(plot, axis)).number("angle")
        if angle is not None and theme[f"axis.text.{axis}"]:
            theme[f"axis.text.{axis}"] |= {"angle": angle, "hjust": float(angle > 0)}
    if views[0].kind == "polar":
        theme |= dict.fromkeys(name for name in theme if name.startswith("panel.grid"))
    aspect, clipped = theme.pop("aspect") or views[0].aspect(), views[0].coord.text("clip", "on") != "off"
    return Chart(
        width, height, panels, _facets(plot, views), _titles(plot, views[0], labels), guides, theme, aspect, clipped
    )


@builtin("x, newpage, vp = NULL, ...", name=("print.ggplot", "plot.ggplot"), visible=False, ignore="newpage")
def print_plot(x: List) -> List:
    """Draws a plot on the current device."""
    device = active_device()
    show_page(make_chart(remember(x), device.width, device.height))
    return x
