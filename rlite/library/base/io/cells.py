"""The text of a column's cells to a vector."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rlite.formatting.reading import doubtful_positions, read_decimal
from rlite.values import MAX_INTEGER, NA_REAL, Array, Vector, integers, logicals, make_vector, strings, warn
from rlite.values.arrays import np
from rlite.values.coercion import parse_number

_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]*)?"
_HEXADECIMAL = r"0[xX][0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?(?:[pP][-+]?[0-9]{1,3})?"
_REAL = rf"[-+]?(?:{_DECIMAL}|{_HEXADECIMAL}|(?i:inf|infinity|nan))"
is_integer = re.compile(r"[ \t]*[-+]?[0-9]{1,18}").fullmatch
is_real = re.compile(rf"[ \t\n]*{_REAL}[ \t\n]*").fullmatch
_is_complex = re.compile(rf"[ \t]*(?:{_REAL}(?=[-+]))?{_REAL}i[ \t]*").fullmatch
_LOGICALS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


class Cells(NamedTuple):
    """A column as its distinct texts, and for each row the position of its text among them."""

    texts: list[str]
    codes: Array

    @classmethod
    def of(cls, column: Sequence[str]) -> Cells:
        positions = {text: position for position, text in enumerate(dict.fromkeys(column))}
        return cls(list(positions), np.fromiter(map(positions.__getitem__, column), np.intp, len(column)))

    def spread(self, distinct: Vector) -> Vector:
        """The column, from a value for each of `texts`."""
        return Vector(distinct.kind, distinct.data[self.codes])

    def first_row(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text))) + 1

    def as_text(self, na: Collection[str | None]) -> Vector:
        return self.spread(strings([None if text in na else text for text in self.texts]))


def read_doubles(texts: Sequence[str | None]) -> Vector:
    """Texts for which `is_real` holds, or `None`, as the doubles that R reads."""
    try:
        data = np.array([NA_REAL if text is None else float(text) for text in texts], float)
    except ValueError:
        return make_vector("double", [None if text is None else parse_number(text) for text in texts])
    for position in doubtful_positions(data).tolist():
        data[position] = read_decimal(texts[position] or "")
    return Vector("double", data)


def read_complex(texts: Iterable[str | None]) -> Vector | None:
    try:
        return make_vector("complex", [None if t is None else complex(re.sub("i$", "j", t.strip())) for t in texts])
    except ValueError:
        return None


def with_point(texts: list[str | None], dec: str) -> list[str | None]:
    """`texts` with the decimal mark and the point exchanged, so that a point is no longer part of a number."""
    exchange = str.maketrans(dec + ".", "." + dec) if len(dec) == 1 and dec != "." else None
    return texts if exchange is None else [None if text is None else text.translate(exchange) for text in texts]


def _loses_digits(text: str) -> bool:
    digits = re.sub(r"\D", "", re.split("[eE]", text)[0])
    return len(digits) > 15 and int(digits[:400]) > 2**53


def guess_vector(
    texts: list[str | None], dec: str = ".", try_logical: bool = True, numerals: str = "allow.loss"
) -> Vector | None:
    """R's `type.convert`, where `None` is missing. Returns `None` if the texts must stay text."""
    texts = with_point([text if text and not text.isspace() else None for text in texts], dec)
    known = [text for text in texts if text is not None]
    if not known or (try_logical and all(map(_LOGICALS.__contains__, known))):
        return logicals([None if text is None else _LOGICALS[text] for text in texts])
    if all(map(is_integer, known)):
        numbers = [None if text is None else int(text) for text in texts]
        if max(map(abs, filter(None, numbers)), default=0) <= MAX_INTEGER:
            return integers(numbers)
    if all(map(is_real, known)):
        for text in filter(_loses_digits, known if numerals != "allow.loss" else ()):
            if numerals == "no.loss":
                return None
            warn(f'accuracy loss in conversion from "{text}" to numeric')
        return read_doubles(texts)
    return read_complex(texts) if all(is_real(text) or _is_complex(text) for text in known) else None


def read_as(texts: list[str | None], kind: str, dec: str = ".") -> Vector | str:
    """The texts as `scan` reads values of `kind`, or else the message of its error."""
    plain = with_point([(text or "").replace(" ", "").replace("\t", "") or None for text in texts], dec)
    plain = [None if text == "NA" else text for text in plain]
    words = _LOGICALS | {"true": True, "True": True, "false": False, "False": False}
    fits, noun = {
        "logical": (words.__contains__, "a logical"),
        "integer": (lambda text: is_integer(text) and abs(int(text)) <= MAX_INTEGER, "an integer"),
        "double": (is_real, "a real"),
        "complex": (lambda text: read_complex([text]), "a complex"),
        "raw": (re.compile("[0-9a-fA-F]{1,2}").fullmatch, "a raw"),
    }[kind]
    for text, written in zip(plain, texts):
        if text is not None and not fits(text):  # type: ignore[operator]
            return f"scan() expected '{noun}', got '{written}'"
    if kind in ("double", "complex"):
        return read_doubles(plain) if kind == "double" else read_complex(plain) or make_vector(kind, [])
    if kind == "logical":
        return logicals([None if text is None else words[text] for text in plain])
    return make_vector(kind, [None if text is None else int(text, 16 if kind == "raw" else 10) for text in plain])
