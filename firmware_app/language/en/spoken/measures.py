"""Units, and whether a number counts or describes what follows it."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.abbreviations import full_stop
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
from firmware_app.language.en.spoken.vocabulary import DETERMINERS, FUNCTION_WORDS

# `~` marks where the plural's s goes; one/many spells out an irregular one.
_UNITS = table("""mm=millimetre~, cm=centimetre~, m=metre~, km=kilometre~, ft=foot/feet,
    in.=inch/inches, in=inch/inches, ins=inch/inches, mo=month~, mos=month~, mth=month~,
    mths=month~, yd=yard~, yds=yard~, mi=mile~, ha=hectare~, sqm=square metre~,
    mcg=microgram~, µg=microgram~, μg=microgram~, mg=milligram~, g=gram~, kg=kilogram~,
    kgs=kilogram~, t=tonne~, oz=ounce~, fl oz=fluid ounce~, lb=pound~, lbs=pound~, ml=millilitre~,
    mL=millilitre~, cl=centilitre~, l=litre~, L=litre~, gal=gallon~, tsp=teaspoon~,
    tbsp=tablespoon~, ms=millisecond~, s=second~, sec=second~, secs=second~, min=minute~,
    mins=minute~, h=hour~, hr=hour~, hrs=hour~, wk=week~, wks=week~, yr=year~, yrs=year~,
    mph=mile~ per hour, km/h=kilometre~ per hour, kph=kilometre~ per hour, m/s=metre~ per second,
    kn=knot~, rpm=revolution~ per minute, bpm=beat~ per minute, mmHg=millimetre~ of mercury,
    W=watt~, kW=kilowatt~, MW=megawatt~, kWh=kilowatt hour~, V=volt~, mAh=milliamp hour~,
    hp=horsepower, kcal=calorie~, cal=calorie~, dB=decibel~, Hz=hertz, kHz=kilohertz,
    MHz=megahertz, GHz=gigahertz, KB=kilobyte~, MB=megabyte~, GB=gigabyte~, TB=terabyte~,
    Mbps=megabit~ per second, Gbps=gigabit~ per second, °=degree~, °C=degree~ Celsius,
    ° C=degree~ Celsius, °F=degree~ Fahrenheit, ° F=degree~ Fahrenheit, ℃=degree~ Celsius,
    degrees C=degree~ Celsius, degrees F=degree~ Fahrenheit,
    ℉=degree~ Fahrenheit, °N=degree~ north, °S=degree~ south, °E=degree~ east, °W=degree~ west,
    %=percent, k=thousand, M=million, bn=billion, ″=inch/inches, ′=foot/feet,
    "=inch/inches""")
_POWERS = table("²=square, 2=square, sq=square, ³=cubic, 3=cubic, cu=cubic")
_PLURALS = words("people children men women staff feet fish sheep aircraft personnel")
_CROWDS = _PLURALS | words("visitors passengers patients customers guests items objects years")
_PRICED_THINGS = words("""coin note bill fee charge deposit fine voucher discount donation ticket
    walk drive ride run race route trail tour wait limit bag bottle pool track amounts coins
    notes vouchers""")

UNIT = rf"{any_of(frozenset(_UNITS) - {'in'})}(?![A-Za-z])"  # "in" is more often a word


def counts_things(rest: str) -> bool:
    """Whether a plural noun, perhaps after an adjective, begins `rest`."""
    found = re.match(r"(?: [a-z-]+\b){1,2}", rest)
    for word in found[0].split() if found else ():
        if word in FUNCTION_WORDS:
            break
        if word in _PLURALS or re.search(r"[^su]s$", word):
            return True
        if word.endswith("ed"):
            break
    return False


def describes_noun(match: Match) -> bool:
    """The unit stays singular in "a 5 km walk" and "a £2 coin"."""
    lead = re.sub(r"[\d.,]+[-–]$", "", before(match))
    noun = first_word(after(match))
    if not noun.isalpha() or noun in FUNCTION_WORDS - {"long", "high", "tall", "wide", "deep"}:
        return False
    return last_word(lead).lower() in DETERMINERS - {"every", "that"} or (noun in _PRICED_THINGS)


def _article(unit: str) -> str:
    return "an" if re.match(r"[aeiou]|hour", unit) else "a"


def _unit(symbol: str, singular: bool) -> str:
    one, _, many = _UNITS[symbol].partition("/")
    return one.replace("~", "") if singular else many or one.replace("~", "s")


def _is_a_length(match: Match) -> bool:
    extent = r" (?:tall|high|wide|long|deep|thick)(?:$|[.,;)]| (?:and|or|by|to)\b)"
    return bool(
        re.search(r"\d ?(?:ft\.?|feet|foot) $", before(match))
        or re.match(rf"{extent}| ?[x×] ?\d", after(match))
    )


@rule(rf"""{START}(?<![A-Z])(?P<amount>{FRACTION}|{DECIMAL})(?P<gap>[ -]?)
    (?:(?P<area>sq|cu)\.?[ ]?)?(?P<unit>{any_of(_UNITS)})
    (?P<power>[²³]|(?<=m)[23])?(?![A-Za-z]|['’]\w|-shirt)(?:(?<=[a-z]{{2}})\.(?=[ ][a-z]))?""")
def measure(match: Match) -> str | None:
    amount, symbol = match["amount"], match["unit"]
    if symbol == "in." and not re.match(r" [a-z]", after(match)):
        return None
    if symbol == "in" and match["gap"] and not _is_a_length(match):
        return None  # 1 in 10
    if symbol in ("W", "M") and match["gap"] and re.match(r"\.? [A-Z\d]", after(match)):
        return None  # 350 W 42nd Street
    if (
        symbol == "s"
        and not match["gap"]
        and "." not in amount
        and not re.search(r"\b(in|for|takes|lasts|every|within|after|\d+ ?m(in)?) $", before(match))
    ):
        return None  # under-5s
    if symbol == '"' and (match["gap"] or re.search(r'(?<!\d)"\w[^"]*$', before(match) + amount)):
        return None  # a closing quote
    said, describes = numbers.number(amount), describes_noun(match) or match["gap"] == "-"
    if symbol == "m" and re.search(r"\d ?(h|hrs?) ?$", before(match)):
        symbol = "min"
    elif symbol == "m" and not match["gap"] and first_word(after(match)) in _CROWDS:
        symbol = "M"
    describes |= counts_things(" " + first_word(after(match)))  # 500 mg tablets
    part = re.fullmatch(r"\d+/\d+", amount) and symbol != "%"
    unit = _unit(symbol, bool(part) or describes or amount == "1")
    if power := match["area"] or match["power"]:
        unit = f"{_POWERS[power]} {unit}"
    if part:
        article = _article(unit)
        return f"half {article} {unit}" if amount == "1/2" else f"{said} of {article} {unit}"
    return f"{said} {unit}{full_stop(match)}"


@rule(rf"""{START}(?P<feet>\d)['’′][ ]?(?P<inches>\d\d?)(?:["”″]|''|\b)""")
def height(match: Match) -> str:
    return f"{numbers.cardinal(match['feet'])} foot {numbers.cardinal(match['inches'])}"


@rule(r"\b(?P<part>1/[234]|2/3|3/4)[ ](?P<unit>mile|hour|day|inch|pint|litre|kilo|acre)\b")
def part_of(match: Match) -> str | None:
    if re.search(r"(?i)(\d|\ban?|\bthe)[ -]$", before(match)):
        return None
    part = "half" if match["part"] == "1/2" else f"{numbers.number(match['part'])} of"
    return f"{part} {_article(match['unit'])} {match['unit']}"


@rule(r"\b(?:km|kg|cm|mm|ml|mins|hrs|mph|kWh)\b(?!-)(?![²³])|\b(?:m|km|ft)[²³]")
def bare_unit(match: Match) -> str | None:
    symbol, power = match[0].rstrip("²³"), _POWERS.get(match[0][-1])
    singular = before(match).endswith(("/", "per ", " a ", "one "))
    if symbol == "mm" and not singular:
        return None  # a murmur
    return f"{power} {_unit(symbol, singular)}" if power else _unit(symbol, singular)


RULES = (height, measure, part_of, bare_unit)
