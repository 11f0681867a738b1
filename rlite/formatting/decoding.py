"""The bytes of a user's file as text."""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE


def decode_text(data: bytes) -> str:
    """UTF-8, Windows-1252, or whatever a byte-order mark says. Line ends are left as they are."""
    from bs4 import UnicodeDammit  # slow to import, and code typed at the prompt never needs it

    if data in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):
        return ""
    # Latin-1 takes the five bytes that Windows-1252 leaves undefined.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
