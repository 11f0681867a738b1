import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlite.formatting.reading import doubtful_positions, read_decimal

# What GNU R reads, as printed by sprintf("%a"), where that is not the nearest double.
FROM_R = {
    "-1.10116583029324": "-0x1.19e600fc9507ep+0",
    "-0.837650766069371": "-0x1.ace08fab797ecp-1",
    "0.810363": "0x1.9ee7e62dc6e2ap-1",
    "0.060533": "0x1.efe2e6ea85448p-5",
    "-2.63432982243828e+49": "-0x1.2065a58dbf8d2p+164",
    "-3.25682552232068e+22": "-0x1.b961d574dfaf6p+74",
}


@pytest.mark.parametrize(("text", "bits"), FROM_R.items())
def test_reads_what_r_reads(text, bits):
    assert read_decimal(text) == float.fromhex(bits) != float(text)
    assert doubtful_positions(np.array([0.5, float(text)])).tolist() == [1]


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_is_never_far_from_the_nearest_double(number):
    assert read_decimal(repr(number)) == pytest.approx(number, rel=1e-15, abs=0)
