"""Rendered Markdown: blocks of R code, each followed by the output that it gave.

Output is any plain code block that follows with no prose between, or `#>` lines inside the R block.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from rlite.replay.documents import Chunk, Document, Prose, Shown

_R_BLOCK = re.compile(r"\s*(\{\s*\.r\b.*\}|r)\s*", re.I)
_OUTPUT_BLOCK = re.compile(r"\s*(|text|output|console|\{?\s*\.?(output|cell-output)\b.*)\s*")
_NO_PROSE = re.compile(r"\s*(!\[.*\]\(.*\)|<img .*>|<!--.*-->|:::.*)*\s*")
_PREFIXES = ("##", "#>")


class _Block(NamedTuple):
    """Lines `start` to `end` of the file, and what each line of output begins with."""

    start: int
    end: int
    prefix: str


class Place(NamedTuple):
    code: _Block
    outputs: list[_Block]


def _unprefixed(text: str) -> tuple[str, str]:
    lines = text.splitlines()
    for prefix in _PREFIXES:
        if lines and all(line == prefix or line.startswith(prefix + " ") for line in lines if line):
            return "".join(line[3:] + "\n" for line in lines), prefix + " "
    return text, ""


def _collapsed_chunks(content: str, first: int) -> list[Chunk]:
    """The chunks of a block that has its output inside it."""
    chunks = []
    for piece in re.finditer(r"((?:(?!#>).*\n)+)((?:#>.*\n)*)", content):
        line = first + content.count("\n", 0, piece.start())
        middle = line + piece[1].count("\n")
        output = _Block(middle, middle + piece[2].count("\n"), "#> ")
        shown = [Shown(_unprefixed(piece[2])[0])] if piece[2] else None
        chunks.append(Chunk(piece[1], line + 1, shown=shown, place=Place(_Block(line, middle, "#> "), [output])))
    return chunks


def rendered_parts(lines: list[str], start: int, path: Path) -> list[Prose | Chunk]:
    parts: list[Prose | Chunk] = []
    # Slides wrap code in HTML without blank lines, which would hide it from the block parser.
    for token in MarkdownIt("commonmark", {"html": False}).parse("\n" * start + "\n".join(lines[start:])):
        if token.type not in ("fence", "code_block") or token.map is None:
            continue
        (first, end), last = token.map, parts[-1] if parts else None
        if _R_BLOCK.fullmatch(token.info):
            parts.append(Prose("\n".join(lines[start:first]), start + 1))
            if re.search(r"^#>", token.content, re.M):
                parts += _collapsed_chunks(token.content, first + 1)
            else:
                parts.append(Chunk(token.content, first + 2, place=Place(_Block(first, end, ""), [])))
        elif (
            isinstance(last, Chunk)
            and _OUTPUT_BLOCK.fullmatch(token.info)
            and all(map(_NO_PROSE.fullmatch, lines[start:first]))
        ):
            paragraphs = (
                token.content.split("\n\n")
                if token.type == "code_block" and _unprefixed(token.content)[1]
                else [token.content]
            )
            last.shown = [*(last.shown or []), *[Shown(_unprefixed(text)[0]) for text in paragraphs]]
            last.place.outputs.append(_Block(first, end, _unprefixed(token.content)[1]))
        else:
            continue
        start = end
    return [*parts, Prose("\n".join(lines[start:]), start + 1)]


def with_outputs(document: Document, outputs: list[tuple[Chunk, list[str]]]) -> str:
    """The document's text with these blocks of output in place of those that each chunk had."""
    lines = document.text.split("\n")
    for chunk, blocks in reversed(outputs):
        code, old = chunk.place
        margin = re.split(r"[^\s>]", lines[code.start - bool(code.prefix)])[0]
        prefix = old[0].prefix if old else "## "
        new = []
        for block in blocks:
            body = [(prefix + line).rstrip(" " * (not line)) for line in block.splitlines()]
            fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", block)]])
            new += body if code.prefix else ["", fence, *body, fence]
        for start, end, _ in reversed(old):
            is_spaced = not code.prefix and start > code.end and not lines[start - 1].strip("> \t")
            del lines[start - is_spaced : end]
        lines[code.end : code.end] = [margin + line if line else margin.rstrip() for line in new]
    return "\n".join(lines)
