"""The line-breaking and indentation of deparsed code."""

from __future__ import annotations


class CodeWriter:
    """Collects text, starting a new line at a permitted place once the current one is past `cutoff`."""

    def __init__(self, cutoff: int) -> None:
        self.cutoff = cutoff
        self.lines: list[str] = []
        self.line = ""
        self.indent = 0

    def write(self, text: str) -> None:
        if not self.line:
            self.line = "    " * min(self.indent, 4) + "  " * (self.indent - 4)
        self.line += text

    def newline(self) -> None:
        self.lines.append(self.line)
        self.line = ""

    def break_if_long(self, indented: bool) -> bool:
        """A place to break that indents what follows. Returns whether the caller must undo an indent."""
        if len(self.line) > self.cutoff:
            self.indent += not indented
            self.newline()
            return True
        return indented
