"""Any text, and any expression of the language's own forms, gives a value that prints or an R error."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlite import RError, Session
from rlite.formatting.decoding import decode_text

VARIABLES = """
    v <- c(a = 1, b = NA); m <- diag(2); l <- list(a = 1, list("b")); g <- factor(c("u", "v"))
    d <- data.frame(a = 1:2, g); f <- function(x, ...) x; e <- new.env(); t <- .Date(1); k <- table(g)
"""
ATOMS = [*"vmlgdfetkvmld", "NULL", "NA", "NaN", "Inf", "TRUE", "0", "1", "-1", "3L", "1i", "'a'", "''", "...", "..1"]
ATOMS += ["(1:2)", "integer()", "raw(1)", "quote(a)", "quote(f(1))", "expression(1)", "(y ~ x)", "sum", "list()"]
OPERATORS = ["+", "-", "/", "^", ":", "%%", "%/%", "%*%", "%in%", "%o%", "<", "==", "&", "||", "~"]
FORMS = [f"({{}} {operator} {{}})" for operator in OPERATORS]
FORMS += ["{}[{}]", "{}[[{}]]", "{}[{}, ]", "{}[, {}]", "{}[{}, {}]", "{}[[{}, {}]]", "{}$a", "(!{})", "(-{})"]
FORMS += ["({})({})", "c({}, {})", "list({}, a = {})", "cbind({}, {})", "rbind({}, {})", "switch({}, a = , {})"]
FORMS += ["(if ({}) {})", "(for (i in {}) {})", "(function(a = {}) {})", "(function(...) {})({})"]
TARGETS = ["z[{}]", "z[[{}]]", "z[{}, ]", "z[, {}]", "z[{}, {}]", "z[[{}, {}]]", "z$a", "z$a[{}]", "z[[{}]][{}]", "z[]"]
TARGETS += ["names(z)", "names(z)[{}]", "dim(z)", "dimnames(z)", "length(z)", "levels(z)", "rownames(z)"]
FORMS += [f"{{{{ z <- {{}}; {target} <- {{}}; z }}}}" for target in TARGETS]

expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts, parts, parts),
    max_leaves=10,
)
TOKENS = [text.encode() for text in (*"vl1.L\"'`()[]{},;\n+-!~=_$@:\\#%é", "[[", "<-", "->", "|>", "0x", "1e", 'r"(')]


@pytest.fixture(scope="module")
def session():
    return Session()


@pytest.fixture
def run(session, monkeypatch):
    monkeypatch.setenv("RLITE_DEBUG", "1")  # so that a Python exception is not made into an R error

    def attempt(code):
        session.run(VARIABLES)
        with suppress(RError):
            session.run(code)

    return attempt


@given(st.lists(st.sampled_from(TOKENS) | st.binary(max_size=2), max_size=10).map(b"".join))
def test_any_bytes(run, data):
    run(decode_text(data))


@given(st.lists(expressions, min_size=1, max_size=5))
def test_any_expressions(run, codes):
    for code in codes:
        run(code)
