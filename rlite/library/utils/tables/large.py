"""Splitting a large, regular file with pyarrow. Anything on which pyarrow and R could differ is left to `grid.py`."""

from __future__ import annotations

import io
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from rlite.formatting.reading import doubtful_positions, read_decimal
from rlite.library.base.io.cells import Cells
from rlite.library.base.io.fields import Records
from rlite.values import NA_INTEGER, NA_REAL, Array, Vector

_BLOCK = 1 << 20


class _Encoded(io.RawIOBase):
    """A text as UTF-8, a piece at a time, so that it is never in memory twice."""

    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        start, self.position = self.position, self.position + (size if self.text.isascii() else size // 4)
        return self.text[start : self.position].encode()


def _numpy(array: Any, dtype: str) -> Array:
    """The values of `array`. Its own `to_numpy` would import pandas."""
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def _characters(chunk: Any) -> bytes:
    offsets = np.frombuffer(chunk.buffers()[1], "int32")
    return chunk.buffers()[2][offsets[chunk.offset] : offsets[chunk.offset + len(chunk)]].to_pybytes()


def _plain_numbers(column: Any) -> Vector | None:
    """The column, if it holds only numbers in plain decimal form, and NA."""
    others: set[int] = set()
    for chunk in column.chunks:
        others.update(set(_characters(chunk).translate(None, b"0123456789-.NA")) if len(chunk) else ())
        if not others <= set(b"eE+"):
            return None
    for kind, dtype, na in (("integer", "int32", NA_INTEGER), ("double", "float64", NA_REAL)):
        data, filled, known = np.empty(len(column), dtype), 0, 0
        try:
            for chunk in filter(len, column.chunks):
                known += _read_chunk(chunk, data[filled : filled + len(chunk)], na)
                filled += len(chunk)
        except pa.ArrowInvalid:
            if kind == "integer" and ord("+") in others and not others & set(b"eE"):
                return None  # whole numbers with a plus sign, which pyarrow takes for doubles
            continue
        return Vector(kind, data) if known else None
    return None


def _read_chunk(chunk: Any, out: Array, na: float) -> int:
    """Fills `out` with the numbers of `chunk`, and returns how many are not NA."""
    offsets = np.frombuffer(chunk.buffers()[1], "int32", len(chunk) + 1, chunk.offset * 4)
    lengths, characters = np.diff(offsets), np.frombuffer(chunk.buffers()[2], "uint8")
    missing, pairs = lengths == 0, np.flatnonzero(lengths == 2)
    missing[pairs] = (characters[offsets[pairs]] == ord("N")) & (characters[offsets[pairs] + 1] == ord("A"))
    validity = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    texts = pa.Array.from_buffers(pa.string(), len(chunk), [validity, pa.py_buffer(offsets), chunk.buffers()[2]])
    out[:] = _numpy(texts.cast(out.dtype.name), out.dtype.name)
    if out.dtype == "int32" and (out[~missing] == NA_INTEGER).any():
        raise pa.ArrowInvalid("out of R's range")
    out[missing] = na
    if out.dtype == "float64":
        doubtful = doubtful_positions(out).tolist()
        out[doubtful] = [read_decimal(texts[position].as_py()) for position in doubtful]
    return len(chunk) - int(missing.sum())


def _cells(column: Any) -> Cells:
    chunks = column.dictionary_encode().chunks
    return Cells(chunks[-1].dictionary.to_pylist(), np.concatenate([_numpy(c.indices, "int32") for c in chunks]))


def _quotes_are_regular(text: str, position: int, sep: str) -> bool:
    """Whether every quote opens a field, closes one, or is doubled inside one."""
    edge = re.escape(sep) + "\n"
    return (
        re.compile(f'(?:[^"]++|(?<![^{edge}])"(?:[^"]++|"")*+"(?![^{edge}]))*+').fullmatch(text, position) is not None
    )


def read_regular(records: Records, width: int, typed: bool) -> list[Cells | Vector] | None:
    """The rest of `records` as `width` columns, or `None` if it is not simply that."""
    text, start = records.text, records.position
    sep, quote, comment, strip_white, skip_blank, escapes, _ = records.dialect
    if width < 2 or not sep.isascii() or sep in '\n\r"' or strip_white or escapes or not skip_blank:
        return None
    if any(text.find(mark, start) >= 0 for mark in ["\r", "\ufeff", *quote.replace('"', ""), *comment]):
        return None
    if re.compile(f'\n[ \t"{re.escape(sep)}]+(?:\n|$)').search(text, max(start - 1, 0)):
        return None
    if '"' in quote and not _quotes_are_regular(text, start, sep):
        return None
    names = [str(number) for number in range(width)]
    try:
        columns = pyarrow.csv.read_csv(
            _Encoded(text, start),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=sep, quote_char='"' if '"' in quote else False, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            memory_pool=pa.system_memory_pool(),
        ).columns
    except (pa.ArrowInvalid, UnicodeError):
        return None
    if not len(columns[0]):
        return None
    records.position = len(text)
    read: list[Cells | Vector] = []
    while columns:
        column = columns.pop(0)
        read.append((_plain_numbers(column) if typed else None) or _cells(column))
    return read
