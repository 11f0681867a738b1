"""Laying a chart out with plotnine: panels, strips, axes, titles, legends and the theme.

plotnine sees only numbered placeholders under fixed column names, so it evaluates nothing that a user wrote.
"""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D
from plotnine._mpl.gridspec import p9GridSpec

from rlite.render.chart import Axis, Chart, Legend, Panel
from rlite.render.chart_marks import artists
from rlite.render.painter import font_for

#: plotnine has one guide for each aesthetic, so legends borrow these in turn.
_KEY_SLOTS, _BAR_SLOTS = ("shape", "linetype", "alpha", "size", "stroke"), ("fill", "color")


class _Plot(p9.ggplot):
    def _create_figure(self) -> None:
        """A figure that pyplot, and so any window system, knows nothing of."""
        self.figure = Figure()
        FigureCanvasAgg(self.figure)
        self._gridspec = p9GridSpec(1, 1, self.figure)


class _Keys(p9.geom_blank):
    """Draws nothing in the panels, and a legend's own marks in its keys."""

    DEFAULT_AES: ClassVar[dict[str, Any]] = dict.fromkeys([*_KEY_SLOTS, *_BAR_SLOTS])  # type: ignore[misc]
    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {**p9.geom_blank.DEFAULT_PARAMS, "keys": None}  # type: ignore[misc]

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        place = Affine2D().scale(da.width, da.height) + da.get_transform()
        for artist in lyr.geom.params["keys"](data, place):
            da.add_artist(artist)
        return da


def _numbered(count: int) -> Any:
    return pd.Categorical([str(number) for number in range(count)], [str(number) for number in range(count)])


def _faceted(chart: Chart) -> Any:
    facets = chart.facets
    frame = pd.DataFrame({"x": 0.5, "y": 0.5}, index=range(len(chart.panels)))
    if facets.kind == "null":
        return _Plot(frame)
    if facets.kind == "wrap":
        rows, columns = facets.shape
        wrap = p9.facet_wrap(
            "column",
            nrow=rows,
            ncol=columns,
            scales=facets.scales,
            as_table=facets.from_top,
            dir="v" if facets.vertical else "h",
            labeller=lambda number: facets.columns[int(number)],
        )
        return _Plot(frame.assign(column=_numbered(len(frame)))) + wrap
    rows, columns = np.divmod(np.arange(len(frame)), facets.shape[1])
    frame = frame.assign(row=_numbered(facets.shape[0])[rows], column=_numbered(facets.shape[1])[columns])
    strips = p9.labeller(rows=lambda number: facets.rows[int(number)], cols=lambda number: facets.columns[int(number)])
    sides = {"rows": "row" if facets.rows else None, "cols": "column" if facets.columns else None}
    return _Plot(frame) + p9.facet_grid(**sides, scales=facets.scales, space=facets.space or "fixed", labeller=strips)


def _legend_parts(legend: Legend, slot: str, order: int, figure: list[Figure]) -> list[Any]:
    layout, labels = legend.layout or {}, list(legend.labels)
    # plotnine merges guides with the same title and labels, so each title gets its own number of unseen characters.
    title = legend.title + "\u200b" * order if legend.title else ""
    shared = {name: layout[name] for name in ("reverse", "direction", "position") if name in layout} | {
        "order": order + 1
    }
    if legend.colours:
        guide: Any = p9.guide_colorbar(display="raster", **shared)
        scale = getattr(p9, f"scale_{slot}_gradientn")(
            colors=list(legend.colours), name=title, limits=(0, 1), breaks=list(legend.ticks), labels=labels
        )
        return [
            _Keys(p9.aes(**{slot: "key"}), pd.DataFrame({"key": [0.0, 1.0]}), inherit_aes=False),
            scale,
            p9.guides(**{slot: guide}),
        ]

    def keys(data: Any, place: Any) -> Any:
        return artists(legend.keys[int(data[slot])], place, figure[0])

    guide = p9.guide_legend(**shared, **{name: layout[name] for name in ("nrow", "ncol", "byrow") if name in layout})
    scale = p9.scale_shape_manual(list(range(len(labels))), name=title, labels=labels)
    scale.aesthetics = [slot]
    layer = _Keys(p9.aes(**{slot: "key"}), pd.DataFrame({"key": _numbered(len(labels))}), inherit_aes=False, keys=keys)
    return [layer, scale, p9.guides(**{slot: guide})]


def _element(name: str, own: dict[str, Any] | None) -> Any:
    if own is None:
        return p9.element_blank()
    if "size" not in own:
        dashes = own["dashes"]
        line = {
            "color": own["colour"],
            "size": own["linewidth"] * (dashes is not None),
            "linetype": (0, dashes) if dashes else "solid",
        }
        return p9.element_rect(fill=own["fill"], **line) if "fill" in own else p9.element_line(**line)
    font, turned = font_for(own["family"], own["face"], own["size"]), own["angle"] % 180
    style = {
        "family": font.get_family(),
        "weight": font.get_weight(),
        "style": font.get_style(),
        "size": font.get_size(),
    }
    if "hjust" in own and (name.startswith("plot.") or name == "axis.title.x"):
        style["ha"] = float(np.clip(own["hjust"], 0, 1))
    if name == "axis.text.x" and turned not in (0, 90) and own.get("hjust", 0.5) != 0.5:
        style["ha"] = "right" if own["hjust"] > 0.5 else "left"
    return p9.element_text(color=own["colour"], rotation=own["angle"], **style)


def _theme(chart: Chart) -> Any:
    settings: dict[str, Any] = {"figure_size": (chart.width, chart.height), "aspect_ratio": chart.aspect}
    for name, own in chart.theme.items():
        settings[name.replace(".", "_")] = _element(name, own) if own is None or isinstance(own, dict) else own
    room = {side: 0.0 for side in ("top", "right")}
    for side in room:
        axes = [panel.opposite[side] for panel in chart.panels if side in panel.opposite]
        widest = max((len(label) for axis in axes for label in axis.labels), default=0)
        room[side] = (6 + (5 * widest if side == "right" else 10)) * bool(axes) + 16 * (side in chart.titles)
    margins = settings.pop("plot_margin")
    # plotnine's margins and spacings are shares of the width.
    for side, points in zip(("top", "right", "bottom", "left"), margins):
        settings[f"plot_margin_{side}"] = (points + room.get(side, 0)) / 72 / chart.width
    if room["right"] and chart.legends and settings["legend_position"] == "right":
        settings["plot_margin_right"] = margins[1] / 72 / chart.width
        settings["legend_box_spacing"] = (11 + room["right"]) / 72 / chart.width
    for name in ("panel_spacing_x", "panel_spacing_y"):
        settings[name] /= 72 * chart.width
    return p9.theme_gray(chart.theme.get("text", {}).get("size", 11)) + p9.theme(
        **{name: own for name, own in settings.items() if own is not None and name != "text"}
    )


def _set_ticks(target: Any, axis: Axis) -> None:
    target.set_ticks(list(axis.ticks), list(axis.labels))
    target.set_ticks(list(axis.minor), minor=True)


def _fill_panel(axes: Any, panel: Panel, chart: Chart, figure: Figure) -> None:
    _set_ticks(axes.xaxis, panel.x)
    _set_ticks(axes.yaxis, panel.y)
    for depth, artist in enumerate(artists(panel.marks, axes.transAxes, figure)):
        artist.set(zorder=2 + depth / 1e6, in_layout=False)
        axes.add_artist(artist).set(clip_on=chart.clipped, clip_box=axes.bbox)
    for side, axis in panel.opposite.items():
        letter = "x" if side == "top" else "y"
        second = getattr(axes, f"secondary_{letter}axis")(side)
        second.set_ticks(list(axis.ticks), list(axis.labels))
        second.spines[side].set_visible(False)
        text, title = (chart.theme[f"axis.{part}.{letter}"] for part in ("text", "title"))
        second.tick_params(
            length=2.75 * (chart.theme[f"axis.ticks.major.{letter}"] is not None),
            pad=2,
            **{f"label{side}": text is not None},
        )
        for label in getattr(second, f"get_{letter}ticklabels")() if text else ():
            label.set(fontproperties=font_for(text["family"], text["face"], text["size"]), color=text["colour"])
        if title and side in chart.titles:
            style = {
                "fontproperties": font_for(title["family"], title["face"], title["size"]),
                "color": title["colour"],
            }
            turn = {"rotation": -90, "va": "bottom"} if side == "right" else {}
            getattr(second, f"set_{letter}label")(chart.titles[side], **style, **turn)


def lay_out(chart: Chart) -> Figure:
    plot = _faceted(chart) + p9.geom_blank(p9.aes("x", "y"))
    unit = {"limits": (0, 1), "expand": (0, 0), "breaks": [0.25, 0.75], "minor_breaks": [0.5]}
    plot += [p9.scale_x_continuous(**unit), p9.scale_y_continuous(**unit), _theme(chart)]
    titles = {name: text for name, text in chart.titles.items() if name not in ("top", "right")}
    plot += p9.labs(**{"x": "", "y": ""} | titles)
    slots, figure = {False: iter(_KEY_SLOTS), True: iter(_BAR_SLOTS)}, [Figure()]
    for order, legend in enumerate(chart.legends):
        if slot := next(slots[bool(legend.colours)], None):
            plot += _legend_parts(legend, slot, order, figure)
    figure[0] = plot._setup()
    drawn = plot.draw()
    for axes, panel in zip(plot.axs, chart.panels):
        _fill_panel(axes, panel, chart, drawn)
    return drawn
