"""Showing a plot: inline where the terminal can, else in a window, else as a file."""

from __future__ import annotations

import base64
import io
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_KITTY_CHUNK = 4096


def inline_sequence(png: bytes) -> str | None:
    """The escape sequence that draws `png` in this terminal, by the kitty or the iTerm2 protocol."""
    data, program, terminal = base64.b64encode(png).decode(), os.environ.get("TERM_PROGRAM"), os.environ.get("TERM", "")
    if "TMUX" in os.environ:
        return None
    if terminal in ("xterm-kitty", "xterm-ghostty"):
        *chunks, last = [data[start : start + _KITTY_CHUNK] for start in range(0, len(data), _KITTY_CHUNK)]
        return "\033_Ga=T,f=100,q=2," + "".join(f"m=1;{chunk}\033\\\033_G" for chunk in chunks) + f"m=0;{last}\033\\"
    if program in ("iTerm.app", "WezTerm", "mintty") or os.environ.get("LC_TERMINAL") == "iTerm2":
        return f"\033]1337;File=inline=1;size={len(png)}:{data}\a"
    return None


class PlotViewer:
    def __init__(self) -> None:
        self.folder: Path | None = None
        self.pages: list[Any] = []
        self.window: subprocess.Popen[bytes] | None = None

    def show(self, page: Any) -> None:
        from rlite.render import save_pages

        picture = io.BytesIO()
        save_pages([page], picture, "png")
        if (sequence := inline_sequence(picture.getvalue())) is not None:
            print(sequence, flush=True)
            return
        if not self.pages or self.pages[-1] is not page:
            self.pages.append(page)
        self.folder = self.folder or Path(tempfile.mkdtemp(prefix="rlite-"))
        path = self.folder / f"plot-{len(self.pages):02}.png"
        path.write_bytes(picture.getvalue())
        if not self._show_in_window(path):
            print(f"Plot saved to {path}", flush=True)

    def _show_in_window(self, path: Path) -> bool:
        """The window is a process of its own, so it stays alive while R computes. It answers each path with a line."""
        has_screen = sys.platform in ("darwin", "win32") or "DISPLAY" in os.environ
        if not has_screen or find_spec("_tkinter") is None:
            return False
        if self.window is None or self.window.poll() is not None:
            command, pipe = [sys.executable, "-P", "-m", "rlite.repl.window"], subprocess.PIPE
            self.window = subprocess.Popen(command, 0, None, pipe, pipe, subprocess.DEVNULL, start_new_session=True)
        assert self.window.stdin and self.window.stdout
        try:
            self.window.stdin.write(os.fsencode(path) + b"\n")
        except OSError:
            return False
        return bool(self.window.stdout.readline())
