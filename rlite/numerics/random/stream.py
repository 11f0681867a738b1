"""A stream of uniforms, normals and positions over a source, one at a time or as arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import TYPE_CHECKING

from rlite.numerics.random.sources import LEADING, Source

if TYPE_CHECKING:
    from numpy import ndarray

#: Long arrays are filled in blocks that stay in the cache.
_BLOCK = 2**15
#: Below this many draws, a Python loop beats numpy.
_FEW = 100
_normal_quantile = NormalDist().inv_cdf  # algorithm AS 241


def _in_blocks(count: int, draw: Callable[[int], ndarray], dtype: str = "float64") -> ndarray:
    import numpy as np

    if count <= _BLOCK:
        return draw(count)
    result = np.empty(count, dtype)
    for start in range(0, count, _BLOCK):
        result[start : start + _BLOCK] = draw(min(_BLOCK, count - start))
    return result


class Stream:
    """`rounding` picks positions as R did before 3.6; `box_muller` replaces inversion for normals."""

    def __init__(self, source: Source, rounding: bool = False, box_muller: bool = False) -> None:
        self.source, self.rounding, self.box_muller = source, rounding, box_muller
        self.uniform = source.uniform
        self.spare_normal: float | None = None

    def uniforms(self, count: int) -> ndarray:
        return _in_blocks(count, self.source.uniforms)

    def normal(self) -> float:
        if not self.box_muller:
            return _normal_quantile(self.source.fine_uniform())
        uniform = self.uniform
        spare, self.spare_normal = self.spare_normal, None
        if spare is not None:
            return spare
        angle, radius = 2 * math.pi * uniform(), math.sqrt(-2 * math.log(uniform()))
        self.spare_normal = radius * math.sin(angle)
        return radius * math.cos(angle)

    def normals(self, count: int) -> ndarray:
        import numpy as np

        if self.box_muller:
            return np.fromiter(iter(self.normal, None), float, count)
        if count < _FEW:
            return np.fromiter(map(_normal_quantile, self.source.fine_uniforms(count)), float, count)

        from rlite.numerics.normal_quantile import normal_quantiles

        def invert(size: int) -> ndarray:
            pairs = self.source.uniforms(2 * size)
            return normal_quantiles((np.floor(LEADING * pairs[::2]) + pairs[1::2]) / LEADING)

        return _in_blocks(count, invert)

    def position(self, size: float) -> int:
        """One of 0 to `size - 1`: the least power of two that covers them is sampled until one fits."""
        if self.rounding:
            if size < 2**31:
                return int(size * self.uniform())
            return int(size * ((int(2**25 * self.uniform()) + self.uniform()) / 2**25))
        bits, half_word = (math.ceil(size) - 1).bit_length(), self.source.half_word
        mask = (1 << bits) - 1
        while True:
            drawn = half_word()
            if bits > 15:
                for _ in range(bits // 16):
                    drawn = drawn << 16 | half_word()
            if drawn & mask < size:
                return drawn & mask

    def shrinking_positions(self, size: int, count: int) -> list[int]:
        """`position(size)`, `position(size - 1)` and so on, `count` times."""
        if self.rounding:
            return [self.position(left) for left in range(size, size - count, -1)]
        half_word, mask, places = self.source.half_word, (1 << (size - 1).bit_length()) - 1, []
        for left in range(size, size - count, -1):
            if left + left <= mask + 1:
                mask >>= 1
            while (drawn := (half_word() if mask < 65535 else half_word() << 16 | half_word()) & mask) >= left:
                pass
            places.append(drawn)
        return places

    def positions(self, size: float, count: int) -> ndarray:
        """`count` results of `position(size)`."""
        import numpy as np

        if count < _FEW or size >= 2**31:
            return np.array(self._few_positions(size, count), "int64")
        if self.rounding:
            return (size * self.uniforms(count)).astype("int64")
        bits = (math.ceil(size) - 1).bit_length()
        result, filled = np.empty(count, "int64"), 0
        # Never draw more candidates than are still wanted, so that the stream stops where R's does.
        while count - filled >= _FEW:
            halves = self.source.half_words(min(count - filled, _BLOCK) * (1 + bits // 16))
            drawn = (halves if bits < 16 else halves[::2] << 16 | halves[1::2]) & ((1 << bits) - 1)
            drawn = drawn[drawn < size]
            result[filled : filled + len(drawn)] = drawn
            filled += len(drawn)
        result[filled:] = self._few_positions(size, count - filled)
        return result

    def _few_positions(self, size: float, count: int) -> list[int]:
        if self.rounding or size > 2**15:
            return [self.position(size) for _ in range(count)]
        half_word, mask, places = self.source.half_word, (1 << (math.ceil(size) - 1).bit_length()) - 1, []
        for _ in range(count):
            while (drawn := half_word() & mask) >= size:
                pass
            places.append(drawn)
        return places
