"""Plain figures, and the signs between them."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.numbers import DECIMAL, FRACTION, START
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
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS, LABELS

_IDIOMS = table("24/7=twenty-four seven, 50/50=fifty-fifty, 9/11=nine eleven, and/or=and or")
_SIGNS = table("""&=and, +=plus, @=at, %=percent, °=degrees, ×=times, ÷=divided by, ±=plus or minus,
    ≈=about, ≤=at most, ≥=at least, →=to, ²=squared, ³=cubed, §=section, №=number, −=minus,
    ¢=cents""") | {"=": "equals"}
_BEFORE_FIGURE = table("#=number, ~=about, <=less than, >=more than")
_RATES = words("""second minute hour day night week month year person adult child head guest room
    car item visit ticket kg km litre mile m session bag page""")
_SHORT_RATES = table("h=hour, hr=hour, min=minute, wk=week, mo=month, yr=year")
_MOMENT = rf"(?:\b{any_of(CALENDAR)}\b\.?|\b(?:noon|midday|midnight|late|dusk|dawn|present)\b)"
_RANGE_START = re.compile(
    r"(?:\d(?:st|nd|rd|th|[spA-Z%€+]|°[CF]?| ?[apAP]\.?[mM]\.?| ?(?:BC|AD)|k?m)?"
    rf"|{_MOMENT}) ?$"
)
_RANGE_END = re.compile(rf" ?(?:[£$€¥]?\d|{_MOMENT})")
TILDE = "[~〜∼～]"
_CLOCK = r"(?:\d ?[ap]\.?m\b\.?|\d:\d\d)"
_CLOCK_END = r"(?![\d.]+ ?(?:min|h(?:ou)?rs?\b|people|k?m\b|miles?\b))[\da-z]"
_PROPORTION = re.compile(
    r"\b(?:ratios?|odds|gradient)\b|\bscale(?: of| is|:)? \||\| (?:scale|model|supervision)", re.I
)
_AT_A_TIME = re.compile(r"\b(?:at|from|until|till|by|before|after) \|(?! (?:scale|ratio))", re.I)
_BOOKS = words("""Genesis Exodus Leviticus Numbers Deuteronomy Joshua Judges Ruth Samuel Kings
    Chronicles Ezra Nehemiah Esther Job Psalm Psalms Proverbs Ecclesiastes Songs Solomon Isaiah
    Jeremiah Lamentations Ezekiel Daniel Hosea Joel Amos Obadiah Jonah Micah Nahum Habakkuk
    Zephaniah Haggai Zechariah Malachi Matthew Mark Luke John Acts Romans Corinthians Galatians
    Ephesians Philippians Colossians Thessalonians Timothy Titus Philemon Hebrews James Peter Jude
    Revelation Quran Koran Surah Sura Gita""")
# A measure and then the things that have it: "6ft trestle tables".
_COUNTED = re.compile(
    r" ?[\d.]+[ -]?(?!x\b)[a-z]+(?<!s)(?: (?!(?:and|or|in|on|of|for|with|to)\b)[a-z]+)?"
    r" (?!(?:plus|this|was|has|its)\b)[a-z]{2,}[^\Ws]s\b"
)


def may_start_range(lead: str) -> bool:
    return bool(_RANGE_START.search(lead))


def is_range(lead: str, rest: str) -> bool:
    """Whether a dash between these two texts means "to"."""
    if re.search(r"\b[A-Z]\d*$", lead) and re.match(r"[A-Z]\d*\b", rest):
        return last_word(lead)[1:].isdecimal() or not re.search(r"\w-\w$", lead)
    if not (may_start_range(lead) and _RANGE_END.match(rest)):
        return False
    if not lead.endswith(" "):
        return True
    # With spaces it may be a pause: "Room 3 - 5 minutes away", "Monday - 9 to 5".
    noun = re.search(r"(\w+) \w+ $", lead)
    weekday = last_word(lead).endswith("day") and not first_word(rest).isalpha()
    return not (weekday or (noun and noun[1].lower() in LABELS))


def is_tilde_range(lead: str, rest: str) -> bool:
    """Whether a tilde between them means "to", and not "about" as in "2 pm ~45 minutes"."""
    if re.search(rf"{_CLOCK} ?$", lead, re.I):
        return is_range(lead, rest) and bool(re.match(rf" ?{_CLOCK_END}", rest, re.I))
    return is_range(lead, rest) and (rest.startswith(" ") or not lead.endswith(" "))


@rule(rf"(?<![\w/]){any_of(_IDIOMS)}(?!\w|/\d\d\b)")
def idiom(match: Match) -> str:
    return _IDIOMS[match[0]]


@rule(rf"""{START}(?P<chapter>[1-9]\d{{0,2}}):(?P<verse>[1-9]\d{{0,2}})
    (?!\d|[:.]\d|[ ]?[apAP]\.?[mM]\b|[ ]?[-–][ ]?\d\d?:[0-5][05])""")
def verse(match: Match) -> str | None:
    """After a book of scripture, 15:11 is neither a time of day nor a proportion."""
    if last_word(before(match)) not in _BOOKS:
        return None
    return f"{numbers.cardinal(match['chapter'])}, {numbers.cardinal(match['verse'])}"


@rule(rf"{START}(?P<left>\d{{1,3}}):(?P<right>[1-9]\d{{0,5}})(?!\d|[:.,]\d|[ ]?[apAP]\.?[mM]\b)")
def ratio(match: Match) -> str | None:
    """1:10 is a time of day, unless its sentence is about a proportion."""
    lead = match.string[max(0, match.start() - 120) : match.start()].rpartition(". ")[2]
    sentence = f"{lead}|{after(match).partition('. ')[0]}"  # the bar stands for the figures
    if _AT_A_TIME.search(sentence) or not _PROPORTION.search(sentence):
        return None
    return f"{numbers.cardinal(match['left'])} to {numbers.cardinal(match['right'])}"


@rule(rf"{START}(?P<place>\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})(?i:st|nd|rd|th)\b")
def ordinal(match: Match) -> str:
    return numbers.ordinal(match["place"])


@rule(rf"{START}(?<!/){FRACTION}")
def fraction(match: Match) -> str | None:
    top, bottom = map(int, re.findall(r"\d+", match[0])[-2:])
    previous = last_word(before(match)).lower()
    labels = previous.removesuffix("s") in LABELS and " " not in match[0]  # platforms 3/4
    if top >= bottom or labels or _is_score(match):
        return None
    said = numbers.number(match[0])
    bare = previous in DETERMINERS or (match[0] == "1/2" and first_word(after(match)) == "price")
    return re.sub(r"^an? ", "", said) if bare else said


def _is_score(match: Match) -> bool:
    return bool(
        re.search(r"(?i)\b(rat(ed|ing)|scored?s?)\b|\bstars\b", before(match) + after(match))
    )


@rule(rf"{START}\d{{1,4}}(?:\.\d{{1,4}}){{2,5}}(?!\d)")
def dotted(match: Match) -> str:
    return " dot ".join(map(numbers.cardinal, match[0].split(".")))


@rule(rf"(?<!\d){DECIMAL}")
def plain(match: Match) -> str:
    if re.fullmatch(r"\d{7,}", match[0]) and not match[0].endswith("000"):
        return numbers.digits(match[0])  # a quantity this long would have commas
    return numbers.number(match[0])


@rule(r"[-–—]")
def dash(match: Match) -> str | None:
    lead, rest = before(match), after(match)
    if is_range(lead, rest):
        return "and" if re.search(r"(?i)\bbetween [\w:.]+ ?$", lead) else "to"
    negative = re.match(r"[£$€]?\.?\d", rest) and re.search(r"(?:^|[\s(])$", lead)
    return "minus" if negative and match[0] != "—" else None


@rule(TILDE)
def tilde(match: Match) -> str | None:
    return "to" if is_tilde_range(before(match), after(match)) else None


@rule(rf"/(?:(?P<rate>{any_of(_SHORT_RATES)})\b)?")
def slash(match: Match) -> str:
    lead, rest = before(match), after(match)
    if match["rate"]:
        return f"per {_SHORT_RATES[match['rate']]}"
    if first_word(rest) in _RATES and re.search(r"\d ?\S* ?$", lead):
        return "per"
    if re.search(r"\d$", lead) and re.match(r"(?:5|10|100)\b(?!/)", rest):
        return "out of"
    return "or" if last_word(lead).isalpha() and first_word(rest) else "slash"


@rule(r"(?<![A-Za-z])[x×*](?![A-Za-z-])|(?<=\dm)x(?=\d)")
def times(match: Match) -> str | None:
    if not re.search(r"\d(?: ?[a-z]{1,2})? ?$", before(match)):
        return None
    if re.match(r" ?\d", after(match)):
        doses = re.match(r" ?[\d.]+ ?(?:[mk]?g|[mc]?l)\b", after(match))
        is_count = re.search(r"(?<![\d.x×])(?<![x×] )\d+ ?$", before(match))
        is_several = doses or (is_count and _COUNTED.match(after(match)))
        return "times" if match[0] == "*" or is_several or "=" in after(match) else "by"
    return "star" if match[0] == "*" else "times"


@rule(rf"{any_of(_SIGNS)}|{any_of(_BEFORE_FIGURE)}(?=[ ]?[£$€]?\d)|(?<=\d):(?=\d)")
def sign(match: Match) -> str:
    return (_SIGNS | _BEFORE_FIGURE).get(match[0], "to")


@rule(r"\#")
def hash_sign(match: Match) -> str:
    if re.search(r"\b[A-G]$", before(match)):
        return "sharp"
    return "hashtag" if after(match)[:1].isalpha() else "hash"


SIGN_RULES = (dash, tilde, slash, times, sign, hash_sign)
