"""The outlines of R's plotting symbols, in units of the radius of its circle."""

from __future__ import annotations

import math
from functools import cache

from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

#: As a share of the font size.
RADIUS = 0.225
_ROOT2 = math.sqrt(2)


def _polygon(*corners: tuple[float, float]) -> Path:
    return Path([*corners, corners[0]], closed=True)


def _square(half: float) -> Path:
    return _polygon((-half, -half), (half, -half), (half, half), (-half, half))


def _diamond(half: float) -> Path:
    return _polygon((-half, 0), (0, -half), (half, 0), (0, half))


def _triangle(apex: float, base: float) -> Path:
    return _polygon((0, apex), (-1.347, base), (1.347, base))


def _plus(arm: float) -> Path:
    return Path([(-arm, 0), (arm, 0), (0, -arm), (0, arm)], [Path.MOVETO, Path.LINETO] * 2)


_CROSS = Path([(-1, -1), (1, 1), (-1, 1), (1, -1)], [Path.MOVETO, Path.LINETO] * 2)
_CIRCLE, _UP, _DOWN = Path.unit_circle(), _triangle(1.555, -0.778), _triangle(-1.555, 0.778)
_PARTS = [
    [_square(1)],
    [_CIRCLE],
    [_UP],
    [_plus(_ROOT2)],
    [_CROSS],
    [_diamond(_ROOT2)],
    [_DOWN],
    [_square(1), _CROSS],
    [_CROSS, _plus(_ROOT2)],
    [_diamond(_ROOT2), _plus(_ROOT2)],
    [_CIRCLE, _plus(1)],
    [_triangle(1.555, -1.166), _triangle(-1.555, 1.166)],
    [_square(1), _plus(1)],
    [_CIRCLE, _CROSS],
    [_square(1), _polygon((0, 1), (-1, -1), (1, -1))],
    [_square(1)],
    [_CIRCLE],
    [_UP],
    [_diamond(1)],
    [_CIRCLE],
    [Path.circle(radius=2 / 3)],
    [_CIRCLE],
    [_square(0.886)],
    [_diamond(1.253)],
    [_UP],
    [_DOWN],
]


@cache
def outline(symbol: int | str, font: FontProperties) -> Path:
    if isinstance(symbol, int):
        return Path.make_compound_path(*_PARTS[symbol])
    if symbol == ".":
        return _square(0.16)
    if not symbol.isprintable() or symbol.isspace() or not symbol:
        return Path([(0, 0)], [Path.MOVETO])
    glyph = TextPath((0, 0), symbol.replace("$", r"\$"), size=1 / RADIUS, prop=font)
    return Path(glyph.vertices - glyph.get_extents().get_points().mean(axis=0), glyph.codes)
