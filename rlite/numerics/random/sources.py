"""Uniform generators. numpy is imported only for whole arrays, so that a script of scalars starts without it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy import ndarray

LEADING = 2**27
_WORD = 2**32
_PER_WORD = 2.0**-32
_PER_WORD_LESS_ONE = 2.328306437080797e-10
_LEAST = 0.5 * _PER_WORD_LESS_ONE
#: From this many words on, numpy's twister repays the copying of the state.
_LONG_RUN = 30_000


def scrambled(seed: int) -> Iterator[int]:
    """The words that fill a state: a congruential sequence from `seed`, less its first 50 terms."""
    for term in range(2**62):
        seed = (69069 * seed + 1) % _WORD
        if term >= 50:
            yield seed


def _inside(uniform: float) -> float:
    return _LEAST if uniform <= 0 else 1 - _LEAST if uniform >= 1 else uniform


class Source:
    """A generator of numbers strictly between 0 and 1, whose state is `size` unsigned words."""

    size: int

    def __init__(self, state: Sequence[int]) -> None:
        self.words = list(state)

    @classmethod
    def seeded(cls, seed: int) -> Source:
        return cls(list(islice(scrambled(seed), cls.size)))

    def state(self) -> list[int]:
        return list(self.words)

    def uniform(self) -> float:
        raise NotImplementedError

    def uniforms(self, count: int) -> ndarray:
        import numpy as np

        return np.fromiter(iter(self.uniform, None), float, count)

    def fine_uniform(self) -> float:
        """What inversion uses: 27 bits from one uniform, and the rest from the next."""
        return (int(LEADING * self.uniform()) + self.uniform()) / LEADING

    def fine_uniforms(self, count: int) -> list[float]:
        return [self.fine_uniform() for _ in range(count)]

    def half_word(self) -> int:
        """The leading 16 bits of a uniform."""
        return int(self.uniform() * 65536)

    def half_words(self, count: int) -> ndarray:
        return (self.uniforms(count) * 65536).astype("uint32")


class MersenneTwister(Source):
    """Matsumoto and Nishimura (1998). The state is a position and 624 words."""

    size = 625

    def __init__(self, state: Sequence[int]) -> None:
        self.twister = random.Random(0)
        self.twister.setstate((3, (*state[1:], min(state[0] or 624, 624)), None))
        self.bits = self.twister.getrandbits
        self.half_word = partial(self.bits, 16)  # type: ignore[method-assign]

    def state(self) -> list[int]:
        *words, position = self.twister.getstate()[1]
        return [position, *words]

    def uniform(self) -> float:
        return self.bits(32) * _PER_WORD or _LEAST

    def fine_uniform(self) -> float:
        return (self.bits(27) + (self.bits(32) * _PER_WORD or _LEAST)) / LEADING

    def fine_uniforms(self, count: int) -> list[float]:
        bits = self.bits
        return [(bits(27) + (bits(32) * _PER_WORD or _LEAST)) / LEADING for _ in range(count)]

    @cached_property
    def _bulk(self) -> Any:
        from numpy.random import MT19937

        return MT19937(0)

    def _words(self, count: int) -> ndarray:
        import numpy as np

        if count < _LONG_RUN:
            return np.frombuffer(self.twister.randbytes(4 * count), "<u4")
        state = self.twister.getstate()[1]
        self._bulk.state = {"bit_generator": "MT19937", "state": {"key": state[:-1], "pos": state[-1]}}
        words = self._bulk.random_raw(count).view("int64")
        after = self._bulk.state["state"]
        self.twister.setstate((3, (*after["key"].tolist(), after["pos"]), None))
        return words

    def uniforms(self, count: int) -> ndarray:
        uniforms = self._words(count) * _PER_WORD
        if not uniforms.all():
            uniforms[uniforms == 0] = _LEAST
        return uniforms

    def half_words(self, count: int) -> ndarray:
        return self._words(count) >> 16


class WichmannHill(Source):
    """Algorithm AS 183."""

    size = 3
    _MODULI = (30269, 30307, 30323)

    def __init__(self, state: Sequence[int]) -> None:
        self.words = [word % modulus or 1 for word, modulus in zip(state, self._MODULI)]

    def uniform(self) -> float:
        a, b, c = self.words = [w * k % m for w, k, m in zip(self.words, (171, 172, 170), self._MODULI)]
        return _inside((a / 30269 + b / 30307 + c / 30323) % 1)


class Multicarry(Source):
    """Marsaglia's (1997) pair of multiply-with-carry generators."""

    size = 2

    def __init__(self, state: Sequence[int]) -> None:
        self.words = [word or 1 for word in state]

    def uniform(self) -> float:
        a, b = self.words = [k * (w & 65535) + (w >> 16) for w, k in zip(self.words, (36969, 18000))]
        return _inside(((a << 16) % _WORD ^ (b & 65535)) * _PER_WORD_LESS_ONE)


class Lecuyer(Source):
    """MRG32k3a, of L'Ecuyer (1999), with the streams of L'Ecuyer, Simard, Chen and Kelton (2002)."""

    size = 6
    _MODULI = (4294967087, 4294944443)
    _LAST_ROWS = ((-810728, 1403580, 0), (-1370589, 0, 527612))

    @classmethod
    def seeded(cls, seed: int) -> Source:
        return cls(list(islice((word for word in scrambled(seed) if word < cls._MODULI[1]), 6)))

    def uniform(self) -> float:
        a, b, c, d, e, f = self.words
        first, second = (1403580 * b - 810728 * a) % 4294967087, (527612 * f - 1370589 * d) % 4294944443
        self.words = [b, c, first, e, f, second]
        return (first - second if first > second else first - second + 4294967087) * 2.328306549295727688e-10

    def jump(self, doublings: int) -> None:
        """Skip `2 ** doublings` draws."""
        import numpy as np

        for start, modulus, last_row in zip((0, 3), self._MODULI, self._LAST_ROWS):
            step = np.array([(0, 1, 0), (0, 0, 1), last_row], object)
            for _ in range(doublings):
                step = step @ step % modulus
            self.words[start : start + 3] = (step @ np.array(self.words[start : start + 3], object) % modulus).tolist()
