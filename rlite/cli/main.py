"""The `rlite` command."""

from __future__ import annotations

import sys

from rlite.evaluator import Event
from rlite.evaluator.events import Quit
from rlite.evaluator.releases import CURRENT_RELEASE
from rlite.session.toplevel import TopLevel
from rlite.syntax import ParseError, statements


def _show(event: Event) -> None:
    if event.kind == "text":
        sys.stdout.write(event.text)
    else:
        sys.stdout.flush()
        sys.stderr.write(event.text)


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[0] == "-e":
        name, code = "-e", arguments[1]
    else:
        with open(name := arguments[0], encoding="utf-8") as script:
            code = script.read()
    top = TopLevel(_show, CURRENT_RELEASE)
    top.interp.command_args = ["rlite", f"--file={name}", "--args", *arguments[1:]]
    try:
        for statement in statements(code):
            if top.execute(statement.expr) is not None and "error" not in top.interp.options:
                return 1
    except ParseError as error:
        sys.stderr.write(f"Error: {error.located(name)}\n")
        return 1
    except Quit as leaving:
        return leaving.status
    finally:
        top.close()
    return 0
