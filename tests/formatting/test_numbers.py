import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlite.formatting.marks import Marks
from rlite.formatting.numbers import choose_style, format_number, format_numbers, format_p_values

quick = settings(derandomize=True, max_examples=200, deadline=None)
numbers = st.floats(-1e300, 1e300) | st.decimals(-(10**6), 10**6, places=3).map(float)
vectors = st.lists(numbers, min_size=1, max_size=5)
digit_counts = st.integers(1, 15)


@quick
@given(vectors, digit_counts)
def test_every_number_keeps_its_significant_digits(values, digits):
    for value, text in zip(values, format_numbers(values, digits)):
        assert math.isclose(float(text), value, rel_tol=0.51 * 10.0 ** (1 - digits) + 3e-16, abs_tol=1e-323)


@quick
@given(vectors, digit_counts)
def test_a_vector_shares_one_notation(values, digits):
    texts = format_numbers(values, digits)
    assert len({("e" in text, len(text.partition("e")[0].partition(".")[2])) for text in texts}) == 1


@quick
@given(numbers, digit_counts, st.integers(-2, 5))
def test_the_shortcut_for_one_number_agrees_with_the_general_rule(value, digits, scipen):
    assert format_number(value, digits, scipen) == choose_style([value], digits, scipen).apply(value)


@quick
@given(numbers)
def test_seventeen_digits_read_back_exactly(value):
    assert float(format_number(value, 17)) == value


@quick
@given(vectors, st.integers(-3, 20))
def test_a_higher_penalty_never_turns_fixed_into_scientific(values, scipen):
    assert choose_style(values, 7, scipen + 1).scientific <= choose_style(values, 7, scipen).scientific


@quick
@given(st.integers(-(10**15), 10**15))
def test_big_marks_group_whole_digits_only(whole):
    assert Marks(",").apply([f"{whole}.123456"]) == [f"{whole:,}.123456"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(100000.0, "1e+05"), (123456.0, "123456"), (0.0001, "1e-04"), (0.1 + 0.2, "0.3"), (1e15 + 2, "1e+15")],
)
def test_fifteen_digits_as_r_writes_them(value, text):
    assert format_number(value, 15) == text


def test_tiny_p_values_show_as_a_bound():
    assert format_p_values([0.1, 0.0001, 1e-27, None]) == ["1e-01", "1e-04", "<2e-16", "NA"]
    assert format_p_values([1e-20]) == ["< 2.22e-16"]
