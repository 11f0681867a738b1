"""Templates with R code in braces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import dedent

from rlite.evaluator import Context, LazyDots, builtin, evaluate, force, write_lines
from rlite.library.base.texts import recycled, texts_of
from rlite.syntax import parse
from rlite.values import Env, RError, Value, as_list, as_strings, length, strings, with_class

_CODE_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[{}]""", re.S)


def _trimmed(template: str) -> str:
    """Without a blank first or last line, or the indentation that the later lines share."""
    first, newline, rest = template.partition("\n")
    if newline:
        template = (first.lstrip(" \t") + "\n" if first.strip() else "") + dedent(rest)
    return re.sub(r"\n[ \t]*\Z", "", template).replace("\\\n", "")


def _parts(template: str) -> Iterator[tuple[str, bool]]:
    """Each piece, and whether it is code."""
    position = 0
    while brace := re.compile(r"\{\{|\}\}|\{").search(template, position):
        yield template[position : brace.start()] + brace[0][1:], False
        position, depth = brace.end(), 1
        if brace[0] == "{":
            for token in _CODE_TOKEN.finditer(template, position):
                depth += (token[0] == "{") - (token[0] == "}")
                if not depth:
                    yield template[position : token.start()], True
                    position = token.end()
                    break
            else:
                raise RError("Expecting '}'")
    yield template[position:], False


def _run(code: str, scope: Env) -> Value:
    value = None
    for expr in parse(code):
        value = evaluate(expr, scope)
    return value


def _interpolate(dots: LazyDots, sep: str, scope: Env, trim: bool, na: str | None) -> Value:
    scope = Env(scope)
    scope.vars.update({name: force(value) for name, value in dots.named().items()})
    pieces = [force(value) for value in dots.unnamed()]
    if any(length(piece) > 1 for piece in pieces):
        raise RError("All unnamed arguments must be length 1")
    template = sep.join("NA" if text is None else text for piece in pieces for text in texts_of(piece))
    columns = [
        texts_of(_run(text, scope)) if is_code else [text]
        for text, is_code in _parts(_trimmed(template) if trim else template)
    ]
    size = max(map(len, columns)) if all(columns) else 0
    if size and any(len(column) not in (1, size) for column in columns):
        raise RError(f"Variables must be length 1 or {size}")
    rows = zip(*[recycled([na if text is None else text for text in column], size) for column in columns])
    return with_class(strings([None if None in row else "".join(row) for row in rows]), "glue", "character")


@builtin('..., .sep = "", .envir = NULL, .trim = TRUE')
def str_glue(dots: LazyDots, sep: str, envir: Env | None, trim: bool, context: Context) -> Value:
    """Fills a template with the values of the R code in its braces."""
    return _interpolate(dots, sep, context.caller if envir is None else envir, trim, "NA")


@builtin('.x, ..., .sep = "", .envir = NULL, .na = "NA"')
def str_glue_data(x: Value, dots: LazyDots, sep: str, envir: Env | None, na: str | None, context: Context) -> Value:
    """Like `str_glue`, but looks first in a list or data frame."""
    scope = Env(context.caller if envir is None else envir)
    scope.vars.update(x.vars if isinstance(x, Env) else dict(as_list(x).items()))
    return _interpolate(dots, sep, scope, True, na)


@builtin("x, ...", method=("print", "glue"), visible=False)
def print_glue(x: Value) -> Value:
    """Prints each string on a line, as it is."""
    write_lines("NA" if text is None else text for text in as_strings(x))
    return x


@builtin("x, ...", method=("[", "glue"))
def subset_glue(x: Value, dots: LazyDots, context: Context) -> Value:
    """Elements, which still print as lines."""
    return with_class(context.next_method(), "glue", "character")
