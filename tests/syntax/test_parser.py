import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlite.syntax import ParseError, deparse_lines, parse, parse_one
from rlite.values import Call, Symbol, identical, is_call

BINARY = ["+", "-", "*", "/", "^", ":", "%%", "%in%", "<", "==", "&", "&&", "|", "||", "~", "<-"]

names = st.sampled_from(["x", "y.z", "a b", "if", "é", "2nd", "back`tick"]).map(Symbol)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)
constants = st.one_of(st.booleans(), st.none(), st.integers(0, 999), st.integers(0, 9999).map(lambda n: n / 8), texts)


def calls(parts):
    return st.one_of(
        st.builds(lambda op, a, b: Call(Symbol(op), (a, b)), st.sampled_from(BINARY), parts, parts),
        st.builds(lambda op, a: Call(Symbol(op), (a,)), st.sampled_from(["-", "{"]), parts),
        st.builds(lambda op, a, b: Call(Symbol(op), (a, b)), st.sampled_from(["[", "[["]), parts, parts),
        st.builds(
            lambda a, b, tag: Call(Symbol("f"), (a, b), ("", tag)), parts, parts, st.sampled_from(["", "k", "a b"])
        ),
    )


def without_brackets(expr):
    if is_call(expr, "("):
        return without_brackets(expr.args[0])
    return Call(expr.fn, map(without_brackets, expr.args), expr.tags) if isinstance(expr, Call) else expr


@given(st.recursive(names | constants, calls, max_leaves=12))
def test_deparsed_code_parses_to_the_same_tree(expr):
    assert identical(without_brackets(parse_one("\n".join(deparse_lines(expr)))), expr)


TOKENS = [*'x1"`()[]{},;\n+-!~?=_$\\#% ', "'a'", "[[", "<-", "|>", "::", "0x", "1e", 'r"(', "\\u"]
TOKENS += ["if", "else", "for", "in", "function"]


@given(st.lists(st.sampled_from(TOKENS) | st.characters(), max_size=12).map("".join))
def test_any_text_parses_or_is_a_located_syntax_error(text):
    try:
        assert isinstance(parse(text), list)
    except ParseError as error:
        assert 1 <= error.line <= text.count("\n") + 1
        assert error.at_console()


@pytest.mark.parametrize(
    ("code", "bracketed"),
    [
        ("-2^2", "-(2^2)"),
        ("-1:2", "(-1):2"),
        ("!a == b & c", "(!(a == b)) & c"),
        ("a <- b <- c ~ d + e", "a <- (b <- (c ~ (d + e)))"),
        ("1 -> a", "a <- 1"),
        ("x |> f(y) |> g(z = _)", "g(z = f(x, y))"),
        ("a + if (b) c else d + e", "a + (if (b) c else (d + e))"),
        ("{if (a) b\n\nelse c}", "{if (a) b else c}"),
        ("x[[y[1]]]", "`[[`(x, `[`(y, 1))"),
        ('"f"(1)', "f(1)"),
    ],
)
def test_precedence(code, bracketed):
    assert identical(parse_one(code), without_brackets(parse_one(bracketed)))


@pytest.mark.parametrize("code", ["f(1,", "x <- ", "'open", "if (a)", "function(x)", "{ a"])
def test_incomplete_input_asks_for_more(code):
    with pytest.raises(ParseError) as caught:
        parse(code)
    assert caught.value.incomplete


@pytest.mark.parametrize(
    "code", ["f(1=a)", "a;;b", "function(a, a) 1", "_", "x |> f(_)", "1 < 2 < 3", "if (a) 1\nelse 2"]
)
def test_faults_are_final(code):
    with pytest.raises(ParseError) as caught:
        parse(code)
    assert not caught.value.incomplete
