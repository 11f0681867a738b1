"""Dates and times from text, by ISO 8601 or by a format."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from rlite.library.hms.times import CLOCK
from rlite.library.rlang.errors import abort
from rlite.values import Value

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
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
    "b": f"(?P<b>{'|'.join(month[:3] for month in _MONTHS)})",
    "B": f"(?P<b>{'|'.join(_MONTHS)})",
    "a": "[a-z]{3}",
    "S": _SECONDS,
    "OS": _SECONDS,
    "p": "(?P<p>[ap]m)",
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


def _pattern(layout: str) -> re.Pattern[str]:
    layout = re.sub("%.", lambda match: _COMPOUNDS.get(match[0], match[0]), layout)
    try:
        pieces = [
            _FIELDS[piece[1:]] if piece[0] == "%" else r"\s*" if piece.isspace() else re.escape(piece)
            for piece in re.findall(r"%(?:OS|AD|AT|.?)|\s+|.", layout)
        ]
        return re.compile("".join(pieces), re.IGNORECASE)
    except (KeyError, re.error):
        raise abort(f"Unsupported format {layout}") from None


def _zone(name: str) -> tzinfo:
    try:
        return UTC if name in ("", "UTC") else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise abort(f"Unknown TZ {name}") from None


def _number(fields: dict[str, str], kind: str, zone: tzinfo) -> float:
    if "s" in fields:
        return float(fields["s"])
    hour, minute, second = (
        int(fields.get("H", 0)),
        int(fields.get("M", 0)),
        float(fields.get("S", "0").replace(",", ".")),
    )
    if minute > 59 or second >= 61 or ("p" in fields and not 1 <= hour <= 12):
        raise ValueError
    hour = hour % 12 + 12 * (fields["p"].lower() == "pm") if "p" in fields else hour
    if kind == "time":
        return hour * 3600 + minute * 60 + second
    year = int(fields["Y"]) if "Y" in fields else int(fields["y"]) + (2000 if int(fields["y"]) < 69 else 1900)
    month = (
        [name[:3] for name in _MONTHS].index(fields["b"][:3].lower()) + 1 if "b" in fields else int(fields.get("m", 1))
    )
    day = date(year, month, int(fields.get("d", 1)))
    if kind == "date":
        return (day - date(1970, 1, 1)).days
    if "z" in fields:
        digits = fields["z"][1:].replace(":", "").ljust(4, "0")
        zone = timezone(timedelta(hours=int(digits[:2]), minutes=int(digits[2:])) * (-1 if "-" in fields["z"] else 1))
    return (
        datetime(year, month, day.day, hour, minute, tzinfo=_zone(fields["Z"]) if "Z" in fields else zone).timestamp()
        + second
    )


def time_reader(kind: str, layout: str, tz: str) -> Callable[[str], float | None]:
    """Reads a "date" as days, or a "time" or "datetime" as seconds. Text that does not fit gives `None`."""
    pattern, zone = _pattern(layout) if layout else re.compile(_AUTOMATIC[kind]), _zone(tz)

    def read(text: str) -> float | None:
        if match := pattern.fullmatch(text):
            with suppress(ValueError, KeyError):
                return _number({name: field for name, field in match.groupdict().items() if field}, kind, zone)
        return None

    return read


def time_attributes(kind: str, tz: str) -> dict[str, Value]:
    if kind == "datetime":
        return {"class": ["POSIXct", "POSIXt"], "tzone": tz}
    return {"class": "Date"} if kind == "date" else CLOCK
