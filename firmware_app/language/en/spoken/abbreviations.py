"""Titles and abbreviations: how they are said, and whether their point ends a sentence."""

import re
from collections.abc import Callable

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.rule import (
    Match,
    after,
    any_of,
    before,
    first_word,
    last_word,
    rule,
    table,
    words,
)
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DAYS, DETERMINERS, LABELS, STARTERS

_TITLES = table("""Mr=Mister, Mrs=Missus, Ms=Miz, Mx=Mix, Prof=Professor, Rev=Reverend,
    Revd=Reverend, Fr=Father, Capt=Captain, Cpt=Captain, Lt=Lieutenant, Col=Colonel, Gen=General,
    Sgt=Sergeant, Adm=Admiral, Cdr=Commander, Maj=Major, Gov=Governor, Sen=Senator,
    Hon=Honourable, Cllr=Councillor, Mt=Mount, Ft=Fort, Mme=Madame, Drs=Doctors""")
_TITLE_OR_ROAD = table("St=Saint/Street, Dr=Doctor/Drive")
_LEADING = table("""e.g=for example, eg=for example, i.e=that is, vs=versus, cf=compare,
    approx=approximately, incl=including, excl=excluding, esp=especially, w/o=without,
    opp=opposite""")
_BEFORE_NUMBER = table("""no=number, nos=numbers, tel=telephone, ext=extension, rm=room,
    apt=apartment, vol=volume, fig=figure, p=page, pp=pages, ch=chapter, c=circa, ca=circa,
    est=established, ref=reference, max=maximum, min=minimum, plat=platform, lvl=level,
    dep=departs, arr=arrives, b=born, d=died""")
_TRAILING = table("""etc=et cetera, Rd=Road, Ave=Avenue, Blvd=Boulevard, Ln=Lane, Sq=Square,
    Hwy=Highway, Stn=Station, Bldg=Building, Dept=Department, dept=department, Ltd=Limited,
    Inc=Incorporated, Corp=Corporation, Bros=Brothers, Jr=Junior, Sr=Senior, appt=appointment,
    ref=reference, Intl=International, n/a=not applicable, N/A=not applicable, pp=per person""")
_POINT_OPTIONAL = words("min mins hr hrs sec secs ft yd yds oz lb lbs sq cu fl co al max")
_NAMES_A_SAINT = STARTERS | words("Visit Near Find Opposite Past Behind Meet Contact With Of")
# espeak would read these as words.
_INITIALISMS = words("ICU ENT ER VIP FAQ ETA LED AED EV OT UV POS")


def _is_road(lead: str) -> bool:
    """Whether St or Dr follows a road's name. A sentence's first word is capitalised anyway."""
    name = last_word(lead)
    return bool(re.fullmatch(r"[A-Z]\w+|\d+(st|nd|rd|th)", name)) and name not in (
        _NAMES_A_SAINT | DAYS
    )


def point_ends_sentence(lead: str, following: Callable[[], str]) -> bool:
    """Judges the point after `lead`. Asks for the next word only when that decides it."""
    found = re.search(r"(?<![\w'’])(?:[^\W\d_]{1,2}\.)*[^\W\d_]+$|(?<=\d)[ap]\.m$", lead[-24:])
    word = found[0] if found else ""
    earlier, lower = lead.removesuffix(word), word.lower()
    if word in _TITLES or lower in _LEADING or (word in _TITLE_OR_ROAD and not _is_road(earlier)):
        return False
    if lower in ("a.m", "p.m") or word in _TRAILING or lower in _POINT_OPTIONAL:
        then = following()
        zone = re.fullmatch(r"[A-Z]{1,3}T|UTC", then)
        return not then or (then[0].isupper() and then not in CALENDAR and not zone)
    if word in _TITLE_OR_ROAD or re.fullmatch(r"[A-Z]|\w\w?(\.\w\w?)+", word):
        named = len(word) == 1 and last_word(earlier).lower() in LABELS | {"war"}
        return named or following() in STARTERS | {""}
    if lower in _BEFORE_NUMBER or word == "Rs":
        return not following()[:1].isdecimal()
    if word in CALENDAR and len(word) < 6 and word not in ("May", "June", "July", "March", "April"):
        then = following()
        return not then or (then[0].isupper() and then not in CALENDAR)
    return True


def full_stop(match: Match) -> str:
    """The point that an abbreviation swallowed, if the sentence needs it too."""
    rest = after(match)
    if not match[0].endswith(".") or re.match(r"""[^\s"'”’)]""", rest):
        return ""
    then = first_word(rest.lstrip("\"'”’) "))
    if not rest.strip("\"'”’) "):
        return "."
    return "." if then and point_ends_sentence(before(match) + match[0][:-1], lambda: then) else ""


@rule(rf"\b(?P<short>{any_of(_TITLES)})\b\.?")
def title(match: Match) -> str | None:
    named = re.match(r" ?[A-ZÀ-Þ]| (and|&|or) M| (de|van|von|al)\b", after(match))
    return (
        _TITLES[match["short"]] if named and match["short"] + after(match)[:3] != "Gen Z " else None
    )


@rule(rf"\b(?P<short>{any_of(_TITLE_OR_ROAD)})\b\.?")
def title_or_road(match: Match) -> str:
    person, road = _TITLE_OR_ROAD[match["short"]].split("/")
    name = first_word(after(match))
    named = name[:1].isupper() and name not in STARTERS
    kind_of_place = name.lower() in LABELS | {"station", "north", "south", "east", "west"}
    numbered = re.search(r"\d\w* (\w+ ){0,2}$", before(match)) and person == "Saint"
    if _is_road(before(match)) and (not named or kind_of_place or numbered):
        return road + full_stop(match)
    return person if named or person == "Doctor" else road + full_stop(match)


@rule(rf"(?<![\w.])(?P<short>(?i:{any_of(_LEADING)}))\b\.?")
def leading(match: Match) -> str | None:
    return None if match["short"].isupper() else _LEADING.get(match["short"].lower())


@rule(rf"(?<![\w.'’])(?P<short>(?i:{any_of(_BEFORE_NUMBER)}))(?P<point>\.?)(?=[ ]?\d)")
def before_number(match: Match) -> str | None:
    short = match["short"]
    needs_no_point = short.lower() in ("tel", "ext", "rm", "apt", "vol", "lvl")
    if (len(short) == 1 and short.isupper()) or not (match["point"] or needs_no_point):
        return None
    return _BEFORE_NUMBER.get(short.lower())


@rule(rf"(?<![A-Za-z])(?P<short>{any_of(_TRAILING)})\b\.?")
def trailing(match: Match) -> str | None:
    if match["short"] == "Ave" and first_word(after(match)) == "Maria":
        return None
    return _TRAILING[match["short"]] + full_stop(match)


@rule(r"\bw/(?=[ ])")
def with_(match: Match) -> str:
    return "with"


@rule(rf"\b(?P<short>{any_of(_INITIALISMS)})(?P<plural>s?)\b")
def initialism(match: Match) -> str:
    return numbers.letters(match["short"]) + ("'s" if match["plural"] else "")


@rule(r"\b(?:IT|US|WHO)\b(?!['’$])")
def word_or_initials(match: Match) -> str:
    """Among other capitals, as on a sign, these are words unless they follow one like "the"."""
    previous, following = last_word(before(match)), first_word(after(match))
    neighbours = [each for each in (previous, following) if len(each) > 1 and each.isalpha()]
    is_shouted = neighbours and all(map(str.isupper, neighbours))
    is_word = is_shouted and previous.lower() not in DETERMINERS - {"this", "that", "those"}
    return match[0].lower() if is_word else numbers.letters(match[0])


@rule(r"(?<=[a-z],[ ])[A-Z]{2}(?=[ ]\d{5}\b)")
def state(match: Match) -> str:
    return numbers.letters(match[0])


RULES = (
    *(title, title_or_road, leading, before_number, trailing),
    *(with_, initialism, word_or_initials, state),
)
