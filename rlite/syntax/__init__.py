"""Text to language objects, and back."""

from rlite.syntax.deparse import deparse, deparse_lines
from rlite.syntax.errors import ParseError
from rlite.syntax.names import is_syntactic, quote_name
from rlite.syntax.parser import Statement, parse, parse_one, statements

__all__ = [
    "ParseError",
    "Statement",
    "deparse",
    "deparse_lines",
    "is_syntactic",
    "parse",
    "parse_one",
    "quote_name",
    "statements",
]
