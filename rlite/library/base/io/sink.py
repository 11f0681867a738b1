"""Diverting output."""

from __future__ import annotations

from collections.abc import Callable

from rlite.evaluator import Choice, Event, builtin, current
from rlite.library.base.io.access import connection_of, connections, file_name
from rlite.library.base.io.streams import Connection, File
from rlite.values import RError, Value, as_int, warn


class Diversion:
    """An entry among the interpreter's sinks that sends text to a connection, and also to `echo`."""

    def __init__(self, connection: Connection, echo: Callable[[str], object] | None, owned: int | None) -> None:
        self.connection, self.echo, self.owned = connection, echo, owned
        self.opened = not connection.is_open

    def __call__(self, text: str) -> None:
        if self.connection.description == "stdout" and self.connection.kind == "terminal":
            self.echo(text) if self.echo else None
            return
        if self.connection.is_open:
            self.connection.write_text(text)
        if self.echo:
            self.echo(text)

    def finish(self) -> None:
        if self.owned is not None:
            connections().table.pop(self.owned, None)
        if self.opened:
            self.connection.close()
        else:
            self.connection.flush()


def divert(file: Value, sinks: list[Callable[[str], object]], append: bool, split: bool) -> Diversion:
    """Adds a diversion to `file`, a name or a connection, to `sinks`."""
    interp, name = current(), file_name(file)
    connection = connection_of(file) if name is None else File(name)
    if not connection.can_write:
        raise RError("cannot write to this connection")
    outer = interp.output_sinks[-1] if interp.output_sinks else lambda text: interp.emit(Event("text", text))
    is_stdout = name is None and as_int(file) == 1
    diversion = Diversion(connection, outer if split or is_stdout else None, None)
    if not connection.is_open:
        connection.open("a" if append else "w", 'file(file, ifelse(append, "a", "w"))')
    if name is not None:
        diversion.owned = as_int(connections().add(connection))
    sinks.append(diversion)
    return diversion


@builtin('file = NULL, append = FALSE, type = c("output", "message"), split = FALSE', visible=False)
def sink(file: Value, append: bool, type_: Choice, split: bool) -> None:
    """Sends output to a file or connection; with no file, ends the latest such diversion."""
    interp = current()
    if type_ == "message":
        if file is not None and (file_name(file) is not None or not connection_of(file).is_open):
            raise RError("'file' must be NULL or an already open connection")
        interp.message_sinks[:] = [each for each in interp.message_sinks if not isinstance(each, Diversion)]
        if file is not None and as_int(file) != 2:
            divert(file, interp.message_sinks, append, False)
    elif file is not None:
        divert(file, interp.output_sinks, append, split)
    elif interp.output_sinks and isinstance(latest := interp.output_sinks[-1], Diversion):
        interp.output_sinks.pop()
        latest.finish()
    else:
        warn("no sink to remove")


@builtin('type = c("output", "message")', name="sink.number")
def sink_number(type_: Choice) -> int:
    """How many diversions of output there are, or the number of the connection that messages go to."""
    interp = current()
    if type_ == "output":
        return len(interp.output_sinks)
    target = getattr(interp.message_sinks[-1], "connection", None) if interp.message_sinks else None
    return next((number for number, each in connections().table.items() if each is target), 2)
