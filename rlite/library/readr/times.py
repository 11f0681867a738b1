"""Dates and times from text, by ISO 8601 or by a format."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo

from rlite.library.hms.times import CLOCK
from rlite.library.readr.locales import DateNames, Locale, named_zone
from rlite.library.rlang.errors import abort
from rlite.values import Value

_ZONE = r"(?P<z>Z|[-+]\d\d(?::?\d\d)?)"
_SECONDS = r"(?P<S>\d\d?(?:[.,]\d+)?)"
_AUTOMATIC = {
    "date": r"(?P<Y>\d{4})[-/](?P<m>\d\d)[-/](?P<d>\d\d)",
    "time": rf"(?P<H>\d+):(?P<M>\d\d)(?::{_SECONDS})?\s*(?P<p>[ap]m)?",
    "datetime": rf"(?P<Y>\d{{4}})-?(?P<m>\d\d)-?(?P<d>\d\d)"
    rf"(?:[T ](?P<H>\d\d)(?::?(?P<M>\d\d)(?::?{_SECONDS})?)?{_ZONE}?)?",
}
_FIELDS = {
    **{letter: rf"(?P<{letter}>\d\d?)" for letter in "mdHM"},
    "Y": r"(?P<Y>\d{4})",
    "y": r"(?P<y>\d\d)",
    "e": r"\s*(?P<d>\d\d?)",
    "I": r"(?P<H>\d\d?)",
    "h": r"(?P<H>\d+)",
    "S": _SECONDS,
    "OS": _SECONDS,
    "z": _ZONE,
    "Z": r"(?P<Z>\S+)",
    "s": r"(?P<s>-?[\d.]+)",
    ".": r"\D",
    "+": r"\D+",
    "*": r"\D*",
    "%": "%",
    "AD": _AUTOMATIC["date"],
    "AT": _AUTOMATIC["time"],
}
_COMPOUNDS = {"%D": "%m/%d/%y", "%F": "%Y-%m-%d", "%R": "%H:%M", "%T": "%H:%M:%S", "%X": "%H:%M:%S", "%x": "%y/%m/%d"}


def _named_fields(names: DateNames) -> dict[str, tuple[str, ...]]:
    return {"b": names.mon_ab, "B": names.mon, "a": names.day_ab, "p": names.am_pm}


def _pattern(layout: str, names: DateNames) -> re.Pattern[str]:
    fields = _FIELDS | {
        letter: f"(?P<{letter}>{'|'.join(map(re.escape, own))})" for letter, own in _named_fields(names).items()
    }
    layout = re.sub("%.", lambda match: _COMPOUNDS.get(match[0], match[0]), layout)
    try:
        pieces = [
            fields[piece[1:]] if piece[0] == "%" else r"\s*" if piece.isspace() else re.escape(piece)
            for piece in re.findall(r"%(?:OS|AD|AT|.?)|\s+|.", layout)
        ]
        return re.compile("".join(pieces), re.IGNORECASE)
    except (KeyError, re.error):
        raise abort(f"Unsupported format {layout}") from None


def _number(fields: dict[str, str], kind: str, zone: tzinfo, names: DateNames) -> float:
    def position(letter: str) -> int:
        return [name.lower() for name in _named_fields(names)[letter]].index(fields[letter].lower())

    if "s" in fields:
        return float(fields["s"])
    hour, minute, second = (
        int(fields.get("H", 0)),
        int(fields.get("M", 0)),
        float(fields.get("S", "0").replace(",", ".")),
    )
    if minute > 59 or second >= 61 or ("p" in fields and not 1 <= hour <= 12):
        raise ValueError
    hour = hour % 12 + 12 * (fields["p"].lower() in ("pm", names.am_pm[1].lower())) if "p" in fields else hour
    if kind == "time":
        return hour * 3600 + minute * 60 + second
    year = int(fields["Y"]) if "Y" in fields else int(fields["y"]) + (2000 if int(fields["y"]) < 69 else 1900)
    month = next((position(letter) + 1 for letter in "bB" if letter in fields), int(fields.get("m", 1)))
    day = date(year, month, int(fields.get("d", 1)))
    if kind == "date":
        return (day - date(1970, 1, 1)).days
    if "z" in fields:
        digits = fields["z"][1:].replace(":", "").ljust(4, "0")
        zone = timezone(timedelta(hours=int(digits[:2]), minutes=int(digits[2:])) * (-1 if "-" in fields["z"] else 1))
    return (
        datetime(
            year, month, day.day, hour, minute, tzinfo=named_zone(fields["Z"]) if "Z" in fields else zone
        ).timestamp()
        + second
    )


def time_reader(kind: str, layout: str, place: Locale) -> Callable[[str], float | None]:
    """Reads a "date" as days, or a "time" or "datetime" as seconds. Text that does not fit gives `None`."""
    pattern, zone = _pattern(layout, place.date_names) if layout else re.compile(_AUTOMATIC[kind]), named_zone(place.tz)

    def read(text: str) -> float | None:
        if match := pattern.fullmatch(text):
            with suppress(ValueError, KeyError):
                return _number(
                    {name: field for name, field in match.groupdict().items() if field}, kind, zone, place.date_names
                )
        return None

    return read


def time_attributes(kind: str, tz: str) -> dict[str, Value]:
    if kind == "datetime":
        return {"class": ["POSIXct", "POSIXt"], "tzone": tz}
    return {"class": "Date"} if kind == "date" else CLOCK
