"""What running R code gives to a front end."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple


class Event(NamedTuple):
    """`text` is exactly what R's console would show.

    "text" is standard output and "stderr" is standard error, as from `try` or `cat(file = stderr())`.
    A "message" comes from `message()`, or is a note of rlite's own, and is left out of transcripts.
    `detail` is the `RError` of an "error". For a "plot" it is the page, a display list that `rlite.render`
    draws; the same page comes again each time that something is added to it.
    """

    kind: Literal["text", "stderr", "message", "warning", "error", "plot"]
    text: str = ""
    detail: Any = None

    def legible(self) -> Event:
        """With each byte that is not UTF-8 written out, as `\\xfc`, so that any front end can store the text."""
        if self.text.isascii():
            return self
        return self._replace(text=self.text.encode(errors="surrogateescape").decode(errors="backslashreplace"))


class Abandon(BaseException):
    """Back to the top level without a word, as `Q` asks in the debugger."""


class Quit(BaseException):
    """`q()`."""

    def __init__(self, status: int) -> None:
        self.status = status
