from hypothesis import given
from hypothesis import strategies as st

from rlite.evaluator import replace_subset, subset
from rlite.values import MISSING, box, dim_of, integers, logicals, with_attr

items = st.lists(st.none() | st.integers(-9, 9), min_size=1, max_size=8)


@given(items, st.lists(st.none() | st.integers(0, 10), max_size=8))
def test_positive_subscripts_pick_and_give_na_beyond_the_end(values, index):
    expected = [values[i - 1] if i and i <= len(values) else None for i in index if i != 0]
    assert box(subset(integers(values), [integers(index)])).tolist() == expected


@given(items, st.lists(st.integers(1, 10), min_size=1, max_size=8))
def test_negative_subscripts_leave_out(values, index):
    expected = [value for position, value in enumerate(values, 1) if position not in index]
    assert subset(integers(values), [integers([-i for i in index])]).tolist() == expected


@given(items, st.lists(st.booleans(), min_size=1, max_size=3))
def test_logical_subscripts_are_recycled(values, flags):
    padded = values + [None] * (len(flags) - len(values))
    expected = [value for position, value in enumerate(padded) if flags[position % len(flags)]]
    assert subset(integers(values), [logicals(flags)]).tolist() == expected


@given(items, st.integers(1, 12), st.integers(-9, 9))
def test_replacement_extends_with_na_and_leaves_the_original(values, position, new):
    original = integers(values)
    expected = values + [None] * (position - len(values))
    expected[position - 1] = new
    assert replace_subset(original, [position], new).tolist() == expected
    assert original.tolist() == values


@given(st.lists(st.integers(1, 3), max_size=4), st.none() | st.lists(st.integers(1, 4), max_size=4))
def test_matrix_subscripts_are_column_major(rows, columns):
    matrix = with_attr(integers(range(12)), "dim", [3, 4])
    picked = subset(matrix, [integers(rows), MISSING if columns is None else integers(columns)], drop=False)
    columns = [1, 2, 3, 4] if columns is None else columns
    assert dim_of(picked) == (len(rows), len(columns))
    assert picked.tolist() == [(j - 1) * 3 + i - 1 for j in columns for i in rows]
