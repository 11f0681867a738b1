"""Splitting a large, regular file with pyarrow. Anything on which pyarrow and R could differ is left to `grid.py`."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from rlite.formatting.reading import doubtful_positions, read_decimal
from rlite.library.base.io.cells import Cells
from rlite.library.base.io.fields import Dialect, Records
from rlite.values import MAX_INTEGER, Array, Vector, coerce, common_kind, doubles, integers, na_vector, with_na

_BLOCK = 1 << 20


def _numpy(array: Any, dtype: str) -> Array:
    """The values of `array`. Its own `to_numpy` would import pandas."""
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def _plain_numbers(block: Any) -> Vector | None:
    """A block of a column, if it holds only numbers in plain decimal form, and NA. All NA is logical."""
    offsets = np.frombuffer(block.buffers()[1], "int32", len(block) + 1, block.offset * 4)
    written = block.buffers()[2][: offsets[-1]].to_pybytes()
    marks = written.translate(None, b"0123456789-NA")
    if marks.translate(None, b".eE+") or (marks and not marks.strip(b"+")):  # pyarrow takes +1 for a double
        return None
    lengths, characters = np.diff(offsets), np.frombuffer(written, "uint8")
    missing, pairs = lengths == 0, np.flatnonzero(lengths == 2)
    missing[pairs] = (characters[offsets[pairs]] == ord("N")) & (characters[offsets[pairs] + 1] == ord("A"))
    if missing.all():
        return na_vector("logical", len(block))
    validity = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    texts = pa.Array.from_buffers(pa.string(), len(block), [validity, pa.py_buffer(offsets), block.buffers()[2]])
    dtype = "float64" if marks else "int64"
    try:
        numbers = np.where(missing, 0, _numpy(texts.cast(dtype, memory_pool=pa.system_memory_pool()), dtype))
    except pa.ArrowInvalid:
        return None
    if not marks and numbers.min() >= -MAX_INTEGER and numbers.max() <= MAX_INTEGER:
        return with_na(integers(numbers), missing)
    numbers = numbers.astype(float, copy=False)
    doubtful = doubtful_positions(numbers).tolist()
    numbers[doubtful] = [read_decimal(written[offsets[at] : offsets[at + 1]].decode()) for at in doubtful]
    return with_na(doubles(numbers), missing)


class _NumbersEnded(Exception):
    """A column that began with numbers holds something else, and its text so far is gone."""


class _Column:
    """Gathers a column block by block, as numbers while `numeric` holds, and else as cells."""

    def __init__(self, numeric: bool) -> None:
        self.numeric = numeric
        self.blocks: list[Any] = []
        self.positions: dict[str, int] = {}

    def add(self, block: Any) -> None:
        numbers = _plain_numbers(block) if self.numeric else None
        if numbers is not None:
            self.blocks.append(numbers)
            return
        was_numeric, self.numeric = self.numeric, False
        if was_numeric and self.blocks:
            raise _NumbersEnded
        encoded, positions = block.dictionary_encode(), self.positions
        known = [positions.setdefault(text, len(positions)) for text in encoded.dictionary.to_pylist()]
        self.blocks.append(np.array(known, "int32")[_numpy(encoded.indices, "int32")])

    def finish(self) -> Cells | Vector:
        blocks, self.blocks = self.blocks, []
        if not self.numeric:
            return Cells(list(self.positions), np.concatenate(blocks))
        kind = common_kind(block.kind for block in blocks)
        return Vector(kind, np.concatenate([coerce(block, kind).data for block in blocks]))


def _gathered(data: Any, dialect: Dialect, numeric: list[bool]) -> list[_Column]:
    names, columns = [str(number) for number in range(len(numeric))], list(map(_Column, numeric))
    quote = '"' if '"' in dialect.quote else False
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=dialect.sep, quote_char=quote, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        memory_pool=pa.system_memory_pool(),
    )
    # pyarrow splits the next block while this one is converted.
    with reader, ThreadPoolExecutor(1) as splitter:
        blocks = filter(len, reader)
        coming = splitter.submit(next, blocks, None)
        try:
            while (batch := coming.result()) is not None:
                coming = splitter.submit(next, blocks, None)
                for column, block in zip(columns, batch.columns):
                    column.add(block)
        except _NumbersEnded:
            return _gathered(data, dialect, [column.numeric for column in columns])
    return columns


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
    try:
        data = pa.py_buffer(text.encode())[len(text[:start].encode()) :]
        columns = _gathered(data, records.dialect, [typed] * width)
        del data
    except (pa.ArrowInvalid, UnicodeError):
        return None
    # A quote out of place either stays in its cell or has no partner.
    is_suspect = text.count('"', start) % 2 or any('"' in cell for column in columns for cell in column.positions)
    if not columns[0].blocks or ('"' in quote and is_suspect and not _quotes_are_regular(text, start, sep)):
        return None
    records.position = len(text)
    return [column.finish() for column in columns]
