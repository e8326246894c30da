"""What a passage says that another could contradict: a price, a floor, or whose hours it gives.

Two passages share a topic only if every word that could tell two things apart is the same, in
their sentences and in the headings above them. So "adult" and "child", or "online" and "at the
door", never meet. A disagreement may be missed that way, but a true fact is not hidden.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import PurePath

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.language.venue import Claim
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import CALENDAR
from firmware_app.language.en.text import words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.grammar import singular
from firmware_app.language.en.written.prices import AMOUNT, currency_in

_AMOUNT = re.compile(rf"{AMOUNT}|(?:(?<=\bis )|(?<=\bare )|^)free(?: of charge)?(?![\w-])", re.I)
_MAY_CLAIM = re.compile(r"\d|free|floor|level|basement", re.I)
_ORDINALS = "ground first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_FLOOR = re.compile(
    rf"(?<!lower )(?<!upper )\b(?P<word>{'|'.join(_ORDINALS)})[ -]floor\b"
    r"|\b(?P<nth>\d\d?)(?:st|nd|rd|th)[ -]floor\b|\b(?:floor|level) (?P<number>-?\d\d?)\b"
    r"|\bbasement\b",
    re.I,
)
_ON = r"(?:now )?(?:located |situated )?(?:up |down )?(?:on|in|at) (?:the )?"
_IS_ON = re.compile(
    rf"(?:The|Our) (?P<place>[\w'’ -]+?) (?:(?:is|are) {_ON}|ha(?:s|ve) moved to (?:the )?)"
)
_ITS_ON = re.compile(rf"(?:it is |it['’]s |they are |they['’]re )?{_ON}", re.I)
_WHERE_IS = re.compile(r"where(?: is| are|['’]s) (?P<place>[\w'’ -]+)\??", re.I)

_FILLING = word_set("""a an the our your we you i is are be it its of for to do does how much what
    now currently just only each per person cost price priced pay charge fee ticket admission entry
    entrance""")
_ENTRY = re.compile(r"\b(?:admission|entry|entrance)\b", re.I)
_OF_A_DOCUMENT = word_set("""visitor visit visiting guide information info faq welcome leaflet
    brochure handbook website new old update updated latest current newsletter bulletin
    announcement""")
# A heading made of these says what sort of fact is under it, and not what the fact is about.
_GENERAL = _OF_A_DOCUMENT | word_set("""and & about us general standard list rate tariff plan
    planning getting here there find finding way around facility service amenity practical useful
    good know question frequently asked common note notice news change opening open hour time
    sheet sheet1 home""")
# These set a part, a season or a way of buying apart, even in a title or the name of a file.
_PARTICULAR = (
    nouns.FACILITIES
    | nouns.EVENTS
    | {name.lower() for name in CALENDAR}
    | word_set("""summer winter spring autumn fall term holiday christmas easter peak season weekday
    weekend evening online door advance member membership hire rental parking branch building
    terminal annexe annex""")
) - {"entrance"}
_MEASURES = nouns.UNITS | word_set("half full small medium large single double return")
# A venue may well have these on several floors.
_SEVERAL = word_set("""toilet restroom bathroom washroom lavatory loo wc lift elevator escalator
    stair staircase entrance exit fountain water machine atm point station bin locker seat seating
    changing change shower defibrillator printer computer phone""")


def claims_in(passages: Sequence[Passage]) -> Iterator[tuple[int, Claim]]:
    """Of one document's passages, in order. Each claim comes with its passage's position."""
    events = {each.paragraph for each in passages if each.kind is Kind.EVENT}
    opened = None  # the last paragraph with a sentence that a later price may lean on
    for position, passage in enumerate(passages):
        claim = None
        if passage.kind is Kind.HOURS:
            claim = _claim(Kind.HOURS, passage, _key(passage.subject), "")
        elif passage.paragraph not in events and _MAY_CLAIM.search(passage.text):
            stands_alone = passage.kind is Kind.PRICE or passage.paragraph != opened
            claim = _floor(passage) or (_price(passage) if stands_alone else None)
        if claim:
            yield position, claim
        if not (claim and claim.kind is Kind.PRICE):
            opened = passage.paragraph


def _price(passage: Passage) -> Claim | None:
    if passage.when or passage.place or not (amounts := _AMOUNT.findall(passage.text)):
        return None
    rest = f"{passage.question} {_AMOUNT.sub(' ', passage.text)}"
    headings = passage.heading.split(" > ")
    thing = _key(rest).union(*map(_subject_of, headings[_is_a_venue(headings[0]) :]))
    if all(word in _MEASURES or word.isdecimal() for word in thing) and not _ENTRY.search(rest):
        thing |= {passage.document}  # only the rest of its file says what "half a day" buys
    claim = _claim(Kind.PRICE, passage, thing, " ".join(sorted(map(_figure, amounts))))
    return replace(claim, currency=currency_in(passage.text))


def _figure(amount: str) -> str:
    figure = re.sub(r"[^\d.]", "", re.sub(r",(?=\d\d?\b)", ".", amount)).strip(".") or "0"
    if figure.count(".") > 1:
        return figure
    return f"{Decimal(figure) / (100 if amount[-1] in 'p¢' else 1):.4f}"


def _floor(passage: Passage) -> Claim | None:
    text = passage.place.where if passage.place else passage.text
    floors = list(_FLOOR.finditer(text))
    if len(floors) != 1:
        return None
    found, name = floors[0], passage.subject if passage.place else ""
    if passage.kind in (Kind.TEXT, Kind.FAQ):
        lead = text[: found.start()]
        asked = _WHERE_IS.fullmatch(passage.question) if _ITS_ON.fullmatch(lead) else None
        name = named["place"] if (named := _IS_ON.fullmatch(lead) or asked) else ""
    if not (place := _key(name)) or place & _SEVERAL:
        return None
    word = (found["word"] or "").lower()
    number = _ORDINALS.index(word) if word else int(found["nth"] or found["number"] or -1)
    return _claim(Kind.PLACE, passage, place, str(number))


def _claim(kind: Kind, passage: Passage, thing: frozenset[str], value: str) -> Claim:
    title, *headings = passage.heading.split(" > ")
    # A heading that names a place's floor is part of the value, and not of the topic.
    above = (
        each for each in (title, *headings) if not (kind is Kind.PLACE and _FLOOR.search(each))
    )
    parts = (key for key in map(_subject_of, above) if key & _PARTICULAR)
    in_name = _subject_of(PurePath(passage.document).stem) & _PARTICULAR
    return Claim(kind, thing.union(*parts, in_name), value, _venue(title))


@lru_cache(maxsize=256)
def _venue(title: str) -> frozenset[str]:
    """The words that tell it from other venues, if the title names a venue or its guide."""
    return _subject_of(title) - nouns.VENUES if _is_a_venue(title) else frozenset()


@lru_cache(maxsize=256)
def _is_a_venue(title: str) -> bool:
    return bool(_key(title) & (nouns.VENUES | _OF_A_DOCUMENT))


@lru_cache(maxsize=256)
def _subject_of(heading: str) -> frozenset[str]:
    return frozenset(w for w in _key(heading) - _GENERAL if not re.fullmatch(r"20\d\d", w))


def _key(text: str) -> frozenset[str]:
    """Unlike a name's key it keeps small words, since "before" and "after" part two prices."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    every = (word.removesuffix("'s") for word in words(bare))
    return frozenset(singular(word) for word in every if word not in _FILLING) - _FILLING
