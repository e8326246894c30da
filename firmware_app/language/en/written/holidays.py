"""Holidays by their English names, and the days on which they fall in a venue's country."""

import re
from collections import defaultdict
from datetime import date, timedelta
from functools import lru_cache

from firmware_app.contracts.documents import PUBLIC_HOLIDAY

_FROM_EASTER = {"palm sunday": -7, "maundy thursday": -3, "good friday": -2, "holy saturday": -1}
_FROM_EASTER |= {"easter saturday": -1, "easter sunday": 0, "easter day": 0, "easter monday": 1}
_FROM_EASTER |= {"ascension day": 39, "whit sunday": 49, "whit monday": 50}
# What people write, and a pattern for the library's names of that day.
_NAMED = {
    r"thanksgiving(?: day)?": "thanksgiving(?: day)?",
    r"(?:martin luther king,?(?: jr\.?)?|mlk) day": ".*martin luther king.*",
    r"presidents?['’]?s? day": "washington's birthday|president.*",
    r"labou?r day": "labou?r day",
    r"veteran['’]?s['’]? day": "veterans day",
    r"juneteenth": "juneteenth.*",
    r"(?:st\.?|saint) patrick['’]?s day": "saint patrick's day",
    r"(?:early may bank holiday|may day(?: bank holiday)?)": "may day|may bank holiday",
    r"(?:spring|late may) bank holiday": "spring bank holiday",
    r"(?:summer|august) bank holiday": "(?:late )?summer bank holiday|august bank holiday",
    **{
        f"{name} day": f"{name} day"
        for name in ("memorial", "independence", "columbus", "canada", "australia", "anzac")
    },
}
_PUBLIC = r"(?:all )?(?:bank|public|federal|national|statutory) holiday(?:s| mondays?)?"
HOLIDAY = rf"(?:{'|'.join([*_FROM_EASTER, *_NAMED, _PUBLIC])})\b"
# Where a document in English may be from, if the venue's country is not known.
_LIKELY = ("GB", "US", "CA", "AU", "IE", "NZ")


def name_of(written: str) -> str:
    """The name under which a match of HOLIDAY is stored."""
    return PUBLIC_HOLIDAY if re.fullmatch(_PUBLIC, written, re.I) else written.lower()


def holiday_days(name: str, year: int, region: str) -> dict[date, bool] | None:
    if name in _FROM_EASTER:
        # The Orthodox countries keep another Easter.
        listed = (_named("easter monday", year, each) for each in (region, "GB-ENG") if each)
        monday = min(next(filter(None, listed)))
        return {monday + timedelta(_FROM_EASTER[name] - 1): True}
    if name == PUBLIC_HOLIDAY:
        return _public(year, region) if region else None
    pattern = next((_NAMED[each] for each in _NAMED if re.fullmatch(each, name)), re.escape(name))
    if region and (days := _named(pattern, year, region)):
        return days
    return {day: False for each in _LIKELY for day in _named(pattern, year, each)} or None


def holidays_in(text: str, year: int, region: str) -> list[str]:
    """Those that a text names, among them the ones that only the venue's country keeps."""
    text = text.lower().replace("’", "'")
    found = [name_of(each) for each in re.findall(rf"\b{HOLIDAY}", text)]
    rest = re.sub(rf"\b{HOLIDAY}", "", text)
    own = _names(year, region) if region else ()
    return found + [
        name for name in own if name in rest and re.search(rf"\b{re.escape(name)}\b", rest)
    ]


def _public(year: int, region: str) -> dict[date, bool]:
    parts = _parts(year, region)
    return {day: all(day in each for each in parts) for part in parts for day in part}


def _named(pattern: str, year: int, region: str) -> dict[date, bool]:
    """A day that is kept in its place, or on which the regions differ, is not certain."""
    own: set[date] = set()
    in_lieu: set[date] = set()
    for name, days in _names(year, region).items():
        bare = name.partition(" (")[0]
        if re.fullmatch(pattern, bare):
            (own if name == bare else in_lieu).update(days)
    return dict.fromkeys(in_lieu, False) | dict.fromkeys(own, len(own) == 1)


@lru_cache(maxsize=32)
def _names(year: int, region: str) -> dict[str, set[date]]:
    names = defaultdict(set)
    for part in _parts(year, region):
        for day, listed in part.items():
            for name in listed.lower().split("; "):
                names[name].add(day)
    return dict(names)


@lru_cache(maxsize=8)
def _parts(year: int, region: str) -> list[dict[date, str]]:
    """The holidays of the region, or of each of the country's regions if none is named."""
    import holidays  # most venues never need it

    country, _, part = region.partition("-")
    try:
        parts = [part] if part else holidays.country_holidays(country).subdivisions or [""]
    except NotImplementedError:
        return []
    return [
        dict(holidays.country_holidays(country, each or None, year, language="en_US"))
        for each in parts
    ]
