"""R Markdown and Quarto sources. Chunks are found line by line, as knitr finds them."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path
from typing import Any

import yaml

from rlite.replay.documents import Chunk, Prose
from rlite.replay.sources import DocumentError

INLINE_CODE = re.compile(r"(?<!`)`(?:r[ #]|\{r\} )([^`]+)`")
_OPENING = re.compile(r"([\t >]*)(```+)\s*\{([a-zA-Z0-9_]+)([ ,].*)?\}\s*")


class RCode(str):
    """A YAML value tagged `!expr` or `!r`."""


class _Loader(yaml.SafeLoader):
    pass


_Loader.add_multi_constructor("!", lambda loader, _, node: RCode(node.value))


def _mapping(text: str, path: Path, line: int) -> dict[str, Any]:
    try:
        found = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as fault:
        raise DocumentError(f"{path}:{line}: invalid YAML: {getattr(fault, 'problem', fault)}") from None
    return {str(key): value for key, value in found.items()} if isinstance(found, dict) else {}


def front_matter(text: str, path: Path) -> tuple[dict[str, Any], int]:
    """The YAML header, and how many lines it takes."""
    header = re.match(r"\s*---[ \t]*\n(\S.*?\n)(?:---|\.\.\.)[ \t]*\n", text, re.S)
    if header is None or not re.match(r"#|[\w-]+ *:", header[1]):
        return {}, 0
    return _mapping(header[1], path, 1), header[0].count("\n")


def _chunk(header: str, lines: list[str], first: int, path: Path) -> Chunk:
    count = next((n for n, line in enumerate(lines) if not line.startswith("#|")), len(lines))
    comments = textwrap.dedent("\n".join(line[2:] for line in lines[:count]))
    # The label may come first without a name, and need not be R code.
    header = re.sub(r"""^[\s,]*(?:"[^"]*"|'[^']*'|[^=,]*?)\s*(?:,|$)""", "", header).strip(" ,")
    options = {}
    if re.match(r"\s*[\w.]+\s*=", comments):
        header = ", ".join(filter(None, [header, comments.strip(" ,")]))
    elif comments:
        options = _mapping(comments, path, first)
    return Chunk("".join(line + "\n" for line in lines[count:]), first + count, header, options)


def source_parts(lines: list[str], start: int, path: Path) -> list[Prose | Chunk]:
    parts: list[Prose | Chunk] = []
    number = start
    while number < len(lines):
        opening = _OPENING.fullmatch(lines[number])
        number += 1
        if opening is None:
            continue
        indent, fence, engine, header = opening.groups("")
        closing = re.compile(rf"[\t >]*{fence}`*\s*")
        end = next((n for n in range(number, len(lines)) if closing.fullmatch(lines[n])), None)
        if end is None:
            raise DocumentError(f"{path}:{number}: this chunk is never closed with {fence}")
        if engine in ("r", "R"):
            parts.append(Prose("\n".join(lines[start : number - 1]), start + 1))
            code = [
                line.removeprefix(indent) if line.startswith(indent) else line.removeprefix(indent.rstrip())
                for line in lines[number:end]
            ]
            parts.append(_chunk(header, code, number + 1, path))
            start = end + 1
        number = end + 1
    return [*parts, Prose("\n".join(lines[start:]), start + 1)]
