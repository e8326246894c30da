"""The words around a venue answer."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from firmware_app.contracts.response import Offer
from firmware_app.language.en.asking.parties import in_words
from firmware_app.language.en.fixed import LINES
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.words import plain
from firmware_app.language.en.written.grammar import be, capital, inline, listed, the

MAX_WORDS = 45


_QUALIFYING = (
    *("however ", "but ", "except ", "unless ", "otherwise ", "although ", "though "),
    *("note ", "please note ", "that said ", "the exception ", "the only exception ", "if not "),
)
_RELATIVE_DAYS = {0: "today", 1: "tomorrow"}
_TIME = re.compile(
    r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)|(?= ?[ap]m\b))(?: ?(?P<half>[ap])m\b)?"
)


def time_of_day(now: datetime) -> str:
    return f"It's {_clock(now)}."


def date_today(now: datetime) -> str:
    return f"It's {now:%A}, {now.day} {now:%B} {now.year}."


def within_limit(sentences: Sequence[str]) -> str:
    """As many as fit, in order. The first is always said whole: a part might mean otherwise."""
    said: list[str] = []
    for sentence in filter(None, sentences):
        if not said or len(" ".join([*said, sentence]).split()) <= MAX_WORDS:
            said.append(sentence)
    return " ".join(said)


def day_named(day: date, today: date) -> str:
    name = _RELATIVE_DAYS.get((day - today).days)
    return f"{name.capitalize()} is {day:%A}." if name else ""


def open_now(subject: str, is_open: bool) -> str:
    return f"{_it_is(subject)} {'open now' if is_open else 'closed at the moment'}."


def open_on(subject: str, day: date, spans: Sequence[tuple[time, time]], sentence: str) -> str:
    times = [" to ".join(_as_written(moment, sentence) for moment in span) for span in spans]
    return f"{_it_is(subject)} open from {listed(times)} on {day:%A}."


def you_can(place: str, actions: Sequence[str]) -> str:
    return f"At {the(place)} you can {listed(list(actions))}."


def over(sentence: str) -> str:
    return (
        f"That is over now. {re.sub(r' (?:is|are)(?= (?:on|from|at) )', _past, sentence, count=1)}"
    )


def next_on(day: date, today: date, repeats: bool) -> str:
    if day < today:
        return "That is on now."  # it began before midnight
    return f"{'The next one is' if repeats else 'That is'} {_day(day, today)}."


def programme(events: Sequence[tuple[str, str, datetime]], more: int, today: date) -> str:
    """Each event is a name, its sentence and its start."""
    parts, last_day = [], None
    for name, sentence, start in events:
        when = [_day(start.date(), today)] * (start.date() != last_day)
        if start.time() != time.min:
            when.append(f"at {_as_written(start.time(), sentence)}")
        parts.append(" ".join([the(name), *when]))
        last_day = start.date()
    return f"There is {listed(parts + [f'{more} more'] * bool(more))}."


def direction(degrees: float) -> str:
    """The visitor faces the avatar, so its right is their left."""
    return f"From here, that's {LINES.lines('answers.directions')[round(degrees / 45) % 8]}."


def which(names: Sequence[str]) -> str:
    return f"Do you mean {', or '.join(map(the, names))}?"


def offer(offers: Sequence[Offer], lead: str) -> str:
    """Empty if there are none."""
    quoted = [f"“{each.label.rstrip('?')}”" for each in offers]
    return f"{lead} Would it help to hear about {listed(quoted, 'or')}?" if quoted else ""


def side_by_side(answers: Sequence[str]) -> list[str]:
    """The answers to several questions, with no sentence twice."""
    sentences = (sentence for answer in answers for sentence in split_sentences(answer))
    return list(dict.fromkeys(sentences))


def not_that_part(topic: str) -> str:
    is_a_name = topic.startswith("the ") or len(topic.split()) == 1
    return f"I don't know about {topic if is_a_name else 'the rest'}."


def this_is(venue: str) -> str:
    return f"This is {the(venue)}."


def open_at(subject: str, when: tuple[str, time], is_open: bool, asked_if_closed: bool) -> str:
    verdict = "" if asked_if_closed else "Yes, " if is_open else "No, "
    it_is = inline(_it_is(subject)) if verdict else _it_is(subject)
    return f"{verdict}{it_is} {'open' if is_open else 'not open'} {when[0]} {_clock(when[1])}."


def turns_in(subject: str, opens: bool, wait: timedelta) -> str:
    ending = "s" * (bool(subject) and be(subject) == "is")
    who = capital(the(subject)) if subject else "We"
    return f"{who} {'open' if opens else 'close'}{ending} in {_span(wait)}."


def starts_in(wait: timedelta) -> str:
    return f"That is in {_span(wait)}."


def total(amount: str, parts: Sequence[tuple[int, str, str]], provisos: Sequence[str]) -> str:
    """Each part is how many, who, and the price for one, which is "" if they are free."""
    told = [
        f"{in_words(count)} {who} " + (f"at {price}{' each' * (count > 1)}" if price else "free")
        for count, who, price in parts
    ]
    proviso = f", if {listed(list(provisos))}" if provisos else ""
    lead = f"That comes to {amount}" if amount else "That is free"
    return f"{lead}{proviso}: {listed(told)}."


def people(group: str, age: int | None, count: int) -> str:
    if age is not None:
        return f"{age}-year-old{'s' * (count > 1)}"
    plurals = {"child": "children", "baby": "babies"}
    return group if count == 1 else plurals.get(group, f"{group}s")


def proviso(who: str, count: int, ages: range, oldest: int) -> str:
    within = f"aged {ages.start} to {ages.stop - 1}"
    if not ages.start or ages.stop > oldest:
        within = f"{ages.start} or over" if ages.start else f"under {ages.stop}"
    return f"the {who} {'is' if count == 1 else 'are'} {within}"


def qualifies(sentence: str) -> bool:
    """Whether it limits or contradicts the sentence before it, and must be said with that."""
    return f"{plain(sentence)} ".startswith(_QUALIFYING)


def _span(wait: timedelta) -> str:
    hours, minutes = divmod(max(1, round(wait.total_seconds() / 60)), 60)
    counts = ((hours, "hour"), (minutes, "minute"))
    return listed([f"{count} {unit}{'s' * (count > 1)}" for count, unit in counts if count])


def _day(day: date, today: date) -> str:
    ahead = (day - today).days
    in_full = f"on {day:%A}" if 0 < ahead < 7 else f"on {day:%A} {day.day} {day:%B}"
    return _RELATIVE_DAYS.get(ahead, in_full)


def _it_is(subject: str) -> str:
    return f"{capital(the(subject))} {be(subject)}" if subject else "We are"


def _as_written(moment: time, sentence: str) -> str:
    """In the operator's spelling, if the sentence has this time."""
    for found in _TIME.finditer(sentence):
        hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
        if half:
            hour = hour % 12 + 12 * (half == "p")
        if (hour, minute) == (moment.hour, moment.minute):
            return found[0]
    return _clock(moment)


def _clock(moment: datetime | time) -> str:
    return f"{moment:%-I:%M}".removesuffix(":00") + f" {'am' if moment.hour < 12 else 'pm'}"


def _past(verb: re.Match[str]) -> str:
    return " was" if verb[0] == " is" else " were"
