"""Drawing a finished object on the current device."""

from __future__ import annotations

from rlite.evaluator import builtin, rcall
from rlite.library.grdevices.devices import active_device
from rlite.values import Value, inherits, unsupported


@builtin("x, recording = TRUE", name="grid.draw", visible=False, ignore="recording")
def grid_draw(x: Value) -> None:
    """Draws a plot or an arrangement of plots."""
    if not inherits(x, "ggplot", "gtable"):
        raise unsupported("grid.draw() of anything but plots and their arrangements")
    rcall("plot", x)


@builtin("recording = TRUE, clearGroups = TRUE", name="grid.newpage", visible=False, ignore="recording clearGroups")
def grid_newpage() -> None:
    """Makes sure that a device is open. Each plot drawn on it starts its own page."""
    active_device()
