"""Which files under a folder are documents."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rlite.replay.documents import KINDS

_TRANSCRIPT = re.compile(r"(.*?)(\.R-\d\.\d)?\.Rout(\.save)?", re.I)


def is_document(path: Path) -> bool:
    """Whether a search of its folder takes `path`. A transcript counts only if it has no source beside it."""
    kind = KINDS.get(path.suffix.lower())
    if kind != "transcript":
        return kind is not None
    name = _TRANSCRIPT.fullmatch(path.name)
    if name is None:
        return False
    sources = [other for other in path.parent.iterdir() if KINDS.get(other.suffix.lower()) in ("script", "source")]
    return all(source.stem != name[1] for source in sources)


def documents_in(paths: Iterable[Path], setup: Path | None = None) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        for folder, folders, files in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "downloads")
            inside = [Path(folder, name) for name in sorted(files) if not name.startswith(".")]
            found += [
                file for file in inside if is_document(file) and (setup is None or file.resolve() != setup.resolve())
            ]
    return list(dict.fromkeys(found))
