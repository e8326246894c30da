"""What in an English sentence a translation must keep, and which sentences need none."""

import re
from datetime import time

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language.en.speech import to_copy
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import CALENDAR, SHORT_DAYS, SHORT_MONTHS, UNITS
from firmware_app.language.en.text import everyday_words, words
from firmware_app.language.en.venue import names_in
from firmware_app.language.en.written.prices import fixed_price
from firmware_app.language.en.written.times import SPAN, span_of

_SPAN = re.compile(SPAN, re.I)
_HALF = re.compile(r"\d ?[ap]\.?m\b", re.I)
_NEGATIONS = word_set("no not never none nothing nobody nor neither cannot without")
_NUMBERS = {word: str(number) for number, word in enumerate(UNITS, 1) if number > 1} | {
    word: word
    for word in word_set("twenty thirty forty fifty sixty seventy eighty ninety hundred thousand")
}
_IN_FULL = {name.lower(): (SHORT_DAYS | SHORT_MONTHS).get(name, name) for name in CALENDAR}
# These say nothing that a template for hours, a price or an event does not.
_FRAME = word_set("""the a an we it is are be will on at in from to until till and between of every
    each day days daily week weekdays weekends open opens opening closed hours cost costs price
    free am pm noon midday midnight ticket tickets st nd rd th""")


def on_the_24_hour_clock(text: str) -> str:
    """The other languages tell the time so, and a model that converts it may slip."""

    def converted(found: re.Match[str]) -> str:
        span = span_of(found) if _HALF.search(found[0]) else None
        written = [found[name] for name in ("early", "late", "start", "end", "until", "at")]
        if not span:
            return found[0]
        said, rest = "", found[0]
        moments = filter(lambda each: each is not None, (span.start, span.end))
        for each, moment in zip(filter(None, written), moments, strict=True):
            before, _, rest = rest.partition(each)
            said += before + _clock(moment)
        ends_sentence = found[0].endswith(".") and found.end() == len(text)
        return said + rest + "." * ends_sentence

    return _SPAN.sub(converted, text)


def _clock(moment: time | None) -> str:
    return f"{moment.hour}:{moment.minute:02}" if moment else ""


def counts_in(text: str) -> set[str]:
    """Its numbers from two up, whether in words or figures. "One" is too often a pronoun."""
    found = {_NUMBERS.get(word, word) for word in words(text)}
    return found & set(_NUMBERS.values())


def dates_in(text: str) -> set[str]:
    """Its weekdays and months. "May" counts only within a sentence, and with its capital."""
    capitalised = re.findall(r"(?<!^)\bMay\b|\b(?!May\b)[A-Z][a-z]+", text)
    known = (_IN_FULL.get(w.lower()) or _IN_FULL.get(w.lower()[:-1]) for w in capitalised)
    return set(filter(None, known))


def to_keep(text: str) -> list[str]:
    """What must stay as it is: whatever is to be copied, and names, as they are on the signs."""
    names = (name for name in names_in(text) if name.lower() not in everyday_words())
    return list(dict.fromkeys([*to_copy(text), *names]))


def negates(text: str) -> bool:
    denied = any(word in _NEGATIONS or word.endswith("n't") for word in words(text))
    return denied or "-free" in text.lower()


def stated_in(passage: Passage) -> Stated | None:
    """Its typed values, if they are all that it says."""
    text, name, whens = passage.text, passage.subject, passage.when
    if passage.kind is Kind.EVENT:  # the days on which the venue is shut are no part of its words
        whens = tuple(each for each in whens if not each.closed)
    is_sure = whens and not any(each.unsure or each.holiday for each in whens)
    if passage.kind is Kind.PRICE and name and (price := fixed_price(text)):
        saying = Saying.PRICE if price[0] else Saying.FREE
        stated, text = Stated(text, saying, name, amount=price[0]), text.replace(price[0], "", 1)
    elif passage.kind in (Kind.HOURS, Kind.EVENT) and is_sure:
        saying = Saying.HOURS if passage.kind is Kind.HOURS else Saying.EVENT
        stated = Stated(text, saying, name, whens=whens, where=passage.where)
        text = re.sub(r"\d+", " ", text)
    else:
        return None
    told = _FRAME | {*words(re.sub(r"\d+", " ", f"{name} {passage.where}")), *words(name)}
    left = (word for word in words(text) if word not in told and word.removesuffix("s") not in told)
    is_bare = all(word in _IN_FULL or word.removesuffix("s") in _IN_FULL for word in left)
    return stated if is_bare else None
