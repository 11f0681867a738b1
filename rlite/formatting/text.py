"""Display widths, padding and escapes."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r", "\a": "\\a", "\b": "\\b", "\f": "\\f", "\v": "\\v"}
_UNPRINTABLE = {"Cc", "Cn", "Cs", "Zl", "Zp"}


def display_width(text: str) -> int:
    """The terminal columns that `text` takes."""
    if text.isascii():
        return len(text)
    return sum(_character_width(character) for character in text)


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def widest(texts: Iterable[str]) -> int:
    return max(map(display_width, texts), default=0)


def pad(text: str, width: int, justify: str = "right") -> str:
    """`text` filled with spaces to `width` columns; `justify` is "left", "right" or "centre"."""
    spare = width - display_width(text)
    if justify == "right":
        return " " * spare + text
    before = spare // 2 if justify == "centre" else 0
    return " " * before + text + " " * (spare - before)


def pad_all(texts: list[str], justify: str = "right", width: int = 0) -> list[str]:
    """`texts` filled to a common width of at least `width`."""
    width = max(width, widest(texts))
    return [pad(text, width, justify) for text in texts]


def escape(text: str, quote: str = "") -> str:
    """`text` as `print` shows it: control characters escaped, between `quote` marks if there are any."""
    if "\\" in text or not text.isprintable():
        text = "".join(map(_escape_character, text))
    return quote + text.replace(quote, "\\" + quote) + quote if quote else text


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character) not in _UNPRINTABLE:
        return character
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte that is not UTF-8
        return f"\\x{code - 0xDC00:02x}"
    return f"\\{code:03o}" if code < 0x80 else f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
