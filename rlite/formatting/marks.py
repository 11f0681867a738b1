"""Thousands separators, decimal marks and other touches to numbers that are already text."""

from __future__ import annotations

import re
from typing import NamedTuple


class Marks(NamedTuple):
    """The arguments of `prettyNum`."""

    big_mark: str = ""
    big_interval: int = 3
    small_mark: str = ""
    small_interval: int = 5
    decimal_mark: str = "."
    zero_print: str | None = None
    drop0trailing: bool = False
    replace_zero: bool = False
    input_mark: str = "."

    def apply(self, texts: list[str], preserve_width: str = "individual") -> list[str]:
        """`texts` with these marks; `preserve_width` is "common", "individual" or "none"."""
        if self.zero_print is not None:
            texts = [self._zero_shown(text, self.zero_print) for text in texts]
        if not (self.big_mark or self.small_mark or self.drop0trailing or self.decimal_mark != self.input_mark):
            return texts
        marked = [self._mark(text) for text in texts]
        if preserve_width == "individual":
            return [_shrink(new, len(old)) for new, old in zip(marked, texts)]
        if preserve_width == "common" and any(len(new) > len(old) for new, old in zip(marked, texts)):
            width = max(map(len, marked))
            return [text.rjust(width) for text in marked]
        return marked

    def _zero_shown(self, text: str, shown: str) -> str:
        if not re.fullmatch(r" *[-+]?0+(\.0*)?([eE][-+]0+)? *", text):
            return text
        if self.replace_zero:
            return shown
        start = max(min(text.index("0"), len(text) - len(shown)), 0)
        return (" " * start + shown).ljust(len(text))[: len(text)]

    def _mark(self, text: str) -> str:
        whole, point, fraction = text.partition(self.input_mark or ".")
        if self.big_mark:
            whole = re.sub(
                r"\d+", lambda run: _grouped(run[0][::-1], self.big_interval, self.big_mark[::-1])[::-1], whole
            )
        if self.small_mark:
            fraction = re.sub(r"^\d+", lambda run: _grouped(run[0], self.small_interval, self.small_mark), fraction)
        if self.drop0trailing and point:
            fraction = re.sub(r"e[-+]0+$", "", fraction) if "e" in fraction else fraction.rstrip("0")
            point = point if fraction else ""
        return whole + (self.decimal_mark if point else "") + fraction


def _grouped(digits: str, size: int, mark: str) -> str:
    size = max(size, 1)
    return mark.join(digits[start : start + size] for start in range(0, len(digits), size))


def _shrink(text: str, width: int) -> str:
    """`text` less as many leading spaces as bring it back to `width`."""
    return text.lstrip(" ").rjust(width) if len(text) > width else text
