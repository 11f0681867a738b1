"""Documents of every kind as one shape: prose, and chunks of R code."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rlite.replay.sources import DocumentError, read_text

Kind = Literal["script", "transcript", "source", "markdown", "notebook"]
KINDS: dict[str, Kind] = {
    ".r": "script",
    ".rout": "transcript",
    ".save": "transcript",
    ".rmd": "source",
    ".qmd": "source",
    ".md": "markdown",
    ".ipynb": "notebook",
}


class Shown(NamedTuple):
    """One block of output that a rendered document already holds."""

    text: str
    kind: Literal["text", "table", "error"] = "text"


@dataclass
class Prose:
    text: str
    line: int


@dataclass
class Chunk:
    """`line` is that of the first line of code; in a notebook, the number of the cell."""

    code: str
    line: int
    #: The options in the chunk's header, as R code, and those in `#|` comments, as Python values.
    header: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    #: `None` if the document does not say what this chunk prints.
    shown: list[Shown] | None = None
    #: Where its output stands in the file, for `--update`.
    place: Any = None


@dataclass
class Document:
    path: Path
    kind: Kind
    text: str
    parts: list[Prose | Chunk]
    #: The YAML header.
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def chunks(self) -> list[Chunk]:
        return [part for part in self.parts if isinstance(part, Chunk)]

    def locate(self, chunk: Chunk, offset: int = 0) -> str:
        """The file and line that are `offset` lines into `chunk`."""
        if self.kind == "notebook":
            return f"{self.path}:cell {chunk.line}:{offset + 1}"
        return f"{self.path}:{chunk.line + offset}"


def without_batch_frame(transcript: str) -> str:
    """A transcript less the banner and timing that `R CMD BATCH` puts around it, and the last empty prompt."""
    start = re.search(r"^> ", transcript, re.M)
    if start and re.match(r"\s*R (version|Under|:)", transcript):
        transcript = transcript[start.start() :]
        return re.sub(
            r"(> \n> proc\.time\(\)\n.*user +system +elapsed *\n.*\n?|> \n|Execution halted\n)\Z", "", transcript
        )
    return transcript


def _transcript_chunks(text: str) -> list[Prose | Chunk]:
    """One chunk for each command. A `+` line continues a command only while that is incomplete."""
    from rlite.replay.console import is_complete

    body = without_batch_frame(text)
    chunks: list[Chunk] = []
    for number, line in enumerate(body.splitlines(), text.count("\n", 0, text.find(body)) + 1):
        if line == ">" or line.startswith("> "):
            chunks.append(Chunk(line[2:] + "\n", number))
        elif chunks and (line == "+" or line.startswith("+ ")) and not is_complete(chunks[-1].code):
            chunks[-1].code += line[2:] + "\n"
    return list(chunks)


def read_document(path: Path) -> Document:
    kind = KINDS.get(path.suffix.lower())
    text = read_text(str(path))
    if kind is None:
        raise DocumentError(f"'{path}' is none of .R, .Rout, .Rmd, .qmd, .md and .ipynb")
    if kind == "script":
        return Document(path, kind, text, [Chunk(text, 1)])
    if kind == "transcript":
        return Document(path, kind, text, _transcript_chunks(text))
    if kind == "notebook":
        from rlite.replay.notebooks import notebook_parts

        return Document(path, kind, text, notebook_parts(text, path))
    from rlite.replay import markdown, rmarkdown

    settings, first_line = rmarkdown.front_matter(text, path)
    read_parts = rmarkdown.source_parts if kind == "source" else markdown.rendered_parts
    return Document(path, kind, text, read_parts(text.split("\n"), first_line, path), settings)
