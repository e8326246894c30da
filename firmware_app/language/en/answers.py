"""The sentences of an answer that take more grammar than a line's template has."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from firmware_app.contracts.language.answers import Share
from firmware_app.contracts.language.questions import Person, Side, TimeAsked
from firmware_app.language.en.asking.parties import OLDEST
from firmware_app.language.en.fixed import LINES, clock, in_words, span
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.text import (
    words,
)
from firmware_app.language.en.written.grammar import be, capital, inline, listed, the

_RELATIVE_DAYS = {0: "today", 1: "tomorrow"}
_TIME = re.compile(
    r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)|(?= ?[ap]m\b))(?: ?(?P<half>[ap])m\b)?"
)


_VERDICT = (
    r"(?:yes|yep|no|nope|sure|of course(?: not)?|absolutely(?: not)?|certainly|definitely|sadly not"
    r"|(?:unfortunately|i'm afraid|we're afraid),? (?:no|not)|sorry,? no|not at all"
    r"|not (?:yet|usually)"
    r"|(?:we|you|it|they|there) (?:do|does|can|may|are|is|have|will)(?:n['’]t| not|not|['’]t)?)"
)
_LEADING = re.compile(rf"^(?:{_VERDICT}(?:\s*[.!,;:–—]+\s*|\s+-\s+|$))+", re.I)
# What follows a verdict needs it if it starts with one of these.
_DEPENDENT = word_set("""but and if as so though although except unless provided only from for in at
    on with by up until between just it they it's they're""")


def day_named(day: date, today: date) -> str:
    name = _RELATIVE_DAYS.get((day - today).days)
    return f"{name.capitalize()} is {day:%A}." if name else ""


def open_now(subject: str, is_open: bool) -> str:
    return f"{_it_is(subject)} {'open now' if is_open else 'closed at the moment'}."


def open_on(subject: str, day: date, spans: Sequence[tuple[time, time]], sentence: str) -> str:
    times = [" to ".join(_as_written(moment, sentence) for moment in each) for each in spans]
    return f"{_it_is(subject)} open from {listed(times)} on {day:%A}."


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


def not_that_part(topic: str) -> str:
    is_a_name = topic.startswith("the ") or len(topic.split()) == 1
    return f"I don't know about {topic if is_a_name else 'the rest'}."


def open_at(subject: str, at: TimeAsked, is_open: bool, asked_if_closed: bool) -> str:
    verdict = "" if asked_if_closed else "Yes, " if is_open else "No, "
    it_is = inline(_it_is(subject)) if verdict else _it_is(subject)
    return f"{verdict}{it_is} {'open' if is_open else 'not open'} {at.word} {clock(at.moment)}."


def turns_in(subject: str, opens: bool, wait: timedelta) -> str:
    ending = "s" * (bool(subject) and be(subject) == "is")
    who = capital(the(subject)) if subject else "We"
    return f"{who} {'open' if opens else 'close'}{ending} in {span(wait)}."


def total(amount: str, shares: Sequence[Share]) -> str:
    told, provisos = [], []
    for share in shares:
        who, count = _people(share.person, share.count), share.count
        price = f"at {share.price}{' each' * (count > 1)}" if share.price else "free"
        told.append(f"{in_words(count, up_to=19)} {who} {price}")
        if share.if_aged:
            provisos.append(_proviso(who, count, share.if_aged))
    proviso = f", if {listed(provisos)}" if provisos else ""
    lead = f"That comes to {amount}" if amount else "That is free"
    return f"{lead}{proviso}: {listed(told)}."


def _people(person: Person, count: int) -> str:
    group = person.group or ""
    if person.age is not None:
        return f"{person.age}-year-old{'s' * (count > 1)}"
    plurals = {"child": "children", "baby": "babies"}
    return group if count == 1 else plurals.get(group, f"{group}s")


def _proviso(who: str, count: int, ages: range) -> str:
    within = f"aged {ages.start} to {ages.stop - 1}"
    if not ages.start or ages.stop > OLDEST:
        within = f"{ages.start} or over" if ages.start else f"under {ages.stop}"
    return f"the {who} {'is' if count == 1 else 'are'} {within}"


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
    return clock(moment)


def _past(verb: re.Match[str]) -> str:
    return " was" if verb[0] == " is" else " were"


def places_at(side: Side, names: Sequence[str]) -> str:
    verb = be(names[0]) if len(names) == 1 else "are"
    said = LINES.line(f"scene.sides.{side.name.lower()}")
    comma = "," * ("," in said)
    return f"{capital(said)}{comma} {verb} {listed([the(name) for name in names])}."


def answer_to_another(written: str, answer: str) -> str:
    """The answer to the `written` question, made safe to give to a different one.

    An FAQ's "Yes" or "No" holds for its own question, and may be false for one like it."""
    verdict = _LEADING.match(answer)
    if not verdict:
        return answer
    rest = answer[verdict.end() :]
    if words(rest) and words(rest)[0] not in _DEPENDENT:
        return rest[0].upper() + rest[1:]
    return f"People ask, “{written}” The answer to that is: {answer}"
