"""The matplotlib artists for a chart's marks, and for figures within a figure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import ArrowStyle, FancyArrowPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, offset_copy

from rlite.render.chart import Arrangement, ArrowHeads, Dots, Label, Mark
from rlite.render.painter import ARTISTS, font_for
from rlite.render.typeset import CAP_HEIGHT, text_width


class _ShyText(Text):
    """Stays away if it would cover an earlier one of its `fellows`."""

    fellows: list[_ShyText]
    extent: Any = None

    def draw(self, renderer: Any) -> None:
        extent = self.get_window_extent(renderer)
        earlier = [text.extent for text in self.fellows[: self.fellows.index(self)] if text.extent is not None]
        self.extent = None if extent.count_overlaps(earlier) else extent
        if self.extent is not None:
            super().draw(renderer)


def _label(mark: Label, place: Any, figure: Figure) -> Text:
    # matplotlib aligns to an edge or the middle, so the rest of R's justification becomes an offset.
    anchors = np.round(np.clip(mark.adjust, 0, 1) * 2) / 2
    lines = mark.text.split("\n")
    extent = [max(text_width(line, mark.size) for line in lines), mark.size * (CAP_HEIGHT + 1.2 * (len(lines) - 1))]
    shift = Affine2D().rotate_deg(mark.angle).transform((anchors - mark.adjust) * extent)
    if mark.box:
        shift += (0.5 - anchors) * mark.size * 0.6
    fill, border, width = mark.box or ("", "", 0)
    return (_ShyText if mark.avoids_others else Text)(
        mark.x,
        mark.y,
        mark.text,
        color=mark.colour,
        fontproperties=font_for(mark.family, mark.face, mark.size),
        horizontalalignment=("left", "center", "right")[int(anchors[0] * 2)],
        verticalalignment=("baseline", "center_baseline" if len(lines) == 1 else "center", "top")[int(anchors[1] * 2)],
        rotation=mark.angle,
        rotation_mode="anchor",
        transform=offset_copy(place, figure, *shift, units="points"),
        bbox={"boxstyle": "round,pad=0.3", "facecolor": fill, "edgecolor": border, "linewidth": width}
        if mark.box
        else None,
    )


def _arrow_heads(mark: ArrowHeads, place: Any) -> Iterator[Artist]:
    angle = np.radians(mark.angle)
    style = ArrowStyle("-|>" if mark.closed else "->", head_length=max(np.cos(angle), 1e-3), head_width=np.sin(angle))
    for at, (tail, tip) in enumerate(zip(mark.tails, mark.tips)):
        colour, width = (each[at % len(each)] for each in (mark.stroke.colours, mark.stroke.widths))
        start = tip + (tail - tip) * 0.05
        yield FancyArrowPatch(
            start,
            tip,
            arrowstyle=style,
            mutation_scale=mark.length,
            shrinkA=0,
            shrinkB=0,
            color=colour,
            linewidth=width,
            transform=place,
        )


class _DotStacks(PathCollection):
    """Round whatever the panel's shape, so their size is known only when they are drawn."""

    def __init__(self, mark: Dots, place: Any) -> None:
        moves = np.outer(mark.steps * mark.diameters, (mark.along, 1 - mark.along))
        circles = [Path.circle(move, size / 2) for move, size in zip(moves, mark.diameters)]
        style: Any = {"facecolors": mark.fills, "edgecolors": mark.stroke.colours, "linewidths": mark.stroke.widths}
        super().__init__(circles, offsets=mark.centres, offset_transform=place, **style)
        self.place, self.along = place, mark.along

    def draw(self, renderer: Any) -> None:
        self.set_transform(Affine2D().scale(np.ptp(self.place.transform([(0, 0), (1, 1)])[:, self.along])))
        super().draw(renderer)


def artists(marks: Any, place: Any, figure: Figure) -> Iterator[Artist]:
    """The artists of `marks`, where the transform `place` takes their positions to the display."""
    fellows: list[_ShyText] = []
    mark: Mark
    for mark in marks:
        if isinstance(mark, Label):
            text = _label(mark, place, figure)
            if isinstance(text, _ShyText):
                text.fellows = fellows
                fellows.append(text)
            yield text
        elif isinstance(mark, ArrowHeads):
            yield from _arrow_heads(mark, place)
        elif isinstance(mark, Dots):
            yield _DotStacks(mark, place)
        else:
            yield from ARTISTS[type(mark)](mark, place)


class _Inset(Artist):
    """Draws another figure with its lower left corner at `corner`, in inches."""

    def __init__(self, inner: Figure, corner: Any) -> None:
        super().__init__()
        inner.draw_without_rendering()
        inner.set_layout_engine("none")
        self.inner, self.frame = inner, inner.bbox_inches.get_points() + corner

    def draw(self, renderer: Any) -> None:
        self.inner.dpi = self.figure.dpi
        self.inner.bbox_inches.set_points(self.frame)
        self.inner.draw(renderer)


def arrange(page: Arrangement) -> Figure:
    figure = Figure(figsize=(page.width, page.height), facecolor="white")
    for part, (left, _, bottom, _) in page.parts:
        figure.add_artist(_Inset(part.to_figure(), (left * page.width, bottom * page.height)))
    for artist in artists(page.labels, figure.transFigure, figure):
        figure.add_artist(artist)
    return figure
