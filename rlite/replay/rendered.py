"""Comparing a replay with the outputs that a Markdown file or a notebook already shows.

Rendering may have hidden warnings and messages, so one that the document shows must be given, but not the reverse.
"""

from __future__ import annotations

import re

from rlite.evaluator import Event
from rlite.replay.comparison import Difference, as_rendered, same_output
from rlite.replay.documents import Document, Shown
from rlite.replay.runner import Result
from rlite.replay.transcripts import attaches_package

_PACKAGE_NOTICE = re.compile(
    r"Attaching package|The following objects? |Loading required|Loaded |Registered S3"
    r"|Warning: package|[-─]{2} Attaching|Type '"
)


def _words(text: str) -> str:
    return " ".join(as_rendered(text).split())


def _is_given(block: str, events: list[Event]) -> bool:
    """Whether `block` is one of the errors, warnings or messages among `events`."""
    words = _words(block)
    kind = "error" if words.startswith("Error") else "warning" if words.startswith("Warning") else "message"
    given = _words(" ".join(event.text for event in events if event.kind in (kind, "stderr")))
    if kind == "message":
        return bool(words) and words in given
    # The call may itself hold a colon, so try the text after each.
    texts = [words[colon.end() :].removeprefix("! ") for colon in re.finditer(r"(?:^Error|^Warning|[)`]): ", words)]
    return any(text and text in given for text in texts)


def _blocks(shown: list[Shown]) -> list[Shown]:
    """`shown`, with any errors and warnings that follow text in one block taken apart."""
    pieces = [
        (piece, block.kind)
        for block in shown
        for piece in re.split(r"(?m)^(?=(?:Error|Warning)(?: in .*)?:)", block.text)
    ]
    return [Shown(piece, kind) for piece, kind in pieces if piece]


def _matches(result: Result, tolerance: float) -> bool:
    events, shown = result.events, result.chunk.shown
    errors = [event for event in events if event.kind == "error"]
    if shown is None:
        return not errors
    printed = as_rendered("".join(event.text for event in events if event.kind == "text"))
    loads_package = any(attaches_package(expr) for step in result.steps for expr in step.exprs)
    blocks, errors_shown = _blocks(shown), 0
    expected = ""
    for block in blocks:
        text = as_rendered(block.text)
        is_printed = block.kind != "error" and text in printed
        if not is_printed and _is_given(
            text if block.kind != "error" or text.startswith("Error") else "Error: " + text, events
        ):
            errors_shown += block.kind == "error" or text.startswith("Error")
        elif is_printed or not (loads_package and _PACKAGE_NOTICE.match(text)):
            expected += block.text
    expected = as_rendered(expected)
    if any(block.kind == "table" for block in blocks):  # a table's columns may be aligned either way
        expected, printed = _words(expected), _words(printed)
    elif len(blocks) > 1:  # rendering trims each block
        expected, printed = (re.sub(r"\n+", "\n", text) for text in (expected, printed))
    return errors_shown >= len(errors) and same_output(expected, printed, tolerance)


def shown_blocks(result: Result) -> list[str]:
    """The output of a chunk, in the blocks that rendered Markdown has."""
    blocks = []
    for event in result.events:
        if event.kind == "warning":
            listed = re.split(r"(?m)^\d+: ", event.text.partition(":\n")[2])
            blocks += [
                re.sub(r"^(?:In (.*?) :\s+)?", lambda m: f"Warning{f' in {m[1]}' if m[1] else ''}: ", text, count=1)
                for text in listed
                if text
            ]
        elif event.kind == "error":
            blocks.append(re.sub(r" : (\n  )?", ": ", event.text, count=1))
        elif event.kind == "text":
            blocks.append(event.text)
    return blocks


def compare_rendered(document: Document, results: list[Result], tolerance: float) -> list[tuple[Result, Difference]]:
    return [
        (
            result,
            Difference(
                document.locate(result.chunk),
                result.chunk.code,
                as_rendered("".join(block.text for block in result.chunk.shown or ())),
                as_rendered("".join(shown_blocks(result))),
            ),
        )
        for result in results
        if not _matches(result, tolerance)
    ]
