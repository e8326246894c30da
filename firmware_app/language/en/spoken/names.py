"""Numbers and letters that name things: Room 101, Gate 12B, Henry VIII, Block A."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.measures import UNIT, counts_things
from firmware_app.language.en.spoken.numbers import START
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
from firmware_app.language.en.spoken.vocabulary import LABELS

_RULERS = words("""Henry Edward George William Richard Charles James Elizabeth Mary Anne John Paul
    Louis Philip Philippe Francis Napoleon Frederick Friedrich Wilhelm Otto Leopold Ferdinand Carlos
    Felipe Alfonso Isabella Catherine Peter Ivan Nicholas Alexander Gustav Christian Olaf Harald
    Harold Robert David Pius Leo Benedict Gregory Clement Innocent Urban Julius Sixtus Ramesses
    Ramses Rameses Thutmose Amenhotep Seti Ptolemy Cleopatra Darius Xerxes Constantine Justinian
    Mehmed Suleiman Rama Margrethe Albert Joseph Rudolf Maximilian Emmanuel""")
_RANKS = words("King Queen Pope Emperor Empress Tsar Czar Pharaoh Sultan Prince Kaiser Duke")
_SERIES = words("""war part chapter act scene volume vol book phase stage type grade class level
    tier category section title mark mk apollo vatican bowl gallery room hall""")
_SPEAKS_TO = words("hello hi hey thanks you sorry yes no well so tell told ask asked promised am")
_FOLLOWS_THE_PRONOUN = words("""am have do don can cannot will won would could should shall may
    might must think hope know see like love want need mean believe suggest recommend guess
    understand really just""")
_COMPASS = table("N=North, S=South, E=East, W=West")
_ROAD_KINDS = words("St Street Rd Road Ave Avenue Lane Drive Dr Blvd Boulevard Way")
_ROAD = rf" (?:[A-Z]\w*\.? |\d+[a-z]{{2}} ){{1,3}}{any_of(_ROAD_KINDS)}\b"


@rule(rf"{START}\b\d{{1,5}}(?:[A-Z]|[a-f])?\b(?![.,:]\d|/\d\b|[ ]\d/\d)")
def label(match: Match) -> str | None:
    # Every member of "Rooms 101, 102 and 105" is a label.
    lead = re.sub(r"(?:\d+[A-Z]?(?:, |[-–/]| (?:to|and|or) ))+$|[.] ?$|#$", "", before(match))
    noun = last_word(lead)
    labelled = noun.lower() in LABELS or (noun.endswith("s") and noun[:-1].lower() in LABELS)
    if lead.endswith(noun) or (noun.islower() and noun.endswith("s")):
        labelled &= not counts_things(after(match)) and not lead.endswith("seats ")
    if before(match).endswith(". ") and noun.lower() not in ("no", "rm", "apt"):
        labelled = False
    if noun.islower() and counts_things(after(match)):
        labelled = False
    vehicle = re.match(r" (?:bus|tram)\b", after(match))
    if (
        re.match(_ROAD, after(match))
        or vehicle
        or (labelled and not re.match(rf" ?{UNIT}", after(match)))
    ):
        return numbers.in_pairs(match[0]) if match[0].isdecimal() else numbers.code(match[0])
    return None


@rule(
    r"(?<=[^\W\d][ ])(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])(?![\w&]|-[a-z]{3}s?\b)"
)
def roman_numeral(match: Match) -> str | None:
    numeral, name = match[0], last_word(before(match))
    earlier = last_word(before(match).removesuffix(f"{name} "))
    value = numbers.roman(numeral)
    if numeral in ("L", "XL") or (len(numeral) == 1 and re.match(r"\. [A-Z]\.", after(match))):
        return None
    if numeral == "I" and (
        re.match(r"['’](?!s\b)", after(match))
        or first_word(after(match)) in _FOLLOWS_THE_PRONOUN
        or (name in _RULERS and earlier.lower() in _SPEAKS_TO)
    ):
        return None
    if name in _RULERS or (earlier in _RANKS and name.istitle()):
        return "the " + numbers.ordinal(value).capitalize()
    if name.lower() in _SERIES and (name.istitle() or numeral != "I"):
        is_letter = len(numeral) == 1 and name.lower() in ("room", "hall", "section")
        return None if is_letter else numbers.cardinal(value)
    # Rocky II, but not an IV drip, or XX chromosomes.
    if name.istitle() and numeral in ("II", "III", "VI", "VII", "VIII", "IX", "XI", "XII"):
        return numbers.cardinal(value)
    return None


@rule(r"(?<=\d[ ])[NSEW]\b\.?")
def compass_point(match: Match) -> str | None:
    return _COMPASS[match[0][0]] if re.match(_ROAD, after(match)) else None


@rule(r"(?<![\w/])(?P<floor>[1-9]\d?|G)/F\b(?!/)")
def floor(match: Match) -> str:
    which = "ground" if match["floor"] == "G" else numbers.ordinal(match["floor"])
    return f"{'the ' * (last_word(before(match)).lower() != 'the')}{which} floor"


@rule(r"\bU-?(?P<age>[5-9]|1\d|2[0-5])['’]?s\b")
def age_group(match: Match) -> str:
    return f"under-{numbers.plural(numbers.cardinal(match['age']))}"


@rule(r"\bWW[ ]?(?P<which>II?|[12])\b")
def world_war(match: Match) -> str:
    return "World War " + ("one" if match["which"] in ("I", "1") else "two")


@rule(r"(?<![\w'’.-])A(?=[ ]?&|[ ]\w|[-–/][A-Z]\b)")
def letter_a(match: Match) -> str | None:
    """A capital A in mid-sentence is a letter, unless a title begins with it."""
    previous, rest = last_word(before(match)), after(match)
    is_letter = (
        previous.lower().removesuffix("s") in LABELS
        or re.search(r"& ?$", before(match))
        or re.match(r" ?&|[-–/]| (and|or|to) [A-Z]\b", rest)
        or (previous and first_word(rest).islower())
    )
    return numbers.letters("A") if is_letter else None


@rule(r"(?<![\w.,])(?=[A-Za-z]{1,12}\d|\d{1,6}[A-Z])[A-Za-z\d]{2,24}(?![\w]|[.,]\d)")
def mixed_code(match: Match) -> str:
    return numbers.code(match[0])
