"""Reading a user's script or document as text."""

from __future__ import annotations

import re

from rlite.formatting.decoding import decode_text


class DocumentError(Exception):
    """A file that cannot be read or run as what it claims to be."""

    #: Whether it is a sound file that is simply not about R.
    is_foreign = False


def text_of(data: bytes, name: str) -> str:
    """The text in `data`, with every line ending in a line feed."""
    text = decode_text(data).replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if binary := re.search("[\0-\6\16-\31]", text):
        what = "a NUL byte" if binary[0] == "\0" else "binary data"
        raise DocumentError(
            f"'{name}' is not a text file: line {text.count(chr(10), 0, binary.start()) + 1} holds {what}"
        )
    return text


def read_text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return text_of(file.read(), path)
    except OSError as fault:
        raise DocumentError(f"cannot open file '{path}': {fault.strerror}") from None
