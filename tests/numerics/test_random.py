import numpy as np
import pytest

from rlite.numerics.random import discrete, inversion
from rlite.numerics.random.sources import Lecuyer, MersenneTwister
from rlite.numerics.random.stream import Stream


def twin_streams():
    return Stream(MersenneTwister.seeded(7)), Stream(MersenneTwister.seeded(7))


@pytest.mark.parametrize(
    ("many", "one"),
    [
        (lambda s, n: s.uniforms(n), lambda s: s.uniform()),
        (lambda s, n: s.normals(n), lambda s: s.normal()),
        (lambda s, n: s.positions(179, n), lambda s: s.position(179)),
        (lambda s, n: s.positions(40000, n), lambda s: s.position(40000)),
        (lambda s, n: inversion.binomials(s, n, 20.0, 0.9), lambda s: discrete.binomial(s, 20, 0.9)),
        (lambda s, n: inversion.poissons(s, n, 3.0), lambda s: discrete.poisson(s, 3)),
    ],
)
@pytest.mark.parametrize("count", [200, 40000])
def test_arrays_are_the_single_draws_and_stop_at_the_same_place(many, one, count):
    first, second = twin_streams()
    np.testing.assert_allclose(many(first, count), [one(second) for _ in range(count)], rtol=1e-14)
    assert first.uniform() == second.uniform()


def test_shrinking_positions_cross_powers_of_two():
    first, second = twin_streams()
    assert first.shrinking_positions(70000, 70000) == [second.position(left) for left in range(70000, 0, -1)]


def test_a_jump_skips_draws():
    jumped, stepped = Lecuyer.seeded(1), Lecuyer.seeded(1)
    jumped.jump(6)
    stepped.uniforms(64)
    assert jumped.state() == stepped.state()
