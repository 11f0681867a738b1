"""`capture.output`."""

from __future__ import annotations

from rlite.evaluator import Choice, Invisible, LazyDots, builtin, current, print_value
from rlite.library.base.io.access import connections
from rlite.library.base.io.sink import divert
from rlite.library.base.io.streams import TextOutput
from rlite.values import Value, as_int, strings


@builtin('..., file = NULL, append = FALSE, type = c("output", "message"), split = FALSE', name="capture.output")
def capture_output(dots: LazyDots, file: Value, append: bool, type_: Choice, split: bool) -> Value:
    """What the expressions print, as lines of text or written to a file."""
    interp = current()
    sinks = interp.output_sinks if type_ == "output" else interp.message_sinks
    depth, collected = len(sinks), TextOutput(None, interp.global_env, [])
    target = connections().add(collected) if file is None else file
    diversion = divert(target, sinks, append, split)
    try:
        for argument in dots:
            interp.visible = True
            value = argument.force()
            if interp.visible:
                print_value(value)
    finally:
        del sinks[depth:]
        diversion.finish()
        if file is None:
            connections().table.pop(as_int(target), None)
            collected.close()
    return strings(collected.lines) if file is None else Invisible()
