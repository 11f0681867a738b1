from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlite import Session

keys = st.lists(st.integers(1, 6), max_size=25)


def r_vector(numbers):
    return f"as.integer(c({', '.join(map(str, numbers))}))"


@pytest.fixture(scope="module")
def session():
    return Session()


@settings(max_examples=40, deadline=None)
@given(left=keys, right=keys)
def test_merge_gives_every_matching_pair_once(session, left, right):
    printed = session.run(
        f"a <- {r_vector(left)}; b <- {r_vector(right)}\n"
        "m <- merge(data.frame(k = a, i = seq_along(a)), data.frame(k = b, j = seq_along(b)))\n"
        "cat(paste(m$i, m$j, sep = '-'))"
    )
    pairs = [f"{i}-{j}" for i, a in enumerate(left, 1) for j, b in enumerate(right, 1) if a == b]
    assert sorted(printed.split()) == sorted(pairs)


@settings(max_examples=40, deadline=None)
@given(rows=keys)
def test_picked_rows_keep_their_values_and_get_distinct_names(session, rows):
    printed = session.run(
        f"d <- data.frame(x = 1:4 * 10, f = factor(1:4))[{r_vector(rows)}, ]; cat(anyDuplicated(rownames(d)), d$x)"
    )
    assert printed.split() == ["0", *[str(row * 10) if row <= 4 else "NA" for row in rows]]


@settings(max_examples=40, deadline=None)
@given(values=keys)
def test_table_counts_each_value(session, values):
    printed = session.run(f"counts <- table({r_vector(values)}); cat(paste(names(counts), counts, sep = ':'))")
    assert printed.split() == [f"{value}:{count}" for value, count in sorted(Counter(values).items())]


@pytest.mark.parametrize("change", ["e[2, 'x'] <- 0", "e$x[2] <- 0", "e[[2, 1]] <- 0", "e[e > 1] <- 0", "e[2, ] <- 0"])
def test_changing_a_copy_leaves_the_original(session, change):
    assert session.run(f"d <- data.frame(x = c(1, 2)); e <- d; {change}; cat(d$x, e$x)").split() == ["1", "2", "1", "0"]
