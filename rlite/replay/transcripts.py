"""Comparing a replay with a recorded console transcript."""

from __future__ import annotations

import re

from rlite.replay.comparison import Difference, as_rendered, same_output, without_calls
from rlite.replay.console import Step
from rlite.replay.documents import Document, without_batch_frame
from rlite.replay.runner import Result, transcript_output
from rlite.values import Call, Value


def attaches_package(expr: Value) -> bool:
    return type(expr) is Call and (expr.name in ("library", "require") or any(map(attaches_package, expr.args)))


def _same_in_batch(expected: str, steps: list[Step], tolerance: float) -> bool:
    """`R CMD BATCH` also records messages, what packages say when attached, and the calls that led to an error."""
    expected = as_rendered(without_calls(re.sub(r"^Calls: .*\n", "", expected, flags=re.M)))
    actual = ["".join(transcript_output(step, messages) for step in steps) for messages in (True, False)]
    if any(attaches_package(expr) for step in steps for expr in step.exprs) and "Error" not in expected + actual[0]:
        return as_rendered(actual[1]) in expected
    return any(same_output(expected, as_rendered(without_calls(text)), tolerance) for text in actual)


def compare_transcript(document: Document, results: list[Result], recorded: str, tolerance: float) -> list[Difference]:
    """The commands in `recorded` mark where the output of each step begins."""
    expected = without_batch_frame(recorded)
    is_batch = expected != recorded
    # A step that is not echoed adds its output to that of the step before.
    groups: list[tuple[str, str, list[Step]]] = [("", f"{document.path}:1", [])]
    for result in results:
        for step in result.steps:
            if result.echoes:
                groups.append((step.echo, document.locate(result.chunk, step.offset), []))
            groups[-1][2].append(step)

    differences, position = list[Difference](), 0
    for (echo, where, steps), following in zip(groups, [*[group[0] for group in groups[1:]], ""]):
        actual = "".join(map(transcript_output, steps))
        if not expected.startswith(echo, position):
            rest = "".join(expected[position:].splitlines(keepends=True)[: echo.count("\n")])
            return [*differences, Difference(where, "(the transcript was recorded from other code)", rest, echo)]
        position += len(echo)
        if following and expected.startswith(actual + following, position):
            position += len(actual)
            continue
        end = _next_command(expected, position, following)
        wanted, position = expected[position:end], end
        if not following and wanted.endswith("> \n") and not actual.endswith("> \n"):
            wanted = wanted.removesuffix("> \n")
        same = _same_in_batch(wanted, steps, tolerance) if is_batch else False
        if not same and not same_output(without_calls(wanted), without_calls(actual), tolerance):
            differences.append(Difference(where, echo, wanted, actual))
    return differences


def _next_command(expected: str, position: int, echo: str) -> int:
    if not echo:
        return len(expected)
    found = expected.find(echo, position)
    if found >= 0:
        return found
    prompt = re.compile(f"^{re.escape(echo[:2])}", re.M).search(expected, position)
    return prompt.start() if prompt else len(expected)
