"""Writing pages as bitmaps, SVG, EPS or PDF."""

from __future__ import annotations

import io
import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, Protocol

#: Without a date, one plot always gives the same bytes.
_UNDATED: dict[str, Any] = {"svg": {"metadata": {"Date": None}}}


class Drawable(Protocol):
    """A page of any graphics system."""

    def to_figure(self) -> Any:
        """A new matplotlib `Figure` that shows the page."""


@contextmanager
def _quietly() -> Iterator[None]:
    """Hides matplotlib's notes on its font cache, a read-only home and missing glyphs."""
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def save_pages(
    pages: Sequence[Drawable], target: str | os.PathLike[str] | IO[bytes], format: str, dpi: float = 96
) -> None:
    """Draw `pages` to a path or a binary stream. Only "pdf", and "eps" to a stream, take more than one."""
    if format not in ("pdf", "eps") and len(pages) != 1:
        raise ValueError(f"a {format} file holds one page, not {len(pages)}")
    with _quietly():
        if format == "bmp":  # matplotlib cannot write it, but has Pillow
            from PIL import Image

            picture = io.BytesIO()
            pages[0].to_figure().savefig(picture, format="png", dpi=dpi)
            Image.open(picture).convert("RGB").save(target, "BMP")
            return
        if format != "pdf":
            for page in pages:
                page.to_figure().savefig(target, format=format, dpi=dpi, **_UNDATED.get(format, {}))
            return
        from matplotlib.backends.backend_pdf import PdfPages

        with PdfPages(target, metadata={"CreationDate": None}) as document:
            for page in pages:
                document.savefig(page.to_figure())
