"""What may be wrong with a table that was read as R reads it. Each doubt names its cause, place and remedy."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlite.library.base.io.cells import Cells, is_real, with_point
from rlite.syntax import quote_name
from rlite.values import Vector, as_doubles
from rlite.values.arrays import np

#: More distinct texts than this make a column of codes or names, not one of numbers with faults.
_FEW_STRAYS = 5
_MOST_LABELS = 100
_is_total = re.compile(r"\W*(grand |sub)?(totals?|sum|summe|gesamt|all|overall)\b", re.IGNORECASE).match


class Column(NamedTuple):
    """`cells` is `None` where the text was not kept; `heading` is the name as the file has it."""

    name: str
    heading: str | None
    cells: Cells | None
    vector: Vector
    dec: str


def _listed(texts: list[str], mark: str = "'") -> str:
    return ", ".join(f"{mark}{text[:40]}{mark}" for text in texts[:5]) + ", ..." * (len(texts) > 5)


def _strays(column: Column, na: list[str | None]) -> tuple[list[str], int]:
    """In a column that is mostly numbers, the texts that are not, and how many rows hold them."""
    cells = column.cells
    if cells is None or column.vector.kind != "character":
        return [], 0
    numeric = np.array([bool(is_real(text or "")) for text in with_point(list(cells.texts), column.dec)], bool)
    if not numeric.any():
        return [], 0
    stray = ~numeric & np.array([bool(text.strip()) and text not in na for text in cells.texts], bool)
    counts = np.bincount(cells.codes, minlength=len(cells.texts))
    numbers, others = int(counts[numeric].sum()), int(counts[stray].sum())
    if numbers >= 19 * others or (
        stray.sum() <= _FEW_STRAYS and (numbers >= others or numeric.sum() > 2 * stray.sum())
    ):
        return [cells.texts[place] for place in np.flatnonzero(stray).tolist()], others
    return [], 0


def _text_among_numbers(columns: list[Column], na: list[str | None]) -> Iterator[str]:
    found = [(column, *_strays(column, na)) for column in columns]
    found = [(column, texts, rows) for column, texts, rows in found if texts]
    first_only = [c for c, texts, rows in found if rows == 1 and c.cells and c.cells.first_row(texts[0]) == 1]
    # With numbers elsewhere in row 1, its text is a stray value like any other.
    if any(
        c.vector.kind in ("integer", "double") and not c.vector.take(np.arange(1)).is_na()[0] for c in columns if found
    ):
        first_only = first_only if len(first_only) > 1 else []
    if first_only:
        yield (
            f"row 1 holds text in otherwise numeric columns ({_listed([c.name for c in first_only])}), so they were "
            "read as text. If it gives units or is a second header, remove it from the file, or use "
            "type.convert(x[-1, ], as.is = TRUE)."
        )
    for column, texts, _ in found:
        if column.cells and not any(column is other for other in first_only):
            yield (
                f"column '{column.name}' was read as text: {_listed(texts, chr(34))} (first in row "
                f"{column.cells.first_row(texts[0])}) keep{'s' * (len(texts) == 1)} it from being numeric. Correct the "
                "file, or list what stands for a missing value in na.strings."
            )


def _has_totals_row(columns: list[Column]) -> bool:
    if not columns or len(columns[0].vector) < 3:
        return False
    last_texts = [column.vector.data[-1] or "" for column in columns if column.vector.kind == "character"]
    sums = []
    for column in columns:
        if column.vector.kind in ("integer", "double") and (last := column.vector.element(len(column.vector) - 1)):
            numbers = as_doubles(column.vector)
            if type(last) in (int, float) and last == last:
                sums.append(
                    bool(
                        np.isclose(
                            np.nansum(numbers[:-1]),
                            last,
                            rtol=1e-3 if any(map(_is_total, last_texts)) else 1e-9,
                            atol=0,
                        )
                    )
                )
    if any(map(_is_total, last_texts)):
        return any(sums)
    is_unlabelled = bool(last_texts) and not "".join(last_texts).strip()
    return bool(sums) and all(sums) and (is_unlabelled or (len(sums) > 1 and len(columns[0].vector) > 3))


def totals_row(columns: list[Column]) -> Iterator[str]:
    if _has_totals_row(columns):
        rows = len(columns[0].vector)
        yield f"the last row ({rows}) is the sum of the others. If it is a totals row, drop it with x[-{rows}, ]."


def _near_duplicates(column: Column) -> list[str]:
    if column.cells is None or column.vector.kind != "character" or len(column.cells.texts) > _MOST_LABELS:
        return []
    groups: dict[str, list[str]] = {}
    for text in filter(str.strip, column.cells.texts):
        groups.setdefault(text.strip().casefold(), []).append(text)
    return next((texts for texts in groups.values() if len(texts) > 1), [])


def doubts_about(columns: list[Column], na: list[str | None]) -> Iterator[str]:
    yield from _text_among_numbers(columns, na)
    yield from totals_row(columns)
    for column in columns:
        letters = (
            {text for text in column.cells.texts if text and text not in na}
            if column.cells and column.vector.kind == "logical"
            else set()
        )
        if letters in ({"F"}, {"T"}):
            yield (
                f"column '{column.name}' holds only {letters.pop()}, so it was read as logical. To keep the letter, "
                f'use colClasses = c({quote_name(column.name)} = "character").'
            )
        if labels := _near_duplicates(column):
            yield (
                f"in column '{column.name}', {_listed(labels, chr(34))} differ only in letter case or outer spaces, "
                "and will count as different levels. If they are the same, use trimws() and tolower()."
            )
    last = columns[-1] if columns else None
    if last is not None and last.heading == "" and len(last.vector) and last.vector.is_na().all():
        yield (
            f"column '{last.name}' is empty and has no name: it comes from a separator at the end of each line. "
            "Drop it with x[-ncol(x)]."
        )
