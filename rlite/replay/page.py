"""A replayed document as one self-contained HTML page."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.r import SLexer

from rlite.replay.documents import Document, Prose
from rlite.replay.notebooks import png_of
from rlite.replay.prose import prose_html
from rlite.replay.rmarkdown import INLINE_CODE
from rlite.replay.runner import Result, merged

Block = tuple[str, str]


def _code(lines: list[str]) -> Iterator[Block]:
    if code := "\n".join(lines).strip("\n"):
        yield "code", Markup(highlight(code, SLexer(), HtmlFormatter(nowrap=True)))


def _chunk_blocks(result: Result, last_plots: dict[int, int], folder: Path) -> Iterator[Block]:
    """Code runs on until a step shows something. A plot appears where it was last added to."""
    lines: list[str] = []
    for step in result.steps:
        lines += step.lines * result.echoes
        events = [
            event for event in merged(step.events) if event.kind != "plot" or last_plots[id(event.detail)] == id(step)
        ]
        if events:
            yield from _code(lines)
            lines = []
        for event in events:
            if event.kind == "plot":
                yield "plot", png_of(event.detail)
            elif event.kind == "text" and event.detail is not None:
                yield "html", Markup(event.detail)
            elif event.kind == "text" and "asis" in (result.options["results"], result.options["output"]):
                yield "html", Markup(prose_html(event.text, folder, {}, allows_html=False))
            else:
                yield event.kind, event.text
    yield from _code(lines)


def _prose_block(prose: Prose, inline_results: Iterator[Result] | None, folder: Path) -> Block:
    values: dict[str, str] = {}

    def placeholder(_: object) -> str:
        name, result = f"inline{secrets.token_hex(8)}", next(inline_results, None) if inline_results else None
        values[name] = "".join(event.text for event in result.events).removesuffix("\n") if result else ""
        return name

    text = prose.text if inline_results is None else INLINE_CODE.sub(placeholder, prose.text)
    return "html", Markup(prose_html(text, folder, values))


def page_html(document: Document, results: list[Result]) -> str:
    folder, settings = document.path.parent, document.settings
    by_chunk = {id(result.chunk): result for result in results}
    inline = iter([result for result in results if result.is_inline]) if document.kind == "source" else None
    last_plots = {
        id(e.detail): id(step) for result in results for step in result.steps for e in step.events if e.kind == "plot"
    }
    blocks: list[Block] = []
    for part in document.parts:
        if isinstance(part, Prose):
            blocks.append(_prose_block(part, inline, folder))
        elif id(part) not in by_chunk:
            break
        else:
            blocks += _chunk_blocks(by_chunk[id(part)], last_plots, folder)
    byline = [settings[key] for key in ("subtitle", "author") if isinstance(settings.get(key), str)]
    template = Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    return template.render(
        title=settings.get("title", document.path.name),
        heading=settings.get("title"),
        byline=" · ".join(byline),
        code_style=Markup("\n".join(HtmlFormatter().get_token_style_defs("pre.code"))),
        blocks=blocks,
    )
