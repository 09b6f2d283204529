"""Reads timestamp.txt as an instant in UTC, which is how nbgrader stores times."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, tzinfo

from dateutil import parser, tz

from autograder.errors import Refusal
from autograder.userfiles.text import decode

LOCAL = "local"
FIRST_YEAR, LAST_YEAR = 1970, 2199  # any other is a slip, and near 1 or 9999 arithmetic overflows
DASHED = re.compile(r"(\d{4}-\d\d-\d\d)[-_](\d\d)[-.](\d\d)[-.](\d\d)")
ZONE_NAME = re.compile(r"\s([A-Za-z]+/[\w/+-]+)$")
# dateutil reads UTC+2 as POSIX does, two hours behind. People mean ahead.
PREFIXED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)")
HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1}
HOURS |= {"CEST": 2, "EET": 2, "EEST": 3, "HKT": 8, "SGT": 8, "JST": 9, "AEST": 10, "AEDT": 11}


def read_zone(name: str) -> tzinfo:
    if (zone := _zone(name)) is None:
        raise Refusal(f"The time zone {name!r} is unknown. Write it like Europe/Berlin.")
    return zone


def _zone(name: str) -> tzinfo | None:
    # dateutil would open any path, and takes an offset of 99 hours until it is used.
    if re.fullmatch(r"[A-Za-z][\w+:-]{0,40}(/[\w+-]{1,40}){0,3}", name, re.ASCII):
        with suppress(ValueError, OSError, OverflowError):
            zone = tz.gettz(name)
            if zone and datetime.now(zone).utcoffset() is not None:
                return zone
    return None


def read_timestamp(data: bytes, local: tzinfo | None = None) -> datetime | None:
    """A time without a zone is UTC, as in nbgrader. Raises ValueError rather than guess.

    One that ends in the word `local` is in the course's zone, unless it names another.
    """
    text = decode(data).text.strip()
    if not text:
        return None
    text = PREFIXED_OFFSET.sub("", DASHED.sub(r"\1 \2:\3:\4", text[:100]))
    zone = local if text.endswith(LOCAL) else None
    text = text.removesuffix(LOCAL).strip()
    if named := ZONE_NAME.search(text):
        text, zone = text[: named.start()], _zone(named[1])
        if zone is None:
            raise ValueError(f"the time zone {named[1]} is unknown")
    year_first = re.match(r"\d{4}", text)
    zones = {name: 3600 * hours for name, hours in HOURS.items()}
    try:
        with warnings.catch_warnings(action="error"):
            readings = {
                parser.parse(
                    text, default=default, dayfirst=day_first and not year_first, tzinfos=zones
                )
                for default, day_first in [
                    (datetime(2000, 1, 1), False),
                    (datetime(2004, 3, 3), True),
                ]
            }
    except parser.UnknownTimezoneWarning as error:
        raise ValueError("its time zone is ambiguous; use an offset such as +0200") from error
    except (parser.ParserError, OverflowError) as error:
        raise ValueError("it is not a date and time") from error
    if len(readings) > 1:
        raise ValueError("its date is incomplete or ambiguous; write it as YYYY-MM-DD")
    moment = readings.pop()
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"its year is not from {FIRST_YEAR} to {LAST_YEAR}")
    return moment.replace(tzinfo=moment.tzinfo or zone or UTC).astimezone(UTC).replace(tzinfo=None)
