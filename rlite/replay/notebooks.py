"""Jupyter notebooks."""

from __future__ import annotations

import base64
import io
import warnings
from pathlib import Path
from typing import Any

import nbformat

from rlite.evaluator import Event
from rlite.replay.documents import Chunk, Document, Prose, Shown
from rlite.replay.sources import DocumentError


class OtherLanguage(DocumentError):
    """A notebook for some other kernel."""

    is_foreign = True


def _load(text: str, path: Path) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.reader.reads(text)
            notebook = nbformat.convert(notebook, 4)
            nbformat.validate(nbformat.from_dict(notebook), relax_add_props=True)
            nbformat.v4.writes(notebook).encode()  # JSON can hold half of a surrogate pair, which no text can
    except Exception as fault:  # nbformat has no one class for a malformed file
        reason = str(fault).partition("\n")[0]
        raise DocumentError(f"'{path}' is not a valid notebook: {reason}") from None
    language = notebook.metadata.get("kernelspec", {}).get("language", "R")
    if str(language).lower() != "r":
        raise OtherLanguage(f"'{path}' is a {language} notebook")
    return notebook


def _shown(output: Any) -> Shown | None:
    if output.output_type == "stream":
        return Shown(output.text) if output.name == "stdout" else None
    if output.output_type == "error":
        return Shown(output.evalue, "error")
    if "text/plain" not in output.data or any(kind.startswith("image/") for kind in output.data):
        return None
    return Shown(output.data["text/plain"] + "\n", "table" if "<table" in output.data.get("text/html", "") else "text")


def notebook_parts(text: str, path: Path) -> list[Prose | Chunk]:
    parts: list[Prose | Chunk] = []
    for number, cell in enumerate(_load(text, path).cells, 1):
        if cell.cell_type == "markdown":
            parts.append(Prose(cell.source, number))
        elif cell.cell_type == "code":
            was_run = cell.outputs or cell.execution_count is not None
            shown = [block for block in map(_shown, cell.outputs) if block is not None] if was_run else None
            parts.append(Chunk(cell.source + "\n", number, shown=shown))
    return parts


def png_of(page: Any) -> str:
    """A plot as base64 text."""
    from rlite.render import save_pages

    picture = io.BytesIO()
    save_pages([page], picture, "png")
    return base64.b64encode(picture.getvalue()).decode()


def cell_output(event: Event) -> tuple[str, dict[str, Any]]:
    """The type and content of the Jupyter output for `event`."""
    if event.kind == "plot":
        return "display_data", {"data": {"image/png": png_of(event.detail), "text/plain": "plot"}, "metadata": {}}
    if event.kind == "error":
        return "error", {"ename": "ERROR", "evalue": event.text, "traceback": [event.text]}
    if event.kind == "text" and event.detail is not None:
        data = {"text/plain": event.text.removesuffix("\n"), "text/html": event.detail}
        return "display_data", {"data": data, "metadata": {}}
    return "stream", {"name": "stdout" if event.kind == "text" else "stderr", "text": event.text}


def with_outputs(document: Document, outputs: list[tuple[Chunk, list[Event]]]) -> str:
    """The notebook's text with these outputs in place of those that each cell had."""
    notebook = _load(document.text, document.path)
    for chunk, events in outputs:
        made = [nbformat.from_dict({"output_type": kind, **content}) for kind, content in map(cell_output, events)]
        cell = notebook.cells[chunk.line - 1]
        cell.outputs, cell.execution_count = made, cell.execution_count or document.chunks.index(chunk) + 1
    return nbformat.v4.writes(notebook) + "\n"
