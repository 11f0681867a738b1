"""The Python API."""

from __future__ import annotations

from rlite.evaluator import Event
from rlite.evaluator.releases import CURRENT_RELEASE
from rlite.session.toplevel import TopLevel
from rlite.syntax import statements


class Session:
    """One R. Two sessions share nothing."""

    def __init__(self, r_version: str = CURRENT_RELEASE) -> None:
        self.events: list[Event] = []
        self.top = TopLevel(self.events.append, r_version)

    def run(self, code: str) -> str:
        """Runs `code` and returns what it prints. An R error raises `RError`."""
        self.events.clear()
        for statement in statements(code):
            error = self.top.execute(statement.expr)
            if error is not None:
                raise error
        return "".join(event.text for event in self.events if event.kind == "text")
