"""Independent streams of L'Ecuyer's generator."""

from __future__ import annotations

from rlite.evaluator import builtin
from rlite.library.base.seeds import seed_value, seed_words
from rlite.numerics.random.sources import Lecuyer
from rlite.values import RError, Value, as_integers, length, type_of


def _jumped(seed: Value, doublings: int) -> Value:
    if type_of(seed) != "integer" or length(seed) != 7 or as_integers(seed)[0] % 100 != 7:
        raise RError("invalid value of 'seed'")
    source = Lecuyer(seed_words(seed))
    source.jump(doublings)
    return seed_value(int(as_integers(seed)[0]), source.state())


@builtin("seed", name="nextRNGStream")
def next_stream(seed: Value) -> Value:
    """The value of .Random.seed that starts the next stream."""
    return _jumped(seed, 127)


@builtin("seed", name="nextRNGSubStream")
def next_substream(seed: Value) -> Value:
    """The value of .Random.seed that starts the next substream."""
    return _jumped(seed, 76)
