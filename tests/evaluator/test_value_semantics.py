"""Assignment changes a vector in place only when nothing else can see it."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlite import Session

variables = st.sampled_from(["a", "b", "box$p", "box$q", "env$v", "nest$inner[[1]]"])
COPIES = [
    "{}",
    "identity({})",
    "as.vector({})",
    "{}[]",
    "unclass({})",
    "c({})",
    "as.vector(matrix({}))",
    "list({})[[1]]",
]
steps = st.one_of(
    st.tuples(st.just("copy"), variables, variables, st.sampled_from(COPIES)),
    st.tuples(st.just("set"), variables, st.integers(1, 3), st.sampled_from(["[{}]", "[[{}]]"])),
    st.tuples(st.just("append"), variables, st.none(), st.none()),
    st.tuples(st.just("call"), variables, st.none(), st.none()),
    st.tuples(st.just("snapshot"), st.none(), st.none(), st.none()),
)
SETUP = """a <- c(1, 2, 3); b <- a; box <- list(p = a, q = a); env <- new.env(); env$v <- a
nest <- list(inner = list(a))
saved <- list(); spoil <- function(x) { x[1] <- -1; x }"""


@pytest.mark.parametrize("hot_after", [0, 200])
@given(st.lists(steps, max_size=14))
def test_variables_never_share_changes(hot_after, program):
    model, snapshots, lines = {name: [1.0, 2.0, 3.0] for name in variables.elements}, [], []
    for number, (action, target, other, form) in enumerate(program, 10):
        if action == "copy":
            lines.append(f"{target} <- {form.format(other)}")
            model[target] = list(model[other])
        elif action == "set":
            lines.append(f"{target}{form.format(other)} <- {number}")
            model[target][other - 1] = number
        elif action == "append":
            lines.append(f"{target}[length({target}) + 1] <- {number}")
            model[target].append(number)
        elif action == "call":
            lines.append(f"spoil({target})")
        else:
            lines.append("saved[[length(saved) + 1]] <- list(a, box, nest)")
            snapshots.append(copy.deepcopy([model[name] for name in ("a", "box$p", "box$q", "nest$inner[[1]]")]))
    session = Session()
    session._top.interp.hot_after = hot_after
    session.run(SETUP + "\nfor (once in 1) {\n" + "\n".join(lines) + "\n}")
    for name, expected in model.items():
        assert list(session.eval(name)) == expected
    kept = [float(text) for text in session.run("cat(unlist(saved))").split()]
    assert kept == [value for snapshot in snapshots for vector in snapshot for value in vector]


@pytest.mark.parametrize("change", ["x[2] <- 5", "x[[2]] <- 5", "for (i in 1:500) x[i] <- i"])
def test_an_unshared_vector_is_changed_in_place(change):
    session = Session()
    session.run("x <- numeric(1000); x[1] <- 1")
    variables = session._top.interp.global_env.vars
    address = variables["x"].data.ctypes.data
    session.run(change)
    assert variables["x"].data.ctypes.data == address


def test_appending_reuses_spare_room():
    session = Session()
    session.run("x <- numeric(1000); x[1001] <- 1")
    variables = session._top.interp.global_env.vars
    address = variables["x"].data.ctypes.data
    session.run("for (i in 1002:1900) x[i] <- i")
    assert variables["x"].data.ctypes.data == address


def test_a_subscript_that_copies_the_vector_keeps_the_copy():
    assert Session().run("x <- c(1, 2) + 0; x[{ y <- x; 1 }] <- 9; cat(x, y)") == "9 2 1 2"


@pytest.mark.parametrize("operand", ["x", "(x)", "identity(x)", "as.vector(x)", "l$x", "(y <- x + 0)", "e[['x']]"])
def test_arithmetic_overwrites_no_vector_that_can_still_be_seen(operand):
    setup = "x <- y <- rep(1, 20000); l <- list(x = x + 0); e <- new.env(); e$x <- x + 0"
    report = "cat(sum(z), sum(x), sum(y), sum(l$x), sum(e$x))"
    assert Session().run(f"{setup}; z <- 2 * {operand} + {operand}; {report}") == "60000 20000 20000 20000 20000"
