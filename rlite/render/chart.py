"""A ggplot as a finished description: panels of marks, axes, strips, legends and a theme.

Positions run from 0 to 1 across a panel or a legend key. Every `Wording` is matplotlib's markup, made by `as_typed`
from plain text. plotnine lays the parts out, and is imported only when a picture is wanted.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from rlite.render.output import Drawable
from rlite.render.page import Array, Lines, Points, Polygons, Raster, Region, Stroke

Wording: TypeAlias = str


def as_typed(text: str) -> Wording:
    return text.replace("$", r"\$")


class Label(NamedTuple):
    """Text, in a rounded box if `box` has its fill, its border and the border's width."""

    x: float
    y: float
    text: Wording
    size: float
    colour: str = "#000000FF"
    adjust: tuple[float, float] = (0.5, 0.5)
    angle: float = 0
    face: int = 1
    family: str = ""
    box: tuple[str, str, float] | None = None
    avoids_others: bool = False


class ArrowHeads(NamedTuple):
    """Heads at `tips`, pointing away from `tails`. `length` is in points and `angle` in degrees."""

    tails: Array
    tips: Array
    length: float
    angle: float
    closed: bool
    stroke: Stroke


class Dots(NamedTuple):
    """Circles whose diameters are shares of axis `along`, each moved by `steps` diameters in the other direction."""

    centres: Array
    diameters: Array
    steps: Array
    along: int
    fills: Sequence[str]
    stroke: Stroke


Mark: TypeAlias = Lines | Polygons | Points | Raster | Label | ArrowHeads | Dots


class Axis(NamedTuple):
    ticks: Sequence[float] = ()
    labels: Sequence[Wording] = ()
    minor: Sequence[float] = ()


class Panel(NamedTuple):
    x: Axis
    y: Axis
    marks: list[Mark]
    #: The axes at the top and on the right, by those words.
    opposite: dict[str, Axis]

    def of_kind(self, kind: type) -> list[Any]:
        return [mark for mark in self.marks if isinstance(mark, kind)]


class Facets(NamedTuple):
    """A "wrap" has a strip for each panel in `columns`; a "grid" has one for each row and column."""

    kind: str = "null"
    shape: tuple[int, int] = (1, 1)
    rows: Sequence[Wording] = ()
    columns: Sequence[Wording] = ()
    scales: str = "fixed"
    vertical: bool = False
    from_top: bool = True
    #: The relative widths and heights of a grid's panels, if they differ.
    space: dict[str, list[float]] | None = None


class Legend(NamedTuple):
    """`keys` holds the marks of each entry. A colour bar has `colours` instead, and its labels at `ticks`."""

    title: Wording
    labels: Sequence[Wording]
    keys: Sequence[Sequence[Mark]] = ()
    colours: Sequence[str] = ()
    ticks: Sequence[float] = ()
    #: Any of nrow, ncol, byrow, reverse, direction and position.
    layout: dict[str, Any] | None = None


@dataclass(eq=False)
class Chart:
    width: float
    height: float
    panels: list[Panel]
    facets: Facets
    #: By x, y, top, right, title, subtitle, caption and tag.
    titles: dict[str, Wording]
    legends: list[Legend]
    #: Elements by their R names, as properties or as `None` if blank; and other settings.
    theme: dict[str, Any]
    aspect: float | None = None
    clipped: bool = True

    def to_figure(self) -> Any:
        from rlite.render.chart_layout import lay_out

        return lay_out(self)


@dataclass(eq=False)
class Arrangement:
    """Pages within a page. Regions and labels are placed in shares of the whole."""

    width: float
    height: float
    parts: list[tuple[Drawable, Region]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def to_figure(self) -> Any:
        from rlite.render.chart_marks import arrange

        return arrange(self)
