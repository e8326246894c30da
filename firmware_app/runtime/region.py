"""The country that the clock's time zone lies in."""

import os
import zoneinfo
from contextlib import suppress
from functools import cache
from pathlib import Path


def local_country() -> str:
    """Its ISO 3166 code, or "" for a zone such as UTC, which belongs to no country."""
    zone = os.environ.get("TZ") or os.path.realpath("/etc/localtime")
    return _country_of(zone.removeprefix(":").rpartition("zoneinfo/")[2])


@cache
def _country_of(zone: str) -> str:
    for folder in zoneinfo.TZPATH:
        with suppress(OSError):
            rows = (
                row.split("\t") for row in Path(folder, "zone.tab").read_text("utf-8").split("\n")
            )
            return next((row[0] for row in rows if row[2:3] == [zone] and row[0].isalpha()), "")
    return ""
