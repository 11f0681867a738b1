"""Syntax errors, in the two layouts that R gives them."""

from __future__ import annotations

from rlite.formatting.text import display_width
from rlite.values import RError


class ParseError(RError):
    """`problem` at `text[start:end]`. If `incomplete`, more input could mend it."""

    def __init__(self, problem: str, text: str, start: int, end: int, incomplete: bool = False) -> None:
        self.problem, self.text, self.start, self.end, self.incomplete = problem, text, start, end, incomplete
        self.line = text.count("\n", 0, start) + 1
        self.column = start - text.rfind("\n", 0, start)
        super().__init__(self.located("<text>"))

    def located(self, file: str) -> str:
        """The message of `parse` and `source`: file, line and column, the last lines read, and a caret."""
        lines = self.text[: self.end].split("\n")
        if self.problem == "unexpected end of input":
            lines = self.text.removesuffix("\n").split("\n")
            return f"{file}:{len(lines) + 1}:0: {self.problem}\n{_numbered(lines)}\n{' ' * (len(str(len(lines))) + 2)}^"
        shown = _numbered(lines)
        caret = " " * (display_width(shown.rpartition("\n")[2]) - 1) + "^"
        return f"{file}:{self.line}:{self.column}: {self.problem}\n{shown}\n{caret}"

    def at_console(self, since: int = 0) -> str:
        """The message at R's prompt, for a command that began at offset `since`."""
        if not self.problem.startswith("unexpected") or self.incomplete:
            return self.problem
        lines = self.text[since : self.end].split("\n")[-2:]
        return f'{self.problem} in "{lines[0]}"' if len(lines) == 1 else f'{self.problem} in:\n"{lines[0]}\n{lines[1]}"'


def _numbered(lines: list[str]) -> str:
    return "\n".join([f"{number}: {line.expandtabs()}" for number, line in enumerate(lines, 1)][-2:])


class Rejected(Exception):
    """Raised while building a tree from tokens that the grammar accepts and R does not."""

    def __init__(self, problem: str, start: int | None, end: int | None) -> None:
        self.problem, self.start, self.end = problem, start or 0, end or 0
