"""The bytes of a user's file as text."""

from __future__ import annotations


def decode_text(data: bytes) -> str:
    """UTF-8, Windows-1252, or whatever a byte-order mark says. Line ends are left as they are."""
    from bs4 import UnicodeDammit  # slow to import, and code typed at the prompt never needs it

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""
