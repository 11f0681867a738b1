"""Running a document: its chunks under their options, and its inline code."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlite.evaluator import Event, evaluate, print_value, write
from rlite.evaluator.events import Quit
from rlite.evaluator.releases import CURRENT_RELEASE
from rlite.library.base.io.access import connections
from rlite.library.knitr.chunks import ChunkDefaults, inline_text
from rlite.replay.console import Step, steps_of
from rlite.replay.documents import Chunk, Document, Prose, read_document
from rlite.replay.sources import DocumentError
from rlite.session.toplevel import TopLevel
from rlite.syntax import parse_one
from rlite.values import MISSING, RError, Value, as_doubles, as_str, to_value, unbox

#: The chunk options that are honoured, with their defaults.
_OPTIONS = {
    "eval": True, "echo": True, "include": True, "error": False, "warning": True, "message": True,
    "results": "markup", "output": True, "fig.show": "asis",
}  # fmt: skip


@dataclass(frozen=True)
class RunSettings:
    r_version: str = CURRENT_RELEASE
    setup: Path | None = None
    saves_downloads: bool = False


@dataclass
class Result:
    """A chunk, or a piece of inline code, with the steps that have run so far."""

    chunk: Chunk
    options: dict[str, Any]
    is_inline: bool = False
    steps: list[Step] = field(default_factory=list)

    @property
    def echoes(self) -> bool:
        return self.options["echo"] is not False and self.options["include"] is not False

    def shows(self, event: Event) -> bool:
        options = self.options
        if event.kind == "error":
            return options["include"] is not False or options["error"] is not True
        hidden = {
            "text": options["results"] in ("hide", False),
            "plot": options["fig.show"] == "hide",
            "warning": options["warning"] is False,
            "message": options["message"] is False,
        }
        return options["include"] is not False and options["output"] is not False and not hidden.get(event.kind)

    @property
    def events(self) -> list[Event]:
        return merged([event for step in self.steps for event in step.events])


def merged(events: list[Event]) -> list[Event]:
    """`events` with runs of plain text joined, and each plot once, where it was last added to."""
    last_seen = {id(event.detail): event for event in events if event.kind == "plot"}
    groups: list[list[Event]] = []
    for event in events:
        if event.kind == "plot" and last_seen[id(event.detail)] is not event:
            continue
        if groups and event.detail is None and groups[-1][-1].detail is None and groups[-1][-1].kind == event.kind:
            groups[-1].append(event)
        else:
            groups.append([event])
    return [group[0]._replace(text="".join(event.text for event in group)) for group in groups]


class Replay:
    """Runs one document in a session of its own. `on_step` and `on_event` hear of what is shown, as it happens."""

    def __init__(
        self,
        document: Document,
        settings: RunSettings,
        on_step: Callable[[Result, Step], object] = lambda result, step: None,
        on_event: Callable[[Event], object] = lambda event: None,
        show: Callable[[Value], None] = print_value,
    ) -> None:
        self.document, self.settings, self.on_step, self.on_event, self.show = (
            document,
            settings,
            on_step,
            on_event,
            show,
        )
        self.results: list[Result] = []
        #: Why the document stopped before its end, if an error stopped it.
        self.halted = ""
        self.top = TopLevel(self._record, settings.r_version)
        interp, folder = self.top.interp, document.path.resolve().parent
        interp.directory, interp.downloads = str(folder), str(folder / "downloads")
        interp.saves_downloads = settings.saves_downloads
        interp.options["keep.source"] = document.kind not in ("script", "transcript")

    def _record(self, event: Event) -> None:
        if self.results and self.results[-1].steps and self.results[-1].shows(event):
            self.results[-1].steps[-1].events.append(event)
            self.on_event(event)

    def run(self) -> list[Result]:
        try:
            with contextlib.suppress(Quit):
                self._set_up()
                for chunk, is_inline in self._pieces():
                    if not self._run_chunk(chunk, is_inline):
                        break
            self.top.close()
        except RError as error:
            raise DocumentError(f"{self.document.path}: {error.message}") from None
        return self.results

    def _set_up(self) -> None:
        if isinstance(params := self.document.settings.get("params"), dict):
            with self.top.running():
                given = {name: item.get("value") if isinstance(item, dict) else item for name, item in params.items()}
                self.top.interp.global_env.assign(
                    "params", to_value({str(k): self._setting(v) for k, v in given.items()})
                )
        if self.settings.setup is not None:
            setup = read_document(self.settings.setup)
            for chunk in setup.chunks:
                for step in steps_of(chunk.code):
                    if problem := self._run_step(step, print_value):
                        raise DocumentError(f"{setup.locate(chunk, step.offset)}: the set-up failed: {problem}")

    def _pieces(self) -> Iterator[tuple[Chunk, bool]]:
        for part in self.document.parts:
            if isinstance(part, Chunk):
                yield part, False
            elif self.document.kind == "source":
                yield from ((chunk, True) for chunk in inline_chunks(part))

    def _setting(self, value: Any) -> Value:
        """A value from YAML as an R value."""
        from rlite.replay.rmarkdown import RCode

        if isinstance(value, RCode):
            return evaluate(parse_one(value), self.top.interp.global_env)
        if isinstance(value, list):
            return to_value([self._setting(item) for item in value])
        return to_value(value) if value is None or isinstance(value, bool | int | float) else str(value)

    def _options(self, chunk: Chunk) -> dict[str, Any]:
        if self.document.kind != "source":
            return _OPTIONS | {"error": True}
        execute, interp = self.document.settings.get("execute"), self.top.interp
        options = dict(_OPTIONS)
        try:
            with self.top.running():
                options |= {
                    name: self._setting(value) for name, value in (execute if isinstance(execute, dict) else {}).items()
                }
                options |= interp.state(ChunkDefaults).values
                for name, expr in parse_one(f"list({chunk.header}\n)").tagged_args():
                    if name in _OPTIONS and expr is not MISSING:
                        options[name] = evaluate(expr, interp.global_env)
                given = {name.replace("-", "."): value for name, value in chunk.options.items()}
                options |= {name: self._setting(value) for name, value in given.items() if name in _OPTIONS}
        except RError as error:
            raise DocumentError(f"{self.document.locate(chunk, -1)}: invalid chunk options: {error.message}") from None
        return {name: unbox(options[name]) for name in _OPTIONS}

    def _run_step(self, step: Step, show: Callable[[Value], None]) -> str:
        """Returns the message of the error, if there is one. As at the console, it drops the rest of its line."""
        for expr in step.exprs:
            if (error := self.top.execute(expr, show)) is not None:
                return error.message or "error"
        if step.syntax_error:
            self.top.report_error(RError(step.syntax_error, None))
        return step.syntax_error

    def _steps(self, code: str) -> Iterator[Step]:
        """The steps of `code`, less any lines that a step such as `scan()` takes as its input."""
        lines, read = code.removesuffix("\n").split("\n"), 0

        def read_line(prompt: str) -> str | None:
            nonlocal read
            if read >= len(lines):
                return None
            read += 1
            write(prompt + lines[read - 1] + "\n")
            return lines[read - 1]

        with self.top.entered():
            connections().console.read_line = read_line
        steps = steps_of(code)
        while (step := next(steps, None)) is not None:
            read = end = step.offset + len(step.lines)
            yield step
            if read > end:
                steps = steps_of(code, read)

    def _run_chunk(self, chunk: Chunk, is_inline: bool) -> bool:
        """Returns whether the document goes on."""
        options = _OPTIONS | {"warning": False, "message": False} if is_inline else self._options(chunk)
        result = Result(chunk, options, is_inline)
        self.results.append(result)
        statements_seen = 0
        for step in self._steps(chunk.code):
            interp = self.top.interp
            step.prompts = (as_str(interp.options.get("prompt", "> ")), as_str(interp.options.get("continue", "+ ")))
            result.steps.append(step)
            self.on_step(result, step)
            statements_seen += bool(step.exprs)
            if not _is_selected(options["eval"], statements_seen):
                continue
            problem = self._run_step(step, (lambda value: write(inline_text(value) + "\n")) if is_inline else self.show)
            if problem and options["error"] is not True:
                self.halted = f"{self.document.locate(chunk, step.offset)}: stopped by an error: {problem}"
                return False
        return True


def _is_selected(selection: Value, number: int) -> bool:
    """Whether the option `eval`, a flag or the numbers of statements, takes in statement `number`."""
    if selection is None or isinstance(selection, bool | str):
        return selection not in (None, False, "FALSE", "false")
    numbers = as_doubles(selection).tolist()
    return -number not in numbers if min(numbers, default=0) < 0 else number in numbers


def inline_chunks(prose: Prose) -> list[Chunk]:
    from rlite.replay.rmarkdown import INLINE_CODE

    return [
        Chunk(found[1] + "\n", prose.line + prose.text.count("\n", 0, found.start()))
        for found in INLINE_CODE.finditer(prose.text)
    ]


def transcript_output(step: Step, with_messages: bool = False) -> str:
    return "".join(event.text for event in step.events if with_messages or event.kind != "message")


def transcript_of(results: list[Result]) -> str:
    return "".join(step.echo * result.echoes + transcript_output(step) for result in results for step in result.steps)
