"""What may be wrong with a table that was read as readr reads it. Each doubt names its cause and its remedy."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rlite.library.utils.tables.doubts import Column, totals_row

_READERS = {";": "read_csv2()", "\t": "read_tsv()", ",": "read_csv()"}
#: A comma that cannot mark thousands, since other than three digits follow it.
_has_decimal_comma = re.compile(r"\s*-?[\d.]+,(\d{1,2}|\d{4,})\s*").fullmatch


def doubts_about(columns: list[Column], delim: str | None) -> Iterator[str]:
    """Only a column of grouped numbers, such as 1,250, comes with its cells."""
    if len(columns) == 1 and delim is not None:
        for mark, reader in _READERS.items():
            if mark != delim and mark in (columns[0].heading or ""):
                yield f"the file was read as one column. If {mark!r} separates its columns, use {reader}."
    for column in columns:
        texts = column.cells.texts if column.cells and column.dec != "," else ()
        if found := next(filter(_has_decimal_comma, filter(None, texts)), None):
            yield (
                f"in column '{column.name}', the comma of \"{found}\" was dropped. If it is a decimal mark, "
                'use locale = locale(decimal_mark = ",").'
            )
    yield from totals_row(columns)
